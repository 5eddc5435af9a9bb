"""What the functions give. Large arrays are copied out of the engine when they are first read."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpuscle._parameters import PathLike, checked_text, whole_path

Array = Any
"""A NumPy array for input on the host, and a DeviceArray for input on the GPU."""


class Mesh:
    """A closed surface of triangles."""

    def __init__(self, held: Any) -> None:
        self._held = held

    @cached_property
    def vertices(self) -> Array:
        """The vertices' positions, of shape (V, 3). They are float64 if the input array was."""
        return self._held.vertices()

    @cached_property
    def triangles(self) -> Array:
        """Each triangle's vertex indices, of shape (T, 3), anticlockwise as seen from outside."""
        return self._held.triangles()

    @cached_property
    def normals(self) -> Array:
        """The vertices' outward unit normals, of shape (V, 3), accurate to about 0.002."""
        return self._held.normals()

    @cached_property
    def colours(self) -> Array:
        """The vertices' colours, of shape (V, 3), as sRGB values from 0 to 1."""
        return self._held.colours()

    @cached_property
    def _measures(self) -> tuple[float, float]:
        area, volume = self._held.area_and_volume()
        return area, volume

    @property
    def area(self) -> float:
        """The area of the surface, including the walls of internal cavities."""
        return self._measures[0]

    @property
    def volume(self) -> float:
        """The volume that the surface encloses, excluding internal cavities."""
        return self._measures[1]

    def save(self, path: PathLike) -> None:
        """Saves the mesh as .obj, .ply, .stl or .glb."""
        self._held.save(whole_path(path))

    def __repr__(self) -> str:
        return "<Mesh of {:,} vertices and {:,} triangles>".format(*self._held.counts)


class Columns(Mapping[str, Array]):
    """Arrays with a row for each particle, by name."""

    def __init__(self, held: Any) -> None:
        self._held = held
        self._names: list[str] = held.column_names()
        self._fetched: dict[str, Array] = {}

    def __getitem__(self, name: str) -> Array:
        if name not in self._names:
            raise KeyError(
                f"There is no column {name!r}. The columns are {', '.join(self._names)}."
            )
        if name not in self._fetched:
            self._fetched[name] = self._held.column(name)
        return self._fetched[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        return f"<Columns {', '.join(self._names)}>"


class Grid(NamedTuple):
    """A map. The centre of `values[i, j, k]` is at `origin + (i, j, k) @ steps`."""

    values: Array
    origin: NDArray[np.float64]
    steps: NDArray[np.float64]


class Frame:
    """The particles at one moment, with the results of any analyses."""

    def __init__(self, held: Any) -> None:
        self._held = held

    def __len__(self) -> int:
        return int(self._held.count)

    @property
    def time(self) -> float | None:
        time: float | None = self._held.time
        return time

    @cached_property
    def positions(self) -> Array:
        """The particles' positions, of shape (N, 3)."""
        return self._held.positions()

    @cached_property
    def cell(self) -> NDArray[np.float64] | None:
        """The cell's edge vectors as the rows of a 3 x 3 array, or None if there is no cell."""
        edges: NDArray[np.float64] | None = self._held.cell()
        return edges

    @cached_property
    def columns(self) -> Mapping[str, Array]:
        """The per-particle values by name. Each is an array with a row for each particle."""
        return Columns(self._held)

    @cached_property
    def scalars(self) -> dict[str, float]:
        """The numbers that modifiers found for the whole frame."""
        return dict(self._held.scalars)

    @cached_property
    def tables(self) -> dict[str, dict[str, NDArray[Any]]]:
        """The modifiers' tables, always on the host. `pandas.DataFrame` takes each as it is."""
        return {
            name: {
                heading: np.array(labels)[values.astype(int)] if labels else values
                for heading, (values, labels) in table.items()
            }
            for name, table in self._held.tables().items()
        }

    @cached_property
    def grid(self) -> Grid | None:
        """The map that a file holds or a modifier has made."""
        found = self._held.grid()
        return Grid(found[0], *found[1]) if found else None

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self):,} particles: {', '.join(self.columns)}>"


class Analysis(Frame):
    """The results of `analyse`. If several frames were analysed, the columns and tables are those
    of the last frame, unless the analysis averages over frames.
    """

    def __init__(self, held: Any, by_frame: dict[str, NDArray[np.float64]]) -> None:
        super().__init__(held)
        self.by_frame = by_frame
        """Each scalar's value in every analysed frame. `scalars` holds the means of these."""
        self.scalars |= {name: float(values.mean()) for name, values in by_frame.items()}


class Series(NamedTuple):
    """A quantity's value in each frame. `times` is NaN for a frame that has no time."""

    unit: str
    frames: NDArray[np.int64]
    times: NDArray[np.float64]
    values: NDArray[np.float64]


def series_by_name(rows: list[Any]) -> dict[str, Series]:
    return {
        name: Series(unit, frames.astype(np.int64), times, values)
        for name, unit, frames, times, values in rows
    }


class Forces(NamedTuple):
    """The result of `gravity`: accelerations of shape (N, 3), and potentials of shape (N,)."""

    accelerations: Array
    potentials: Array


class Site(NamedTuple):
    """A minimum of a map of free energy. Energies are in kT."""

    position: tuple[float, float, float]
    energy: float
    error: float | None
    volume: float
    lining: list[str]
    is_buried: bool | None


@dataclass(repr=False, eq=False)
class IlsMap:
    """The free energy of a probe, in kT."""

    energies: Grid
    errors: Array | None
    """The standard error of each voxel, or None if there are too few frames."""
    frames: int
    sites: list[Site]
    path: NDArray[np.float64]
    """Rows of x, y, z and the energy, along the path that `path_from` asks for."""
    excess_chemical_potential: float | None
    """The value by Widom insertion, or None unless the map covers the periodic cell."""
    notes: str
    """Notes on the calculation, such as where the atoms' Lennard-Jones values came from."""
    _held: Any = field(repr=False)

    def save(self, path: PathLike, part: str = "map") -> None:
        """Saves the map as .dx, .mrc or .cube, or a part such as "errors", "sites" or "path"."""
        self._held.save(whole_path(path), checked_text(part, "part"))

    def __repr__(self) -> str:
        return f"<IlsMap of {self.energies.values.shape} voxels, with {len(self.sites)} sites>"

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
        """Of shape (V, 3), and in double if the positions were."""
        return self._held.vertices()

    @cached_property
    def triangles(self) -> Array:
        """Of shape (T, 3): indices of vertices, anticlockwise from outside."""
        return self._held.triangles()

    @cached_property
    def normals(self) -> Array:
        """Of shape (V, 3): unit vectors that point outward, to about 0.002."""
        return self._held.normals()

    @cached_property
    def colours(self) -> Array:
        """Of shape (V, 3): sRGB from 0 to 1."""
        return self._held.colours()

    @cached_property
    def _measures(self) -> tuple[float, float]:
        area, volume = self._held.area_and_volume()
        return area, volume

    @property
    def area(self) -> float:
        """The walls of cavities count."""
        return self._measures[0]

    @property
    def volume(self) -> float:
        """Cavities do not count."""
        return self._measures[1]

    def save(self, path: PathLike) -> None:
        """As .obj, .ply, .stl or .glb."""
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
            raise KeyError(f"There is no column {name!r}. There are {', '.join(self._names)}.")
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
    """The particles at one moment, with what has been found out about them."""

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
        """Of shape (N, 3)."""
        return self._held.positions()

    @cached_property
    def cell(self) -> NDArray[np.float64] | None:
        """Its edges as rows."""
        edges: NDArray[np.float64] | None = self._held.cell()
        return edges

    @cached_property
    def columns(self) -> Mapping[str, Array]:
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
    """The results of `analyse`. Of several frames, the columns and tables are those of the last,
    unless the kind sums all frames.
    """

    def __init__(self, held: Any, by_frame: dict[str, NDArray[np.float64]]) -> None:
        super().__init__(held)
        self.by_frame = by_frame
        """The scalars that each frame has. Those in `scalars` are their means."""
        self.scalars |= {name: float(values.mean()) for name, values in by_frame.items()}


class Series(NamedTuple):
    """A number by frame. A frame that has no time has NaN."""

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
    """Standard errors by voxel, if there are frames enough."""
    frames: int
    sites: list[Site]
    path: NDArray[np.float64]
    """Rows of x, y, z and the energy, along the path that `path_from` asks for."""
    excess_chemical_potential: float | None
    """Widom's, if the map covers the periodic cell."""
    notes: str
    """Among them, where the atoms' Lennard-Jones values came from."""
    _held: Any = field(repr=False)

    def save(self, path: PathLike, part: str = "map") -> None:
        """Saves the map as .dx, .mrc or .cube, or a part such as "errors", "sites" or "path"."""
        self._held.save(whole_path(path), checked_text(part, "part"))

    def __repr__(self) -> str:
        return f"<IlsMap of {self.energies.values.shape} voxels, with {len(self.sites)} sites>"

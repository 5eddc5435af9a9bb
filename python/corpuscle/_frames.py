"""Makes the engine's frames from arrays, and from what the adapters give."""

import numbers
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from corpuscle._adapters import Atoms, Coordinates, Trajectory, adapt
from corpuscle._engine import core
from corpuscle._parameters import checked_text
from corpuscle.arrays import give_numbers, give_positions, is_on_gpu, to_host


@dataclass(frozen=True)
class Extras:
    """The keywords that describe the particles, apart from their positions."""

    radii: Any = None
    cell: Any = None
    periodic: Any = None
    elements: Sequence[str] | None = None
    columns: Mapping[str, Any] | None = None

    @classmethod
    def taken_from(cls, keywords: dict[str, Any]) -> "Extras":
        names = [name for name in cls.__dataclass_fields__ if name in keywords]
        return cls(**{name: keywords.pop(name) for name in names})


def _edges_of(cell: Any) -> Any:
    if is_on_gpu(cell):
        cell = cell.tolist() if hasattr(cell, "tolist") else cell.to_numpy()
    given = to_host(cell, "cell").astype(float)
    if given.shape in ((), (2,), (3,)):
        lengths = np.full(3, given) if given.ndim == 0 else np.append(given, 0)[:3]
        if np.any(lengths < 0):
            raise ValueError("The lengths of the cell must not be negative.")
        return np.diag(lengths)
    if given.shape == (3, 3):
        return given
    if given.shape != (6,):
        raise ValueError(
            "cell must be one, two or three lengths, three lengths and three angles, or three "
            f"edges as rows, and has the shape {given.shape}."
        )
    cos_a, cos_b, cos_c = np.where(given[3:] == 90, 0, np.cos(np.radians(given[3:])))
    with np.errstate(all="ignore"):  # The engine refuses the NaN of impossible angles.
        sin_c = np.sqrt(1 - cos_c**2)
        skew = (cos_a - cos_b * cos_c) / sin_c
        rise = np.sqrt(1 - cos_b**2 - skew**2)
    return given[:3, None] * np.array([[1, 0, 0], [cos_c, sin_c, 0], [cos_b, skew, rise]])


def _cell_for_engine(cell: Any, periodic: Any) -> Any:
    if cell is None:
        return None
    flags = np.asarray(periodic)
    if flags.dtype.kind not in "biu" or flags.shape not in ((), (3,)):
        raise TypeError("periodic must be True or False, or one of those for each edge.")
    return _edges_of(cell).ravel().tolist(), np.broadcast_to(flags.astype(bool), 3).tolist()


def _with_atoms(frame: Any, atoms: Atoms) -> Any:
    texts = {name: [str(each) for each in labels] for name, labels in atoms.texts.items()}
    columns = {name: to_host(values, name) for name, values in atoms.numbers.items()}
    resids = np.array(atoms.resids, np.int64)
    starts = np.flatnonzero(np.diff(atoms.residues)).astype(np.int64) + 1
    bonds = np.array(atoms.bonds, np.int64, order="C")
    # A short list of bonds is that of a PDB file's ligands, so the rest are found by distance.
    return frame.with_atoms(texts, columns, resids, starts, bonds, 2 * len(bonds) >= frame.count)


def make_frame(
    found: Coordinates, extras: Extras, backend: str, like: Any = None, is_exact: bool = False
) -> Any:
    """Whatever `found` and `extras` both lack is taken from the frame `like`."""
    if extras.columns is not None and not isinstance(extras.columns, Mapping):
        raise TypeError("columns must be a dict of arrays, by name.")
    columns = {
        checked_text(name, "A column's name"): give_numbers(values, f"The column {name!r}")
        for name, values in {**found.columns, **(extras.columns or {})}.items()
    }
    if extras.radii is not None:
        columns["radius"] = give_numbers(extras.radii, "radii")
    cell = _cell_for_engine(
        found.cell if extras.cell is None else extras.cell,
        found.periodic if extras.periodic is None else extras.periodic,
    )
    time = None if found.time is None else float(found.time)
    frame = core.make_frame(
        backend, give_positions(found.positions), cell, columns, time, is_exact, like
    )
    return frame if found.atoms is None else _with_atoms(frame, found.atoms)


def _from_array(data: Any) -> Trajectory:
    array = data if is_on_gpu(data) else to_host(data, "positions")
    if len(array.shape) != 3:
        return Trajectory("Array", 1, lambda _: Coordinates(array))
    return Trajectory("Array", array.shape[0], lambda index: Coordinates(array[index]))


class Supply:
    """The frames of one array or object."""

    def __init__(
        self, data: Any, extras: Extras, backend: str, is_shown: bool, is_exact: bool = False
    ) -> None:
        self._trajectory = trajectory = adapt(data) or _from_array(data)
        self._backend, self._is_shown, self._is_exact = (
            checked_text(backend, "backend"),
            is_shown,
            is_exact,
        )
        self._extras = extras
        if trajectory.count == 0:
            raise ValueError("The trajectory has no frames.")
        found = trajectory.read(0)
        found.atoms = trajectory.atoms() if trajectory.atoms else None
        if extras.elements is not None:
            found.atoms = found.atoms or Atoms({})
            found.atoms.texts["element"] = list(extras.elements)
        self._has_atoms = found.atoms is not None
        self.first = make_frame(found, extras, backend, None, is_exact)
        if (
            is_shown
            and not self._has_atoms
            and extras.radii is None
            and "radius" not in (extras.columns or {})
        ):
            self._extras = replace(extras, radii=self.first.touching_radius())
            self.first = make_frame(found, self._extras, backend)
        self._latest = self.first
        self._source: Any = None

    @property
    def count(self) -> int:
        return self._trajectory.count

    def read(self, index: int) -> Any:
        if index == 0:
            return self.first
        # Radii and columns that the caller gave are those of the first frame.
        extras = Extras(cell=self._extras.cell, periodic=self._extras.periodic)
        return make_frame(
            self._trajectory.read(index), extras, self._backend, self.first, self._is_exact
        )

    def source(self, is_live: bool) -> Any:
        """The engine's source of these frames. With `is_live`, a single frame takes updates."""
        title = self._trajectory.title
        if is_live and self.count == 1:
            self._source = core.latest_frames(self.first, title, self._is_shown)
            return self._source
        return core.frames_on_demand(self.first, title, self._is_shown, self.count, self.read)

    def update(self, data: Any, extras: Extras, time: float | None) -> None:
        if self._source is None:
            raise ValueError(
                "That source has stored frames. Only a source that began as a single frame can "
                "be updated."
            )
        latest = self._latest
        trajectory = adapt(data, True, self._has_atoms and latest.cell() is not None)
        found = trajectory.read(trajectory.count - 1) if trajectory else Coordinates(data)
        found.time = found.time if time is None else time
        if extras.periodic is None and self._extras.periodic is not None:
            extras = replace(extras, periodic=self._extras.periodic)
        frame = make_frame(found, extras, self._backend, latest)
        if frame.count != latest.count and self._has_atoms:
            raise ValueError(
                f"There are {frame.count} positions, and the source has {latest.count} atoms."
            )
        if frame.count != latest.count and extras.radii is None:
            if not isinstance(self._extras.radii, numbers.Real):
                raise ValueError("The number of particles has changed, so give their radii too.")
            frame = make_frame(
                found, replace(extras, radii=self._extras.radii), self._backend, latest
            )
        if isinstance(extras.radii, numbers.Real):
            self._extras = replace(self._extras, radii=extras.radii)
        self._latest = frame
        self._source.push(frame)

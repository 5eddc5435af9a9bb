"""The objects of MDAnalysis, MDTraj, ASE and OpenMM as atoms and frames, in ångströms and
picoseconds. None of those packages is imported here: whoever has its objects has loaded it.
"""

import pickle
import sys
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from corpuscle.arrays import without_units

ANGSTROMS_PER_NM = 10.0


@dataclass
class Atoms:
    texts: dict[str, Sequence[Any]]
    numbers: dict[str, Any] = field(default_factory=dict)
    resids: Any = ()
    residues: Any = ()
    """For each atom, any number that changes where a residue starts."""
    bonds: Any = ()


@dataclass
class Coordinates:
    positions: Any
    cell: Any = None
    periodic: Any = True
    time: float | None = None
    columns: dict[str, Any] = field(default_factory=dict)
    atoms: Atoms | None = None
    """The frame's atoms, if they differ from those of the first frame."""


@dataclass
class Trajectory:
    title: str
    count: int
    read: Callable[[int], Coordinates]
    """Reads the frame of an index. Any thread may call it."""
    atoms: Callable[[], Atoms] | None = None


def is_instance(value: object, module: str, *names: str) -> bool:
    loaded = sys.modules.get(module)
    return loaded is not None and isinstance(value, tuple(getattr(loaded, each) for each in names))


def _one_at_a_time(read: Callable[[int], Any]) -> Callable[[int], Any]:
    lock = threading.Lock()

    def locked(index: int) -> Any:
        with lock:
            return read(index)

    return locked


def _mdanalysis_atoms(group: Any) -> Atoms:
    def present(names: dict[str, str]) -> dict[str, Any]:
        return {
            ours: getattr(group, theirs) for ours, theirs in names.items() if hasattr(group, theirs)
        }

    texts = present({
        "name": "names", "type": "types", "element": "elements", "resname": "resnames",
        "chain": "chainIDs", "segname": "segids", "altloc": "altLocs", "insertion": "icodes",
    })  # fmt: skip
    numbers = present({"charge": "charges", "beta": "tempfactors", "occupancy": "occupancies"})
    # Masses that MDAnalysis has guessed would mislead the engine's own guess of the elements.
    masses = getattr(group.universe._topology, "masses", None)
    if masses is not None and not np.any(masses.is_guessed):
        numbers["mass"] = group.masses
    bonds = np.empty((0, 2), int)
    if hasattr(group, "bonds"):
        places = np.full(group.universe.atoms.n_atoms, -1)
        places[group.ix] = np.arange(group.n_atoms)
        bonds = places[group.universe.bonds.indices.reshape(-1, 2)]
    resids = getattr(group, "resids", ())
    return Atoms(texts, numbers, resids, group.resindices, bonds[(bonds >= 0).all(axis=1)])


def _own_reader(universe: Any) -> Any:
    """A copy of the universe's reader, so that reading ahead leaves the user's frame alone."""
    reader = universe.trajectory
    if not reader.transformations:
        return reader.copy()
    # Transformations name atoms of their universe, and so that must be copied with them.
    try:
        return pickle.loads(pickle.dumps(universe)).trajectory
    except (AttributeError, TypeError, pickle.PicklingError) as cause:
        raise TypeError(
            "The universe's transformations cannot be copied. Call its transfer_to_memory() first."
        ) from cause


def _from_mdanalysis(data: Any, is_present: bool) -> Trajectory:
    group = data.atoms
    rows, reader = group.ix.copy(), group.universe.trajectory

    def of_step(step: Any) -> Coordinates:
        columns = {"velo": step.velocities[rows]} if step.has_velocities else {}
        columns |= {"forces": step.forces[rows]} if step.has_forces else {}
        has_time = "time" in step.data or "dt" in step.data
        return Coordinates(
            step.positions[rows], step.dimensions, True, step.time if has_time else None, columns
        )

    def in_memory(index: int) -> Coordinates:
        cell = reader.dimensions_array[index]
        has_cell = (
            cell is not None and np.any(cell) and not np.any(np.isnan(np.asarray(cell, float)))
        )
        positions = reader.timeseries(order="fac")[index, rows]
        return Coordinates(positions, cell if has_cell else None, True, index * reader.dt)

    def trajectory(count: int, read: Callable[[int], Coordinates]) -> Trajectory:
        return Trajectory(type(data).__name__, count, read, lambda: _mdanalysis_atoms(group))

    if is_present or reader.n_frames == 1:
        return trajectory(1, lambda _: of_step(reader.ts))
    if is_instance(reader, "MDAnalysis.coordinates.memory", "MemoryReader"):
        return trajectory(reader.n_frames, in_memory)
    own = _own_reader(group.universe)
    return trajectory(reader.n_frames, _one_at_a_time(lambda index: of_step(own[index])))


def _residue_atoms(
    atoms: list[Any], bonds: Any, resid: Callable[[Any], int], chain: Callable[[Any], str]
) -> Atoms:
    """The atoms of a topology of MDTraj or OpenMM, whose interfaces are alike."""
    texts: dict[str, Sequence[Any]] = {
        "name": [each.name for each in atoms],
        "element": [each.element.symbol if each.element else "" for each in atoms],
        "resname": [each.residue.name for each in atoms],
        "chain": [chain(each.residue.chain) for each in atoms],
    }
    residues = [each.residue.index for each in atoms]
    pairs = [(bond[0].index, bond[1].index) for bond in bonds]
    return Atoms(texts, {}, [resid(each.residue) for each in atoms], residues, pairs)


def _from_mdtraj(data: Any) -> Trajectory:
    cells, topology = data.unitcell_vectors, data.topology

    def read(index: int) -> Coordinates:
        cell = None if cells is None else ANGSTROMS_PER_NM * cells[index]
        return Coordinates(ANGSTROMS_PER_NM * data.xyz[index], cell, True, float(data.time[index]))

    def atoms() -> Atoms:
        return _residue_atoms(
            list(topology.atoms), topology.bonds, lambda residue: residue.resSeq,
            lambda chain: getattr(chain, "chain_id", None) or str(chain.index),
        )  # fmt: skip

    return Trajectory("Trajectory", data.n_frames, read, atoms if topology else None)


def _from_ase(images: Any) -> Trajectory:
    image_at = _one_at_a_time(images.__getitem__)
    first = image_at(0)

    def atoms_of(image: Any) -> Atoms:
        return Atoms({"element": image.get_chemical_symbols()}, {"mass": image.get_masses()})

    def read(index: int) -> Coordinates:
        image = image_at(index)
        columns = {
            name: values
            for name, values in image.arrays.items()
            if name not in ("numbers", "positions", "masses")
            and values.dtype.kind in "biuf"
            and values.ndim <= 2
        }
        cell = image.cell.array if image.cell.rank > 0 else None
        own = None if np.array_equal(image.numbers, first.numbers) else atoms_of(image)
        return Coordinates(image.positions, cell, tuple(image.pbc), None, columns, own)

    return Trajectory("Atoms", len(images), read, lambda: atoms_of(first))


def _openmm_coordinates(data: Any, has_cell: bool) -> Coordinates:
    """`data` is a Context, a State or positions. A State has a box even if none is periodic."""
    if is_instance(data, "openmm", "Context"):
        has_cell = data.getSystem().usesPeriodicBoundaryConditions()
        data = data.getState(getPositions=True)
    if not is_instance(data, "openmm", "State"):
        return Coordinates(data)
    cell = without_units(data.getPeriodicBoxVectors(asNumpy=True)) if has_cell else None
    time = data.getTime().value_in_unit(sys.modules["openmm.unit"].picosecond)
    return Coordinates(data.getPositions(asNumpy=True), cell, True, time)


def _from_openmm(topology: Any, count: int, positions_at: Callable[[int], Any]) -> Trajectory:
    box = without_units(topology.getPeriodicBoxVectors())

    def read(index: int) -> Coordinates:
        found = _openmm_coordinates(positions_at(index), box is not None)
        found.cell = box if found.cell is None else found.cell
        return found

    def resid(residue: Any) -> int:
        name = str(residue.id)
        return int(name) if name.lstrip("-").isdigit() else int(residue.index) + 1

    def atoms() -> Atoms:
        return _residue_atoms(
            list(topology.atoms()), topology.bonds(), resid, lambda chain: chain.id
        )

    return Trajectory("OpenMM", count, read, atoms)


def is_openmm_topology(data: object) -> bool:
    return is_instance(data, "openmm.app", "Topology")


def adapt(data: Any, is_present: bool = False, has_cell: bool = False) -> Trajectory | None:
    """The frames of an object, or None if it is not of a supported package.

    With `is_present`, a universe gives only the frame that it is at. `has_cell` says whether the
    box of one of OpenMM's states counts.
    """
    is_list = isinstance(data, list | tuple) and len(data) > 0
    if is_instance(data, "MDAnalysis", "Universe", "AtomGroup", "ResidueGroup", "SegmentGroup"):
        return _from_mdanalysis(data, is_present)
    if is_instance(data, "mdtraj", "Trajectory"):
        return _from_mdtraj(data)
    if is_instance(data, "ase", "Atoms"):
        return _from_ase([data])
    if is_instance(data, "ase.io.trajectory", "TrajectoryReader", "SlicedTrajectory") or (
        is_list and is_instance(data[0], "ase", "Atoms")
    ):
        return _from_ase(data)
    if is_list and len(data) == 2 and is_openmm_topology(data[0]):
        return _from_openmm(data[0], 1, lambda _: data[1])
    if is_instance(data, "openmm.app", "Simulation"):
        return _from_openmm(data.topology, 1, lambda _: data.context)
    if is_instance(data, "openmm.app", "PDBFile", "PDBxFile"):
        return _from_openmm(
            data.topology, data.getNumFrames(), lambda i: data.getPositions(frame=i)
        )
    if is_instance(data, "openmm.app", "Modeller"):
        return _from_openmm(data.topology, 1, lambda _: data.positions)
    if is_instance(data, "openmm", "Context", "State"):
        return Trajectory("OpenMM", 1, lambda _: _openmm_coordinates(data, has_cell))
    return None

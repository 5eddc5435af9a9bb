"""Makes the files of demo:protein. README.md beside this script says how to run it."""

import argparse
import gzip
from pathlib import Path

import numpy as np
import openmm
from numpy.typing import NDArray
from openmm import app, unit

FRAMES = 150
STEPS_PER_FRAME = 250
TIME_STEP = 4 * unit.femtoseconds
TEMPERATURE = 300 * unit.kelvin
SEED = 99

Positions = NDArray[np.float64]


def fitted(positions: Positions, reference: Positions, atoms: list[int]) -> Positions:
    """Positions moved so that the given atoms lie best on the reference (Kabsch 1976)."""
    centre = positions[atoms].mean(axis=0)
    target = reference[atoms].mean(axis=0)
    left, _, right = np.linalg.svd((positions[atoms] - centre).T @ (reference[atoms] - target))
    left[:, -1] *= np.sign(np.linalg.det(left @ right))
    return np.asarray((positions - centre) @ left @ right + target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="openmmtools' T4-lysozyme-L99A-implicit folder")
    data = parser.parse_args().data
    here = Path(__file__).parent

    prmtop = app.AmberPrmtopFile(str(data / "receptor.prmtop"))
    crd = app.AmberInpcrdFile(str(data / "receptor-minimized.crd"))
    start = np.array(crd.positions.value_in_unit(unit.nanometer))
    system = prmtop.createSystem(
        implicitSolvent=app.OBC2,
        nonbondedMethod=app.CutoffNonPeriodic,
        nonbondedCutoff=1.6 * unit.nanometer,
        constraints=app.HBonds,
        hydrogenMass=3 * unit.amu,
    )
    integrator = openmm.LangevinMiddleIntegrator(TEMPERATURE, 1 / unit.picosecond, TIME_STEP)
    integrator.setRandomNumberSeed(SEED)
    simulation = app.Simulation(prmtop.topology, system, integrator)
    simulation.context.setPositions(start)
    simulation.context.setVelocitiesToTemperature(TEMPERATURE, SEED)

    packed = gzip.compress((data / "receptor.prmtop").read_bytes(), mtime=0)
    (here / "lysozyme.prmtop.gz").write_bytes(packed)
    path = here / "lysozyme.xtc"
    path.unlink(missing_ok=True)
    trajectory = app.XTCFile(str(path), prmtop.topology, TIME_STEP, interval=STEPS_PER_FRAME)
    alpha_carbons = [atom.index for atom in prmtop.topology.atoms() if atom.name == "CA"]
    trajectory.writeModel(start * unit.nanometer)
    for _ in range(FRAMES - 1):
        simulation.step(STEPS_PER_FRAME)
        state = simulation.context.getState(getPositions=True)
        positions = state.getPositions(asNumpy=True).value_in_unit(unit.nanometer)
        trajectory.writeModel(fitted(positions, start, alpha_carbons) * unit.nanometer)


if __name__ == "__main__":
    main()

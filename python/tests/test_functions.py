import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import fcc

import corpuscle
from corpuscle._parameters import kinds


def command(*words):
    return json.loads(
        subprocess.check_output([sys.executable, "-m", "corpuscle", *words, "--json"])
    )


def test_the_surface_of_one_particle_is_a_sphere(backend):
    centre = np.array([[1e6, -2e6, 3.0]])
    mesh = corpuscle.surface(centre, 2.0, spacing=0.1, backend=backend)
    radius = 2 * np.sqrt(2 * np.log(2))  # where a Gaussian has fallen to a half
    assert mesh.area == pytest.approx(4 * np.pi * radius**2, rel=0.005)
    assert mesh.volume == pytest.approx(4 / 3 * np.pi * radius**3, rel=0.005)
    offsets = mesh.vertices - centre
    assert offsets.dtype == np.float64
    assert np.linalg.norm(offsets, axis=1) == pytest.approx(radius, abs=0.01)
    assert np.abs(mesh.normals - offsets / radius).max() < 0.02
    a, b, c = np.moveaxis(offsets[mesh.triangles], 1, 0)
    assert np.sum(a * np.cross(b, c)) / 6 == pytest.approx(mesh.volume, rel=1e-4)
    assert len(mesh.vertices) - len(mesh.triangles) / 2 == 2

    red = corpuscle.surface(centre, 2.0, colour_by="single", colour=(1, 0, 0), backend=backend)
    assert red.colours == pytest.approx(np.tile([1, 0, 0], (len(red.colours), 1)), abs=0.01)
    assert mesh.area == pytest.approx(4 * np.pi * radius**2, rel=0.005)
    mesh.save("sphere.obj")
    with open("sphere.obj") as saved:
        assert sum(line.startswith("f ") for line in saved) == len(mesh.triangles)


def test_an_excluded_surface_and_an_empty_one(backend):
    points = np.array([[0, 0, 0], [20, 0, 0]])
    mesh = corpuscle.surface(points, [1, 2], method="excluded", spacing=0.1, backend=backend)
    assert mesh.area == pytest.approx(4 * np.pi * 5, rel=0.01)
    empty = corpuscle.surface(np.empty((0, 3)), 1, backend=backend)
    assert (empty.area, empty.vertices.shape, empty.triangles.shape) == (0, (0, 3), (0, 3))


def test_clusters_cross_the_cell(backend):
    points = np.array([[0.2, 1, 1], [9.6, 1, 1], [8.5, 1, 1], [5, 5, 5]])
    result = corpuscle.analyse("clusters", points, cell=[10, 10, 10], cutoff=1.5, backend=backend)
    labels = result.columns["cluster"]
    assert labels[0] == labels[1] == labels[2] != labels[3]
    assert result.scalars["clusters"] == 2
    assert result.tables["clusters"]["size"].tolist() == [3, 1]
    for more in ({}, {"cell": 10, "periodic": (False, True, True)}):
        assert (
            corpuscle.analyse("clusters", points, cutoff=1.5, backend=backend, **more).scalars[
                "clusters"
            ]
            == 3
        )
    unit = corpuscle.analyse("clusters", points / 10, cell=1, cutoff=0.15, backend=backend)
    assert unit.scalars["clusters"] == 2


def test_a_crystal_in_any_form_of_its_cell(backend):
    points, box = fcc(4, 1.6)
    skewed = [box, box * 2**0.5, box, 90, 90, 45]
    for cell in (box, [box] * 3, box * np.eye(3), skewed):
        result = corpuscle.analyse("steinhardt", points, cell=cell, backend=backend)
        assert result.columns["q6"] == pytest.approx(0.57452, abs=1e-4)


def test_frames_of_a_stack(backend):
    points, box = fcc(3, 1.6)
    ways = np.where(np.arange(len(points))[:, None] % 2, 1, -1) * np.array([0.01, 0, 0])
    stack = np.array([points + k * ways for k in range(8)])
    table = corpuscle.analyse("msd", stack, cell=box, backend=backend).tables["msd"]
    lags = next(iter(table.values()))
    assert table["msd"] == pytest.approx((0.01 * lags) ** 2, rel=1e-3, abs=1e-9)
    result = corpuscle.analyse(
        "clusters", stack, cell=box, cutoff=1.3, frames=slice(1, None, 3), backend=backend
    )
    assert result.by_frame["clusters"].tolist() == [1, 1, 1]
    assert result.positions == pytest.approx(stack[7], abs=1e-5)
    with pytest.raises(IndexError, match="none of the input's 8"):
        corpuscle.analyse("clusters", stack, frames=8, backend=backend)


@pytest.mark.filterwarnings("ignore::corpuscle.CorpuscleWarning")
@pytest.mark.parametrize("kind", kinds("modifiers"))
def test_every_analysis_gives_what_the_command_does(kind, protein):
    data = protein
    if kind == "orbits":
        data = ["planets.csv"]
        Path(data[0]).write_text(
            "x,y,z,vx,vy,vz,mass\n0,0,0,0,0,0,1\n1,0,0,0,1.1,0,1e-3\n0,3,0,-0.5,0,0.1,1e-4\n"
        )
    elif kind not in ("sasa", "rmsf", "contacts", "dssp", "density"):
        points, box = fcc(4, 1.6)
        points = points[points[:, 2] == 0] if kind == "hexatic" else points
        noise = np.random.default_rng(1).normal(0, 0.03, (3, *points.shape)) * [
            1,
            1,
            kind != "hexatic",
        ]
        corpuscle.convert(points + noise, "crystal.extxyz", cell=box, elements=["Ar"] * len(points))
        data = ["crystal.extxyz"]
    more = {"expression": {"expression": "x + 1"}}.get(kind, {})
    ending = "dx" if kind == "density" else "csv"
    result = corpuscle.analyse(kind, data, backend="cpu", output=f"ours.{ending}", **more)
    flags = [f"--{name}={value}" for name, value in more.items()]
    wanted = command("analyse", kind, *data, "--backend", "cpu", "-o", f"theirs.{ending}", *flags)
    with open(f"ours.{ending}") as ours, open(f"theirs.{ending}") as theirs:
        assert ours.read() == theirs.read()
    assert result.tables or result.grid
    for name in result.scalars.keys() & wanted.keys():
        assert result.scalars[name] == pytest.approx(
            np.float64(wanted[name]), rel=1e-9, nan_ok=True
        )


def test_a_map_is_indexed_by_x_first(backend):
    points = np.array([[1.5, 4.5, 10.5]])
    grid = corpuscle.analyse("density", points, cell=[4, 8, 12], spacing=1, backend=backend).grid
    peak = np.unravel_index(grid.values.argmax(), grid.values.shape)
    assert grid.origin + peak @ grid.steps == pytest.approx(points[0], abs=0.51)


def test_gravity_against_a_direct_sum(backend):
    random = np.random.default_rng(2)
    points, masses = random.normal(size=(2000, 3)), random.uniform(0, 2, 2000)
    offsets = points[None] - points[:, None]
    inverse = (np.sum(offsets**2, axis=2) + 0.01**2) ** -0.5
    np.fill_diagonal(inverse, 0)
    exact = 3 * np.einsum("ij,ijk->ik", masses * inverse**3, offsets)
    for theta, limit in ((0.5, 1e-3), (0, 1e-5)):
        forces = corpuscle.gravity(
            points, masses, softening=0.01, theta=theta, g=3, backend=backend
        )
        errors = np.linalg.norm(forces.accelerations - exact, axis=1) / np.linalg.norm(
            exact, axis=1
        )
        assert np.percentile(errors, 99) < limit
        assert forces.potentials == pytest.approx(-3 * inverse @ masses, rel=limit)
    pair = corpuscle.gravity(np.float32([[0, 0], [2, 0]]), 8, backend=backend)
    assert pair.accelerations == pytest.approx(np.array([[2, 0, 0], [-2, 0, 0]]), abs=1e-5)


@pytest.mark.filterwarnings("ignore::corpuscle.CorpuscleWarning")
def test_ils_gives_what_the_command_does(protein, backend):
    found = corpuscle.ils(protein, around="resid 99", frames=range(3), backend=backend)
    wanted = command(
        "ils",
        *protein,
        "--around",
        "resid 99",
        "--frames",
        "0:3",
        "-o",
        "a.dx",
        "--backend",
        backend,
    )
    assert found.frames == 3
    assert list(found.energies.values.shape) == wanted["voxels"]
    assert found.energies.values.min() == pytest.approx(wanted["minimum"])
    assert found.sites[0].position == pytest.approx(wanted["sites"][0]["position"])
    found.save("b.dx")
    with open("a.dx") as theirs, open("b.dx") as ours:
        assert ours.read() == theirs.read()


def test_selections_and_measures(backend):
    points = np.array([[0, 0, 0], [3, 4, 0], [3, 4, 12.0]])
    about = {"elements": ["C", "O", "C"], "columns": {"charge": [1, -1, 2]}, "backend": backend}
    assert corpuscle.select(points, "element C and within 5.1 of index 1", **about).tolist() == [0]
    assert corpuscle.select(points, "charge > 0", **about).tolist() == [0, 2]
    series = corpuscle.measure(
        "distance", np.array([points, 2 * points]), "index 0", "index 2", **about
    )
    assert series.values == pytest.approx([13, 26])
    with pytest.raises(ValueError, match="elemnt"):
        corpuscle.select(points, "elemnt C", **about)
    with pytest.raises(TypeError, match="takes 3 selections"):
        corpuscle.measure("angle", points, "index 0", **about)


def test_errors_are_the_usual_ones():
    points = np.zeros((1, 3))
    with pytest.raises(FileNotFoundError, match="lost.pdb"):
        corpuscle.surface("lost.pdb")
    with pytest.raises(FileNotFoundError, match="cannot be written"):
        corpuscle.surface(points, 1).save("nowhere/a.obj")
    with pytest.raises(TypeError, match="Did you mean 'isovalue'"):
        corpuscle.surface(points, 1, isovalu=1)
    with pytest.raises(ValueError, match="isovalue must be from"):
        corpuscle.surface(points, 1, isovalue=-1)
    with pytest.raises(ValueError, match="Did you mean 'clusters'"):
        corpuscle.analyse("cluster", points)
    with pytest.raises(MemoryError):
        corpuscle.Simulation("gravity", bodies=400_000_000_000)

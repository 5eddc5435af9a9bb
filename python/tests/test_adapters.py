"""Objects of other packages give what their files do."""

import numpy as np
import pytest

import corpuscle

pytestmark = pytest.mark.filterwarnings("ignore")


def assert_is_like_the_files(data, protein, frame):
    view, wanted = corpuscle.show(*data), corpuscle.show(protein)
    view.frame = wanted.frame = frame
    assert [each.kind for each in view.layers] == [each.kind for each in wanted.layers]
    assert view.sources[0].snapshot().positions == pytest.approx(
        wanted.sources[0].snapshot().positions, abs=1e-3
    )
    given = data[0] if len(data) == 1 else data
    selection = (
        "protein and resid 10 to 20 and element S N or same fragment as resid 1 and name OXT"
    )
    assert (
        corpuscle.select(given, selection).tolist() == corpuscle.select(protein, selection).tolist()
    )
    assert corpuscle.surface(given, frame=frame).area == pytest.approx(
        corpuscle.surface(protein, frame=frame).area, rel=1e-3
    )


def test_mdanalysis(protein):
    mda = pytest.importorskip("MDAnalysis")
    universe = mda.Universe(*protein)
    universe.trajectory[1]
    assert_is_like_the_files([universe], protein, 3)
    assert universe.trajectory.frame == 1
    group = universe.select_atoms("name CA")[::-1]
    radii = [group.radius_of_gyration() for _ in universe.trajectory]
    assert corpuscle.measure("gyration", group, "all").values == pytest.approx(radii, rel=1e-4)

    live = corpuscle.show(group.positions)
    universe.trajectory[4]
    live.update(group)
    assert np.array_equal(live.sources[0].snapshot().positions, group.positions)
    assert_is_like_the_files([mda.Universe(*protein, in_memory=True)], protein, 2)


def test_transformations_apply_to_the_frame_that_is_read(protein):
    mda = pytest.importorskip("MDAnalysis")
    transformations = pytest.importorskip("MDAnalysis.transformations")
    universe = mda.Universe(*protein)
    reference = mda.Universe(protein[0]).atoms[:1]
    universe.trajectory.add_transformations(
        transformations.fit_translation(universe.atoms[:1], reference)
    )
    view = corpuscle.show(universe)
    view.frame = 4
    assert view.sources[0].snapshot().positions[0] == pytest.approx(
        reference.positions[0], abs=1e-4
    )


def test_mdtraj(protein):
    mdtraj = pytest.importorskip("mdtraj")
    trajectory = mdtraj.load(protein[1], top=protein[0])
    assert_is_like_the_files([trajectory], protein, 4)
    trajectory.unitcell_vectors = np.tile(np.diag([7.0, 8, 9]), (5, 1, 1))
    assert corpuscle.show(trajectory).sources[0].snapshot().cell == pytest.approx(
        np.diag([70, 80, 90])
    )


def test_openmm(protein):
    openmm, app = pytest.importorskip("openmm"), pytest.importorskip("openmm.app")
    pdb = app.PDBFile(protein[0])
    for data in ([pdb], [pdb.topology, pdb.positions], [app.Modeller(pdb.topology, pdb.positions)]):
        assert_is_like_the_files(data, protein[:1], 0)
    system = openmm.System()
    for _ in pdb.topology.atoms():
        system.addParticle(1)
    run = app.Simulation(
        pdb.topology,
        system,
        openmm.VerletIntegrator(0.5),
        openmm.Platform.getPlatformByName("Reference"),
    )
    run.context.setPositions(pdb.positions)
    run.context.setVelocities([openmm.Vec3(1, 0, 0)] * system.getNumParticles())
    view = corpuscle.show(run)
    start = view.sources[0].snapshot().positions
    for steps in (1, 2, 3):
        run.step(1)
        state = run.context.getState(getPositions=True)
        view.update({1: run, 2: state, 3: state.getPositions(asNumpy=True)}[steps])
        frame = view.sources[0].snapshot()
        assert frame.positions == pytest.approx(start + [5 * steps, 0, 0], abs=1e-3)
        assert frame.cell is None


def test_ase():
    build, io = pytest.importorskip("ase.build"), pytest.importorskip("ase.io")
    copper = build.bulk("Cu") * (6, 6, 6)
    assert corpuscle.analyse("cna", copper).scalars["fcc"] == len(copper)
    volumes = corpuscle.analyse("voronoi", copper).columns["volume"]
    assert volumes == pytest.approx(copper.get_volume() / len(copper), rel=1e-4)
    io.write("mixed.traj", [build.molecule("H2O"), build.molecule("C6H6")])
    for images in (io.Trajectory("mixed.traj"), io.read("mixed.traj", ":")):
        assert corpuscle.select(images, "element C", frame=1).tolist() == list(range(6))


def test_frames_are_read_only_when_they_are_needed():
    build = pytest.importorskip("ase.build")
    asked = set()

    class Images(list):
        def __len__(self):
            return 10**9

        def __getitem__(self, index):
            asked.add(index)
            if index == 5000:
                raise OSError("the disk is on fire")
            return build.molecule("H2O")

    view = corpuscle.show(Images([None]))
    view.frame = 123_456
    assert len(view.sources[0].snapshot()) == 3
    assert 123_456 in asked and len(asked) < 1000
    view.frame = 5000
    with pytest.raises(ValueError, match="OSError: the disk is on fire"):
        view.png((16, 16))

import numpy as np
import pytest
from conftest import covered, fcc

import corpuscle

SMALL = {"gravity": {"bodies": 500}, "tissue": {"cells": 256}, "md": {"atoms": 500}}


def test_a_tissue_is_tuned_between_steps(backend):
    tissue = corpuscle.Simulation("tissue", cells=256, p0=3.85, backend=backend)
    rows = tissue.advance(1000, observe_every=300)
    assert rows["step"].tolist() == [300, 600, 900]
    assert (tissue.p0, tissue.step) == (3.85, 1000)
    tissue.p0 = 3.7
    assert tissue.observables["target_shape_index"] == pytest.approx(3.7)
    assert tissue.frame.columns["area"].sum() == pytest.approx(256, rel=1e-5)
    with pytest.raises(ValueError, match="how a run starts"):
        tissue.cells = 100
    with pytest.raises(AttributeError, match="Did you mean 'p0'"):
        tissue.p00 = 3
    with pytest.raises(ValueError, match="p0"):
        tissue.set(p0=[3.1, 3.2, 3.3], v0=0.5)
    assert (tissue.p0, tissue.advance(1)) == (3.7, {})
    tissue.brush("remove", (8, 8), 2)
    assert 235 < len(tissue.frame) < 252


@pytest.mark.parametrize("kind", SMALL)
def test_the_state_is_read_and_set(kind, backend):
    run, twin = (
        corpuscle.Simulation(kind, backend=backend, seed=seed, **SMALL[kind]) for seed in (1, 2)
    )
    run.advance(20)
    state = run.state
    twin.set_state(**state)
    for name, values in twin.state.items():
        assert values == pytest.approx(state[name], abs=1e-7)
    assert twin.observables["potential_energy"] == pytest.approx(
        run.observables["potential_energy"], rel=0.01
    )
    with pytest.raises(ValueError, match="rows of"):
        run.set_state(positions=state["positions"][1:])
    with pytest.raises(ValueError, match="NaN"):
        run.set_state(positions=state["positions"] * np.nan)
    with pytest.raises(TypeError, match="It has .*positions"):
        run.set_state(places=1)
    assert np.array_equal(run.state["positions"], state["positions"])


def test_reversed_velocities_retrace_the_way(backend):
    run = corpuscle.Simulation("md", atoms=500, thermostat="none", backend=backend)
    start = run.state["positions"]
    run.advance(50)
    assert np.abs(run.state["positions"] - start).max() > 0.1
    run.set_state(velocities=-run.state["velocities"])
    run.advance(50)
    assert run.state["positions"] == pytest.approx(start, abs=1e-3)


def test_a_refused_state_leaves_the_run_as_it_was(backend):
    tissue = corpuscle.Simulation("tissue", cells=256, backend=backend)
    before = tissue.state["positions"]
    with pytest.raises(ValueError, match="cannot take this state"):
        tissue.set_state(positions=np.zeros((256, 2)))
    assert np.array_equal(tissue.state["positions"], before)
    tissue.advance(5)
    fluid = corpuscle.Simulation("md", atoms=500, dt=5, backend=backend)
    with pytest.raises(RuntimeError, match="blew up"):
        fluid.advance(100)


@pytest.mark.filterwarnings("error:.*is not used")
def test_runs_start_from_arrays(backend):
    columns = {"velo": [[0, 0.5, 0], [0, -0.5, 0]], "mass": [0.5, 0.5]}
    pair = corpuscle.Simulation(
        "gravity", [[0.5, 0, 0], [-0.5, 0, 0]], columns=columns, dt=np.pi / 1000, backend=backend
    )
    pair.advance(1000)  # half of a circular orbit
    assert pair.state["positions"][0] == pytest.approx([-0.5, 0, 0], abs=1e-4)
    points, box = fcc(5, 1.7)
    fluid = corpuscle.Simulation("md", points, cell=box, backend=backend)
    assert fluid.observables["density"] == pytest.approx(4 / 1.7**3)
    centres = np.random.default_rng(1).uniform(0, 10, (100, 2))
    tissue = corpuscle.Simulation("tissue", centres, cell=(10, 10), backend=backend)
    assert tissue.state["positions"] == pytest.approx(centres, abs=1e-6)


@pytest.mark.parametrize("kind", SMALL)
def test_a_checkpoint_goes_on_with_the_same_bits(kind, backend):
    run = corpuscle.Simulation(kind, backend=backend, **SMALL[kind])
    run.advance(30)
    run.save("run.ckpt")
    resumed = corpuscle.Simulation("run.ckpt", backend=backend)
    run.advance(230)
    for _ in range(10):
        resumed.advance(23)
    assert (resumed.kind, resumed.step) == (kind, 260)
    assert np.array_equal(resumed.state["positions"], run.state["positions"])


def test_a_view_follows_a_run(backend):
    run = corpuscle.Simulation("md", atoms=500, backend=backend)
    view = corpuscle.show(run, backend=backend)
    run.advance(40)
    assert np.array_equal(view.sources[0].snapshot().positions, run.frame.positions)
    assert covered(view.png((80, 60))).mean() > 0.1

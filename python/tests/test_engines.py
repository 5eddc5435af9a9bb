"""Interactive MD against LAMMPS and GROMACS themselves.

They listen on every address, so each test runs itself again in a network namespace that has only
loopback. CORPUSCLE_ENGINES names the environment that holds them.
"""

import functools
import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import ase.io
import MDAnalysis
import numpy as np
import pytest
from conftest import ROOT, eventually, fcc, run_python

import corpuscle

ENGINES = os.environ.get("CORPUSCLE_ENGINES")
ADDRESS = "imd://localhost:8888"
# A force of 1 kJ/mol/Å accelerates 1 Da by so many Å/ps².
ACCELERATION = 100
pytestmark = [
    pytest.mark.skipif(not ENGINES, reason="CORPUSCLE_ENGINES names no LAMMPS and GROMACS."),
    pytest.mark.filterwarnings("ignore"),
]


def isolated(test):
    @functools.wraps(test)
    def run(**arguments):
        if "CORPUSCLE_ISOLATED" in os.environ:
            assert [name for _, name in socket.if_nameindex()] == ["lo"]
            subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
            return test(**arguments)
        name = os.environ["PYTEST_CURRENT_TEST"].rpartition(" ")[0].partition("::")[2]
        done = subprocess.run(
            ["unshare", "-rn", sys.executable, "-P", "-m", "pytest", "-q", f"{__file__}::{name}"],
            capture_output=True, text=True, cwd=ROOT, check=False,
            env=os.environ | {"CORPUSCLE_ISOLATED": "1"},
        )  # fmt: skip
        assert "1 passed" in done.stdout, done.stdout + done.stderr

    return run


def log():
    return Path("engine.log").read_text()


@contextmanager
def running(program, *arguments):
    with open("engine.log", "w") as output:
        engine = subprocess.Popen(
            [f"{ENGINES}/bin/{program}", *arguments],
            stdout=output, stderr=output, env=os.environ | {"OMP_NUM_THREADS": "1"},
        )  # fmt: skip
    try:
        eventually(lambda: "for IMD connection" in log() or engine.poll() is not None)
        yield engine
    finally:
        engine.kill()
        engine.wait()


def lammps(options, steps, dumped="all", group="all"):
    """Argon in real units, and atom 1 of mass 20, which feels nothing."""
    Path("in.argon").write_text(f"""
        units real
        lattice fcc 5.4
        region box block -2 2 0 4 1 5
        create_box 2 box
        create_atoms 1 box
        set atom 1 type 2
        group free type 2
        group argon type 1
        mass 1 39.948
        mass 2 20
        velocity all create 200 7
        pair_style lj/cut 8.5
        pair_coeff 1 1 0.238 3.405
        pair_coeff * 2 0 1
        timestep 2
        write_data argon.data
        fix motion all nve
        fix link {group} imd 8888 trate 10 {options}
        dump own {dumped} custom 10 own.dump id x y z vx vy vz fx fy fz
        dump_modify own sort id format float %.12g
        thermo 1000
        thermo_modify flush yes
        run {steps}
    """)
    return running("lmp", "-in", "in.argon", "-log", "none")


def dumped():
    """The rows of each whole frame after step 0, by step."""
    frames = {}
    for block in Path("own.dump").read_text().split("ITEM: TIMESTEP\n")[2:]:
        lines = block.split("\n")[:-1]
        if len(lines) > 8 and len(lines) == 8 + int(lines[2]):
            frames[int(lines[0])] = np.loadtxt(lines[8:], ndmin=2)[:, 1:]
    return frames


def gromacs(steps, *options):
    """The same, as GROMACS has it."""
    positions, side = fcc(4, 0.54)
    names = ["X"] + ["AR"] * (len(positions) - 1)
    rows = [
        f"{i + 1:5}{name:5}{name:>5}{i + 1:5}{x:8.3f}{y:8.3f}{z:8.3f}"
        for i, (name, (x, y, z)) in enumerate(zip(names, positions + 0.1, strict=True))
    ]
    Path("conf.gro").write_text("\n".join(["Argon", str(len(rows)), *rows, f"{side} " * 3, ""]))
    Path("topol.top").write_text(
        "[ defaults ]\n1 2\n[ atomtypes ]\nAR 39.948 0 A 0.3405 0.996\nX 20 0 A 0 0\n"
        + "".join(f"[ moleculetype ]\n{n} 1\n[ atoms ]\n1 {n} 1 {n} {n} 1\n" for n in ("X", "AR"))
        + f"[ system ]\nArgon\n[ molecules ]\nX 1\nAR {len(rows) - 1}\n"
    )
    Path("grompp.mdp").write_text(
        f"nsteps={steps}\ndt=0.002\nIMD-group=System\nnstcalcenergy=10\nnstenergy=10\nnstxout=10\n"
        "nstvout=10\ncomm-mode=none\ngen-vel=yes\ngen-temp=200\ngen-seed=7\nrvdw=0.85\nrcoulomb=0.85"
    )
    subprocess.run([f"{ENGINES}/bin/gmx", "grompp", "-maxwarn", "2"], capture_output=True, check=True)
    return running("gmx", "mdrun", "-nt", "1", "-imdport", "8888", "-imdwait", *options)


def extxyz(path):
    return ase.io.read(path, ":")


def await_frames(view, count):
    wanted = view.frame_count + count
    eventually(lambda: view.frame_count >= wanted)


def assert_pushed(velocities, gain):
    """The velocity holds, gains so much in each frame for a while, and then holds again."""
    changes = np.diff(velocities, axis=0)
    pushed = np.flatnonzero(np.abs(changes).max(axis=1) > 1e-4 * np.abs(gain).max())
    first, last = pushed[0], pushed[-1]
    assert last - first > 10
    assert last + 10 < len(changes)
    np.testing.assert_allclose(
        velocities[last] - velocities[first + 1], (last - first - 1) * np.array(gain), rtol=1e-3
    )


@pytest.mark.parametrize("version", [2, 3])
@isolated
def test_frames_equal_the_dump_of_lammps(version):
    with lammps(f"version {version}", 300) as engine:
        corpuscle.convert(["argon.data", ADDRESS], "got.extxyz")
        assert engine.wait() == 0
    for got, (step, own) in zip(extxyz("got.extxyz"), dumped().items(), strict=True):
        np.testing.assert_allclose(got.positions, own[:, :3], atol=4e-6)
        np.testing.assert_allclose(got.cell.lengths(), 21.6, rtol=1e-6)
        np.testing.assert_allclose(got.info["Origin"], [-10.8, 0, 5.4], atol=1e-5)
        assert ("velo" in got.arrays) == (version == 3)
        if version == 3:
            assert (got.info["Step"], got.info["Time"]) == (step, pytest.approx(0.002 * step))
            np.testing.assert_allclose(got.arrays["velo"], 1000 * own[:, 3:6], rtol=1e-6)
            np.testing.assert_allclose(got.get_forces(), 4.184 * own[:, 6:], rtol=1e-6)


@isolated
def test_a_group_of_lammps_is_matched_by_a_selection():
    with lammps("version 3", 100, "argon", "argon") as engine:
        with pytest.raises(ValueError, match=r"sends 255 atoms, but .*argon.data has 256"):
            corpuscle.convert(["argon.data", ADDRESS], "got.extxyz")
        corpuscle.convert(["argon.data", ADDRESS], "got.extxyz", atoms="type 1", frames=range(3))
        assert engine.wait() == 0
    for got in extxyz("got.extxyz"):
        np.testing.assert_allclose(got.positions, dumped()[got.info["Step"]][:, :3], atol=4e-6)
        assert list(got.arrays["id"]) == list(range(2, 257))


@pytest.mark.parametrize("version", [2, 3])
@isolated
def test_a_pull_accelerates_a_free_atom_of_lammps(version):
    force = np.array([0.3, -0.1, 0.2])
    with lammps(f"version {version}", 10**9, "free") as engine:
        view = corpuscle.show("argon.data", ADDRESS, backend="cpu")
        job = view.sources[0]
        job.pull("id 1", force)
        await_frames(view, 30)
        job.pause()
        job.release()
        job.resume()
        await_frames(view, 30)
        job.end_job()
        engine.wait()
        assert "terminated on IMD request" in log()
    # Its version 2 leaves the force out of the steps at which it sends a frame.
    time = 0.002 * (9 if version == 2 else 10)
    velocities = 1000 * np.array([rows[0, 3:6] for rows in dumped().values()])
    assert_pushed(velocities, ACCELERATION * force * time / 20)


VIEWER = f"""
import time, corpuscle
job = corpuscle.show(TOPOLOGY, "{ADDRESS}", backend="cpu").sources[0]
job.pull("index 0", [0.3, -0.1, 0.2])
time.sleep(0.3)
job.pause()
print("paused", flush=True)
input()
"""


def leave_paused_and_pulling(topology, way):
    with subprocess.Popen(
        [sys.executable, "-c", VIEWER.replace("TOPOLOGY", repr(topology))],
        stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
    ) as viewer:  # fmt: skip
        assert viewer.stdout.readline() == "paused\n"
        viewer.send_signal(signal.SIGKILL) if way == "killed" else viewer.communicate("\n")


@pytest.mark.parametrize("way", ["closed", "killed"])
@pytest.mark.parametrize("options", ["version 2 nowait on", "version 3"])
@isolated
def test_lammps_outlives_its_viewer(options, way):
    with lammps(options, 10**9, "free") as engine:
        leave_paused_and_pulling("argon.data", way)
        left_at = len(dumped())
        eventually(lambda: len(dumped()) > left_at + 200 or engine.poll() is not None)
        assert engine.poll() is None
        last = list(dumped().values())[-50:]
        np.testing.assert_array_equal(last[0][0, 3:6], last[-1][0, 3:6])
        # The next visitor gets frames as the first did.
        corpuscle.convert(["argon.data", ADDRESS], "got.extxyz", frames=range(3))
    if "3" in options:
        assert list(np.diff([got.info["Step"] for got in extxyz("got.extxyz")])) == [10, 10]


@isolated
def test_lammps_outlives_a_viewer_that_leaves_as_a_frame_is_due():
    with lammps("version 2 nowait on", 10**9, "free") as engine:
        run_python(f"""
            import corpuscle
            job = corpuscle.show("argon.data", "{ADDRESS}", rate=1, backend="cpu")
            while job.frame < 3:
                pass
        """)
        left_at = len(dumped())
        eventually(lambda: len(dumped()) > left_at + 200 or engine.poll() is not None)
        assert engine.poll() is None


@isolated
def test_frames_and_energies_equal_those_of_gromacs():
    with gromacs(300) as engine:
        view = corpuscle.show("conf.gro", ADDRESS, backend="cpu", rate=10, record="got.dcd")
        assert engine.wait() == 0
    job = view.sources[0]
    eventually(lambda: not job.is_attached)
    energies = job.energies()
    job.remove()
    own = MDAnalysis.Universe("conf.gro", "traj.trr").trajectory
    got = MDAnalysis.Universe("conf.gro", "got.dcd").trajectory
    assert len(own) == len(got) == 31
    for a, b in zip(own, got, strict=True):
        gaps = a.positions - b.positions
        np.testing.assert_allclose(gaps - 21.6 * np.round(gaps / 21.6), 0, atol=1e-5)
    subprocess.run(
        [f"{ENGINES}/bin/gmx", "energy", "-xvg", "none"],
        input=b"Potential\nTemperature\n", capture_output=True, check=True,
    )  # fmt: skip
    table = np.loadtxt("energy.xvg")
    # GROMACS counts a step as done before it sends that step's energies.
    np.testing.assert_array_equal(energies["step"], 10 * np.arange(31) + 1)
    np.testing.assert_allclose(energies["potential_energy"], table[:, 1], rtol=1e-6)
    np.testing.assert_allclose(energies["temperature"], table[:, 2], rtol=1e-6)


@pytest.mark.parametrize("way", ["closed", "killed"])
@isolated
def test_a_pull_accelerates_a_free_atom_of_gromacs_until_its_viewer_goes(way):
    with gromacs(-1, "-imdpull", "-imdterm") as engine:
        leave_paused_and_pulling("conf.gro", way)
        eventually(lambda: "Disconnecting client" in log())
        view = corpuscle.show("conf.gro", ADDRESS, backend="cpu")
        await_frames(view, 30)
        view.sources[0].end_job()
        engine.wait()
    own = MDAnalysis.Universe("conf.gro", "traj.trr").trajectory
    velocities = np.array([frame.velocities[0].copy() for frame in own], float)
    assert_pushed(velocities, ACCELERATION * np.array([0.3, -0.1, 0.2]) * 0.02 / 20)

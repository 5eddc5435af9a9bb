"""The package within an interpreter: its import, its signals, its threads and its end."""

import importlib.util
import os
import pydoc
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from conftest import ROOT, run_python

import corpuscle

WORK = """
import numpy as np
import corpuscle
points = np.array([[0, 0, 0], [1, 0, 0], [30, 0, 0]])
assert abs(corpuscle.surface(points[:1], 1, spacing=0.05).area / (8 * np.pi * np.log(2)) - 1) < 0.01
assert corpuscle.analyse("clusters", points, cutoff=1.5).scalars["clusters"] == 2
run = corpuscle.Simulation("gravity", bodies=200)
run.advance(10)
run.save("run.hdf5")
again = corpuscle.Simulation("gravity", "run.hdf5")
assert again.observables["time"] == run.observables["time"] > 0
corpuscle.show(points, radii=2).render("picture.png", size=(64, 48))
"""


def test_the_wheel_works_with_numpy_alone(tmp_path):
    wheel = os.environ.get("CORPUSCLE_WHEEL")
    if not wheel:
        pytest.skip("CORPUSCLE_WHEEL does not name the wheel, as it does under ./run-tests.")
    assert Path(wheel).stat().st_size < 100e6
    tops = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert tops == {"corpuscle", f"corpuscle-{corpuscle.__version__}.dist-info"}
    subprocess.run([sys.executable, "-m", "venv", "own"], check=True)
    subprocess.run(
        ["own/bin/pip", "install", "--quiet", "--only-binary", ":all:", wheel], check=True
    )
    listed = subprocess.check_output(["own/bin/pip", "freeze"], text=True)
    assert [line.split()[0].split("=")[0] for line in listed.splitlines()] == ["corpuscle", "numpy"]
    loaded = run_python(WORK + "print(open('/proc/self/maps').read())", python="own/bin/python")
    assert "/.env/main/" not in loaded and "/build/" not in loaded
    assert Path("picture.png").read_bytes().startswith(b"\x89PNG")
    version = subprocess.check_output(["own/bin/corpuscle", "--version"], text=True)
    assert version.split() == ["corpuscle", corpuscle.__version__]
    assert subprocess.run(["own/bin/corpuscle", "info", "lost.pdb"], check=False).returncode == 1


def test_the_python_of_the_manual_runs(protein):
    corpuscle.convert(protein, "run.dcd")
    shutil.copy(protein[0], "system.pdb")
    blocks = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/reference/python.md").read_text(), re.DOTALL
    )
    assert len(blocks) == 3
    run_python("".join(blocks) + "assert len(areas) == 1024 and len(rmsd.values) == 5")


def test_importing_loads_nothing():
    run_python(
        "import sys, corpuscle; assert not {'numpy', 'corpuscle._core'} & sys.modules.keys()"
    )


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize("other", ["h5py", "MDAnalysis", "torch"])
def test_other_packages_come_before_or_after(other, is_first):
    if not importlib.util.find_spec(other):
        pytest.skip(f"{other} is not installed.")
    use = {
        "h5py": "h5py.File('a.h5', 'w').create_dataset('a', data=[1]).file.close()",
        "MDAnalysis": "MDAnalysis.Universe.empty(3, trajectory=True).atoms.center_of_geometry()",
        "torch": "assert (torch.ones(999, 999) @ torch.ones(999, 999))[0, 0] == 999",
    }[other]
    # Globally, as PyTorch loads its libraries, so that their symbols would take the place of ours.
    theirs = (
        "import os, sys\nflags = sys.getdlopenflags()\n"
        f"sys.setdlopenflags(flags | os.RTLD_GLOBAL * {other == 'h5py'})\n"
        f"import {other}\nsys.setdlopenflags(flags)\n{use}\n"
    )
    run_python((WORK if is_first else "") + theirs + WORK + use)


def test_long_work_shows_progress_frees_the_gil_and_ends_on_ctrl_c():
    run_python("""
        import io, os, signal, sys, threading, time
        import corpuscle

        class Terminal(io.StringIO):
            def isatty(self):
                return True

        def interrupt():
            while "%" not in sys.stderr.getvalue():
                time.sleep(0.01)
            os.kill(os.getpid(), signal.SIGINT)

        signal.signal(signal.SIGINT, signal.default_int_handler)
        run = corpuscle.Simulation("tissue", cells=64)
        corpuscle.show(run).png((16, 16))
        sys.stderr = Terminal()
        threading.Thread(target=interrupt).start()
        try:
            run.advance(3_000_000)
            raise AssertionError
        except KeyboardInterrupt:
            assert "Simulating [" in sys.stderr.getvalue()
        assert 0 < run.step < 3_000_000
        run.advance(1)
    """)


def test_threads_share_the_engine_and_may_be_at_work_when_python_ends():
    run_python("""
        import concurrent.futures, threading
        import numpy as np
        import corpuscle

        points = np.random.default_rng(1).uniform(0, 20, (3, 500, 3))
        view = corpuscle.show(points[0], radii=1)

        def work(k):
            view.update(points[k % 3])
            view.layers[0].isovalue = 0.5
            area = corpuscle.surface(points[k % 3], 1 + k % 2).area
            return area, corpuscle.analyse("rdf", points, cell=20).scalars

        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            assert list(pool.map(work, range(24))) == [work(k) for k in range(6)] * 4

        def for_ever(act):
            while True:
                act()

        run = corpuscle.Simulation("md", atoms=500)
        for act in (lambda: work(0), lambda: run.advance(10**9)):
            threading.Thread(target=for_ever, args=[act], daemon=True).start()
        work(1)
    """)


def test_python_ends_while_a_frame_is_being_read():
    said = run_python("""
        import atexit, threading, time
        import numpy as np
        import corpuscle
        from corpuscle._frames import Supply

        reading, ending = threading.Event(), threading.Event()
        read = Supply.read

        def read_slowly(supply, index):
            if index == 2:
                reading.set()
                ending.wait()
                time.sleep(0.5)  # for the engine's own handler, which runs next
                print("read")
            return read(supply, index)

        Supply.read = read_slowly
        view = corpuscle.show(np.ones((3, 1, 3)), radii=1)
        view.frame = 2
        atexit.register(ending.set)
        threading.Thread(target=view.sources[0].snapshot, daemon=True).start()
        assert reading.wait(300)
    """)
    assert "read" in said


def test_a_forked_child_is_told_why_it_cannot_work():
    run_python("""
        import multiprocessing, corpuscle
        view = corpuscle.show([[0, 0, 0]])

        def try_to_work():
            global view
            del view
            try:
                corpuscle.surface([[0, 0, 0]])
            except RuntimeError as error:
                return str(error)

        with multiprocessing.get_context("fork").Pool(1) as pool:
            assert "spawn" in pool.apply_async(try_to_work).get(300)
    """)


def test_help_and_stubs_know_the_parameters():
    assert "The density on the surface" in pydoc.render_doc(corpuscle.surface)
    assert "cutoff" in pydoc.render_doc(corpuscle.analyse)
    assert "p0" in dir(corpuscle.Simulation("tissue", cells=64))
    if not importlib.util.find_spec("mypy"):
        pytest.skip("mypy is not installed.")
    Path("use.py").write_text("""\
import corpuscle
view = corpuscle.show("a.pdb", whole=True)
skin = view.add_layer("surface", selection="protein", isovalue=0.8)
skin.spacing = 0.5
view.camera.rotation = (0, 90, 0)
area: float = corpuscle.surface([[0, 0, 0]], 1.0, method="excluded").area
corpuscle.Simulation("tissue", cells=64).p0 = 3.7
corpuscle.analyse("clusters", "a.pdb", cutoff=1.5).scalars
skin.spacing = "fine"
skin.spaceing = 0.5
corpuscle.surface([[0, 0, 0]], method="exclude")
view.look = "papper"
""")
    checked = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "use.py"],
        capture_output=True,
        text=True,
        check=False,
    )
    lines = {line.split(":")[1] for line in checked.stdout.splitlines() if ": error:" in line}
    assert lines == {"9", "10", "11", "12"}, checked.stdout

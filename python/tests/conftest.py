import functools
import io
import os
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import numpy as np
import pytest

import corpuscle

ROOT = Path(__file__).resolve().parents[2]
# No window may open on the desktop of whoever runs the tests.
for name in ("DISPLAY", "WAYLAND_DISPLAY"):
    os.environ.pop(name, None)


@functools.cache
def has_gpu():
    try:
        corpuscle.gravity(np.zeros((1, 3)), 1, backend="cuda")
    except ValueError:
        return False
    return True


@pytest.fixture(params=["cpu", "cuda"])
def backend(request):
    if request.param == "cuda" and not has_gpu():
        pytest.skip("There is no GPU.")
    return request.param


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


@pytest.fixture(scope="session")
def protein(tmp_path_factory):
    """The demo protein as a structure and a trajectory of five frames."""
    folder = tmp_path_factory.mktemp("protein")
    corpuscle.convert("demo:protein", folder / "protein.pdb", frames=0)
    corpuscle.convert("demo:protein", folder / "protein.dcd", frames=range(0, 50, 10))
    return [str(folder / "protein.pdb"), str(folder / "protein.dcd")]


def run_python(code, python=sys.executable, **environment):
    """Runs code in an interpreter of its own, which must end well. Gives what it printed."""
    done = subprocess.run(
        [python, "-X", "faulthandler", "-c", textwrap.dedent(code)],
        capture_output=True, text=True, timeout=600, env=os.environ | environment, check=False,
    )  # fmt: skip
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def eventually(condition):
    """The limit only ends a test that has hung."""
    end = time.monotonic() + 300
    while not (result := condition()):
        assert time.monotonic() < end, "The condition never held."
        time.sleep(0.05)
    return result


def pixels_of(png):
    image = pytest.importorskip("PIL.Image")
    return np.asarray(image.open(io.BytesIO(png)).convert("RGB")).astype(int)


def covered(png):
    """Which pixels are not the background."""
    pixels = pixels_of(png)
    return np.abs(pixels - pixels[0, 0]).sum(axis=2) > 12


def fcc(cells, side):
    """A crystal of cubic cells, and the edge of its box."""
    corners = np.stack(np.meshgrid(*[np.arange(cells)] * 3), axis=-1).reshape(-1, 1, 3)
    basis = np.array([[0, 0, 0], [0, 0.5, 0.5], [0.5, 0, 0.5], [0.5, 0.5, 0]])
    return side * (corners + basis).reshape(-1, 3), side * cells

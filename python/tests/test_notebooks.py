"""The example notebooks, and the widget in JupyterLab under headless Chromium."""

import base64
import json
import os
import secrets
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, covered, eventually, pixels_of

nbformat = pytest.importorskip("nbformat")


@pytest.fixture(autouse=True)
def own_jupyter(tmp_path, monkeypatch):
    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path / name.lower()))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


def pictures_in(notebook):
    bundles = [each.get("data", {}) for cell in notebook.cells for each in cell.get("outputs", [])]
    return [base64.b64decode(each["image/png"]) for each in bundles if "image/png" in each]


@pytest.mark.parametrize("name", ["trajectory", "live_loop", "phase_diagram"])
def test_an_example_runs_and_keeps_its_pictures(name):
    nbclient = pytest.importorskip("nbclient")
    notebook = nbformat.read(ROOT / f"examples/notebooks/{name}.ipynb", 4)
    nbclient.NotebookClient(notebook, timeout=600).execute()
    pictures = pictures_in(notebook)
    assert len(pictures) == 2  # a view and a plot
    assert all(covered(each).mean() > 0.02 for each in pictures)


class Lab:
    def __init__(self, browser):
        self.browser = browser

    def find(self, selector):
        return eventually(lambda: self.browser.find_elements("css selector", selector))

    def command(self, name):
        self.browser.execute_script("return jupyterapp.commands.execute(arguments[0]), 0", name)

    def start_cell(self, place):
        self.browser.execute_script(
            "jupyterapp.shell.currentWidget.content.activeCellIndex = arguments[0]", place
        )
        self.command("notebook:run-cell")

    def output_of(self, place):
        cell = self.find(".jp-CodeCell")[place]
        return "".join(
            each.get_attribute("textContent")
            for each in cell.find_elements("css selector", ".jp-OutputArea-output")
        )

    def run_cell(self, place):
        self.start_cell(place)
        eventually(lambda: self.output_of(place).endswith("done\n"))
        return self.output_of(place).removesuffix("done\n")

    def picture(self):
        """The middle of the first live window, where its scene is."""
        canvas = self.find(".corpuscle-live canvas")[0]
        url = self.browser.execute_script("return arguments[0].toDataURL()", canvas)
        pixels = pixels_of(base64.b64decode(url.split(",")[1]))
        return pixels[len(pixels) // 4 : -len(pixels) // 4, pixels.shape[1] // 2 :]

    def share_of(self, colour):
        """Of pixels in which one of red, green and blue stands out."""
        pixels = self.picture()
        return np.mean(2 * pixels[..., colour] > 60 + pixels.sum(axis=2))


@pytest.fixture
def open_lab(tmp_path):
    webdriver = pytest.importorskip("selenium.webdriver")
    pytest.importorskip("jupyterlab")
    if not (driver := shutil.which("chromedriver")):
        pytest.skip("Chromium and its chromedriver are needed to test the widget.")
    token = secrets.token_hex()
    flags = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--expose-app-in-browser",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    options = webdriver.ChromeOptions()
    for each in (
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--disable-dev-shm-usage",
        "--no-proxy-server",
        "--window-size=1400,1500",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ):
        options.add_argument(each)

    def open_notebook(cells, has_subshells):
        settings = tmp_path / "jupyter_config_dir/lab/user-settings/@jupyterlab/apputils-extension"
        settings.mkdir(parents=True)
        wanted = {} if has_subshells else {"commsOverSubshells": "disabled"}
        (settings / "kernels-settings.jupyterlab-settings").write_text(json.dumps(wanted))
        notebook = nbformat.v4.new_notebook(
            cells=[nbformat.v4.new_code_cell(f"{each}\nprint('done')") for each in cells]
        )
        notebook.metadata.kernelspec = {
            "name": "python3",
            "display_name": "Python",
            "language": "python",
        }
        nbformat.write(notebook, "test.ipynb")
        record = eventually(
            lambda: [
                each.read_text()
                for each in tmp_path.glob("*runtime*/jpserver-*.json")
                if each.stat().st_size
            ]
        )[0]
        browser.get(
            f"http://127.0.0.1:{json.loads(record)['port']}/lab/tree/test.ipynb?token={token}"
        )
        status = (
            "return window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus"
        )
        eventually(lambda: browser.execute_script(status) == "idle")
        return Lab(browser)

    with subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *flags], env=os.environ | {"JUPYTER_TOKEN": token}
    ) as server:
        try:
            with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
                yield open_notebook
        finally:
            server.terminate()


SHOW = """\
import os, time, numpy as np, corpuscle
points = np.random.default_rng(1).normal(size=(100, 3))
view = corpuscle.show(points, radii=0.4, layers=False)
balls = view.add_layer("spheres", colour_by="single", colour="#ff0000")"""
LOOP = """\
balls.colour = "#00ff00"
for turn in range(10**9):
    if os.path.exists("blue"):
        balls.colour = "#0000ff"
    if os.path.exists("stop"):
        break
    view.update(points + 0.3 * np.sin(turn / 5))
    time.sleep(0.02)"""


@pytest.mark.parametrize("has_subshells", [True, False])
def test_a_loop_is_shown_while_its_cell_runs(open_lab, has_subshells):
    lab = open_lab([SHOW, LOOP], has_subshells)
    lab.run_cell(0)
    eventually(lambda: lab.share_of(0) > 0.05)
    lab.start_cell(1)
    eventually(lambda: lab.share_of(1) > 0.05)
    seen = set()
    eventually(lambda: seen.add(lab.picture().tobytes()) or len(seen) > 8)
    Path("blue").touch()
    eventually(lambda: lab.share_of(2) > 0.05)
    assert lab.output_of(1) == ""
    Path("stop").touch()
    eventually(lambda: lab.output_of(1) == "done\n")


def test_the_widget_is_the_live_window(open_lab):
    webdriver = pytest.importorskip("selenium.webdriver")
    report = "print(view.look, view.camera.rotation != (0, 0, 0))"
    lab = open_lab([SHOW, report, "display(view)", "view.close()"], True)
    lab.run_cell(0)
    eventually(lambda: lab.share_of(0) > 0.05)
    assert not lab.find(".jp-RenderedImage")[0].is_displayed()

    canvas = lab.find(".corpuscle-live canvas")[0]
    drag = webdriver.ActionChains(lab.browser).move_to_element_with_offset(canvas, 150, 0)
    # A, B and M are shortcuts of the notebook too, which would add cells or change one.
    drag.click_and_hold().move_by_offset(80, 0).release().send_keys("a", "m", "3").perform()
    eventually(lambda: lab.picture()[0, -1].min() > 240)
    assert lab.run_cell(1) == "paper True\n"
    assert len(lab.find(".jp-CodeCell")) == 4

    def pictures_on_disk():
        try:
            return pictures_in(nbformat.read("test.ipynb", 4))
        except nbformat.reader.NotJSONError:  # Jupyter is in the middle of writing the file.
            return []

    def saved_picture():
        lab.command("docmanager:save")
        return eventually(pictures_on_disk)[0]

    eventually(lambda: pixels_of(saved_picture())[0, 0].min() > 240)
    assert covered(saved_picture()).mean() > 0.05

    lab.run_cell(2)
    eventually(lambda: "another output" in lab.output_of(0))
    lab.find(".corpuscle-status button")[0].click()
    eventually(lambda: "another output" in lab.output_of(2))
    lab.run_cell(3)
    eventually(
        lambda: "closed" in lab.output_of(0) and lab.find(".jp-RenderedImage")[0].is_displayed()
    )

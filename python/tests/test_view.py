import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import covered, pixels_of, run_python

import corpuscle
from corpuscle._parameters import kinds

pytestmark = pytest.mark.filterwarnings("ignore::corpuscle.CorpuscleWarning")


def test_a_view_draws_what_the_command_does(protein, backend):
    view = corpuscle.show(*protein, backend=backend)
    view.frame = -2
    view.background = "white"
    view.render("ours.png", size=(160, 120))
    flags = [
        "--frame",
        "3",
        "--size",
        "160x120",
        "--set",
        "view.background=white",
        "--backend",
        backend,
    ]
    subprocess.run(
        [sys.executable, "-m", "corpuscle", "render", *protein, "-o", "theirs.png", *flags],
        check=True,
    )
    with open("ours.png", "rb") as ours, open("theirs.png", "rb") as theirs:
        assert ours.read() == theirs.read()
    assert (view.frame, view.frame_count, view.playing, view.is_open) == (3, 5, False, False)
    with pytest.raises(IndexError, match="no frame 5"):
        view.frame = 5


def test_parameters_are_attributes(protein):
    view = corpuscle.show(protein)
    view.clear_layers()
    cell = view.add_layer("cell")
    skin = view.add_layer("surface", selection="protein", isovalue=0.8)
    skin.spacing = 0.5
    assert (skin.isovalue, skin.spacing, skin.selection, skin.kind) == (
        0.8,
        0.5,
        "protein",
        "surface",
    )
    assert "grid points" in type(skin).spacing.__doc__
    skin.colours = {"C": "#404040"}
    skin.resolution = 2
    assert (skin.colours, skin.spacing) == (["C=#404040"], 2)
    view.camera.rotation = np.array([0, 90, 0])
    assert view.camera.rotation == (0, 90, 0)
    with pytest.raises(ValueError, match="spacing must be"):
        skin.set(isovalue=0.3, spacing=-1)
    assert skin.isovalue != 0.3
    for owner, name in ((skin, "isovalu"), (view, "backgroud"), (view.camera, "rotaton")):
        with pytest.raises(AttributeError, match="Did you mean"):
            setattr(owner, name, 1)
    skin.move_to(0)
    assert view.layers == [skin, cell]
    skin.remove()
    with pytest.raises(ValueError, match="removed"):
        skin.spacing = 1
    assert view.add_layer("Licorice").kind == "bonds"


def test_every_parameter_takes_back_its_own_value(protein):
    view = corpuscle.show(protein, layers=False)
    made = [view.add_modifier(kind, enabled=False, show=False) for kind in kinds("modifiers")]
    made += [view.add_layer(kind) for kind in kinds("layers")]
    for item in [*made, view.sources[0], view.camera, view.output, view]:
        for name in item._group.parameters:
            value = getattr(item, name)
            setattr(item, name, value)
            assert getattr(item, name) == value


def test_an_update_passes_over_a_source_of_stored_frames():
    view = corpuscle.show(np.zeros((1, 3)), np.zeros((3, 1, 3)), radii=0.5)
    view.update([[2, 0, 0]])
    assert [each.snapshot().positions.tolist() for each in view.sources] == [
        [[2, 0, 0]],
        [[0, 0, 0]],
    ]


def test_updates_move_the_picture(backend):
    view = corpuscle.show(np.array([[-3.0, 0, 0], [3, 0, 0]]), radii=0.5, backend=backend)
    view.clear_layers()
    view.add_layer("spheres")
    view.add_modifier("clusters", cutoff=1.5)
    view.camera.set(distance=20, target=(0, 0, 0))

    def halves():
        return [bool(each.any()) for each in np.hsplit(covered(view.png((80, 60))), 2)]

    assert halves() == [True, True]
    view.update([[2, 0, 0], [3, 0, 0]], time=2.5)
    assert halves() == [False, True]
    frame = view.sources[0].snapshot()
    assert (frame.scalars["clusters"], frame.time, frame.columns["radius"].tolist()) == (
        1,
        2.5,
        [0.5, 0.5],
    )
    view.update([[-2, 0, 0]] * 3)
    assert halves() == [True, False]
    with pytest.raises(ValueError, match="NaN"):
        view.update([[np.nan, 0, 0]])
    assert (len(view.sources[0].snapshot()), view.frame_count) == (3, 1)
    with pytest.raises(ValueError, match="came from Python"):
        view.save("scene.toml")
    with pytest.raises(ValueError, match="stored frames"):
        corpuscle.show(np.zeros((2, 1, 3))).update([[0, 0, 0]])


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_bare_positions_are_seen_in_any_unit(scale):
    points = scale * np.random.default_rng(1).uniform(size=(500, 3))
    assert 0.2 < covered(corpuscle.show(points).png((80, 60))).mean() < 0.8


@pytest.mark.parametrize("inputs", ["protein", "demo:ils", "demo:sorting", "array"])
def test_a_script_makes_the_same_scene(inputs, protein):
    data = np.random.default_rng(1).uniform(size=(20, 3))
    view = corpuscle.show({"protein": protein, "array": data}.get(inputs, inputs))
    view.add_modifier("sasa", selection="all", enabled=False)
    view.add_modifier("rmsf", enabled=False)
    assert view.add_modifier("rdf", with_="index 0", enabled=False).with_ == "index 0"
    view.sources[0].align = ""
    view.add_layer("surface", resolution=2, isovalue=0.5, name='a "b" \\ \n Å', visible=False)
    view.set(look="paper", shadows=0, playing=False, speed=3)
    view.output.width = 99
    made = {"data": data}
    exec(view.script(), made)  # noqa: S102

    def settings(each):
        items = [*each.sources, *each.modifiers, *each.layers, each.camera, each.output, each]
        return [
            {name: getattr(item, name) for name in item._group.parameters if name != "given"}
            for item in items
        ]

    assert settings(made["view"]) == settings(view)


def test_scenes_measures_and_binding_sites(protein):
    view = corpuscle.show(protein)
    view.add_layer("measure", quantity="distance", first="index 0", second="index 10")
    places = []
    for view.frame in range(5):
        places.append(view.sources[0].snapshot().positions)
    wanted = [np.linalg.norm(each[0] - each[10]) for each in places]
    assert view.measure()["distance"].values == pytest.approx(wanted, rel=1e-5)
    view.save("scene.toml")
    assert np.array_equal(
        pixels_of(corpuscle.show("scene.toml").png((80, 60))), pixels_of(view.png((80, 60)))
    )
    view.show_binding_site("resid 99")
    assert "labels" in [each.kind for each in view.layers]
    with pytest.raises(ValueError, match="would replace the input"):
        corpuscle.convert(protein, protein[0])


@pytest.mark.parametrize(("saved", "wanted"), [(49_990, 49_990), (-2, 49_998)])
def test_a_scene_opens_at_its_frame_before_the_file_is_counted(saved, wanted):
    Path("long.xyz").write_text("".join(f"1\n\nAr {i} 0 0\n" for i in range(50_000)))
    Path("late.toml").write_text(
        f'format = 1\n[[sources]]\nfiles = ["long.xyz"]\n[timeline]\nframe = {saved}\n'
    )
    assert corpuscle.show("late.toml").frame == wanted
    view = corpuscle.show("late.toml")
    assert view.sources[0].snapshot().positions[0, 0] == wanted
    # This opens the file again, and so counts its frames again.
    view.sources[0].cache = 64
    assert view.sources[0].snapshot().positions[0, 0] == wanted


def test_a_movie_of_a_simulation():
    if not shutil.which("ffmpeg"):
        pytest.skip("ffmpeg is needed to test movies.")
    view = corpuscle.show("tissue", cells=64, steps_per_frame=5)
    view.render("run.gif", size=(64, 48), frames=range(4))
    assert pytest.importorskip("PIL.Image").open("run.gif").n_frames == 4
    assert (view.frame, view.sources[0].snapshot().time) == (
        3,
        pytest.approx(15 * view.sources[0].dt),
    )


def test_desktop_windows_leave_the_prompt_free_and_open_again():
    if not shutil.which("Xvfb") or not shutil.which("xdotool"):
        pytest.skip("Xvfb and xdotool are needed to test the window.")
    with subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"], stdout=subprocess.PIPE
    ) as screen:
        try:
            run_python(
                """
                import subprocess, time
                import numpy as np
                import corpuscle

                def press_until(keys, condition):
                    while not condition():
                        subprocess.check_call(["xdotool", "mousemove", "600", "300", "key", keys])
                        for _ in range(40):
                            if not condition():
                                time.sleep(0.05)

                def mappings_of(library):
                    with open("/proc/self/maps") as lines:
                        return [line for line in lines if library in line]

                points = np.random.default_rng(1).normal(size=(50, 3))
                view = corpuscle.show(points)
                assert view.is_open
                press_until("3", lambda: view.update(points) or view.look == "paper")
                opengl = mappings_of("libOpenGL")
                press_until("ctrl+q", lambda: not view.is_open)
                view.wait()
                assert mappings_of("libOpenGL") == opengl != [], "The panels keep pointers into it."
                view.open((960, 540))
                press_until("4", lambda: view.look == "outlined")
                other = corpuscle.show("demo:tissue")
                while other.frame < 3:
                    view.png((32, 32))
                other.close()
                press_until("1", lambda: view.look == "plain")
                corpuscle.show(np.array([points] * 9))  # which is still playing when Python ends
            """,
                DISPLAY=f":{screen.stdout.readline().decode().strip()}",
                XDG_SESSION_TYPE="x11",
            )
        finally:
            screen.terminate()

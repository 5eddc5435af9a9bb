"""Views, which are scenes that may have a window."""

import operator
import os
import time
from collections.abc import Mapping, Sequence
from typing import Any

from corpuscle._adapters import is_openmm_topology
from corpuscle._engine import core
from corpuscle._frames import Extras, Supply
from corpuscle._inputs import (
    Frames,
    frame_range,
    is_path,
    open_paths,
    open_supplied,
    paths_in,
    supply_of,
)
from corpuscle._parameters import (
    GROUPS,
    Group,
    HasParameters,
    PathLike,
    attribute,
    checked_text,
    kinds,
    whole_path,
)
from corpuscle._reporting import notebook_shell, warn
from corpuscle.items import Layer, Modifier, Source, class_of, items_of
from corpuscle.results import Series, series_by_name
from corpuscle.simulation import Simulation

# Keeps the views that have a window alive, even when no variable refers to them.
_with_windows: set["View"] = set()


class View(HasParameters):
    """Sources, modifiers and layers, and how they are seen. `show` makes one.

    The parameters of the picture and the timeline, such as `look`, `background` and `playing`, are
    its attributes. What is changed here shows in its window, and what is changed there shows here.
    """

    _group = Group("", GROUPS["view"].parameters | GROUPS["timeline"].parameters, {})

    def __init__(self, backend: str = "auto") -> None:
        self._backend = checked_text(backend, "backend")
        self._scene = core.Scene(backend)
        self._given: list[Any] = []  # the engine's sources, which Undo may need again
        self._supplies: dict[Source, Supply] = {}
        self._widget: Any = None

    @property
    def sources(self) -> list[Source]:
        return items_of(self._scene, "sources")

    @property
    def modifiers(self) -> list[Modifier]:
        return items_of(self._scene, "modifiers")

    @property
    def layers(self) -> list[Layer]:
        return items_of(self._scene, "layers")

    @property
    def camera(self) -> Any:
        """The camera, with attributes such as `rotation`, `target`, `distance` and `projection`."""
        return class_of("camera")(self._scene, "camera")

    @property
    def output(self) -> Any:
        """The settings of `render`, such as a movie's `frames` and `motion`."""
        return class_of("output")(self._scene, "output")

    @property
    def frame(self) -> int:
        """The frame that is shown. Setting it pauses playback, and -1 is the last."""
        return int(self._scene.current_frame())

    @frame.setter
    def frame(self, index: int) -> None:
        self._scene.go_to(max(-(2**62), min(operator.index(index), 2**62)))

    @property
    def frame_count(self) -> int:
        return int(self._scene.frame_count())

    def _get(self, name: str) -> Any:
        return self._scene.get("view" if name in GROUPS["view"].parameters else "timeline", name)

    def set(self, **values: Any) -> None:
        """Changes several parameters of the picture and the timeline."""
        checked = self._group.to_engine(values)
        if "frame" in checked:
            was_playing = self._get("playing")
            self.frame = values["frame"]
            checked = {"playing": was_playing} | checked
        for target in ("view", "timeline"):
            own = {
                name: checked[name] for name in checked.keys() & GROUPS[target].parameters.keys()
            }
            if own:
                self._scene.set(target, own)

    def add_source(self, *data: Any, layers: bool = True, **parameters: Any) -> Source:
        """Adds any inputs that `show` takes, and returns the last source, which gets the keywords.

        With `layers=False`, no layers are added, and neither the camera nor molecules are moved.
        """
        inputs = _grouped(data) or [[]]
        for place, each in enumerate(inputs, 1):
            self._add(each, dict(parameters) if place == len(inputs) else {}, bool(layers))
        return self.sources[-1]

    def _add(self, data: Any, parameters: dict[str, Any], adds_layers: bool) -> None:
        paths = (
            []
            if isinstance(data, list) and not data and parameters.get("files")
            else paths_in(data)
        )
        if paths is not None:
            return open_paths(self._scene, paths, parameters, adds_layers)
        supply = None
        if isinstance(data, Simulation):
            source = data._new_source()
        else:
            supply = supply_of(data, parameters, self._backend, True)
            source = supply.source(True)
        open_supplied(self._scene, source, parameters, adds_layers)
        self._given.append(source)
        if supply:
            self._supplies[self.sources[-1]] = supply

    def add_modifier(self, kind: str, *, show: bool = True, **parameters: Any) -> Modifier:
        """Adds an analysis of the latest source. With `show`, the result colours its layers."""
        kind = core.kind_of_modifier(checked_text(kind, "kind"))
        self._scene.add_modifier(kind, GROUPS[f"modifiers.{kind}"].to_engine(parameters))
        if show:
            self._scene.show_results(kind)
        return self.modifiers[-1]

    def add_layer(self, kind: str, **parameters: Any) -> Layer:
        """Adds a layer that draws the latest source, or the source whose index is `source`."""
        group = GROUPS[f"layers.{core.kind_of_layer(checked_text(kind, 'kind'))}"]
        self._scene.add_layer(kind, group.to_engine(parameters))
        return self.layers[-1]

    def clear_layers(self) -> None:
        """Removes all layers, including the default layers that came with a source."""
        for layer in self.layers:
            layer.remove()

    def show_binding_site(self, ligand: str = "auto") -> None:
        """Shows a ligand in its pocket. `ligand` is a selection, or "auto" for the largest one."""
        self._scene.show_binding_site(checked_text(ligand, "ligand"))

    def update(
        self,
        positions: Any,
        *,
        radii: Any = None,
        cell: Any = None,
        columns: Mapping[str, Any] | None = None,
        time: float | None = None,
        source: Source | None = None,
    ) -> None:
        """Gives new positions to a source that began as a single frame of an array or object.

        By default, `source` is the latest such source that was added. The positions are copied,
        so the array may be changed or freed at once, and an array on the GPU stays on the GPU. The
        call does not wait for the picture. Radii, a cell and columns that are not given stay as
        they were. `positions` may also be an object such as an ASE Atoms or an OpenMM Context.
        """
        if source:
            supply = self._supplies.get(source)
        else:
            latest_first = reversed(self._supplies.values())
            supply = min(latest_first, key=lambda each: each.count > 1, default=None)
        if supply is None:
            raise ValueError(
                "Only a source that was given as an array or an object can be updated."
            )
        supply.update(positions, Extras(radii=radii, cell=cell, columns=columns), time)

    def fit(self) -> None:
        """Moves the camera so that all that is drawn is in view."""
        self.camera.distance = 0

    def render(self, path: PathLike, size: Sequence[int] | None = None, **output: Any) -> None:
        """Saves the present frame as .png, or a movie as .mp4, .webm or .gif. It needs no window.

        As .npy or .csv, it saves the numbers of the first projection layer.
        `size` is the width and the height. The keywords are those of `output`, for this call alone.
        """
        core.render(self._scene, whole_path(path), self._output_values(size, output))

    def png(self, size: Sequence[int] | None = None, **output: Any) -> bytes:
        """The present frame as the bytes of a PNG file."""
        return bytes(core.render(self._scene, "", self._output_values(size, output)))

    @staticmethod
    def _output_values(size: Sequence[int] | None, output: dict[str, Any]) -> dict[str, Any]:
        if size is not None:
            output["width"], output["height"] = size
        if "frames" in output:
            output["frames"] = frame_range(output["frames"])
        return GROUPS["output"].to_engine(output)

    def measure(self, frames: Frames = None) -> dict[str, Series]:
        """Computes every quantity that the view plots, over `frames` or by default all frames."""
        return series_by_name(core.measure(self._scene, frame_range(frames)))

    def save(self, path: PathLike) -> None:
        """Saves a scene (.toml), which the window and the commands open too."""
        core.save_scene(self._scene, whole_path(path))

    def script(self) -> str:
        """Returns a Python script that recreates this view, like Edit > Copy as Python."""
        return str(self._scene.script())

    @property
    def is_open(self) -> bool:
        """Whether the view has a window, on the desktop or in a notebook."""
        return bool(core.has_window(self._scene))

    def open(self, size: Sequence[int] = (1360, 860)) -> None:
        """Shows the view in the notebook's output or in a window of this size, without waiting."""
        _with_windows.difference_update([each for each in _with_windows if not each.is_open])
        if notebook_shell():
            self._open_in_notebook()
        elif not self.is_open:
            width, height = map(operator.index, size)
            if not (0 < width <= 16384 and 0 < height <= 16384):
                raise ValueError("A window's sides must be from 1 to 16384 pixels.")
            core.open_on_desktop(self._scene, width, height)
        _with_windows.add(self)

    def _open_in_notebook(self) -> None:
        from corpuscle._notebook import Output  # which imports IPython

        self._widget = self._widget or Output(self)
        self._widget.display()

    def close(self) -> None:
        """Closes the window. The view stays, and can be opened again."""
        if self._widget:
            self._widget.close()
        self._widget = None
        core.close_window(self._scene)
        _with_windows.discard(self)

    def wait(self) -> None:
        """Waits until the user closes a desktop window, so that a script does not end first."""
        while self.is_open and not self._widget:
            time.sleep(0.05)

    def _ipython_display_(self) -> None:
        self.open() if notebook_shell() else print(repr(self))

    def __repr__(self) -> str:
        kinds_shown = ", ".join(each.kind for each in self.layers) or "no layers"
        return f"<View with {kinds_shown}>"


for _parameter in View._group.parameters.values():
    if not hasattr(View, _parameter.name):
        setattr(View, _parameter.name, attribute(_parameter))
for _method, _list in ((View.add_layer, "layers"), (View.add_modifier, "modifiers")):
    _method.__doc__ = f"{_method.__doc__}\n\nCall help() on the result for more. Kinds:\n\n"
    _method.__doc__ += "\n".join(f"{name}: {each.help}" for name, each in kinds(_list).items())


def _grouped(data: Sequence[Any]) -> list[Any]:
    """Names in a row belong together, as do an OpenMM topology and the positions after it."""
    groups: list[Any] = []
    for place, each in enumerate(data):
        if place > 0 and is_openmm_topology(data[place - 1]):
            groups[-1] = (groups[-1], each)
        elif place > 0 and is_path(each) and is_path(data[place - 1]):
            groups[-1].append(each)
        else:
            groups.append([each] if is_path(each) else each)
    return groups


def show(*data: Any, window: bool = True, backend: str = "auto", **keywords: Any) -> View:
    """Makes a view, and shows it live in a notebook or on the desktop. It does not wait.

    Without a notebook or a desktop, or with `window=False`, the view can still `render`.

    Parameters
    ----------
    data
        Names of files, scenes, demos, simulations and running jobs, as the command takes them. Or
        an MDAnalysis Universe or AtomGroup; an MDTraj Trajectory; ASE Atoms, or a list of them; an
        OpenMM Simulation, PDBFile or Modeller, or a Topology followed by positions; or a Simulation
        of this package. Or a NumPy, PyTorch, CuPy or JAX array of positions, of the shape (N, 3),
        (N, 2) or (frames, N, 3). Frames are read when they are needed.
    window
        Whether to open a window.
    backend
        Where to compute: "cuda", "cpu", or "auto" for the GPU if there is one.
    radii
        One number, or one for each particle. Bare positions get a radius to suit their spacing.
    cell
        One, two or three lengths, three lengths and three angles, or three edges as rows.
    periodic
        Whether periodic boundary conditions apply: one flag, or one for each edge of the cell.
    elements
        A chemical symbol for each particle, which makes them atoms in ångströms.
    columns
        Arrays with a row for each particle, by name, to select and colour by.
    keywords
        Any other parameter of the source, such as `align`, `whole` or `range`.
    """
    view = View(backend)
    if data or keywords:
        view.add_source(*data, **keywords)
    has_screen = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY"))
    if window and (notebook_shell() or has_screen):
        try:
            view.open()
        except RuntimeError as reason:
            warn(str(reason))
    return view

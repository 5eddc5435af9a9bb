"""A view in a notebook: the live window, and a still picture that is saved with the file."""

import importlib.util
from typing import TYPE_CHECKING, Any

from IPython.display import DisplayHandle, display

from corpuscle._reporting import notebook_shell, warn

if TYPE_CHECKING:
    from corpuscle.view import View

STILL_SIZE = (960, 540)


class Output:
    def __init__(self, view: "View") -> None:
        self._view = view
        self._shell = notebook_shell()
        self._widget: Any = None
        self._stills: list[Any] = []
        self._pictured: object = None
        self._is_new = False  # whether the running cell has displayed it
        self._shell.events.register("pre_run_cell", self._before_cell)
        self._shell.events.register("post_run_cell", self._after_cell)

    def display(self) -> None:
        """Displays the view only once in a cell, where it may also be the cell's value."""
        if self._is_new:
            return
        self._is_new, self._pictured = True, None
        if importlib.util.find_spec("anywidget") is None:
            warn("The live window needs the package anywidget. This is a still picture.")
        else:
            from corpuscle._widget import WindowWidget

            self._widget = self._widget or WindowWidget(self._view._scene)
            self._widget.reopen()
            display(self._widget)
        self._stills.append(DisplayHandle())
        self._stills[-1].display({"text/plain": ""}, raw=True)

    def close(self) -> None:
        self._after_cell()
        self._shell.events.unregister("pre_run_cell", self._before_cell)
        self._shell.events.unregister("post_run_cell", self._after_cell)
        if self._widget:
            self._widget.close()

    def _state(self) -> object:
        """What the picture depends on. The frame of a trajectory that plays does not count."""
        view = self._view
        script = view.script()
        if view._get("playing"):
            script = "".join(line for line in script.splitlines() if "frame=" not in line)
        return script, [source.frame_count for source in view._given]

    def _before_cell(self, _cell: object) -> None:
        if self._widget:
            self._widget.is_cell_running = True

    def _after_cell(self, _result: object = None) -> None:
        self._is_new = False
        if self._widget:
            self._widget.is_cell_running = False
        if (state := self._state()) == self._pictured:
            return
        self._pictured = state
        bundle: dict[str, Any] = {"text/plain": repr(self._view)}
        try:
            bundle["image/png"] = self._view.png(STILL_SIZE)
        except (ValueError, MemoryError) as reason:
            bundle["text/plain"] = str(reason)
        for still in self._stills:
            still.update(bundle, raw=True)

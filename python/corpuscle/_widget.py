"""Carries a window's stream over the kernel's own channel, to assets/browser/widget.js."""

import atexit
import threading
from typing import Any

import anywidget
import traitlets

from corpuscle._engine import core

SCRIPTS = ("input.js", "window.js", "widget.js")
POLLING_SECONDS = 0.1


class WindowWidget(anywidget.AnyWidget):  # type: ignore[misc, unused-ignore]
    """The live window. Of the outputs that show this widget, only `page` has the window."""

    _esm = "".join(core.asset(f"assets/browser/{name}") for name in SCRIPTS)
    _css = core.asset("assets/browser/widget.css")
    page = traitlets.Unicode("").tag(sync=True)
    is_open = traitlets.Bool(True).tag(sync=True)

    def __init__(self, scene: Any) -> None:
        self._scene = scene
        self._channel = core.Channel()
        self._connection = (0, "")
        self._pump: threading.Thread | None = None
        self._is_ending = False
        self.is_cell_running = True
        super().__init__()
        self.on_msg(self._take)
        atexit.register(self._stop)

    def reopen(self) -> None:
        if core.has_window(self._scene) and self._pump:
            return
        self._stop()
        self._channel.open(self._scene)
        self._is_ending, self.is_open = False, True
        self._pump = threading.Thread(target=self._send_updates, name="corpuscle", daemon=True)
        self._pump.start()

    def close(self) -> None:
        if getattr(self, "_pump", None):
            self._stop()
            self.is_open = False
        atexit.unregister(self._stop)

    def _stop(self) -> None:
        self._is_ending = True
        if self._pump and self._pump is not threading.current_thread():
            self._pump.join()
        self._pump = None

    def _take(self, _widget: object, content: dict[str, Any], _buffers: object) -> None:
        page = str(content["page"])
        if content["type"] == "connect":
            self._connect(page)
        elif page == self._connection[1] and content["type"] == "leave":
            self._connect("")
        elif page == self._connection[1]:
            self._channel.deliver(content["text"])

    def _connect(self, page: str) -> None:
        self._connection = (self._channel.connect(bool(page)), page)
        self.page = page

    def _send_updates(self) -> None:
        while not self._is_ending and core.has_window(self._scene):
            if received := self._channel.receive(POLLING_SECONDS):
                number, page = self._connection
                if received[0] == number:
                    self.send({"page": page}, [received[1]])
            # A kernel without subshells reads the page's replies only between cells.
            if self.is_cell_running:
                self._channel.excuse_replies()
        if not self._is_ending:
            self.is_open = False

    def __repr__(self) -> str:
        return "Corpuscle's window"

"""How the engine's warnings and progress reach the user."""

import logging
import sys
import warnings
from pathlib import Path
from types import FrameType
from typing import Any

BAR_WIDTH = 30


class CorpuscleWarning(UserWarning):
    """A problem that did not stop the work, such as a truncated last frame in a file."""


def notebook_shell() -> Any:
    """IPython's shell if this is a notebook's kernel, and otherwise None."""
    ipython = sys.modules.get("IPython")
    shell = ipython.get_ipython() if ipython else None
    return shell if hasattr(shell, "kernel") else None


def warn(message: str) -> None:
    """Warns at the line that called the package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and Path(frame.f_code.co_filename).parent == Path(__file__).parent:
        level, frame = level + 1, frame.f_back
    warnings.warn(message, CorpuscleWarning, stacklevel=level)


def note(message: str) -> None:
    logging.getLogger("corpuscle").warning(message)


def _write_line(line: str) -> None:
    if sys.stderr and (sys.stderr.isatty() or notebook_shell()):
        print(f"\r{line:79}\r", end="", file=sys.stderr, flush=True)


def show_progress(label: str, fraction: float, seconds: float) -> None:
    if fraction <= 0:
        return _write_line(f"{label}, {seconds:.0f} s so far")
    bar = "=" * int(fraction * BAR_WIDTH)
    left = seconds * (1 - fraction) / fraction
    _write_line(f"{label} [{bar:{BAR_WIDTH}}] {fraction:.0%}, {left:.0f} s left")


def end_progress() -> None:
    _write_line("")

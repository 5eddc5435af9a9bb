"""Loads the compiled half of the package, whose source is in python/core."""

import atexit
from importlib import import_module
from typing import Any

core: Any = import_module("corpuscle._core")
atexit.register(core.end_all)

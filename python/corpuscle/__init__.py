"""Live pictures of particle systems, and the methods behind them, on the GPU.

`show` opens a view of files, of arrays, or of the objects of MDAnalysis, MDTraj, ASE and OpenMM.
`surface`, `analyse`, `ils`, `measure`, `select`, `gravity`, `convert` and `Simulation` need no
OpenGL. They return NumPy arrays for input on the host, and a `DeviceArray` for input on the GPU.
"""

from importlib import import_module

# The engine is loaded when one of these is first used.
_HOMES = {
    "arrays": ("DeviceArray",),
    "functions": (
        "analyse", "convert", "gravity", "ils", "measure", "release_memory", "select", "surface",
    ),
    "items": ("Layer", "Modifier", "RunningJob", "Source"),
    "results": ("Analysis", "Forces", "Frame", "Grid", "IlsMap", "Mesh", "Series", "Site"),
    "simulation": ("Simulation",),
    "view": ("View", "show"),
    "_reporting": ("CorpuscleWarning",),
}  # fmt: skip

__all__ = [name for names in _HOMES.values() for name in names]


def __getattr__(name: str) -> object:
    if name == "__version__":
        return import_module("corpuscle._engine").core.version
    for home, names in _HOMES.items():
        if name in names:
            found = globals()[name] = getattr(import_module(f"corpuscle.{home}"), name)
            return found
    raise AttributeError(f"module 'corpuscle' has no attribute '{name}'")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

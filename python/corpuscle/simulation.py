"""Simulations that Python steps."""

import operator
import tempfile
import weakref
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from corpuscle._engine import core
from corpuscle._inputs import paths_in
from corpuscle._parameters import (
    GROUPS,
    Group,
    HasParameters,
    PathLike,
    checked_text,
    class_name,
    simulation_kinds,
    whole_path,
    with_attributes,
)
from corpuscle.arrays import give_numbers
from corpuscle.functions import convert
from corpuscle.results import Array, Frame

ABOUT_START = ("cell", "periodic", "elements", "columns")


def own_parameters(kind: str) -> Group:
    """The parameters of a kind of simulation, without those that only a view uses."""
    group = GROUPS[f"sources.{kind}"]
    for_views = {"steps_per_frame", *GROUPS["sources.python"].parameters}
    kept = {name: each for name, each in group.parameters.items() if name not in for_views}
    return Group(group.help, kept, group.traits)


@cache
def class_of(kind: str) -> Any:
    made = with_attributes(Simulation, class_name(kind, Simulation), own_parameters(kind))
    made.kind = kind
    return made


def _names(kind: PathLike) -> list[str]:
    names = paths_in(kind)
    if not names or len(names) > 1:
        raise TypeError(f"kind must be one of {', '.join(simulation_kinds())}, or a file's name.")
    return names


class Simulation(HasParameters):
    """A simulation that Python steps.

    `kind` is "gravity", "tissue", "vertex" or "md", or the name of a checkpoint or a scene file.

    Give parameters as keywords. They then become attributes, which may be changed between steps,
    except for those that set the initial conditions. `start` replaces the built-in initial
    conditions. It is a file, or an array or object as `show` takes them, whose columns such as
    "velo", "mass" and "type" mean what they do in a file. With `on_device`, the arrays that the
    simulation returns are on the GPU.

    `show(simulation)` draws it after each `advance`.
    """

    __slots__ = ("_held", "_sources")
    kind: str

    def __new__(cls, kind: PathLike, *_: Any, **__: Any) -> Self:
        made: Self = super().__new__(class_of(core.kind_of_simulation(_names(kind))))
        return made

    def __init__(
        self,
        kind: PathLike,
        start: Any = None,
        *,
        on_device: bool = False,
        backend: str = "auto",
        **parameters: Any,
    ) -> None:
        extras = {name: parameters.pop(name) for name in ABOUT_START if name in parameters}
        values = self._group.to_engine(parameters)
        inputs = [] if start is None else paths_in(start)
        if extras and inputs is not None:
            raise TypeError(
                f"{', '.join(extras)} can only be given when start is an array or object."
            )
        with tempfile.TemporaryDirectory(prefix="corpuscle-") as folder:
            # By way of a file, it gets the same checks and defaults as any other start.
            if inputs is None:
                inputs = [str(Path(folder, "start.extxyz"))]
                convert(start, inputs[0], frames=-1, backend=backend, **extras)
            self._held = core.Simulation(
                _names(kind) + inputs, values, checked_text(backend, "backend"), bool(on_device)
            )
        self._sources: weakref.WeakSet[Any] = weakref.WeakSet()

    def _get(self, name: str) -> Any:
        return self._held.get(name)

    def set(self, **values: Any) -> None:
        """Changes several parameters together. If any value is refused, none is changed."""
        self._held.set(self._group.to_engine(values))

    def advance(self, steps: int, *, observe_every: int = 0) -> dict[str, NDArray[np.float64]]:
        """Runs `steps` time steps, and returns the observables as arrays by name.

        They are recorded at each step that is a multiple of `observe_every`, or never if that is 0.
        If the run blows up, or is stopped by Ctrl-C, it stays at a recent good step.
        """
        steps, observe_every = operator.index(steps), operator.index(observe_every)
        if not (0 <= steps < 2**53 and 0 <= observe_every < 2**53):
            raise ValueError("steps and observe_every must be from 0 to 2**53.")
        try:
            rows = [dict(row) for row in self._held.advance(steps, observe_every)]
        finally:
            self._show()
        return {name: np.array([row[name] for row in rows]) for name in (rows[0] if rows else ())}

    @property
    def step(self) -> int:
        """The number of the current time step."""
        return int(self._held.step())

    @property
    def observables(self) -> dict[str, float]:
        """The current observables, such as the time and the energy, named as in log files."""
        return dict(self._held.observe())

    @property
    def frame(self) -> Frame:
        """The particles now, with all their columns, in single precision."""
        return Frame(self._held.frame())

    @property
    def state(self) -> dict[str, Array]:
        """Copies of the arrays that `set_state` takes, by name and in double precision."""
        return dict(self._held.state())

    def set_state(self, **arrays: Any) -> None:
        """Replaces some of the arrays of `state`. Averages and displacements then restart."""
        self._held.set_state({name: give_numbers(values, name) for name, values in arrays.items()})
        self._show()

    def brush(
        self,
        tool: str,
        at: Sequence[float],
        radius: float,
        *,
        type: int = 0,
        by: Sequence[float] = (0, 0),
    ) -> None:
        """Applies a tool of the window's brush, such as "divide", within `radius` of `at`.

        The tool "paint" sets the type to `type`, and "drag" moves by the vector `by`.
        """
        self._held.brush(
            checked_text(tool, "tool"), [*at, 0.0][:3], [*by, 0.0][:3], float(radius), type
        )
        self._show()

    def save(self, path: PathLike) -> None:
        """Saves a checkpoint (.ckpt), or the particles in a format that `corpuscle run` writes."""
        self._held.save(whole_path(path))

    def _new_source(self) -> Any:
        source = self._held.new_source()
        self._sources.add(source)
        return source

    def _show(self) -> None:
        if self._sources:
            frame = self._held.frame()
            for source in self._sources:
                source.push(frame)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} at step {self.step}>"


Simulation.__doc__ = (Simulation.__doc__ or "") + "".join(
    f"\n{kind}\n{'-' * len(kind)}\n{own_parameters(kind).describe()}\n"
    for kind in simulation_kinds()
)

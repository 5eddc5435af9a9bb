"""The parts of a view. Each of their parameters is an attribute, whose changes show at once."""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpuscle._engine import core
from corpuscle._parameters import GROUPS, HasParameters, checked_text, class_name, with_attributes
from corpuscle.results import Frame


class Settings(HasParameters):
    """The parameters of one part of a view. Two objects for the same part compare equal."""

    __slots__ = ("_scene", "_target")

    def __init__(self, scene: Any, target: str) -> None:
        self._scene = scene
        self._target = target

    def _get(self, name: str) -> Any:
        return self._scene.get(self._target, name)

    def set(self, **values: Any) -> None:
        """Changes several parameters together. If any value is refused, none is changed."""
        self._scene.set(self._target, self._group.to_engine(values))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Settings) and (self._scene, self._target) == (
            other._scene,
            other._target,
        )

    def __hash__(self) -> int:
        return hash(self._target)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"


class Item(Settings):
    __slots__ = ()
    kind: str

    def remove(self) -> None:
        """Removes this item from its view. Removing a source removes its modifiers and layers."""
        self._scene.remove(self._target)


class Step(Item):
    __slots__ = ()

    def move_to(self, place: int) -> None:
        """Moves this item to another place in its list, counted from 0."""
        self._scene.move(self._target, place)


class Source(Item):
    """A source of frames: files, a simulation, a running job, or Python's arrays and objects."""

    __slots__ = ()

    def snapshot(self, *, on_device: bool = False) -> Frame:
        """The frame that is shown, with the results of all modifiers."""
        return Frame(self._scene.snapshot(self._target, bool(on_device)))

    def pull(self, selection: str, force: Sequence[float]) -> None:
        """Applies a constant force to atoms of a running job or of molecular dynamics.

        The selected atoms share the force in proportion to their masses. The force is in kJ/mol/Å
        or in reduced units, and lasts until `release` or the next `pull`.
        """
        parts = [float(each) for each in force]
        if len(parts) != 3 or not all(map(math.isfinite, parts)):
            raise ValueError("force must be three finite numbers.")
        core.pull(self._scene, self._target, checked_text(selection, "selection") or "none", parts)

    def release(self) -> None:
        """Removes the force that `pull` has applied."""
        core.pull(self._scene, self._target, "", [0, 0, 0])


class RunningJob(Source):
    """A job of LAMMPS, GROMACS or NAMD, whose frames come by Interactive MD."""

    __slots__ = ()

    @property
    def is_attached(self) -> bool:
        return bool(core.job_state(self._scene, self._target)[0])

    @property
    def is_paused(self) -> bool:
        return bool(core.job_state(self._scene, self._target)[1])

    def pause(self) -> None:
        """Pauses the job itself, until `resume` is called or Corpuscle disconnects."""
        core.tell_job(self._scene, self._target, "pause")

    def resume(self) -> None:
        """Lets a paused job continue."""
        core.tell_job(self._scene, self._target, "resume")

    def detach(self) -> None:
        """Disconnects and leaves the job running. The frames received so far are kept."""
        core.tell_job(self._scene, self._target, "detach")

    def connect_again(self) -> None:
        """Reconnects after `detach` or a lost connection. New frames follow the earlier ones."""
        core.tell_job(self._scene, self._target, "connect_again")

    def end_job(self) -> None:
        """Asks LAMMPS, GROMACS or NAMD to end the job. This cannot be undone."""
        core.tell_job(self._scene, self._target, "end")

    def energies(self) -> dict[str, NDArray[np.float64]]:
        """The energies that the job has sent, by name and in its own units. LAMMPS sends none."""
        return dict(core.job_energies(self._scene, self._target))


class Modifier(Step):
    """An analysis, whose results the layers can select and colour by."""

    __slots__ = ()


class Layer(Step):
    """One way to draw a source."""

    __slots__ = ()


BASES = {"sources": Source, "modifiers": Modifier, "layers": Layer}


@cache
def class_of(group_name: str) -> Any:
    """The class of a group, such as SurfaceLayer for "layers.surface"."""
    list_name, _, kind = group_name.partition(".")
    if not kind:
        return with_attributes(Settings, list_name.title(), GROUPS[group_name])
    base = RunningJob if group_name == "sources.imd" else BASES[list_name]
    made = with_attributes(base, class_name(kind, BASES[list_name]), GROUPS[group_name])
    made.kind = kind
    return made


def items_of(scene: Any, list_name: str) -> list[Any]:
    return [
        class_of(f"{list_name}.{kind}")(scene, target) for target, kind in scene.items(list_name)
    ]

"""Opens what the user names into a scene."""

import operator
import os
from collections.abc import Sequence
from typing import Any

from corpuscle._frames import Extras, Supply
from corpuscle._parameters import GROUPS, checked_text, simulation_kinds, whole_path

Frames = int | slice | range | str | None


def is_path(data: object) -> bool:
    return isinstance(data, str | os.PathLike)


def is_address(name: str) -> bool:
    return name.strip().lower().startswith("imd://")


def paths_in(data: object) -> list[str] | None:
    """The inputs as the commands take them, or None if `data` is not a name or names."""
    given: Sequence[Any] = data if isinstance(data, list | tuple) else [data]
    if not given or not all(map(is_path, given)):
        return None

    def is_name(each: object) -> bool:
        return isinstance(each, str) and (
            each.startswith("demo:") or is_address(each) or each.lower() in simulation_kinds()
        )

    return [checked_text(each, "An input") if is_name(each) else whole_path(each) for each in given]


def open_paths(scene: Any, paths: list[str], parameters: dict[str, Any], adds_layers: bool) -> None:
    """Adds a source with these parameters. A simulation gets them before it starts."""
    kind = paths[0].lower() if paths else "files"
    if kind in simulation_kinds() or not paths:
        start = {"input": paths[1:]} if len(paths) > 1 else {}
        scene.add_source(kind, GROUPS[f"sources.{kind}"].to_engine(start | parameters), adds_layers)
        return
    for name in parameters.keys() & {"cell", "radii", "elements", "columns"}:
        raise TypeError(f"{name} is only for arrays and objects. A file states its own.")
    if is_address(paths[-1]):  # which needs its parameters before it connects
        scene.open(paths, adds_layers, GROUPS["sources.imd"].to_engine(parameters))
    else:
        scene.open(paths, adds_layers, {})
    if parameters:
        target, kind = scene.items("sources")[-1]
        scene.set(target, GROUPS[f"sources.{kind}"].to_engine(parameters))


def open_supplied(scene: Any, source: Any, parameters: dict[str, Any], adds_layers: bool) -> None:
    values = GROUPS["sources.python"].to_engine(parameters)
    scene.add_source("python", values | {"given": source.name}, adds_layers)


def supply_of(
    data: Any, keywords: dict[str, Any], backend: str, is_shown: bool, is_exact: bool = False
) -> Supply:
    """Takes the keywords that describe the particles out of `keywords`."""
    return Supply(data, Extras.taken_from(keywords), backend, is_shown, is_exact)


def frame_range(frames: Frames) -> str:
    """The frames in the engine's notation, such as "0:100:10"."""
    if frames is None or isinstance(frames, str):
        return checked_text(frames or ":", "frames")
    if isinstance(frames, slice | range):
        parts = (frames.start, frames.stop, frames.step)
        return ":".join("" if each is None else str(operator.index(each)) for each in parts)
    index = operator.index(frames)
    return f"{index}:{index + 1 or ''}"

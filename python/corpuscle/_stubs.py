"""Prints the package's type stubs, with every kind and parameter that the engine declares."""

import inspect
import textwrap
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import corpuscle
from corpuscle import functions, items, simulation, view
from corpuscle._engine import core
from corpuscle._parameters import GROUPS, Group, Parameter, class_name, kinds, simulation_kinds

HEADER = """\
import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias, overload

from corpuscle import items as _items, simulation as _simulation, view as _view

PathLike: TypeAlias = str | os.PathLike[str]
Frames: TypeAlias = int | slice | range | str | None
__version__: str
"""
WRITTEN_HERE = ("analyse", "ils", "show", "surface", "Simulation", "View")
ABOUT_ARRAYS = [
    "cell: Any = ...",
    "periodic: Any = ...",
    "elements: Sequence[str] = ...",
    "columns: Mapping[str, Any] = ...",
]


def _docstring(words: str | None) -> str:
    return textwrap.indent(
        '"""' + inspect.cleandoc(words or "").replace("\\", "\\\\") + '\n"""', "    "
    )


def _keywords(parameters: Iterable[Parameter], omitted: Iterable[str] = ()) -> list[str]:
    return [
        f"{each.name}: {each.annotations()[0]} = ..."
        for each in parameters
        if each.name not in omitted
    ]


def _function(
    name: str, arguments: list[str], result: str, words: str | None, is_overload: bool = False
) -> str:
    """A function's stub. Of two arguments with the same name, the first is kept."""
    unique = {each.split(":")[0]: "" for each in arguments}
    for each in reversed(arguments):
        unique[each.split(":")[0]] = each
    start = "@overload\n" if is_overload else ""
    return f"{start}def {name}({', '.join(unique.values())}) -> {result}:\n{_docstring(words)}"


def _attributes(group: Group, omitted: Iterable[str] = ()) -> Iterator[str]:
    for each in group.parameters.values():
        if each.name not in omitted:
            given, read = each.annotations()
            yield "@property\n" + _function(each.name, ["self"], read, each.describe())
            yield f"@{each.name}.setter\ndef {each.name}(self, value: {given}) -> None: ..."


def _class(name: str, base: str, words: str | None, members: Iterable[str]) -> str:
    return f"class {name}({base}):\n{_docstring(words)}\n" + textwrap.indent(
        "\n".join(members), "    "
    )


def _overloads(
    name: str,
    first: list[str],
    later: list[str],
    groups: dict[str, Group],
    result: Callable[[str], str],
    fallback: str,
    omitted: Iterable[str] = (),
) -> Iterator[str]:
    """An overload for each kind, and one for a kind that is known only at run time."""
    for kind, group in groups.items():
        arguments = [
            *first,
            f"kind: Literal[{kind!r}]",
            *later,
            *_keywords(group.parameters.values(), omitted),
        ]
        yield _function(
            name, arguments, result(kind), f"{group.help}\n\n{group.describe(omitted)}", True
        )
    kind_type = "PathLike" if name == "__new__" else "str"
    named = [] if later == ["*"] else later
    arguments = [*first, f"kind: {kind_type}", *named, "**parameters: Any"]
    yield _function(name, arguments, fallback, "", True)


def _view_members() -> Iterator[str]:
    layer_kinds = dict(core.layer_choices())
    layers = {name: GROUPS[f"layers.{kind}"] for name, kind in layer_kinds.items()}
    yield from _overloads(
        "add_layer",
        ["self"],
        ["*"],
        layers,
        lambda name: class_name(layer_kinds[name], items.Layer),
        "Layer",
    )
    yield from _overloads(
        "add_modifier",
        ["self"],
        ["*", "show: bool = ..."],
        kinds("modifiers"),
        lambda name: class_name(name, items.Modifier),
        "Modifier",
    )
    for name in ("camera", "output"):
        yield f"@property\ndef {name}(self) -> {name.title()}: ..."
    # Their kinds are known only when the program runs.
    for name in items.BASES:
        yield f"@property\ndef {name}(self) -> list[Any]: ..."
    yield from _attributes(view.View._group, ["frame"])


def _declarations() -> Iterator[str]:
    yield HEADER
    for home, names in corpuscle._HOMES.items():
        yield from (
            f"from corpuscle.{home} import {name} as {name}"
            for name in names
            if name not in WRITTEN_HERE
        )
    for name, group in GROUPS.items():
        if name not in ("view", "timeline"):
            made: Any = items.class_of(name)
            yield _class(
                made.__name__, f"_items.{made.__base__.__name__}", group.help, _attributes(group)
            )
    yield _class("View", "_view.View", view.View.__doc__, _view_members())

    runs = {kind: simulation.own_parameters(kind) for kind in simulation_kinds()}
    start = ["start: Any = ...", "*", "on_device: bool = ...", "backend: str = ...", *ABOUT_ARRAYS]
    news = _overloads(
        "__new__",
        ["cls"],
        start,
        runs,
        lambda kind: class_name(kind, simulation.Simulation),
        "Simulation",
    )
    yield _class("Simulation", "_simulation.Simulation", simulation.Simulation.__doc__, news)
    for kind, group in runs.items():
        yield _class(
            class_name(kind, simulation.Simulation), "Simulation", group.help, _attributes(group)
        )

    common = [
        "backend: str = ...",
        "radii: Any = ...",
        *ABOUT_ARRAYS,
        *_keywords(GROUPS["sources.python"].parameters.values(), ["given"]),
    ]
    yield _function(
        "show",
        ["*data: Any", "window: bool = ...", *common, "**keywords: Any"],
        "View",
        view.show.__doc__,
    )
    for name, own, result in (
        ("surface", ["radii: Any = ...", "*", "frame: int = ..."], "Mesh"),
        ("ils", ["*", "frames: Frames = ..."], "IlsMap"),
    ):
        declared = _keywords(GROUPS[f"layers.{name}"].parameters.values(), functions.FOR_VIEWS)
        yield _function(
            name, ["data: Any", *own, *common, *declared], result, getattr(functions, name).__doc__
        )
    later = ["data: Any", "*", "frames: Frames = ...", "output: PathLike = ...", *common]
    yield from _overloads(
        "analyse",
        [],
        later,
        kinds("modifiers"),
        lambda _: "Analysis",
        "Analysis",
        functions.FOR_VIEWS,
    )


if __name__ == "__main__":
    print("\n".join(_declarations()))

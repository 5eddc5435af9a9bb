"""The engine's parameters as Python's values, attributes and help."""

import difflib
import numbers
import os
import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from corpuscle._engine import core

PathLike = str | os.PathLike[str]

# For each form of value: what may be given, and what is read back.
ANNOTATIONS = {
    "toggle": ("bool", "bool"),
    "integer": ("int", "int"),
    "number": ("float", "float"),
    "colour": ("str | Sequence[float]", "str"),
    "numbers": ("Sequence[float]", "tuple[float, ...]"),
    "per_type": ("float | Sequence[float]", "Any"),
    "matrix": ("float | str | Sequence[Sequence[float]]", "str"),
    "words": ("str | Sequence[str] | Mapping[Any, Any]", "list[str]"),
    "paths": ("PathLike | Sequence[PathLike]", "list[str]"),
    "preset": ("PathLike", "str"),
    "text": ("str", "str"),
}


def checked_text(value: object, name: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be text, not {type(value).__name__}.")
    if "\0" in value:
        raise ValueError(f"{name} must not hold a null character.")
    value.encode()  # which refuses lone surrogates
    return value


def whole_path(path: PathLike) -> str:
    """The absolute path, since the working folder may change before the file is read."""
    name = checked_text(os.fspath(path), "A path")
    return (
        name if name.startswith(core.built_in_prefix) else os.path.abspath(os.path.expanduser(name))
    )


@dataclass(frozen=True)
class Parameter:
    name: str
    key: str  # the engine's name, which may be a reserved word of Python
    form: str
    default: Any
    unit: str
    help: str
    choices: list[str]
    takes_auto: bool
    is_live: bool

    def annotations(self) -> tuple[str, str]:
        if self.form == "choice":
            return (f"Literal[{', '.join(map(repr, self.choices))}]",) * 2
        given, read = ANNOTATIONS[self.form]
        return f"{given} | Literal['auto']" if self.takes_auto else given, read

    def describe(self) -> str:
        choices = f" It may be {', '.join(self.choices)}." if self.choices else ""
        default = f"{self.to_python(self.default)!r} {self.unit}".strip()
        return f"{self.help}{choices} The default is {default}."

    def to_python(self, value: Any) -> Any:
        if self.form == "per_type" and len(value) == 1:
            return value[0]
        return tuple(value) if self.form in ("numbers", "per_type") else value

    def to_engine(self, value: Any) -> Any:
        """The value in the engine's form. The engine then checks it, as it does a flag's value."""
        if isinstance(value, np.ndarray | np.generic):
            value = value.tolist()
        if isinstance(value, str | os.PathLike):
            return self._from_text(os.fspath(value))
        if isinstance(value, bool) and self.form == "choice":
            return "on" if value else "off"
        if isinstance(value, numbers.Real) and self.form not in ("text", "paths", "words"):
            return value if isinstance(value, bool) else float(value)
        if isinstance(value, Mapping) and self.form == "words":
            return [checked_text(f"{key}={each}", self.name) for key, each in value.items()]
        if isinstance(value, list | tuple) and self.form not in ("toggle", "text", "choice"):
            return self._from_sequence(value)
        raise TypeError(f"{self.name} must be {self.annotations()[0]}, not {type(value).__name__}.")

    def _from_text(self, words: str) -> Any:
        checked_text(words, self.name)
        if self.form == "paths":
            return [whole_path(words)] if words else []
        is_file = self.form == "preset" and ("." in words or "/" in words)
        return whole_path(words) if is_file else words

    def _from_sequence(self, values: Any) -> Any:
        if self.form == "paths":
            return [whole_path(each) for each in values]
        if self.form == "words":
            return [checked_text(each, self.name) for each in values]
        array = np.asarray(values, dtype=float)
        if self.form == "matrix":
            return ";".join(",".join(map(repr, row)) for row in np.atleast_2d(array).tolist())
        if self.form == "colour":
            if array.shape != (3,) or not np.all((array >= 0) & (array <= 1)):
                raise ValueError(f"{self.name} must be three numbers from 0 to 1, or like #3fa7d6.")
            return "#" + "".join(f"{round(255 * each):02x}" for each in array)
        return ",".join(map(repr, array.ravel().tolist()))


@dataclass(frozen=True)
class Group:
    """The parameters of a kind, such as "layers.surface", or of "camera"."""

    help: str
    parameters: dict[str, Parameter]
    traits: dict[str, Any]

    def to_engine(self, values: Mapping[str, Any]) -> dict[str, Any]:
        for name in values:
            if name not in self.parameters:
                raise TypeError(no_such_parameter(name, self.parameters))
        given = ((self.parameters[name], value) for name, value in values.items())
        return {each.key: each.to_engine(value) for each, value in given}

    def describe(self, omitted: Iterable[str] = ()) -> str:
        """Its parameters, as a section of a docstring."""
        entries = (
            f"{name} : {each.annotations()[0]}\n"
            + textwrap.indent(textwrap.fill(each.describe(), 84), "    ")
            for name, each in self.parameters.items()
            if name not in omitted
        )
        return "\n".join(entries)


def no_such_parameter(name: str, known: Iterable[str]) -> str:
    names = list(known)
    near = "".join(f" Did you mean '{each}'?" for each in difflib.get_close_matches(name, names, 1))
    return f"There is no parameter '{name}'.{near} The parameters here are {', '.join(names)}."


GROUPS = {
    name: Group(kind.pop("help"), {row[0]: Parameter(*row) for row in kind.pop("parameters")}, kind)
    for name, kind in core.declarations().items()
}


def kinds(list_name: str) -> dict[str, Group]:
    """The kinds of "sources", "modifiers" or "layers", by name."""
    prefix = f"{list_name}."
    return {
        name.removeprefix(prefix): each for name, each in GROUPS.items() if name.startswith(prefix)
    }


def simulation_kinds() -> dict[str, Group]:
    return {name: each for name, each in kinds("sources").items() if each.traits["simulates"]}


def attribute(parameter: Parameter) -> property:
    """A parameter as a property, for a class that has `_get(key)` and `set(**values)`."""
    return property(
        lambda self: parameter.to_python(self._get(parameter.key)),
        lambda self, value: self.set(**{parameter.name: value}),
        doc=parameter.describe(),
    )


def class_name(kind: str, base: type) -> str:
    return kind.title().replace("_", "") + base.__name__


def with_attributes(base: type, name: str, group: Group) -> Any:
    """A subclass with an attribute for each parameter."""
    members: dict[str, Any] = {key: attribute(each) for key, each in group.parameters.items()}
    members |= {"__slots__": (), "__doc__": group.help, "__module__": "corpuscle", "_group": group}
    return type(name, (base,), members)


class HasParameters:
    """Refuses an attribute that is misspelt, which Python would otherwise keep in silence."""

    __slots__ = ()
    _group: Group

    if not TYPE_CHECKING:  # To a type checker, it would allow any attribute.

        def __setattr__(self, name: str, value: Any) -> None:
            if not name.startswith("_") and not hasattr(type(self), name):
                raise AttributeError(no_such_parameter(name, self._group.parameters))
            super().__setattr__(name, value)

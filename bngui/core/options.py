"""Settings whose fields are each declared once, with a default, a range, a label and a line of help.

The library's keywords, the command's options, the window's form and the saved file all follow from that one
declaration, so they cannot disagree.

Examples
--------
>>> from dataclasses import dataclass
>>> @dataclass(frozen=True)
... class Dice(Settings):
...     throws: int = whole(10, "Throws", "How often to throw.", low=1)
>>> Dice.of_keywords(throws=3.0)
Dice(throws=3)
>>> Dice(throws=0)
Traceback (most recent call last):
bngui.core.errors.SettingError: “throws” is a whole number, 1 or more; it cannot be 0.
"""

from __future__ import annotations

import functools
import inspect
import math
import reprlib
import textwrap
from collections.abc import Callable, Iterable, Mapping
from dataclasses import MISSING, dataclass, field, fields
from numbers import Real
from pathlib import PurePath
from typing import Any, Literal, Self, TypedDict, TypeVar, Unpack, get_origin

import numpy as np

from bngui.core.errors import SettingError
from bngui.core.wording import no_such

_Function = TypeVar("_Function", bound=Callable[..., Any])

Kind = Literal["whole", "number", "choice", "switch", "text", "texts", "node", "nodes", "state", "value"]
Choices = Mapping[str, str | tuple[str, str]]
"""For each key, its label, or its label and a line of help."""


class Placing(TypedDict, total=False):
    """The keywords that every kind of option takes. `Option` explains them."""

    flag: str | None
    folded: bool
    part: str
    presentation: bool
    optional: bool


@dataclass(frozen=True)
class Option:
    """All that is known about one field of some `Settings`.

    Attributes
    ----------
    kind
        What the field holds. A "node", "nodes" or "state" follows renames in the document.
    default
        The same at every door.
    label, help
        A word or two for a form, and a sentence for a tooltip, ``--help`` and ``help()``.
    low, high
        The range of a number, ends included.
    choices
        What a "choice" may be.
    type
        The class of a "value", such as `Constraints` or ``tuple[Detour, ...]``.
    of
        For a "state", the name of the field that holds its node.
    flag
        Its spelling in the command, if that is not its name, or several with blanks between them. `None`
        keeps it out of the command.
    folded
        Whether the window keeps it one click away.
    part
        The part of `Document` that keeps it, such as "study.costs", if more than one analysis reads it.
    presentation
        Whether it changes only how a finished run is read, like a threshold, so that nothing runs again.
    optional
        Whether it may be `None`. It always may if that is the default.
    """

    kind: Kind
    default: Any
    label: str
    help: str
    low: float = -math.inf
    high: float = math.inf
    choices: Choices = field(default_factory=dict)
    type: Any = None
    of: str = ""
    flag: str | None = ""
    folded: bool = False
    part: str = ""
    presentation: bool = False
    optional: bool = False

    @property
    def allows_none(self) -> bool:
        return self.optional or self.default is None

    def coerced(self, name: str, value: Any) -> Any:
        """`value` as the field keeps it, such as an `int` for 3.0 or a tuple for a list."""
        if value is None and self.allows_none:
            return None
        match self.kind:
            case "whole" | "number":
                if self._is_in_range(value):
                    return int(value) if self.kind == "whole" else float(value)
            case "switch":
                if isinstance(value, bool | np.bool_):
                    return bool(value)
            case "text" if isinstance(value, PurePath):
                return str(value)
            case "choice" | "text" | "node" | "state":
                if isinstance(value, str):
                    return self._chosen(value)
            case "texts" | "nodes":
                names = _names(value)
                if names is not None:
                    return tuple(map(self._chosen, names))
            case "value":
                if value is None:
                    return self.default
                if isinstance(value, get_origin(self.type) or self.type):
                    return value
        raise SettingError(f"“{name}” is {self.expected}; it cannot be {reprlib.repr(value)}.")

    @property
    def expected(self) -> str:
        """What the field takes, in words."""
        match self.kind:
            case "whole":
                return "a whole number" + self._range_words
            case "number":
                return "a number" + self._range_words
            case "choice":
                return "one of " + ", ".join(self.choices)
            case "switch":
                return "True or False"
            case "texts" | "nodes":
                return "a list of names"
            case "value":
                return f"a {self.type.__name__}"
        return "text" if self.kind == "text" else "a name"

    @property
    def _range_words(self) -> str:
        if self.high < math.inf:
            return f" from {self.low:,.10g} to {self.high:,.10g}"
        return f", {self.low:g} or more" if self.low > -math.inf else ""

    def _is_in_range(self, value: Any) -> bool:
        if not isinstance(value, Real) or isinstance(value, bool):
            return False
        number: Any = value
        if abs(number) == math.inf or not self.low <= number <= self.high:
            return False
        return self.kind == "number" or number == int(number)

    def _chosen(self, key: str) -> str:
        if self.choices and key not in self.choices:
            raise SettingError(no_such(self.label.lower(), key, self.choices))
        return str(key)


def _names(value: object) -> list[str] | None:
    if isinstance(value, str):
        return [value]
    if not isinstance(value, Iterable):
        return None
    names = list(value)
    if not all(isinstance(name, str) for name in names):
        return None
    # A set has no order of its own, and the same settings must give the same result.
    return sorted(names) if isinstance(value, set | frozenset) else names


def _declared(option: Option) -> Any:
    if option.kind == "value":  # dataclasses refuse a plain default that has no hash
        return field(default_factory=lambda: option.default, metadata={"option": option})
    return field(default=option.default, metadata={"option": option})


def whole(
    default: int | None, label: str, help: str, low: int = 0, high: float = math.inf, **more: Unpack[Placing]
) -> Any:
    """Declare a field that holds a whole number."""
    return _declared(Option("whole", default, label, help, low, high, **more))


def number(
    default: float | None,
    label: str,
    help: str,
    low: float = 0,
    high: float = math.inf,
    **more: Unpack[Placing],
) -> Any:
    """Declare a field that holds a finite number."""
    return _declared(Option("number", default, label, help, low, high, **more))


def seed(default: int = 0, **more: Unpack[Placing]) -> Any:
    """Declare the field that makes chance repeatable. The library may pass `None` for a fresh one."""
    more["optional"] = True
    return whole(default, "Seed", "The same seed gives the same result.", **more)


def choice(default: str, label: str, help: str, choices: Choices, **more: Unpack[Placing]) -> Any:
    """Declare a field that holds one key of `choices`."""
    return _declared(Option("choice", default, label, help, choices=choices, **more))


def switch(default: bool, label: str, help: str, **more: Unpack[Placing]) -> Any:
    """Declare a field that is on or off."""
    return _declared(Option("switch", default, label, help, **more))


def text(default: str, label: str, help: str, **more: Unpack[Placing]) -> Any:
    """Declare a field that holds text. The class's ``__post_init__`` checks what it says."""
    return _declared(Option("text", default, label, help, **more))


def texts(
    default: tuple[str, ...] | None,
    label: str,
    help: str,
    choices: Choices | None = None,
    **more: Unpack[Placing],
) -> Any:
    """Declare a field that holds several texts, perhaps keys of `choices`."""
    return _declared(Option("texts", default, label, help, choices=choices or {}, **more))


def node(label: str, help: str, **more: Unpack[Placing]) -> Any:
    """Declare a field that names a node or a column, or holds "" for none."""
    return _declared(Option("node", "", label, help, **more))


def nodes(label: str, help: str, **more: Unpack[Placing]) -> Any:
    """Declare a field that names any number of nodes or columns."""
    return _declared(Option("nodes", (), label, help, **more))


def state(of: str, label: str, help: str, **more: Unpack[Placing]) -> Any:
    """Declare a field that names a state of the node in the field `of`, or holds "" for none."""
    return _declared(Option("state", "", label, help, of=of, **more))


def value(kind: type, default: object, label: str, help: str, **more: Unpack[Placing]) -> Any:
    """Declare a field that holds an immutable value of the class `kind`, such as a `Network`."""
    return _declared(Option("value", default, label, help, type=kind, **more))


@dataclass(frozen=True)
class Settings:
    """The base of a frozen dataclass whose fields are declared with this module's functions.

    Each field is checked and coerced on construction. A subclass with a rule that spans several fields
    adds it in ``__post_init__``, after calling this one.
    """

    def __post_init__(self) -> None:
        for name, option in options_of(type(self)).items():
            given = getattr(self, name)
            if given is not option.default:
                object.__setattr__(self, name, option.coerced(name, given))

    @classmethod
    def of_keywords(cls, **keywords: Any) -> Self:
        """The settings that a caller asks for. A misspelt keyword is named, with the right ones."""
        known = options_of(cls)
        for name in keywords:
            if name not in known:
                raise SettingError(no_such("option", name, known))
        return cls(**keywords)

    def keywords(self, kind: type[Settings] | None = None) -> dict[str, Any]:
        """The fields that differ from their defaults. With `kind`, only those that this base class has."""
        options = options_of(kind or type(self))
        values = {name: getattr(self, name) for name in options}
        return {name: given for name, given in values.items() if given != options[name].default}


@functools.cache
def _options(kind: type) -> dict[str, Option]:
    return {each.name: each.metadata["option"] for each in fields(kind)}


def options_of(kind: type[Settings]) -> Mapping[str, Option]:
    """The declarations of a class's fields, by name."""
    return _options(kind)  # type: ignore[arg-type]


def unusual_fields(value: Any) -> dict[str, Any]:
    """The fields of any dataclass that differ from their defaults."""
    found = {}
    for each in fields(value):
        default = each.default if each.default_factory is MISSING else each.default_factory()
        given = getattr(value, each.name)
        if isinstance(given, np.ndarray) or given != default:
            found[each.name] = given
    return found


def takes(kind: type[Settings]) -> Callable[[_Function], _Function]:
    """Show the fields of `kind` in ``help()`` and in a notebook's hints, in place of ``**options``.

    The docstring's line ``**options`` becomes a description of each field that the function does not
    name itself. The function is not wrapped, so a call costs nothing more.
    """

    def described(function: _Function) -> _Function:
        signature = inspect.signature(function)
        own = [each for each in signature.parameters.values() if each.kind is not each.VAR_KEYWORD]
        rest = {name: option for name, option in options_of(kind).items() if name not in signature.parameters}
        added = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=option.default)
            for name, option in rest.items()
        ]
        function.__signature__ = signature.replace(parameters=[*own, *added])  # type: ignore[attr-defined]
        entries = "".join(_numpydoc(name, option) for name, option in rest.items())
        function.__doc__ = inspect.cleandoc(function.__doc__ or "").replace("**options\n", entries)
        return function

    return described


def _numpydoc(name: str, option: Option) -> str:
    default = "" if option.kind == "value" else f", default {option.default!r}"
    words = textwrap.fill(option.help, 100, initial_indent="    ", subsequent_indent="    ")
    return f"{name} : {option.expected}{default}\n{words}\n"

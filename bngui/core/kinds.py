"""The plain kinds of argument that public functions take: names, dicts, numbers and paths.

Each helper is given the argument and the parameter's name. It returns the argument in the one form that the
rest of the code expects, or raises a `SettingError` that says what was wrong. Graphs, networks and tables
have theirs in `core.coercion` and `data.coercion`.
"""

import os
import reprlib
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np

from bngui.core.errors import SettingError
from bngui.core.run import Run

_Value = TypeVar("_Value")
_NAMES = "a name, or a list or set of names"

Names = str | Iterable[str]
"""Any number of names. A string is one name, and is never read letter by letter."""


def wrong_kind(name: str, wanted: str, value: object, way_out: str = "") -> SettingError:
    """The error for a parameter `name` that must be `wanted`, but is `value`."""
    if isinstance(value, str | Real | list | tuple | set | dict | None):
        shown = reprlib.repr(value)
    else:
        shown = _with_article(type(value))
    if isinstance(value, Run):
        way_out = "Take what you need from its last step, which .finish() returns."
    return SettingError(f"“{name}” must be {wanted}, but is {shown}. {way_out}".rstrip())


def as_instance(value: object, kind: type[_Value], name: str, way_out: str = "") -> _Value:
    if not isinstance(value, kind):
        raise wrong_kind(name, _with_article(kind), value, way_out)
    return value


def as_text(value: object, name: str) -> str:
    if not isinstance(value, str):
        raise wrong_kind(name, "a string", value)
    return value


def as_names(value: Names, name: str) -> tuple[str, ...]:
    """One name or several, in the order given.

    >>> as_names("rain", "given"), as_names(["rain", "wet"], "given")
    (('rain',), ('rain', 'wet'))
    """
    if isinstance(value, str):
        return (value,)
    try:
        members = iter(value)
    except TypeError:
        raise wrong_kind(name, _NAMES, value) from None
    names = tuple(members)
    for each in names:
        if not isinstance(each, str):
            raise wrong_kind(name, _NAMES, value)
    return names


def as_mapping(value: Mapping[str, _Value] | None, name: str) -> Mapping[str, _Value]:
    """A dict, which is empty for `None`."""
    if value is None:
        return {}
    if not isinstance(value, dict | Mapping):
        raise wrong_kind(name, "a dict", value)
    return value


def as_number(value: object, name: str) -> float:
    if not isinstance(value, Real):
        raise wrong_kind(name, "a number", value)
    return float(value)


def as_whole(value: object, name: str) -> int:
    """An `int`, also for a float such as ``1e4``."""
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real) and float(value).is_integer():
        return int(float(value))
    raise wrong_kind(name, "a whole number", value)


def as_switch(value: object, name: str) -> bool:
    """Only a real truth value, because the text "no" would count as true."""
    if not isinstance(value, bool | np.bool_):
        raise wrong_kind(name, "True or False", value)
    return bool(value)


def as_path(value: Any, name: str = "path") -> str:
    if not isinstance(value, str | os.PathLike):
        raise wrong_kind(name, "the name of a file", value)
    return os.fsdecode(value)


def _with_article(kind: type) -> str:
    return f"{'an' if kind.__name__[0] in 'AEIOUaeiou' else 'a'} {kind.__name__}"

"""Every public name is documented, and every example runs, in an empty folder, and prints what it shows."""

import doctest
import importlib
import linecache
from functools import cached_property
from pathlib import Path
from types import FunctionType

import pytest

import bngui

PACKAGE = Path(bngui.__file__).parent
# Only a module that has an example is imported, so that Qt is loaded only for one that needs it.
MODULES = [
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(PACKAGE.rglob("*.py"))
    if ">>> " in path.read_text("utf-8")
]


@pytest.mark.parametrize("name", MODULES)
def test_the_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Before each docstring, doctest's debugger looks up every file in this cache, which is slow under Wine.
    monkeypatch.setattr(linecache, "checkcache", lambda filename=None: None)
    results = doctest.testmod(
        importlib.import_module(name),
        extraglobs={"bngui": bngui},
        optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE,
        report=False,
    )
    assert results.failed == 0, "see the captured output"


@pytest.mark.parametrize("name", bngui.__all__)
def test_a_public_name_has_an_example(name):
    assert ">>> " in (getattr(bngui, name).__doc__ or "")


def test_every_method_and_property_of_a_public_class_has_a_docstring():
    kinds = (FunctionType, property, cached_property, classmethod, staticmethod)
    classes = [value for value in (getattr(bngui, name) for name in bngui.__all__) if isinstance(value, type)]
    undocumented = [
        f"{cls.__name__}.{name}"
        for cls in classes
        for name, member in vars(cls).items()
        if isinstance(member, kinds) and not name.startswith("_") and not member.__doc__
    ]
    assert undocumented == []

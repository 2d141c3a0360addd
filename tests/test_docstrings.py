"""Every example in a docstring runs, in an empty folder, and prints what it shows."""

import doctest
import importlib
from pathlib import Path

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
    results = doctest.testmod(
        importlib.import_module(name),
        extraglobs={"bngui": bngui},
        optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE,
        report=False,
    )
    assert results.failed == 0, "see the captured output"

"""Where the files that ship with the program are: `resources/` in a checkout, installed as a subpackage."""

from importlib import import_module
from pathlib import Path

RESOURCES = Path(import_module("bngui.resources").__path__[0])

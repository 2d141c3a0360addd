"""Catching a worker that touches Qt."""

import threading
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import bngui

_PRODUCT = str(Path(bngui.__file__).parent)


@contextmanager
def watching_workers():
    """Gives a set that gathers each place where a thread started meanwhile uses something of PySide."""
    places = set()
    scopes = {}

    @cache
    def qt_names(code):
        scope = scopes[code.co_filename]
        return [name for name in code.co_names if callable(scope.get(name)) and _is_qt(scope[name])]

    def watch(frame, event, called):
        code = frame.f_code
        if not code.co_filename.startswith(_PRODUCT) or code.co_name == "<module>":
            return
        if event == "call":  # a class or an enum of Qt's is named in the function
            scopes[code.co_filename] = frame.f_globals
            places.update(f"{code.co_filename}: {code.co_name} uses {name}" for name in qt_names(code))
        elif event == "c_call" and any(map(_is_qt, type(getattr(called, "__self__", None)).__mro__)):
            places.add(f"{code.co_filename}: {code.co_name} calls {called.__name__}")

    threading.setprofile(watch)
    try:
        yield places
    finally:
        threading.setprofile(None)


def _is_qt(thing):
    return str(getattr(thing, "__module__", "")).startswith(("PySide6", "shiboken6", "Shiboken"))

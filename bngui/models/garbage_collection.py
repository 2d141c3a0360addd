"""Interpreter settings that keep the window smooth, and safe, while workers run."""

import ctypes
import gc
import sys

from PySide6.QtCore import QObject, QTimer

from bngui.models.jobs import running_threads


def tune_interpreter(owner: QObject) -> None:
    """Hand the GIL over quickly, and collect garbage only on the GUI thread.

    A collection on a worker would destroy QObjects there. What exists at start-up is frozen, so that a
    collection need not walk it.
    """
    sys.setswitchinterval(50e-6)  # painting lets go of the GIL often, and waits this long each time
    gc.disable()
    gc.freeze()
    _Collector(owner).start(250)


class _Collector(QTimer):
    def __init__(self, owner: QObject) -> None:
        super().__init__(owner)
        self._quiet_ticks = 0
        self.timeout.connect(self._collect)

    def _collect(self) -> None:
        # New objects since the last collection, then how often each younger generation has been collected.
        young, middle, old = gc.get_count()
        self._quiet_ticks = 0 if running_threads() else self._quiet_ticks + 1
        # The full walk takes some 50 ms, so it waits for two quiet seconds, unless they never come.
        if old >= (10 if self._quiet_ticks >= 8 else 40):
            gc.collect()
            _return_freed_memory()
        elif young > 2000:
            gc.collect(1 if middle >= 5 else 0)


def _return_freed_memory() -> None:
    # glibc keeps a heap for each worker thread, and holds on to what they free unless it is asked.
    if sys.platform == "linux":
        trim = getattr(ctypes.CDLL(None), "malloc_trim", None)
        if trim:
            trim(0)

"""A real window to time, and the stopwatches for it."""

import contextlib
import gc
import itertools
import os
import tempfile
import time
from collections.abc import Callable, Iterator

from PySide6.QtCore import QEvent, QObject, Qt, QTimer

from bngui.cli.qt import start_qt
from bngui.models.garbage_collection import tune_interpreter
from tests.views.driver import Driver, isolate


@contextlib.contextmanager
def window() -> Iterator[Driver]:
    """At full HD, with the application's own interpreter settings."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = start_qt(display=True)
    with tempfile.TemporaryDirectory() as folder:
        isolate(app, folder)
        ui = Driver((1920, 1080))
        tune_interpreter(ui.window)
        try:
            yield ui
        finally:
            ui.window.close_without_asking()
            ui.window.deleteLater()
            gc.enable()


def time_to_repaint(ui: Driver, canvas, act: Callable[[], object], changed: Callable[[], bool]) -> float:
    """From `act` until the canvas has been painted with `changed` true."""
    painted = []

    class Watcher(QObject):
        def eventFilter(self, watched: QObject, event: QEvent) -> bool:
            if event.type() == QEvent.Type.Paint and changed():
                painted.append(True)
            return False

    watcher = Watcher()
    canvas.viewport().installEventFilter(watcher)
    start = time.perf_counter()
    act()
    ui.until(lambda: painted)
    wait = time.perf_counter() - start
    canvas.viewport().removeEventFilter(watcher)
    ui.settle()
    return wait


def longest_pause(ui: Driver, act: Callable[[], object], most: float = 4.0) -> tuple[float, float | None]:
    """The longest gap between turns of the event loop while the jobs that `act` starts run.

    Jobs that outlast `most` seconds are cancelled, and the second result is how long that took.
    """
    ticks = [time.perf_counter()]
    timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    act()
    jobs = ui.bench.jobs
    ui.until(lambda: len(ticks) > 3 and (jobs.idle or ticks[-1] - ticks[0] > most))
    stopping, named = None, [job for job in jobs.active if job.title and job.thread]
    if named:
        start = time.perf_counter()
        ui.window.job_bar.cancel.setEnabled(True)
        ui.window.job_bar.cancel.trigger()
        ui.until(lambda: not any(job.thread.is_alive() for job in named))
        stopping = time.perf_counter() - start
    timer.stop()
    ui.settle()
    return max(later - earlier for earlier, later in itertools.pairwise(ticks)), stopping

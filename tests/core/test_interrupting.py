import os
import threading

import pytest

from bngui.core.parallel import map_tasks
from bngui.core.progress import Cancelled, checkpoint


def test_ctrl_c_stops_the_tasks_that_are_already_running(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    running, interrupted, stopped = (threading.Event() for _ in range(3))

    def long_task(_):
        running.set()
        interrupted.wait()
        try:
            checkpoint()
        except Cancelled:
            stopped.set()

    def tasks():
        yield 0
        running.wait()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        list(map_tasks(long_task, tasks()))
    interrupted.set()
    assert stopped.wait(30)

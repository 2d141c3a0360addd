"""Spreading tasks over the cores. It pays where the tasks spend their time in kernels, which free the GIL."""

import contextvars
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from bngui.core.progress import Monitor, checkpoint, monitored

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")

_inside_a_task = contextvars.ContextVar("inside_a_task", default=False)


def worker_count() -> int:
    """The cores to use from here: one inside a task, whose siblings already fill the others."""
    return 1 if _inside_a_task.get() else os.cpu_count() or 1


def map_tasks(function: Callable[[_Task], _Result], tasks: Iterable[_Task]) -> Iterator[_Result]:
    """Results in the order of `tasks`, lazily and only a little ahead. Cancelling reaches every task."""

    siblings = Monitor()

    def perform(task: _Task) -> _Result:
        checkpoint()
        return function(task)

    def perform_inside(task: _Task) -> _Result:
        _inside_a_task.set(True)
        with monitored(siblings):
            return perform(task)

    workers = worker_count()
    if workers == 1:
        yield from map(perform, tasks)
        return
    pool = ThreadPoolExecutor(workers, thread_name_prefix="bngui-task")
    ahead: deque[Future[_Result]] = deque()
    try:
        for task in tasks:
            ahead.append(pool.submit(contextvars.copy_context().run, perform_inside, task))
            if len(ahead) > 2 * workers:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
    finally:
        # After an error or Ctrl+C nobody wants the running tasks, yet Python would wait for them at exit.
        siblings.cancelled = True
        pool.shutdown(wait=False, cancel_futures=True)

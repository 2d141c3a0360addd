"""Progress and cancelling for plain functions, with no extra parameter on each of them."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


class Cancelled(BaseException):
    """Unwinds a job that nobody waits for any more. Like KeyboardInterrupt, it is no error."""


@dataclass
class Monitor:
    """Shared by a job and whoever watches it: one sets `cancelled`, the other `fraction`."""

    cancelled: bool = False
    fraction: float | None = None


_monitors: ContextVar[tuple[Monitor, ...]] = ContextVar("monitors", default=())


def checkpoint(fraction: float | None = None) -> None:
    """Stop here if the job was cancelled. Long work calls this at least every 100 ms."""
    for monitor in _monitors.get():
        if monitor.cancelled:
            raise Cancelled
        if fraction is not None:
            monitor.fraction = fraction


@contextmanager
def monitored(monitor: Monitor) -> Iterator[None]:
    """Watch the work done inside. Monitors nest, and any of them can cancel it.

    Examples
    --------
    >>> monitor = Monitor()
    >>> with monitored(monitor):
    ...     checkpoint(0.25)
    >>> monitor.fraction
    0.25
    """
    token = _monitors.set((*_monitors.get(), monitor))
    try:
        yield
    finally:
        _monitors.reset(token)

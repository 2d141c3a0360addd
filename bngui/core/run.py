"""The one type behind every iterative algorithm.

An algorithm is written once, as a generator that yields its whole state after each step. Whoever holds the
run decides how fast it goes: the window shows one step at a time, and a script asks only for the last.
"""

from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

from bngui.core.progress import checkpoint
from bngui.core.wording import counted

Step = TypeVar("Step")


class Run(Generic[Step]):
    """A lazy sequence of one or more immutable steps. Iterate to watch it, or `finish` it.

    Nothing is computed until a step is asked for. Like any iterator it goes forwards only, so keep the steps
    that you want to see again.

    Parameters
    ----------
    steps
        Usually a generator.
    total
        The most steps that it can take, where that is known. It may end sooner.

    Attributes
    ----------
    count : int
        How many steps have been taken.
    last
        The latest step, or `None` before the first.

    Examples
    --------
    >>> run = Run(2**-k for k in range(1, 5))
    >>> next(run)
    0.5
    >>> run.finish()
    0.0625
    >>> run.count
    4
    """

    def __init__(self, steps: Iterable[Step], total: int | None = None) -> None:
        self._steps = iter(steps)
        self.total = total
        self.count = 0
        self.last: Step | None = None

    def __iter__(self) -> Iterator[Step]:
        return self

    def __next__(self) -> Step:
        checkpoint()
        self.last = next(self._steps)
        self.count += 1
        return self.last

    @property
    def progress(self) -> float | None:
        """The share of `total` that has been taken, or `None` if there is no telling."""
        return self.count / self.total if self.total else None

    def finish(self) -> Step:
        """Run whatever is left, and return the last step."""
        for _ in self:
            pass
        if self.last is None:
            raise RuntimeError("a run must yield at least one step")
        return self.last

    def __repr__(self) -> str:
        return (
            f"<Run: {counted(self.count, 'step')} taken; iterate over it, or .finish() it for the last step>"
        )

"""The one type behind every iterative algorithm."""

from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

from bngui.core.progress import checkpoint
from bngui.core.wording import counted

Step = TypeVar("Step")


class Run(Generic[Step]):
    """A lazy sequence of one or more immutable steps. Iterate to watch it, or `finish` it.

    `total` is the most steps that it can take, where that is known.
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

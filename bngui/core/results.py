"""A list, and a lazy sequence, of results that make a table together."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TypeVar

from bngui.core.errors import TooLargeError
from bngui.core.table import Table, Tabular
from bngui.core.wording import shortened

_Item = TypeVar("_Item")

_MOST_NAMED = 4
_MOST_SHOWN = 20
_MOST_ROWS = 100_000


class ResultList(list[_Item], Tabular):
    """An ordinary list that also has `to_frame`. `tabulate` makes the table of its items."""

    def __init__(self, items: Iterable[_Item], tabulate: Callable[[Sequence[_Item]], Table]) -> None:
        super().__init__(items)
        self._tabulate = tabulate

    def table(self) -> Table:
        return self._tabulate(self)

    def __repr__(self) -> str:
        return outline(self.table())

    def __str__(self) -> str:
        return repr(list(self))


class ResultIterator(Iterator[_Item], Tabular):
    """An iterator over what may be very many results. Showing it, or `to_frame`, uses none of them up."""

    def __init__(self, items: Iterable[_Item], tabulate: Callable[[Sequence[_Item]], Table]) -> None:
        self._items = iter(items)
        self._ahead: deque[_Item] = deque()
        self._tabulate = tabulate

    def __next__(self) -> _Item:
        return self._ahead.popleft() if self._ahead else next(self._items)

    def table(self) -> Table:
        """Every item that is still to come."""
        items = self._peek(_MOST_ROWS + 1)
        if len(items) > _MOST_ROWS:
            raise TooLargeError(
                f"There are more than {_MOST_ROWS:,} results, too many for one table. "
                "Take the first ones with itertools.islice."
            )
        return self._tabulate(items)

    def _peek(self, count: int) -> list[_Item]:
        self._ahead.extend(islice(self._items, max(count - len(self._ahead), 0)))
        return list(islice(self._ahead, count))

    def _repr_html_(self) -> str:
        items = self._peek(_MOST_SHOWN + 1)
        table = self._tabulate(items[:_MOST_SHOWN])
        if len(items) > _MOST_SHOWN:
            table = replace(table, title=f"{table.title}: the first {_MOST_SHOWN}")
        return table._repr_html_()

    def __repr__(self) -> str:
        return outline(self._tabulate(self._peek(_MOST_NAMED + 1)))


def outline(table: Table) -> str:
    """A table in one line: its title, and how its first column starts."""
    starts: dict[str, None] = {}
    for row in table.rows:
        starts[shortened(str(row[0]), 48)] = None
        if len(starts) > _MOST_NAMED:
            break
    named = list(starts)[:_MOST_NAMED] + ["…"] * (len(starts) > _MOST_NAMED)
    return f"<{table.title}: {'; '.join(named) or 'none'}>"

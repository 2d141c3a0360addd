"""One column of a table of cases."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bngui.core.arrays import Floats, Ints
from bngui.core.intervals import interval_codes, interval_names
from bngui.core.numerals import read_number, read_numbers

MISSING = -1


@dataclass(frozen=True, eq=False)
class Column:
    """`codes` index `states`. A discretised column keeps its raw `numbers` (NaN for a gap) and `cuts`.

    `excluded` is the reason why the column stays out of learning by default, if it does. `cuts_fixed` says
    that the user placed the cuts, so that a fold need not fit them afresh. Each group of `spellings` was
    read as one state, the first of the group, and the `gap_marks` were read as gaps.
    """

    name: str
    states: tuple[str, ...]
    codes: Ints
    numbers: Floats | None = None
    cuts: tuple[float, ...] = ()
    excluded: str = ""
    cuts_fixed: bool = False
    spellings: tuple[tuple[str, ...], ...] = ()
    gap_marks: tuple[str, ...] = ()

    def take(self, rows: Ints) -> Column:
        numbers = None if self.numbers is None else self.numbers[rows]
        return replace(self, codes=self.codes[rows], numbers=numbers)

    def counts(self, weights: Floats | None = None) -> Floats:
        """The rows, or their weight, in each state."""
        return np.bincount(self.codes + 1, weights, len(self.states) + 1)[1:].astype(np.float64)

    @cached_property
    def gap_count(self) -> int:
        return int(np.count_nonzero(self.codes < 0))

    def as_numbers(self) -> Floats | None:
        """The raw numbers; or, if every state is a number, those."""
        if (
            self.numbers is not None
            or not self.states
            or read_number(self.states[0].replace(",", "")) is None
        ):
            return self.numbers
        for decimal in ".,":
            if not np.isnan(values := read_numbers(self.states, decimal)).any():
                return np.append(values, np.nan).take(self.codes)
        return None

    def cut_at(self, cuts: Iterable[float]) -> Column:
        """The raw numbers coded afresh, with one state for each interval between `cuts`."""
        assert self.numbers is not None
        points = tuple(sorted(set(map(float, cuts))))
        codes = interval_codes(self.numbers, points)
        return replace(self, states=interval_names(points), codes=codes, cuts=points)

    def recoded(self, states: Sequence[str], places: Sequence[int] | Ints) -> Column:
        """New `states`; `places` gives the new code of each old state, which may be `MISSING`."""
        return replace(self, states=tuple(states), codes=recode(self.codes, places, len(states)))


def recode(codes: Ints, places: Sequence[int] | Ints, state_count: int) -> Ints:
    """Look each code up in `places`. A gap stays a gap."""
    lookup: Ints = np.append(places, MISSING).astype(np.int16 if state_count < 2**15 else np.int32)
    return lookup.take(codes)

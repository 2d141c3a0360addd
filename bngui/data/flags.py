"""Columns from which nothing can be learned. They are kept, and stay out of learning by default."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bngui.core.arrays import Floats
from bngui.data.column import Column
from bngui.data.matching import quoted

MOST_STATES_TO_LEARN = 100
_FEWEST_ROWS_FOR_AN_IDENTIFIER = 10
_IDENTIFIER_NAME = re.compile(r"(?i:(^|[\W_])(id|no|nr|number|key|index|code)\.?$|^#$)|[a-z]I[dD]$")


def flagged(column: Column, weights: Floats | None = None, stray_words: Sequence[str] = ()) -> Column:
    """The column with its reason for being `excluded`, if it has one: a kind, a colon and the details."""
    counts = column.counts()
    rows, seen = int(counts.sum()), int(np.count_nonzero(counts))
    if not rows:
        reason = "empty: every cell is a gap"
    elif seen == 1:
        reason = "constant: it has only one value"
    elif stray_words:
        reason = (
            f"numbers mixed with text: if {quoted(stray_words, 4)} "
            f"{'marks a gap, add it' if len(stray_words) == 1 else 'mark gaps, add them'} "
            "to the missing-value marks"
        )
    elif weights is None and _is_identifier(column, rows, seen):
        reason = "identifier: every row has a value of its own"
    elif seen > MOST_STATES_TO_LEARN or (seen > 2 * _FEWEST_ROWS_FOR_AN_IDENTIFIER and seen > 0.7 * rows):
        reason = f"too many values: {seen:,} different ones in {rows:,} rows"
    else:
        reason = ""
    return replace(column, excluded=reason)


def _is_identifier(column: Column, rows: int, seen: int) -> bool:
    named_so = bool(_IDENTIFIER_NAME.search(column.name))
    if rows < (3 if named_so else _FEWEST_ROWS_FOR_AN_IDENTIFIER):
        return False
    if column.numbers is None:
        return seen == rows
    if np.nansum(column.numbers[:100] % 1):
        return False
    numbers = column.numbers[column.codes >= 0]
    # Measurements can all differ too, so it takes a telling name, or a count with hardly a number left out.
    counting = numbers.max() - numbers.min() < 1.2 * rows
    return bool((named_so or counting) and not (numbers % 1).any() and len(np.unique(numbers)) == rows)

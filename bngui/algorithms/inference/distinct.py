"""Merging equal rows, so that each is propagated once."""

from typing import NamedTuple

import numpy as np

from bngui.core.arrays import Floats, Ints
from bngui.core.progress import checkpoint
from bngui.data.dataset import Codes

_STRETCH = 16_384


class Distinct(NamedTuple):
    """The different rows and the total weight of each. Row i of the table is row `inverse[i]` here."""

    codes: Codes
    weights: Floats
    inverse: Ints


def merged_pieces(codes: Codes, weights: Floats) -> list[tuple[Codes, Floats]]:
    """The rows and their weights, merged for as long as the copy stays small, and after that as they are."""
    rows = codes.shape[1]
    merged = codes[:, :0]
    totals = weights[:0]
    done = 0
    while done < rows and len(totals) < _STRETCH // 2:
        more = slice(done, done + _STRETCH)
        merged, totals, _ = distinct_rows(
            np.hstack([merged, codes[:, more]]), np.hstack([totals, weights[more]])
        )
        done = more.stop
    return [(merged, totals), (codes[:, done:], weights[done:])]


def distinct_rows(codes: Codes, weights: Floats | None = None) -> Distinct:
    # A row is read as one number in mixed radix, replaced by its rank whenever it would overflow.
    rows = codes.shape[1]
    keys = np.zeros(rows, dtype=np.int64)
    span = 1
    for column in codes:
        checkpoint()
        radix = int(column.max(initial=0)) + 2
        if span * radix >= 2**63:
            keys = np.unique(keys, return_inverse=True)[1]
            span = rows
        keys *= radix
        keys += column + 1
        span *= radix
    kinds, inverse = np.unique(keys, return_inverse=True)
    example = np.empty(len(kinds), dtype=np.int64)
    example[inverse] = np.arange(rows)
    totals = np.bincount(inverse, weights, len(kinds)).astype(np.float64)
    return Distinct(np.take(codes, example, axis=1), totals, inverse)

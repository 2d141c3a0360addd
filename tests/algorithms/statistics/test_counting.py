import numpy as np
import pytest

from bngui import TooLargeError
from bngui.algorithms.statistics.counting import Counter


def by_hand(codes, states, weights, columns):
    table = np.zeros([states[column] for column in columns])
    known = (codes[columns] >= 0).all(axis=0)
    np.add.at(table, tuple(codes[columns][:, known]), weights[known])
    return table


@pytest.mark.parametrize("rows", [1, 63, 64, 65, 3000])
@pytest.mark.parametrize("weighting", ["none", "equal", "unequal"])
@pytest.mark.parametrize("gaps", [0, 0.2])
def test_tables_match_counting_by_hand(rows, weighting, gaps):
    rng = np.random.default_rng(rows)
    states = [2, 3, 1, 7, 9, 11, 4]
    codes = np.array([rng.integers(k, size=rows) for k in states], np.int16)
    codes[rng.random(codes.shape) < gaps] = -1
    weights = (
        rng.random(rows) if weighting == "unequal" else np.full(rows, 1 if weighting == "none" else 0.25)
    )
    counter = Counter(codes, states, None if weighting == "none" else weights)
    for columns in ([0], [1, 0], [2, 6, 1], [5, 3, 4, 1]):  # the last is too wide for the bit sets
        assert counter.table(columns) == pytest.approx(by_hand(codes, states, weights, columns))
    for parents in ([1], [5, 3, 4]):
        counts, seen = counter.extended(0, parents, [6])
        whole = by_hand(codes, states, weights, [6, *parents, 0]).reshape(4, -1, 2)
        assert np.allclose(counts[1:], whole[:, seen])
        assert counts[1:].sum() == pytest.approx(whole.sum())


def test_a_huge_table_is_refused():
    with pytest.raises(TooLargeError, match="cells"):
        Counter(np.zeros((20, 5), np.int16), [3] * 20).table(range(20))

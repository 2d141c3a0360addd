"""Mutual information between columns."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bngui.algorithms.statistics.counting import Counter
from bngui.algorithms.statistics.information import total_entropy
from bngui.core.arrays import Floats
from bngui.data.dataset import Dataset


class Information(NamedTuple):
    """In nats. `optimism` is how much of `observed` should not be expected on new rows: the degrees of
    freedom divided by the rows (Akaike). It is large for columns of many states."""

    observed: Floats
    optimism: Floats


def information(
    counter: Counter, column: int, others: Sequence[int], given: Sequence[int] = ()
) -> Information:
    """I(column; other | given) for each of one or more `others`.

    Each pair uses the rows that have both cells, and is scaled by their share of all rows: a column that
    is seldom known can tell little, however well it agrees where it is known.
    """
    cells = counter.extended(column, given, others)[0][1:]  # other's state, given's states, column's state
    starts = np.cumsum([0, *(counter.cardinalities[other] for other in others[:-1])])
    without_other = np.add.reduceat(cells, starts)
    # H(column | given) − H(column | other, given), for all the others at once.
    gain = total_entropy(without_other).sum(axis=1) - np.add.reduceat(
        total_entropy(cells).sum(axis=1), starts
    )
    seen_of_other = np.add.reduceat(cells.any(axis=2), starts, dtype=np.intp)
    seen_of_column = np.count_nonzero(without_other, axis=2)
    freedom = (np.maximum(seen_of_other - 1, 0) * np.maximum(seen_of_column - 1, 0)).sum(axis=1)
    return Information(np.maximum(gain / counter.total_weight, 0).round(12), freedom / counter.total_weight)


def ranked_features(rows: Dataset, target: str) -> dict[str, float]:
    """Every other column's mutual information with the class, in nats, the largest first."""
    others = [i for i, column in enumerate(rows.columns) if column.name != target and column.states]
    if not others:
        return {}
    values = information(Counter.of(rows), rows.names.index(target), others).observed
    return {rows.names[others[i]]: float(values[i]) for i in np.argsort(-values, kind="stable")}

"""Random parts of a table, drawn without replacement.

One seed shuffles the rows once. So a larger part holds every smaller one, and what a part leaves is known.
"""

import numpy as np

from bngui.core.seeds import generator
from bngui.data.dataset import Dataset


def random_rows(data: Dataset, rows: int, seed: int | None) -> Dataset:
    """So many of the rows, in the table's own order."""
    shuffled = generator(seed).permutation(data.n_rows)
    return data.take(np.sort(shuffled[:rows]))


def other_rows(data: Dataset, rows: int, seed: int) -> Dataset:
    """The rows that `random_rows` leaves."""
    shuffled = generator(seed).permutation(data.n_rows)
    return data.take(shuffled[rows:])

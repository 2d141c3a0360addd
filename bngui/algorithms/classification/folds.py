"""Stratified folds."""

import numpy as np

from bngui.core.arrays import Ints
from bngui.core.seeds import generator


def stratified_folds(classes: Ints, folds: int, seed: int) -> Ints:
    """The fold of each row. Folds differ by at most one row, both in size and within each class.

    The rows are shuffled, sorted by class, and dealt round like cards.

    >>> classes = np.array([0, 0, 0, 0, 1, 1])
    >>> sorted(classes[stratified_folds(classes, 2, seed=1) == 0].tolist())
    [0, 0, 1]
    """
    shuffled = generator(seed).permutation(len(classes))
    dealt = shuffled[np.argsort(classes[shuffled], kind="stable")]
    fold_of = np.empty(len(classes), dtype=np.intp)
    fold_of[dealt] = np.arange(len(classes)) % folds
    return fold_of

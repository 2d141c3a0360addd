"""The paired test of two AUCs on one test table. The scores are synthetic."""

import numpy as np
import pytest

from bngui.algorithms.classification.comparison import compare
from bngui.algorithms.classification.evaluation import Evaluation, Fold

TRUTH = np.repeat([0, 1], 80)


def evaluated(scores):
    risks = 1 / (1 + np.exp(-scores))
    posteriors = np.column_stack([1 - risks, risks])
    fold = Fold(np.arange(len(TRUTH)), TRUTH, np.ones(len(TRUTH)), posteriors, np.full(2, 0.5))
    return Evaluation(("no", "yes"), (fold,), len(TRUTH))


def gap_between(first, second):
    (gap,) = compare({"a": evaluated(first), "b": evaluated(second)}, "auc", overlap=0).gaps.values()
    return gap


def test_one_pair_in_the_wrong_order_may_be_chance():
    perfect = np.linspace(-3, 3, len(TRUTH))
    swapped = perfect.copy()
    swapped[[79, 80]] = perfect[[80, 79]]
    assert not gap_between(perfect, swapped).is_clear


def test_the_interval_is_as_wide_as_delongs():
    random = np.random.default_rng(0)
    ratios = []
    for _ in range(20):
        first, second = (2.5 * TRUTH + random.normal(size=len(TRUTH)) for _ in range(2))
        ordered = [scores[80:, None] > scores[None, :80] for scores in (first, second)]
        differences = ordered[0].astype(float) - ordered[1]
        variance = sum(differences.mean(axis).var(ddof=1) / 80 for axis in (0, 1))
        gap = gap_between(first, second)
        ratios.append((gap.high - gap.low) / (2 * 2.093 * np.sqrt(variance)))  # t with 19 degrees of freedom
    assert np.mean(ratios) == pytest.approx(1, abs=0.1)

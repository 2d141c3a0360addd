"""Information and significance, against scipy and scikit-learn."""

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import mutual_info_score

from bngui.algorithms.statistics.information import mutual_information, total_entropy
from bngui.algorithms.statistics.significance import adjusted_p_values, paired_t_test


@pytest.mark.parametrize("seed", range(5))
def test_information_is_the_mean_over_strata_some_of_which_are_empty(seed):
    table = np.random.default_rng(seed).integers(0, 4, (4, 3, 5))
    table[0] = 0
    table[1, 0] = 0
    expected = sum(part.sum() * mutual_info_score(None, None, contingency=part) for part in table[1:])
    assert mutual_information(table.astype(float)) == pytest.approx(expected / table.sum())
    assert mutual_information(table / table.sum()) == pytest.approx(expected / table.sum())
    row = table[2].sum(axis=0).astype(float)
    assert total_entropy(row) == pytest.approx(row.sum() * stats.entropy(row))


def test_information_survives_tiny_probabilities_and_an_empty_table():
    assert mutual_information(np.diag([1.0, 1e-200])) == pytest.approx(
        1e-200 * 200 * np.log(10), rel=1e-9, abs=0
    )
    assert mutual_information(np.zeros((0, 2, 2))) == 0


@pytest.mark.parametrize("shift", [-1, 0.2, 1])
def test_the_paired_test_is_students(shift):
    ours, theirs = np.random.default_rng(1).normal([[shift], [0]], size=(2, 8))
    gap = paired_t_test([*(ours - theirs), np.nan])
    expected = stats.ttest_rel(ours, theirs)
    assert gap.p_value == pytest.approx(expected.pvalue)
    assert (gap.low, gap.high) == pytest.approx(tuple(expected.confidence_interval()))


def test_the_adjustment_is_benjamini_and_hochbergs():
    p_values = np.array([0.04, 0.001, 0.5, 0.03, 0.03])
    assert adjusted_p_values(p_values) == pytest.approx(stats.false_discovery_control(p_values))

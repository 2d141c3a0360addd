"""Is the best model really better? The paired comparison of models that were tested on the same rows.

Some folds are harder than others, for every model alike. Taking the *difference* between two models in each
fold cancels that, and a t-test then asks whether the mean difference could be chance. The leader is tested
against every other model, so the p-values are adjusted for their number.

References
----------
Nadeau, C. and Bengio, Y. (2003). Inference for the generalization error. *Machine Learning*, 52, 239–281.

Benjamini, Y. and Hochberg, Y. (1995). Controlling the false discovery rate: a practical and powerful approach
to multiple testing. *Journal of the Royal Statistical Society, Series B*, 57, 289–300.

Efron, B. and Tibshirani, R. J. (1993). *An Introduction to the Bootstrap*, chapter 11. Chapman and Hall.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

import numpy as np

from bngui.algorithms.classification.evaluation import MEASURES, Evaluation, Measure
from bngui.algorithms.classification.folds import stratified_folds
from bngui.algorithms.statistics.significance import Gap, adjusted_p_values, paired_t_test
from bngui.core.arrays import Floats, Ints
from bngui.core.errors import SettingError
from bngui.core.wording import no_such

Key = TypeVar("Key")

_TEST_TABLE_BLOCKS = 20


@dataclass(frozen=True)
class PairedComparison(Generic[Key]):
    """The model with the best value of `measure`, and the others' gaps to it, the nearest first.

    Each gap's p-value is adjusted for the others.
    """

    measure: Measure
    leader: Key
    gaps: Mapping[Key, Gap]

    @property
    def rivals(self) -> list[Key]:
        """The models that chance alone could have put behind the leader."""
        return [key for key, gap in self.gaps.items() if not gap.is_clear]

    @property
    def winner(self) -> Key | None:
        """The leader if it is clearly ahead of every other model; `None` means no clear winner."""
        return None if self.rivals else self.leader


def compare(evaluations: Mapping[Key, Evaluation], measure: str, overlap: float) -> PairedComparison[Key]:
    """Test the leader against each other model, by a paired t-test over the folds.

    Training folds overlap, so their results are not independent, and a plain t-test finds winners that
    are not there. Nadeau and Bengio's correction adds `overlap`, the ratio of test to training rows, to
    the 1/n of the variance. A separate test table has no overlap, and is cut into blocks for the pairing.
    """
    if measure not in MEASURES:
        raise SettingError(no_such("measure", measure, MEASURES))
    chosen = MEASURES[measure]
    sign = 1 if chosen.higher_is_better else -1
    merit = {key: sign * chosen.value(evaluation) for key, evaluation in evaluations.items()}
    leader, *others = sorted(merit, key=lambda key: math.inf if math.isnan(merit[key]) else -merit[key])
    values = {key: sign * _by_block(evaluation, chosen, overlap) for key, evaluation in evaluations.items()}
    gaps = [
        paired_t_test(values[leader] - values[key], overlap, merit[leader] - merit[key]) for key in others
    ]
    adjusted = adjusted_p_values(np.array([gap.p_value for gap in gaps]))
    gaps = [gap._replace(p_value=float(p)) for gap, p in zip(gaps, adjusted, strict=True)]
    return PairedComparison(chosen, leader, dict(zip(others, gaps, strict=True)))


def _by_block(evaluation: Evaluation, measure: Measure, overlap: float) -> Floats:
    blocks = evaluation.folds
    if not overlap:
        (whole,) = blocks
        block_of = stratified_folds(whole.truth, _TEST_TABLE_BLOCKS, seed=0)
        if measure is MEASURES["auc"]:
            return _pseudo_values(evaluation, measure, block_of)
        blocks = tuple(whole.take(np.flatnonzero(block_of == block)) for block in np.unique(block_of))
    return np.array([measure.value(replace(evaluation, folds=(block,))) for block in blocks])


def _pseudo_values(evaluation: Evaluation, measure: Measure, block_of: Ints) -> Floats:
    """What each block adds to the measure of the whole table: the jackknife's pseudo-values.

    The AUC counts pairs of cases, and most pairs span two blocks. A block's own AUC would miss those, so
    two models could agree in every block, and a gap of one pair would seem certain.
    """
    (whole,) = evaluation.folds
    blocks = np.unique(block_of)
    rests = (whole.take(np.flatnonzero(block_of != block)) for block in blocks)
    without: Floats = np.array([measure.value(replace(evaluation, folds=(rest,))) for rest in rests])
    return len(blocks) * measure.value(evaluation) - (len(blocks) - 1) * without

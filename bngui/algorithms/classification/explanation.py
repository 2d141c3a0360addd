"""Why a model judged one case as it did.

In odds, Bayes' rule is a product: each finding multiplies the odds of one class against another by its
likelihood ratio. The logarithm of that factor is the finding's *weight of evidence*.

References
----------
Madigan, D., Mosurski, K. and Almond, R. G. (1997). Graphical explanation in belief networks. *Journal of
Computational and Graphical Statistics*, 6, 160–181.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bngui.algorithms.classification.decisions import chosen_priors, least_cost, loss_matrix, with_priors
from bngui.algorithms.classification.model import Model
from bngui.core.arrays import Floats
from bngui.core.evidence import Evidence
from bngui.data.dataset import MISSING, Dataset
from bngui.document.study import Costs


class Weight(NamedTuple):
    """A finding, and the natural logarithm of the factor by which it multiplies the odds, given the rest."""

    feature: str
    state: str
    log_ratio: float


@dataclass(frozen=True)
class Explanation:
    """The `weights` are for the `chosen` class against the `rival`, the strongest first."""

    model: Model
    posterior: Floats
    expected_losses: Floats
    chosen: str
    rival: str
    weights: tuple[Weight, ...]

    @property
    def evidence(self) -> Evidence:
        return Evidence({weight.feature: weight.state for weight in self.weights})


def explain(model: Model, rows: Dataset, row: int, costs: Costs, truth: str | None = None) -> Explanation:
    """Weigh each finding by how the odds of the decision against its rival change when it is withheld.

    The rival is the `truth` if the decision was wrong, and otherwise the most probable other class.
    In naive Bayes a weight is the finding's log-likelihood ratio, and the weights add up to the change from
    prior to posterior log odds. In other networks findings overlap, and a repeated message weighs little.
    """
    case = model.codes(rows.take(np.array([row])))[:, 0]
    found = np.flatnonzero(case >= 0)
    variants = np.repeat(case[:, None], len(found) + 1, axis=1)
    variants[found, np.arange(len(found))] = MISSING
    posteriors = model.posteriors_of(variants)
    posterior = with_priors(posteriors[-1], model.prior, chosen_priors(costs, model.classes))
    losses = loss_matrix(costs, model.classes)
    chosen = int(least_cost(posterior, losses))
    rivals = [model.classes.index(truth)] if truth else []
    rival = next(k for k in (*rivals, *np.argsort(-posterior, kind="stable")) if k != chosen)
    logs = np.log(np.maximum(posteriors, np.finfo(np.float64).tiny))
    odds = logs[:, chosen] - logs[:, rival]
    nodes = model.network.dag.names(found)
    weights = [
        Weight(node, model.network.states(node)[state], round(float(odds[-1] - without), 9))
        for node, state, without in zip(nodes, case[found], odds[:-1], strict=True)
    ]
    weights.sort(key=lambda weight: -abs(weight.log_ratio))
    return Explanation(
        model, posterior, posterior @ losses, model.classes[chosen], model.classes[rival], tuple(weights)
    )

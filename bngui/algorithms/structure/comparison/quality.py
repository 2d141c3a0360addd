"""How good a learned graph is: its size, its distance from the truth, and how well it predicts new rows."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from bngui.algorithms.data.sampling import sample
from bngui.algorithms.graph.differences import Differences, differences
from bngui.algorithms.inference.divergence import kl_divergence
from bngui.algorithms.inference.rows import Rows
from bngui.algorithms.parameters.fit import fit
from bngui.algorithms.structure.comparison.contest import Contest, Learned, learn
from bngui.algorithms.structure.scoring import score
from bngui.core.dag import Dag
from bngui.core.errors import TooLargeError
from bngui.core.network import Network
from bngui.core.seeds import generator, spawn_seeds
from bngui.data.dataset import Dataset

FRESH_ROWS = 5000
HELD_OUT_SHARE = 0.2
_EM_TOLERANCE = 1e-3  # closer than this, the measures no longer change
_CLEARLY_HIGHER = 1.0


@dataclass(frozen=True)
class Quality:
    """`kl` is KL(truth ‖ fitted), and `held_out` the mean log-likelihood of a new row, both in nats.

    What cannot be had (no truth, a graph too dense to fit, or not asked for yet) is `None`.
    """

    learned: Learned
    data: Dataset = field(repr=False, compare=False)
    parameters: int
    errors: Differences | None = None
    kl: float | None = None
    held_out: float | None = None

    @property
    def dag(self) -> Dag:
        return self.learned.dag

    @cached_property
    def network(self) -> Network:
        """The graph with tables from `fit`, as it was judged."""
        return fit(self.dag, self.data)

    @property
    def arcs(self) -> int:
        return len(self.learned.dag.arcs)


class Judge:
    """Judges graphs learned from `data`.

    With a true network over the same columns, new rows are drawn from it. Otherwise they are the `unseen`
    rows, or with none, the graph is learned again from four fifths of the rows and judged on the last.
    """

    def __init__(self, data: Dataset, contest: Contest, unseen: Dataset | None = None) -> None:
        self._data, self._contest, self._unseen = data, contest, unseen
        truth = contest.truth
        comparable = truth is not None and set(data.usable().names) <= set(truth.nodes) <= set(data.names)
        self._truth = truth if truth and comparable and len(truth.cpts) == len(truth.nodes) else None

    @property
    def method(self) -> str:
        if self._truth is not None:
            return f"{FRESH_ROWS:,} new rows from the true network"
        return f"a random {HELD_OUT_SHARE:.0%} of the rows, after learning again from the rest"

    def at_a_glance(self, learned: Learned) -> Quality:
        """What needs no fitting."""
        truth = self._contest.truth
        blank = self._data.blank_network(learned.dag)
        return Quality(
            learned,
            self._data,
            blank.parameter_count(),
            differences(learned.graph, truth.dag) if truth else None,
        )

    def in_full(self, learned: Learned) -> Quality:
        glance = self.at_a_glance(learned)
        try:
            if self._truth is None:
                return replace(glance, held_out=self._held_out(learned))
            blank = self._truth.without_rules().with_graph(Dag(self._truth.nodes, learned.dag.arcs))
            # The divergence needs the truth's own intervals, however the user has cut the columns.
            columns = [
                replace(column, is_recoded=False) for column in self._data.columns if column.is_recoded
            ]
            fitted = _fitted(blank, self._data.with_columns(columns) if columns else self._data)
            return replace(glance, kl=kl_divergence(self._truth, fitted), held_out=_mean(fitted, self._fresh))
        except TooLargeError:
            return glance

    def fell_short(self, learned: Learned) -> bool:
        """Whether the true graph scores higher than the learned one, which is then the search's fault."""
        truth, data = self._truth, self._data.usable()
        if truth is None or learned.score is None or set(truth.nodes) != set(data.names):
            return False
        try:
            return outscored(
                learned.score, score(truth.dag, data, learned.spec, prior=self._contest.prior_network)
            )
        except TooLargeError:
            return False

    @cached_property
    def _fresh(self) -> Dataset:
        assert self._truth is not None
        return sample(self._truth, FRESH_ROWS, seed=spawn_seeds(self._contest.seed, 1)[0])

    def _held_out(self, learned: Learned) -> float | None:
        if self._unseen is not None:
            return (
                _mean(_fitted(learned.dag, self._data), self._unseen) if self._unseen.total_weight else None
            )
        order = generator(self._contest.seed).permutation(self._data.n_rows)
        test, train = map(self._data.take, np.split(order, [int(HELD_OUT_SHARE * len(order))]))
        if not (test.total_weight and train.total_weight):
            return None
        return _mean(_fitted(learn(train, learned.spec, self._contest).dag, train), test)


def outscored(ours: float | None, theirs: float | None) -> bool:
    return ours is not None and theirs is not None and theirs > ours + _CLEARLY_HIGHER


def _fitted(model: Network | Dag, data: Dataset) -> Network:
    return fit(model, data, tolerance=_EM_TOLERANCE)


def _mean(network: Network, data: Dataset) -> float:
    rows = Rows(network, data.codes_for(network), data.weights)
    return rows.expected_counts(network).log_likelihood / data.total_weight

"""Loopy belief propagation: Pearl's messages, passed as if the graph had no undirected cycle.

Each family tells each of its nodes what the rest of the family has heard, and each node passes on what its
*other* families told it. On a polytree nothing can come back round, so the beliefs are exact. Where there is
a loop, the same evidence arrives twice and is counted twice. The messages are then repeated until they stop
changing. They usually converge, to beliefs that are near the truth, but neither is guaranteed. The cost of a
sweep is only the size of the CPTs, however large the junction tree would be.

References
----------
Pearl, J. (1988). *Probabilistic Reasoning in Intelligent Systems*, chapter 4. Morgan Kaufmann.

Murphy, K. P., Weiss, Y. and Jordan, M. I. (1999). Loopy belief propagation for approximate inference: an
empirical study. *Proceedings of the 15th Conference on Uncertainty in Artificial Intelligence*, 467–475.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from bngui.algorithms.inference.distinct import merged_pieces
from bngui.algorithms.inference.estimate import Estimate, marginals_from, tabled_part
from bngui.algorithms.inference.expectation import Expectation, PreparedRows
from bngui.algorithms.inference.findings import enter, impossible
from bngui.algorithms.inference.flat import Structure, flat_cpts, structure_of
from bngui.core.arrays import Floats, Ints
from bngui.core.evidence import Findings
from bngui.core.network import Network
from bngui.core.progress import checkpoint
from bngui.core.wording import counted
from bngui.data.dataset import Codes

MOST_SWEEPS = 100
_CELLS_PER_TASK = 200_000


class FamilyBeliefs(NamedTuple):
    """Each family's joint belief, laid out as the CPTs are, and the Bethe estimate of ln P(findings)."""

    families: Floats
    log_probability: float
    sweeps: int


def loopy_beliefs(network: Network, findings: Findings) -> FamilyBeliefs:
    structure = structure_of(network)
    cpts = flat_cpts(network)

    def attempt(some: Findings) -> FamilyBeliefs:
        entered = enter(network, structure, some)
        counts = np.zeros(len(cpts))
        log_p, sweeps = _propagate(network, structure, cpts, entered.soft, entered.codes, np.ones(1), counts)
        return FamilyBeliefs(counts, float(log_p[0]) + entered.log_scale, sweeps)

    beliefs = attempt(findings)
    if beliefs.log_probability == -np.inf:  # messages rule out only what cannot happen
        raise impossible(network, findings, lambda some: attempt(some).log_probability > -np.inf)
    return beliefs


def loopy_estimate(network: Network, findings: Findings) -> Estimate:
    network = tabled_part(network, findings)
    families, log_p, sweeps = loopy_beliefs(network, findings)
    if sweeps > MOST_SWEEPS:
        caveat = f"Approximate, and unreliable: loopy propagation did not converge in {MOST_SWEEPS} sweeps."
    else:
        caveat = f"Approximate: loopy propagation, converged in {counted(sweeps, 'sweep')}."
    return Estimate(marginals_from(network, structure_of(network), families), log_p, caveat)


class LoopyRows(PreparedRows):
    """An approximate E step. Its log-likelihood is the Bethe estimate."""

    @cached_property
    def _pieces(self) -> list[tuple[Codes, Floats]]:
        return merged_pieces(self._codes, self._weights)

    def expected_counts(self, network: Network) -> Expectation:
        structure, cpts = self._numbers(network)

        def count(codes: Codes, weights: Floats, counts: Floats, _start: int) -> Floats:
            return _propagate(network, structure, cpts, structure.no_findings, codes, weights, counts)[0]

        return self._add_up(network, count, self._pieces, 1 + _CELLS_PER_TASK // (len(cpts) + 1))


def _propagate(
    network: Network,
    structure: Structure,
    cpts: Floats,
    soft: Floats,
    codes: Ints,
    weights: Floats,
    counts: Floats,
) -> tuple[Floats, int]:
    from bngui.algorithms.inference.loopy_kernel import propagate_loopily

    checkpoint()
    edges = structure.members[: len(structure.members) - structure.size]
    starts = np.concatenate([[0], np.cumsum(structure.states[edges])])
    order = np.array(network.dag.order_indices, dtype=np.int64)
    log_p = np.empty(len(weights))
    graph = (structure.scopes, structure.members, structure.states, starts, order)
    sweeps = propagate_loopily(*graph, cpts, soft, codes.T.copy(), weights, MOST_SWEEPS, counts, log_p)
    return log_p, sweeps

"""What the E step makes of one row: the ways of filling its gaps, each with a weight.

A row with k binary gaps has 2^k completions, and each counts as a fraction of a case: its probability, given
what the row observes. EM itself never lists them, since it needs only their sums within each family. They
are listed here to be looked at, likeliest first, by Lawler's method. Once a completion is taken, the others
are split by the first gap at which they differ from it. Each part offers its own most probable explanation,
and the best offer is the next completion.

References
----------
E. L. Lawler (1972). A procedure for computing the K best solutions to discrete optimization problems and
its application to the shortest path problem. *Management Science* 18(7), 401-405.
"""

import heapq
import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from bngui.algorithms.inference.junction_tree import JunctionTree
from bngui.core.arrays import Floats
from bngui.core.network import Network
from bngui.core.progress import checkpoint


@dataclass(frozen=True)
class Completion:
    """A state for each gap, and their joint probability given the observed cells."""

    states: Mapping[str, str]
    probability: float


@dataclass(frozen=True, eq=False)
class Completions:
    """The ways to complete one row.

    Attributes
    ----------
    observed
        The state of each node that the row observes.
    gaps
        The other nodes.
    likeliest
        The most probable completions, best first.
    total
        How many completions there are, impossible ones included.
    posteriors
        Each node's posterior, given the row.
    """

    observed: Mapping[str, str]
    gaps: tuple[str, ...]
    likeliest: tuple[Completion, ...]
    total: int
    posteriors: Mapping[str, Floats]

    @property
    def rest(self) -> float:
        """The probability of all the completions that are not listed."""
        return max(0.0, 1 - sum(completion.probability for completion in self.likeliest))


def completions(network: Network, observed: Mapping[str, str], most: int = 8) -> Completions:
    """The likeliest completions of a row, without listing them all.

    Parameters
    ----------
    network
        The tables by which the gaps are filled.
    observed
        The state of each node that the row observes.
    most
        How many completions to find. Impossible ones are left out.

    Examples
    --------
    >>> import bngui
    >>> pair = Network(bngui.Dag.parse("A -> B"), cpts={"A": [0.5, 0.5], "B": [[0.9, 0.1], [0.1, 0.9]]})
    >>> [(way.states, round(way.probability, 2)) for way in completions(pair, {"B": "yes"}).likeliest]
    [({'A': 'yes'}, 0.9), ({'A': 'no'}, 0.1)]
    """
    tree = JunctionTree(network)
    gaps = tuple(node for node in network.nodes if node not in observed)
    posteriors = tree.marginals(observed)
    log_row = tree.log_probability(observed)
    # A heap of offers: −ln P(completion | row), a tie-break, the completion, and the states of its part.
    offers: list[tuple[float, int, dict[str, str], dict[str, Floats]]] = []
    arrival = itertools.count()

    def offer(allowed: dict[str, Floats]) -> None:
        checkpoint()
        if tree.log_probability({**observed, **allowed}) > -math.inf:
            best = tree.most_probable({**observed, **allowed})
            states = {gap: best.states[gap] for gap in gaps}
            heapq.heappush(offers, (log_row - best.log_probability, next(arrival), states, allowed))

    offer({})
    found: list[Completion] = []
    while offers and len(found) < most:
        surprise, _, states, allowed = heapq.heappop(offers)
        found.append(Completion(states, math.exp(-surprise)))
        if len(found) == most:
            break
        for gap in gaps:
            # The next part agrees with this completion on the earlier gaps, and differs on this one.
            taken = np.array([float(state == states[gap]) for state in network.states(gap)])
            others = allowed.get(gap, posteriors[gap] > 0) * (1 - taken)
            if others.any():
                offer({**allowed, gap: others})
            allowed = {**allowed, gap: taken}
    total = math.prod(len(network.states(gap)) for gap in gaps)
    return Completions(observed, gaps, tuple(found), total, posteriors)

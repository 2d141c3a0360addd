"""What a network's own numbers mean for discovery: how faithful they are, and the best tree for them."""

import math
from enum import StrEnum
from itertools import combinations
from typing import NamedTuple

import numpy as np

from bngui.algorithms.inference.divergence import kl_divergence
from bngui.algorithms.structure.discovery.oracle import INDEPENDENT, DistributionOracle
from bngui.algorithms.structure.discovery.statement import Statement
from bngui.algorithms.structure.trees import spanning_forest
from bngui.core.dag import Arc, Dag
from bngui.core.errors import TooLargeError
from bngui.core.network import Network
from bngui.core.progress import checkpoint

MAX_CHECKS = 30_000

_NO_INFORMATION = 1e-13


class Form(StrEnum):
    FULL = "Full"
    ADJACENCY = "Adjacency"
    MARGINAL = "Marginal"
    FIRST_ORDER = "First-order"
    TWO_EDGE = "Two-edge"


class Faithfulness(NamedTuple):
    """`breaches` holds, for each broken form, an independence that the graph does not show.

    Every conditioning set of up to `order` nodes was tried; that is every set there is, if `complete`.
    """

    breaches: dict[Form, Statement]
    order: int
    complete: bool

    def is_certain(self, form: Form) -> bool:
        """Whether `form` is known to hold or known to be broken."""
        needs = {Form.MARGINAL: 0, Form.FIRST_ORDER: 1}.get(form, math.inf)
        return self.complete or form in self.breaches or self.order >= needs


class BestTree(NamedTuple):
    """Each arc's mutual `information`, greatest first, and the KL `divergence` of the tree, in nats."""

    dag: Dag
    information: dict[Arc, float]
    divergence: float


def faithfulness(network: Network) -> Faithfulness:
    """Look for independencies in the numbers that are no d-separation, given ever larger sets."""
    oracle = DistributionOracle(network)
    dag = network.dag
    size = len(dag.nodes)
    pairs = _pairs(dag)
    breaches: dict[Form, Statement] = {}
    checks = 0
    for order in range(size - 1):
        checks += len(pairs) * math.comb(size - 2, order)
        if checks > MAX_CHECKS:
            return Faithfulness(breaches, order - 1, False)
        for pair in pairs:
            others = [z for z in range(size) if z not in pair]
            queries = [
                q for given in combinations(others, order) if not oracle.truly_separated(q := pair + given)
            ]
            for query, answer in zip(queries, oracle.ask(queries), strict=True):
                if answer == INDEPENDENT:
                    fact = oracle.statement(query, True)
                    breaches = dict.fromkeys(_forms_broken(dag, fact), fact) | breaches
    return Faithfulness(breaches, max(size - 2, 0), True)


def best_tree(network: Network) -> BestTree:
    """The Chow–Liu tree of the exact distribution. Independent parts stay apart."""
    oracle = DistributionOracle(network)
    pairs = _pairs(network.dag)
    information = np.full((len(oracle.names),) * 2, -np.inf)
    for x, y in pairs:
        checkpoint()
        if not oracle.truly_separated((x, y)):
            shared = oracle.strata((x, y)).mutual_information
            information[x, y] = information[y, x] = shared if shared > _NO_INFORMATION else -np.inf
    root = oracle.names.index(network.dag.order[0])
    arcs = {
        (oracle.names[a], oracle.names[b]): float(information[a, b])
        for a, b in spanning_forest(information, root)
    }
    dag = Dag(network.nodes, arcs)
    return BestTree(dag, arcs, max(0.0, kl_divergence(network, oracle.parameters(dag))))


def _pairs(dag: Dag) -> list[tuple[int, int]]:
    if (count := math.comb(len(dag.nodes), 2)) > MAX_CHECKS:
        raise TooLargeError(f"There are {count:,} pairs of nodes to examine; the limit is {MAX_CHECKS:,}.")
    return list(combinations(range(len(dag.nodes)), 2))


def _forms_broken(dag: Dag, fact: Statement) -> list[Form]:
    x, y = fact.x, fact.y
    around_x, around_y = ({*dag.parents(node), *dag.children(node)} for node in (x, y))
    middles = (around_x & around_y) - (set(dag.children(x)) & set(dag.children(y)))
    broken = {
        Form.FULL: True,
        Form.ADJACENCY: y in around_x,
        Form.MARGINAL: not fact.given,
        Form.FIRST_ORDER: len(fact.given) == 1,
        Form.TWO_EDGE: not middles.issubset(fact.given),
    }
    return [form for form, is_broken in broken.items() if is_broken]

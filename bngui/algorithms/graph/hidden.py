"""What hidden nodes do to the visible ones.

With every node in sight, two nodes that no arc joins can always be separated: by the parents of one of them.
Once some nodes are hidden, that fails. A search on data finds no set that makes such a pair independent, and
joins it by an edge that the true graph lacks. The path that cannot be blocked is called an *inducing path*:
each visible node on it is a collider, and each collider is an ancestor of one of its ends.

References
----------
Verma, T. and Pearl, J. (1990). Equivalence and synthesis of causal models. *Proceedings of UAI 6*, 220–227.

Spirtes, P., Glymour, C. and Scheines, R. (2000). *Causation, Prediction, and Search*, 2nd edition. MIT
Press.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal

from bngui.algorithms.graph.separation import reached_indices
from bngui.core.dag import Dag, reach
from bngui.core.progress import checkpoint


@dataclass(frozen=True)
class InseparablePair:
    """Visible nodes that no arc joins, and yet no set of visible nodes separates.

    They are joined by a directed path from `a` to `b` through hidden nodes (a "cause"), by a hidden common
    cause ("confounded"), or by a path that can be blocked only at the price of opening another ("induced").
    """

    a: str
    b: str
    kind: Literal["cause", "confounded", "induced"]


def inseparable_pairs(dag: Dag, hidden: Collection[str]) -> Iterator[InseparablePair]:
    """The edges that a search on the visible nodes would find beyond the graph's own.

    Parameters
    ----------
    dag
        The whole graph.
    hidden
        The nodes that cannot be observed, such as ``dag.latent``.

    Yields
    ------
    InseparablePair
        Each inseparable pair, with the earlier node first.

    Examples
    --------
    >>> dag = Dag.parse("A -> B <-> C")
    >>> list(inseparable_pairs(dag, dag.latent))
    [InseparablePair(a='B', b='C', kind='confounded')]
    """
    unseen = set(map(dag.index, hidden))
    upward = [parents if node in unseen else () for node, parents in enumerate(dag.parent_indices)]
    # The nodes that reach each node by an arc, or by a directed path through hidden nodes alone.
    sources = [{*parents, *reach(upward, parents)} for parents in dag.parent_indices]
    rank = {node: place for place, node in enumerate(dag.order_indices)}
    earlier: set[int] = set()
    for b in (node for node in dag.order_indices if node not in unseen):
        checkpoint()
        # Only an earlier node that stays connected given all the others can be inseparable.
        suspects = reached_indices(dag, [b], earlier) & earlier if sources[b] & unseen else set()
        for a in sorted(suspects.difference(dag.parent_indices[b]), key=rank.__getitem__):
            if a in sources[b]:
                yield InseparablePair(dag.nodes[a], dag.nodes[b], "cause")
            elif sources[a] & sources[b] & unseen:
                yield InseparablePair(dag.nodes[a], dag.nodes[b], "confounded")
            elif a in reached_indices(dag, [b], reach(dag.parent_indices, (a, b)) - unseen - {a}):
                yield InseparablePair(dag.nodes[a], dag.nodes[b], "induced")
        earlier.add(b)

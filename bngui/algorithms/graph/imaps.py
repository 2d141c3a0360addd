"""The independencies that a graph states, and whether another graph bears them out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bngui.algorithms.graph.separation import d_separated, reached_indices, separated_indices
from bngui.core.coercion import as_dag
from bngui.core.dag import Dag
from bngui.core.errors import GraphError
from bngui.core.kinds import Names, as_names
from bngui.core.network import Network
from bngui.core.progress import checkpoint
from bngui.core.wording import listing


class Independence(NamedTuple):
    x: tuple[str, ...]
    y: tuple[str, ...]
    given: tuple[str, ...]


def local_markov(dag: Dag) -> Iterator[Independence]:
    """Each node that has other non-descendants is independent of them, given its parents."""
    for node in dag.order:
        checkpoint()
        near = {*dag.family(node), *dag.descendants([node])}
        if others := tuple(other for other in dag.nodes if other not in near):
            yield Independence((node,), others, dag.in_order(dag.parents(node)))


def imap_witness(candidate: Dag | Network, dag: Dag | Network) -> Independence | None:
    """An independence of two nodes that `candidate` states and `dag` does not.

    `None` means that `candidate` is an I-map of `dag`: it can represent every distribution that `dag` can.
    It is enough to check each node against those before it, given its parents (Verma and Pearl, 1988).
    """
    candidate = as_dag(candidate, "candidate")
    dag = as_dag(dag)
    _require_same_nodes(dag, candidate.nodes, "The second graph")
    earlier: set[int] = set()
    for node in candidate.order:
        checkpoint()
        here, given = dag.index(node), set(map(dag.index, candidate.parents(node)))
        if not separated_indices(dag, [here], earlier - given, given):
            other = min(reached_indices(dag, [here], given) & (earlier - given))
            return _simplified(candidate, dag, (dag.nodes[other],), (node,), dag.names(sorted(given)))
        earlier.add(here)
    return None


def minimal_imap(dag: Dag | Network, ordering: Names) -> Dag:
    """The sparsest I-map of `dag` whose arcs all follow `ordering`.

    Each node's parents are the fewest earlier nodes that separate it from the other earlier ones.

    >>> minimal_imap(Dag.parse("A -> C <- B"), ["C", "A", "B"]).arcs
    (('C', 'A'), ('A', 'B'), ('C', 'B'))
    """
    dag = as_dag(dag)
    ordering = as_names(ordering, "ordering")
    _require_same_nodes(dag, ordering, "The ordering")
    earlier: set[int] = set()
    arcs = []
    for node in ordering:
        checkpoint()
        needed = reached_indices(dag, [dag.index(node)], earlier) & earlier
        arcs += [(parent, node) for parent in dag.names(sorted(needed))]
        earlier.add(dag.index(node))
    return Dag(dag.nodes, arcs, dag.latent)


def _simplified(
    candidate: Dag, dag: Dag, x: tuple[str], y: tuple[str], given: tuple[str, ...]
) -> Independence:
    """Observe no node that the witness can do without."""
    for node in given:
        fewer = tuple(other for other in given if other != node)
        if d_separated(candidate, x, y, fewer) and not d_separated(dag, x, y, fewer):
            given = fewer
    return Independence(x, y, given)


def _require_same_nodes(dag: Dag, nodes: Sequence[str], what: str) -> None:
    if sorted(nodes) != sorted(dag.nodes):
        odd = sorted(set(nodes) ^ set(dag.nodes))
        detail = f", but they differ in {listing(odd)}" if odd else ""
        raise GraphError(f"{what} must hold each node of the graph once{detail}.")

"""The independencies that a graph states, and whether another graph bears them out.

A graph is an *I-map* (independence map) of a distribution if every independence that it states is true there.
It may miss some: a complete graph states none, and is an I-map of anything. An I-map is *minimal* if it stops
being one when any arc is removed.

Every ordering of the nodes has a minimal I-map, but their sizes differ. Putting causes before effects tends
to give the sparsest, which is a reason to draw networks causally. Here a second graph stands in for the
distribution: the true independencies are its d-separations.

References
----------
Pearl, J. (1988). *Probabilistic Reasoning in Intelligent Systems: Networks of Plausible Inference*. Morgan
Kaufmann.

Verma, T. and Pearl, J. (1988). Causal networks: semantics and expressiveness. *Proceedings of UAI 4*,
352–359.
"""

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
    """The statement that the nodes `x` are independent of the nodes `y`, given the nodes `given`."""

    x: tuple[str, ...]
    y: tuple[str, ...]
    given: tuple[str, ...]


def local_markov(dag: Dag) -> Iterator[Independence]:
    """Each node is independent of its other non-descendants, given its parents.

    These few statements imply every other independence of the graph.

    Yields
    ------
    Independence
        One for each node that has such non-descendants, parents first.

    Examples
    --------
    >>> list(local_markov(Dag.parse("A -> B -> C")))
    [Independence(x=('C',), y=('A',), given=('B',))]
    """
    for node in dag.order:
        checkpoint()
        near = {*dag.family(node), *dag.descendants([node])}
        others = tuple(other for other in dag.nodes if other not in near)
        if others:
            yield Independence((node,), others, dag.in_order(dag.parents(node)))


def imap_witness(candidate: Dag | Network, dag: Dag | Network) -> Independence | None:
    """An independence of two nodes that `candidate` states and `dag` does not.

    It is enough to check each node against those before it in `candidate`, given its parents there.

    Parameters
    ----------
    candidate
        The graph on trial.
    dag
        The graph that is taken as true, over the same nodes.

    Returns
    -------
    Independence or None
        `None` means that `candidate` is an I-map: it can represent every distribution that `dag` can.

    Examples
    --------
    >>> collider = Dag.parse("A -> B <- C")
    >>> imap_witness(collider, Dag.parse("A -> B -> C"))
    Independence(x=('A',), y=('C',), given=())
    >>> imap_witness(collider.with_arc("A", "C"), Dag.parse("A -> B -> C")) is None
    True

    References
    ----------
    Verma, T. and Pearl, J. (1988). Causal networks: semantics and expressiveness. *Proceedings of UAI 4*,
    352–359.
    """
    candidate = as_dag(candidate, "candidate")
    dag = as_dag(dag)
    _require_same_nodes(dag, candidate.nodes, "The second graph")
    earlier: set[int] = set()
    for node in candidate.order:
        checkpoint()
        here = dag.index(node)
        given = set(map(dag.index, candidate.parents(node)))
        if not separated_indices(dag, [here], earlier - given, given):
            other = min(reached_indices(dag, [here], given) & (earlier - given))
            return _simplified(candidate, dag, (dag.nodes[other],), (node,), dag.names(sorted(given)))
        earlier.add(here)
    return None


def minimal_imap(dag: Dag | Network, ordering: Names) -> Dag:
    """The sparsest I-map of `dag` whose arcs all follow `ordering`.

    Each node's parents are the fewest earlier nodes that separate it from the other earlier ones.

    Parameters
    ----------
    dag
        A graph, or a network.
    ordering
        Each of its nodes, once.

    Returns
    -------
    Dag

    Examples
    --------
    Putting the effect first costs an arc between its causes:

    >>> minimal_imap(Dag.parse("A -> C <- B"), ["C", "A", "B"]).arcs
    (('C', 'A'), ('A', 'B'), ('C', 'B'))

    References
    ----------
    Pearl, J. (1988). *Probabilistic Reasoning in Intelligent Systems: Networks of Plausible Inference*.
    Morgan Kaufmann.
    """
    dag = as_dag(dag)
    ordering = as_names(ordering, "ordering")
    _require_same_nodes(dag, ordering, "The ordering")
    earlier: set[int] = set()
    arcs = []
    for node in ordering:
        checkpoint()
        # An earlier node is needed if it stays connected when all the others are observed.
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

"""How tangled a graph is, and the dependences that its colliders provoke."""

from collections.abc import Iterator
from enum import StrEnum
from itertools import combinations, pairwise
from typing import NamedTuple

from bngui.algorithms.structure.discovery.known import KnownFromGraph
from bngui.algorithms.structure.discovery.masks import lowest, variables_in
from bngui.core.dag import Arc, Dag
from bngui.core.progress import checkpoint


class Shape(StrEnum):
    """Each class holds the ones before it. A graph in several pieces is judged piece by piece."""

    TREE = "tree"  # no node has two parents
    POLYTREE = "polytree"  # at most one path joins any two nodes
    MONO_FLOW = "mono-flow"  # at most one directed path does


class Triple(NamedTuple):
    """`x` and `y` are independent, each depends on `z`, and so observing `z` makes them dependent."""

    x: str
    z: str
    y: str


def obstacles(dag: Dag) -> dict[Shape, tuple[Arc, ...]]:
    """For each shape, arcs that keep `dag` from having it; none if it has it."""
    collider = next(((*dag.parents(node)[:2], node) for node in dag.nodes if len(dag.parents(node)) > 1), ())
    two_flows = _two_flows(dag) if collider else ()
    return {
        Shape.TREE: tuple((parent, collider[-1]) for parent in collider[:2]),
        Shape.POLYTREE: two_flows or (_loop(dag) if collider else ()),
        Shape.MONO_FLOW: two_flows,
    }


def non_transitive_triples(dag: Dag, visible: tuple[str, ...]) -> Iterator[Triple]:
    """Lazily, among the nodes `visible`, by their middle node."""
    known = KnownFromGraph(dag, visible)
    for z, middle in enumerate(visible):
        for x in variables_in(known.dependent(z)):
            checkpoint()
            later = (known.dependent(z) & known.independent(x)) >> x << x
            yield from (Triple(visible[x], middle, visible[y]) for y in variables_in(later))


def _two_flows(dag: Dag) -> tuple[Arc, ...]:
    """Two directed paths with the same ends."""
    order = dag.order
    place = {node: len(order) - 1 - i for i, node in enumerate(order)}  # the lowest bit is the nearest
    upstream: dict[str, int] = {}
    for node in order:
        checkpoint()
        upstream[node] = 1 << place[node]
        for parent in dag.parents(node):
            if upstream[node] & upstream[parent]:
                pair = next(p for p in combinations(dag.parents(node), 2) if upstream[p[0]] & upstream[p[1]])
                source = order[-1 - lowest(upstream[pair[0]] & upstream[pair[1]])]
                routes = [(*(dag.directed_path(source, [end]) or ()), node) for end in pair]
                return tuple(arc for route in routes for arc in pairwise(route))
            upstream[node] |= upstream[parent]
    return ()


def _loop(dag: Dag) -> tuple[Arc, ...]:
    import networkx as nx

    try:
        return tuple((edge[0], edge[1]) for edge in nx.find_cycle(dag.to_networkx(), orientation="ignore"))
    except nx.NetworkXNoCycle:
        return ()

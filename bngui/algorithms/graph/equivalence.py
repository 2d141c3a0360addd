"""Markov equivalence: graphs with the same skeleton and v-structures state the same independencies."""

import heapq
from collections.abc import Iterator
from itertools import combinations, islice

from bngui.algorithms.graph.meek import Pattern, meek_closure
from bngui.core.coercion import as_dag
from bngui.core.dag import Arc, Dag
from bngui.core.errors import GraphError
from bngui.core.mixed_graph import MixedGraph
from bngui.core.network import Network
from bngui.core.progress import checkpoint
from bngui.core.wording import listing


def v_structures(dag: Dag) -> Iterator[tuple[str, str, str]]:
    """Each (a, c, b) with a → c ← b and no arc between a and b."""
    parents = [set(some) for some in dag.parent_indices]
    for node, some in zip(dag.nodes, parents, strict=True):
        for a, b in combinations(sorted(some), 2):
            if a not in parents[b] and b not in parents[a]:
                yield dag.nodes[a], node, dag.nodes[b]


def cpdag(dag: Dag | Network) -> MixedGraph:
    """The equivalence class: an arc stays directed only if every equivalent graph has it (Chickering, 1995).

    An undirected edge is listed in the direction that it has in `dag`.

    >>> cpdag(Dag.parse("A -> B -> C <- D")).undirected
    (('A', 'B'),)
    """
    dag = as_dag(dag)
    rank = {node: place for place, node in enumerate(dag.order_indices)}
    compelled: list[set[int]] = [set() for _ in dag.nodes]
    for node in dag.order_indices:
        if parents := set(dag.parent_indices[node]):
            last = max(parents, key=rank.__getitem__)
            shielded = compelled[last] <= parents and parents <= {last, *dag.parent_indices[last]}
            compelled[node] = compelled[last] if shielded else parents
    arcs: dict[bool, list[Arc]] = {True: [], False: []}
    for arc in dag.arcs:
        arcs[dag.index(arc[0]) in compelled[dag.index(arc[1])]].append(arc)
    return MixedGraph(dag.nodes, tuple(arcs[True]), tuple(arcs[False]), dag.latent)


def members(graph: MixedGraph) -> Iterator[Dag]:
    """Every DAG of an equivalence class, lazily. The first directs each edge as listed, where it can."""
    latent = graph.latent
    stack = [graph]
    while stack:
        checkpoint()
        graph = meek_closure(stack.pop())
        if graph.undirected:
            edge, rest = graph.undirected[0], graph.undirected[1:]
            stack += [MixedGraph(graph.nodes, (*graph.directed, arc), rest) for arc in (edge[::-1], edge)]
        else:
            yield Dag(graph.nodes, graph.directed, latent)


def class_size(graph: MixedGraph, most: int = 1000) -> tuple[int, bool]:
    """How many DAGs a class holds, and whether that is exact and not only a lower bound.

    Each piece of undirected edges is directed independently of the rest. Up to `most` ways are counted in a
    piece; a tree has one for each root.
    """
    neighbours = Pattern(graph).neighbours
    size, exact = 1, True
    while neighbours:
        piece = dict([neighbours.popitem()])
        queue = list(piece)
        for node in queue:
            fresh = sorted(piece[node] & neighbours.keys())
            piece |= {other: neighbours.pop(other) for other in fresh}
            queue += fresh
        edges = tuple((a, b) for a in piece for b in sorted(piece[a]) if a < b)
        if len(edges) < len(piece):
            size *= len(piece)
        else:
            ways = sum(1 for _ in islice(members(MixedGraph(tuple(piece), (), edges)), most + 1))
            size, exact = size * ways, exact and ways <= most
    return size, exact


def one_member(graph: MixedGraph) -> Dag:
    """A DAG that keeps the arcs of `graph` and directs its edges with no new v-structure (Dor and Tarsi).

    A pattern learned from data may have no such DAG. The result then adds v-structures, but never a cycle.
    """
    pattern = Pattern(graph)
    adjacent, neighbours, children = pattern.adjacent, pattern.neighbours, pattern.children

    def unfit(node: str) -> int:
        return sum(len(adjacent[node] - adjacent[other]) - 1 for other in neighbours[node])

    # Peel off sinks, last node first. A stale entry is harmless, as a node only ever gets fitter.
    place = {node: -index for index, node in enumerate(graph.nodes)}
    sinks = sorted((unfit(node), place[node], node) for node in graph.nodes if not children[node])
    arcs = list(graph.directed)
    while sinks:
        node = heapq.heappop(sinks)[2]
        if node not in place:
            continue
        del place[node]
        arcs += [(other, node) for other in sorted(neighbours[node])]
        for other in adjacent[node]:
            for around in (adjacent, neighbours, children):
                around[other].discard(node)
        for other in adjacent[node]:
            if not children[other]:
                heapq.heappush(sinks, (unfit(other), place[other], other))
    return Dag(graph.nodes, arcs, graph.latent)


def differing_pairs(first: Dag | MixedGraph, second: Dag | MixedGraph) -> list[Arc]:
    """The pairs of nodes whose edge differs between two classes. A DAG stands for its class."""
    ours, theirs = _edge_kinds(first), _edge_kinds(second)
    return [pair for pair in ours | theirs if ours.get(pair) != theirs.get(pair)]


def structural_hamming_distance(first: Dag | MixedGraph, second: Dag | MixedGraph) -> int:
    """How many pairs of nodes have an edge that is missing, extra or differently directed between classes."""
    return len(differing_pairs(first, second))


def shd(dag: Dag | Network | MixedGraph, other: Dag | Network | MixedGraph) -> int:
    """The structural Hamming distance between two equivalence classes.

    No amount of data can tell equivalent graphs apart, so turning an arc costs nothing unless it changes the
    class.

    Parameters
    ----------
    dag, other
        Graphs over the same nodes. A `Dag` or a `Network` stands for its class. A partly directed graph,
        such as `cpdag` gives, is taken as it is.

    Returns
    -------
    int
        The number of pairs of nodes whose edge is missing, extra or differently directed.

    Examples
    --------
    >>> chain = Dag.parse("A -> B -> C")
    >>> shd(chain, Dag.parse("A <- B <- C")), shd(chain, Dag.parse("A -> B <- C"))
    (0, 2)

    References
    ----------
    Tsamardinos, Brown and Aliferis (2006). The max-min hill-climbing Bayesian network structure learning
    algorithm. *Machine Learning* 65, 31–78.
    """
    first = dag if isinstance(dag, MixedGraph) else as_dag(dag)
    second = other if isinstance(other, MixedGraph) else as_dag(other, "other")
    if odd := sorted(set(first.nodes) ^ set(second.nodes)):
        raise GraphError(f"Graphs are compared over the same nodes, but these differ in {listing(odd)}.")
    return structural_hamming_distance(first, second)


def _edge_kinds(graph: Dag | MixedGraph) -> dict[Arc, str]:
    """By sorted pair: the head of its arc, or nothing for an undirected edge."""
    mixed = cpdag(graph) if isinstance(graph, Dag) else graph
    kinds = {(min(arc), max(arc)): arc[1] for arc in mixed.directed}
    return kinds | {(min(edge), max(edge)): "" for edge in mixed.undirected}

"""The directed acyclic graph."""

from __future__ import annotations

import heapq
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from bngui.core.drawable import Drawable
from bngui.core.errors import CycleError, GraphError, TooLargeError
from bngui.core.kinds import Names, as_names, as_text
from bngui.core.limits import MAX_ARCS, MAX_NODES
from bngui.core.wording import counted, no_such

if TYPE_CHECKING:
    import networkx as nx

Arc = tuple[str, str]
Adjacency = tuple[tuple[int, ...], ...]

LONGEST_REPR = 200
"""A graph that would take more letters to spell out is summed up in counts."""

_USAGE = (
    'Dag takes a list of names and a list of pairs: Dag(["A", "B"], [("A", "B")]), or Dag.parse("A -> B").'
)


class Dag(Drawable):
    """Named nodes and arcs between them, with no cycle. An edit returns a new graph.

    A node's parents keep the order of the arcs, because the axes of its CPT follow it.
    `parent_indices`, `child_indices` and `order_indices` give the same graph by position in `nodes`.
    """

    __slots__ = ("_index", "arcs", "child_indices", "latent", "nodes", "order_indices", "parent_indices")

    def __init__(
        self, nodes: Iterable[str] = (), arcs: Iterable[Sequence[str]] = (), latent: Names = ()
    ) -> None:
        if isinstance(nodes, str) and not nodes.isalnum():  # "ABC" is three nodes, but "A->B" is a mistake
            raise GraphError(_USAGE)
        try:
            self.nodes: tuple[str, ...] = tuple(nodes)
            self.arcs: tuple[Arc, ...] = tuple(dict.fromkeys((tail, head) for tail, head in arcs))
        except (TypeError, ValueError) as error:
            raise GraphError(_USAGE) from error
        if len(self.nodes) > MAX_NODES or len(self.arcs) > MAX_ARCS:
            raise TooLargeError(
                f"The graph has {len(self.nodes):,} nodes and {len(self.arcs):,} arcs; "
                f"the limits are {MAX_NODES:,} and {MAX_ARCS:,}."
            )
        self._index = _index_names(self.nodes)
        self.latent: tuple[str, ...] = self.in_order(set(as_names(latent, "latent")))
        parents: list[list[int]] = [[] for _ in self.nodes]
        children: list[list[int]] = [[] for _ in self.nodes]
        for tail, head in self.arcs:
            i, j = self.index(tail), self.index(head)
            parents[j].append(i)
            children[i].append(j)
        self.parent_indices: Adjacency = tuple(map(tuple, parents))
        self.child_indices: Adjacency = tuple(map(tuple, children))
        self.order_indices: tuple[int, ...] = self._sort()

    @classmethod
    def parse(cls, text: str) -> Dag:
        """Read DAGitty's syntax, such as ``A -> C <- B; C -> D; E``."""
        as_text(text, "text")
        from bngui.formats.graph_text import parse_graph_text

        return parse_graph_text(text).dag()

    @classmethod
    def from_networkx(cls, graph: nx.DiGraph[Any]) -> Dag:
        """The graph of a networkx `DiGraph`. A node whose attribute ``latent`` is true is latent."""
        import networkx as nx

        if not isinstance(graph, nx.DiGraph):
            raise GraphError(f"from_networkx takes a networkx DiGraph, not a {type(graph).__name__}.")
        nodes = [str(node) for node in graph]
        # Parent by parent, because networkx lists edges by their tails and a CPT follows the parents' order.
        arcs = [(str(parent), str(node)) for node in graph for parent in graph.predecessors(node)]
        latent = [str(node) for node in graph if graph.nodes[node].get("latent")]
        return cls(nodes, arcs, latent)

    def index(self, node: str) -> int:
        """The place of `node` in `nodes`."""
        try:
            return self._index[node]
        except (KeyError, TypeError):
            raise GraphError(no_such("node", node, self.nodes)) from None

    def names(self, indices: Iterable[int]) -> tuple[str, ...]:
        return tuple([self.nodes[i] for i in indices])

    def parents(self, node: str) -> tuple[str, ...]:
        return self.names(self.parent_indices[self.index(node)])

    def children(self, node: str) -> tuple[str, ...]:
        return self.names(self.child_indices[self.index(node)])

    def family(self, node: str) -> tuple[str, ...]:
        """The parents and then the node: the axes of its CPT."""
        return (*self.parents(node), node)

    def has_arc(self, tail: str, head: str) -> bool:
        return head in self and self._index.get(tail) in self.parent_indices[self._index[head]]

    @property
    def order(self) -> tuple[str, ...]:
        """The nodes with every parent before its children, and otherwise as in `nodes`."""
        return self.names(self.order_indices)

    def in_order(self, nodes: Iterable[str]) -> tuple[str, ...]:
        """`nodes` sorted as in this graph, so that a set is always shown the same way."""
        return tuple(sorted(nodes, key=self.index))

    def ancestors(self, nodes: Names) -> set[str]:
        """Every node with a directed path of at least one arc to one of `nodes`."""
        return set(self.names(reach(self.parent_indices, map(self.index, as_names(nodes, "nodes")))))

    def descendants(self, nodes: Names) -> set[str]:
        """Every node with a directed path of at least one arc from one of `nodes`."""
        return set(self.names(reach(self.child_indices, map(self.index, as_names(nodes, "nodes")))))

    def directed_path(self, start: str, ends: Iterable[str]) -> tuple[str, ...] | None:
        """A shortest directed path from `start` to one of `ends`, if there is one."""
        goals = set(map(self.index, ends))
        came_from = {self.index(start): -1}
        queue = deque(came_from)
        while queue:
            here = queue.popleft()
            if here in goals:
                path = [here]
                while came_from[path[-1]] >= 0:
                    path.append(came_from[path[-1]])
                return self.names(reversed(path))
            for child in self.child_indices[here]:
                if child not in came_from:
                    came_from[child] = here
                    queue.append(child)
        return None

    def with_node(self, node: str) -> Dag:
        return Dag((*self.nodes, node), self.arcs, self.latent)

    def with_arc(self, tail: str, head: str) -> Dag:
        if way_back := self.directed_path(head, [tail]):
            raise CycleError((tail, *way_back))
        return Dag(self.nodes, (*self.arcs, (tail, head)), self.latent)

    def with_latent(self, nodes: Names) -> Dag:
        """The same graph, in which `nodes` are latent and no others."""
        return Dag(self.nodes, self.arcs, nodes)

    def without_arcs(self, arcs: Iterable[Arc]) -> Dag:
        gone = set(arcs)
        return Dag(self.nodes, (arc for arc in self.arcs if arc not in gone), self.latent)

    def subgraph(self, nodes: Names) -> Dag:
        kept = set(as_names(nodes, "nodes"))
        arcs = [arc for arc in self.arcs if kept.issuperset(arc)]
        return Dag(self.in_order(kept), arcs, kept.intersection(self.latent))

    def renamed(self, names: Mapping[str, str]) -> Dag:
        new = {node: names.get(node, node) for node in self.nodes}
        arcs = [(new[tail], new[head]) for tail, head in self.arcs]
        return Dag(new.values(), arcs, [new[node] for node in self.latent])

    def to_networkx(self) -> nx.DiGraph[str]:
        import networkx as nx

        graph: nx.DiGraph[str] = nx.DiGraph()
        graph.add_nodes_from(self.nodes)
        graph.add_nodes_from(self.latent, latent=True)
        graph.add_edges_from(self.arcs)
        return graph

    def _sort(self) -> tuple[int, ...]:
        waiting = [len(parents) for parents in self.parent_indices]
        ready = [i for i, count in enumerate(waiting) if not count]
        order = []
        while ready:
            order.append(heapq.heappop(ready))
            for child in self.child_indices[order[-1]]:
                waiting[child] -= 1
                if not waiting[child]:
                    heapq.heappush(ready, child)
        if len(order) < len(self.nodes):
            raise CycleError(self._cycle_among({i for i, count in enumerate(waiting) if count}))
        return tuple(order)

    def _cycle_among(self, stuck: set[int]) -> tuple[str, ...]:
        # Every stuck node has a stuck parent, so walking upwards must come round.
        walk: dict[int, int] = {}
        here = min(stuck)
        while here not in walk:
            walk[here] = len(walk)
            here = next(parent for parent in self.parent_indices[here] if parent in stuck)
        return self.names([here, *reversed(list(walk)[walk[here] :])])

    def _identity(self) -> tuple[object, ...]:
        return self.nodes, self.parent_indices, self.latent

    def __contains__(self, node: object) -> bool:
        return node in self._index

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Dag):
            return NotImplemented
        return self is other or self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        latent = f", latent={list(self.latent)}" if self.latent else ""
        whole = f"Dag({list(self.nodes)}, {list(self.arcs)}{latent})"
        if len(whole) <= LONGEST_REPR:
            return whole
        return f"<Dag: {counted(len(self.nodes), 'node')}, {counted(len(self.arcs), 'arc')}>"


def reach(neighbours: Sequence[Sequence[int]], starts: Iterable[int]) -> set[int]:
    """The indices that lie one or more steps from `starts`."""
    seen: set[int] = set()
    stack = list(starts)
    while stack:
        for neighbour in neighbours[stack.pop()]:
            if neighbour not in seen:
                seen.add(neighbour)
                stack.append(neighbour)
    return seen


def _index_names(nodes: Sequence[str]) -> dict[str, int]:
    index: dict[str, int] = {}
    for i, node in enumerate(nodes):
        if not isinstance(node, str) or not node.strip():
            raise GraphError(f"A node's name must be text that is not blank, but one is {node!r}.")
        if index.setdefault(node, i) != i:
            raise GraphError(f"Two nodes are called “{node}”. Give each a name of its own.")
    return index

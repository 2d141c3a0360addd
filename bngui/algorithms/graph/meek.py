"""Meek's four rules, which direct every edge that the arcs already known force.

Once the v-structures are known, no other edge may make a new one, and none may close a cycle. So A – B
becomes A → B in each of these cases:

1. C → A, and C is not adjacent to B. The other way would make a new v-structure at A.
2. A → C → B. The other way would close a cycle.
3. A – C → B and A – D → B, and C is not adjacent to D.
4. A – C → D → B, with A adjacent to D, and C not adjacent to B.

In the last two, B → A would force either a cycle or a new v-structure. The rules are complete: an edge that
they leave undirected points each way in some member of the class. The fourth is needed only when arcs are
known from elsewhere than the v-structures.

References
----------
Meek, C. (1995). Causal inference and causal explanation with background knowledge. *Proceedings of UAI 11*,
403–410.
"""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations

from bngui.core.dag import Arc
from bngui.core.mixed_graph import MixedGraph


@dataclass(frozen=True)
class Orientation:
    """The edge tail – head becomes tail → head by Meek's `rule` (1 to 4), because of the arcs `because`."""

    tail: str
    head: str
    rule: int
    because: tuple[Arc, ...]

    @property
    def reason(self) -> str:
        """Why the edge cannot point the other way, as the end of a sentence."""
        arcs = " and ".join(f"{tail} → {head}" for tail, head in self.because)
        harm = {1: f"make a new collider at {self.tail}", 2: "close a cycle"}
        return (
            f"with {arcs}, the other direction would {harm.get(self.rule, 'force a cycle or a new collider')}"
        )


class Pattern:
    """A partially directed graph while its edges are being directed. Unlike the other graphs, it changes.

    Attributes
    ----------
    parents, children
        For each node, the other ends of its arcs.
    neighbours
        For each node, the other ends of its undirected edges.
    adjacent
        For each node, all three together.

    Examples
    --------
    >>> pattern = Pattern(MixedGraph(("A", "B", "C"), (("A", "B"),), (("B", "C"),)))
    >>> [step.reason for step in pattern.apply_rules()]
    ['with A → B, the other direction would make a new collider at B']
    """

    def __init__(self, graph: MixedGraph) -> None:
        self._start = graph
        self.parents: dict[str, set[str]] = {node: set() for node in graph.nodes}
        self.children: dict[str, set[str]] = {node: set() for node in graph.nodes}
        self.neighbours: dict[str, set[str]] = {node: set() for node in graph.nodes}
        self.adjacent: dict[str, set[str]] = {node: set() for node in graph.nodes}
        for a, b in graph.edges:
            self.adjacent[a].add(b)
            self.adjacent[b].add(a)
        for a, b in graph.undirected:
            self.neighbours[a].add(b)
            self.neighbours[b].add(a)
        for tail, head in graph.directed:
            self.direct(tail, head)

    def direct(self, tail: str, head: str) -> None:
        """Turn the edge tail – head into tail → head."""
        self.neighbours[tail].discard(head)
        self.neighbours[head].discard(tail)
        self.children[tail].add(head)
        self.parents[head].add(tail)

    def graph(self) -> MixedGraph:
        """The graph as it now stands."""
        edges = self._start.undirected
        arcs = [(a, b) for edge in edges for a, b in (edge, edge[::-1]) if b in self.children[a]]
        left = tuple((a, b) for a, b in edges if b in self.neighbours[a])
        return MixedGraph(self._start.nodes, (*self._start.directed, *arcs), left, self._start.latent)

    def would_cycle(self, tail: str, head: str) -> bool:
        """Whether tail → head would close a cycle, because arcs already lead from `head` to `tail`."""
        seen = {head}
        stack = [head]
        while stack and tail not in seen:
            fresh = self.children[stack.pop()] - seen
            seen |= fresh
            stack += fresh
        return tail in seen

    def forced(self, tail: str, head: str) -> Orientation | None:
        """The lowest rule that turns tail – head into tail → head, if any does."""
        into_head = self.parents[head]
        adjacent = self.adjacent
        found = self.parents[tail] - adjacent[head]
        if found:
            return Orientation(tail, head, 1, ((min(found), tail),))
        found = self.children[tail] & into_head
        if found:
            return Orientation(tail, head, 2, ((tail, min(found)), (min(found), head)))
        for c, d in combinations(sorted(self.neighbours[tail] & into_head), 2):
            if d not in adjacent[c]:
                return Orientation(tail, head, 3, ((c, head), (d, head)))
        for d in sorted(into_head & adjacent[tail]):
            found = (self.parents[d] & self.neighbours[tail]) - adjacent[head]
            if found:
                return Orientation(tail, head, 4, ((min(found), d), (d, head)))
        return None

    def apply_rules(self, leave: Iterable[Arc] = ()) -> Iterator[Orientation]:
        """Direct one forced edge at a time, lowest rule first and ties by name.

        The edges `leave` stay undirected. So does one that would close a cycle, which can happen only if
        no DAG fits the pattern.
        """
        left = {frozenset(edge) for edge in leave}
        waiting: list[tuple[int, str, str]] = []

        def examine(edges: Iterable[Arc]) -> None:
            for a, b in edges:
                for found in (self.forced(a, b), self.forced(b, a)):
                    if found and frozenset((a, b)) not in left:
                        heapq.heappush(waiting, (found.rule, found.tail, found.head))

        examine(self.graph().undirected)
        while waiting:
            _, tail, head = heapq.heappop(waiting)
            found = self.forced(tail, head) if head in self.neighbours[tail] else None
            if found and not self.would_cycle(tail, head):
                self.direct(tail, head)
                yield found
                # The new arc can force only an edge at one of its ends, or at a child of its head.
                examine((a, b) for a in (tail, head, *self.children[head]) for b in self.neighbours[a])


def meek_closure(graph: MixedGraph) -> MixedGraph:
    """Direct every edge that the arcs force.

    Parameters
    ----------
    graph
        A partly directed graph, whose arcs include all its v-structures.

    Returns
    -------
    MixedGraph

    Examples
    --------
    >>> meek_closure(MixedGraph(("A", "B", "C"), (("A", "B"),), (("B", "C"),))).directed
    (('A', 'B'), ('B', 'C'))

    References
    ----------
    Meek, C. (1995). Causal inference and causal explanation with background knowledge. *Proceedings of UAI
    11*, 403–410.
    """
    pattern = Pattern(graph)
    for _ in pattern.apply_rules():
        pass
    return pattern.graph()

"""The paths between two sets of nodes, and why each is open or blocked.

This is d-separation as it is done by hand. A path follows arcs in either direction. Each inner node is a
chain (→ B →), a fork (← B →) or a collider (→ B ←), and is open or blocked by the rules in `separation`. One
blocked node blocks the path, and one open path connects its ends.

The search runs over the states of `routes`: a node, together with whether the path entered it along an arc.
That is all that the rules need to know about the way so far.

References
----------
Pearl, J. (1988). *Probabilistic Reasoning in Intelligent Systems: Networks of Plausible Inference*. Morgan
Kaufmann.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from bngui.algorithms.graph.routes import Route, shortest_first
from bngui.algorithms.graph.separation import role_indices
from bngui.core.coercion import as_dag
from bngui.core.dag import Arc, Dag
from bngui.core.kinds import Names
from bngui.core.network import Network
from bngui.core.results import ResultIterator
from bngui.core.table import Field, Table, Tabular
from bngui.core.wording import Label


@dataclass(frozen=True)
class Junction:
    """An inner node of a path. `route` leads from an unobserved collider to an observed descendant."""

    node: str
    kind: Literal["chain", "fork", "collider"]
    observed: bool
    route: tuple[str, ...] = ()

    @property
    def is_open(self) -> bool:
        """Whether information gets past this node."""
        if self.kind == "collider":
            return self.observed or bool(self.route)
        return not self.observed

    def reason(self, label: Label = str) -> str:
        """Such as "blocked at B: a chain, and B is observed". `label` gives the text to show for a node."""
        name = label(self.node)
        if self.route:
            why = f"a collider whose descendant {label(self.route[-1])} is observed"
        elif self.kind == "collider" and not self.observed:
            why = f"a collider, and neither {name} nor a descendant is observed"
        else:
            why = f"a {self.kind}, and {name} is {'observed' if self.observed else 'not observed'}"
        return f"{'open' if self.is_open else 'blocked'} at {name}: {why}"


@dataclass(frozen=True, repr=False)
class Path(Tabular):
    """`arcs` are the graph's arcs along `nodes`, whichever way they point; `junctions`, the inner nodes."""

    nodes: tuple[str, ...]
    arcs: tuple[Arc, ...]
    junctions: tuple[Junction, ...]

    @property
    def is_open(self) -> bool:
        """Whether every inner node is open. A single arc has none, so nothing blocks it."""
        return all(junction.is_open for junction in self.junctions)

    @property
    def reasons(self) -> tuple[str, ...]:
        """A sentence for each inner node, such as "blocked at B: a chain, and B is observed"."""
        return tuple(junction.reason() for junction in self.junctions)

    def text(self, label: Label = str) -> str:
        """Such as "A → C ← B". `label` gives the text to show for a node."""
        steps = zip(self.arcs, self.nodes[1:], strict=True)
        onward = "".join(f" {'→' if head == node else '←'} {label(node)}" for (_, head), node in steps)
        return label(self.nodes[0]) + onward

    def table(self) -> Table:
        """A row for each inner node."""
        fields = [
            Field("node", "Node", holds_nodes=True),
            Field("kind", "Kind"),
            Field("is_open", "Open"),
            Field("reason", "Why"),
        ]
        rows = [(each.node, each.kind, each.is_open, each.reason()) for each in self.junctions]
        return Table(str(self), fields, rows)

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"<Path {self}: {'open' if self.is_open else 'blocked'}>"


def paths(dag: Dag | Network, x: Names, y: Names, given: Names = ()) -> ResultIterator[Path]:
    """The paths from `x` to `y`, lazily: the open ones, then the blocked ones, each shortest first.

    A path follows arcs in either direction, repeats no node, and touches `x` and `y` only at its ends.

    Parameters
    ----------
    dag
        A graph, or a network.
    x, y
        The two sets of nodes. Neither may be empty.
    given
        The observed nodes. No node may be in two of the three sets.

    Returns
    -------
    iterator of Path
        There can be exponentially many, but the first is open if any is, and comes at once.

    Examples
    --------
    >>> path = next(paths(Dag.parse("A -> C <- B; C -> D"), {"A"}, {"B"}, given={"D"}))
    >>> print(path)
    A → C ← B
    >>> path.reasons
    ('open at C: a collider whose descendant D is observed',)

    References
    ----------
    Pearl, J. (1988). *Probabilistic Reasoning in Intelligent Systems: Networks of Plausible Inference*.
    Morgan Kaufmann.
    """
    dag = as_dag(dag)
    return ResultIterator(_Paths(dag, *role_indices(dag, x, y, given)).all(), _paths_table)


def _paths_table(found: Sequence[Path]) -> Table:
    fields = [Field("path", "Path"), Field("is_open", "Open"), Field("reasons", "Why")]
    return Table("Paths", fields, [(str(path), path.is_open, "; ".join(path.reasons)) for path in found])


class _Paths:
    def __init__(self, dag: Dag, x: set[int], y: set[int], given: set[int]) -> None:
        self._dag = dag
        self._x = x
        self._y = y
        self._given = given
        # For each observed node and ancestor of one: the child that leads soonest to an observed node.
        self._downward = {node: node for node in sorted(given)}
        queue = list(self._downward)
        for node in queue:
            for parent in dag.parent_indices[node]:
                if parent not in self._downward:
                    self._downward[parent] = node
                    queue.append(parent)

    def all(self) -> Iterator[Path]:
        starts = [2 * node for node in sorted(self._x)]
        yield from map(self._path, shortest_first(starts, self._y, self._open_moves))
        # Passing over the open paths again costs no more than listing them did.
        every = map(self._path, shortest_first(starts, self._y, self._moves))
        yield from (path for path in every if not path.is_open)

    def _moves(self, state: int, down: bool = True, up: bool = True) -> list[int]:
        node = state >> 1
        x = self._x
        moves = [2 * child + 1 for child in self._dag.child_indices[node] if child not in x] if down else []
        if up:
            moves += [2 * parent for parent in self._dag.parent_indices[node] if parent not in x]
        return moves

    def _open_moves(self, state: int) -> list[int]:
        node = state >> 1
        came_down = state & 1
        unobserved = node not in self._given
        # Coming down and going up again makes a collider, which needs an observed node at or below it.
        may_go_up = node in self._downward if came_down else unobserved
        return self._moves(state, unobserved, may_go_up)

    def _path(self, route: Route) -> Path:
        nodes = self._dag.names(state >> 1 for state in route)
        steps = zip(pairwise(nodes), route[1:], strict=True)
        arcs = tuple((a, b) if state & 1 else (b, a) for (a, b), state in steps)
        return Path(nodes, arcs, tuple(self._junction(*states) for states in pairwise(route[1:])))

    def _junction(self, state: int, onward: int) -> Junction:
        node = state >> 1
        name = self._dag.nodes[node]
        observed = node in self._given
        if state & 1 == onward & 1:  # both arcs point the same way
            return Junction(name, "chain", observed)
        if onward & 1:
            return Junction(name, "fork", observed)
        route = [node] if node in self._downward and not observed else []
        while route and route[-1] not in self._given:
            route.append(self._downward[route[-1]])
        return Junction(name, "collider", observed, self._dag.names(route))

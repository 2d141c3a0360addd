"""The question being asked of the graph."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal

from bngui.core.change import Change
from bngui.core.dag import Arc, Dag

Role = Literal["x", "y", "given", "hidden"]
ROLES: tuple[Role, ...] = ("x", "y", "given", "hidden")


@dataclass(frozen=True)
class Question:
    """`kind` names the question; `x`, `y` and `given` are disjoint; `hidden` nodes cannot be observed.

    `method` is how d-separation is explained. `second_graph` holds the arcs of the graph to compare with,
    and is `None` while that is still a copy of the network's. `ordering` may leave nodes out, which then
    come last.
    """

    kind: str = "separation"
    x: tuple[str, ...] = ()
    y: tuple[str, ...] = ()
    given: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    method: str = "paths"
    second_graph: tuple[Arc, ...] | None = None
    ordering: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.second_graph:  # refuses a cycle
            Dag(dict.fromkeys(node for arc in self.second_graph for node in arc), self.second_graph)

    def nodes(self, role: Role) -> tuple[str, ...]:
        nodes: tuple[str, ...] = getattr(self, role)
        return nodes

    def with_role(self, role: Role, nodes: Collection[str]) -> Question:
        """Give `role` to exactly these nodes, which lose any other."""
        taken = set(nodes)
        x, y, given, hidden = (
            tuple(nodes) if other == role else tuple(n for n in self.nodes(other) if n not in taken)
            for other in ROLES
        )
        return replace(self, x=x, y=y, given=given, hidden=hidden)

    def toggled(self, role: Role, nodes: Collection[str]) -> Question:
        """Add `nodes` to `role`, or release them if they all have it."""
        holders = self.nodes(role)
        if set(holders).issuperset(nodes):
            return self.with_role(role, [node for node in holders if node not in nodes])
        return self.with_role(role, dict.fromkeys((*holders, *nodes)))

    def following(self, change: Change) -> Question:
        arcs = [change.names(arc) for arc in self.second_graph or ()]
        surviving = tuple((arc[0], arc[-1]) for arc in arcs if len(arc) == 2)
        return replace(
            self,
            x=change.names(self.x),
            y=change.names(self.y),
            given=change.names(self.given),
            hidden=change.names(self.hidden),
            second_graph=None if self.second_graph is None else surviving,
            ordering=change.names(self.ordering),
        )

"""One edit of the network, described so that everything beside the network can follow it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from bngui.core.network import Network

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Change:
    """What an edit did to the network.

    Two networks alone cannot tell a renamed node from one that was removed and another that was added. So the
    edit says what it renamed, and whatever else is absent afterwards has been removed.

    Attributes
    ----------
    before, after
        The network on each side of the edit.
    nodes
        By old name, the new name of each renamed node.
    states
        By a node's old name, the same for its states.

    Examples
    --------
    >>> before = Network(bngui.Dag(["A", "B", "C"]))
    >>> after = Network(bngui.Dag(["rain", "C"]))
    >>> Change(before, after, {"A": "rain"}).names(["A", "B", "C"])
    ('rain', 'C')
    """

    before: Network
    after: Network
    nodes: Mapping[str, str] = field(default_factory=dict)
    states: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    def node(self, old: str) -> str | None:
        """What a node is now called, or `None` if it was removed."""
        new = self.nodes.get(old, old)
        return new if new in self.after.dag else None

    def state(self, old_node: str, old_state: str) -> str | None:
        """What a state is now called, or `None` if it or its node was removed."""
        node = self.node(old_node)
        new = self.states.get(old_node, {}).get(old_state, old_state)
        return new if node is not None and new in self.after.states(node) else None

    @property
    def mere_renames(self) -> dict[str, Mapping[str, str]]:
        """`states`, without the nodes whose intervals have new names because their bounds moved.

        Rows of data and other networks follow only these: their "<= 40" has not become "<= 50".
        """
        return {node: names for node, names in self.states.items() if not self._has_new_bounds(node)}

    def _has_new_bounds(self, old: str) -> bool:
        new = self.node(old)
        after = self.after.intervals(new) if new else None
        if after is None or old not in self.before.dag:
            return False
        before = self.before.intervals(old)
        return before is None or (before.edges, before.closed) != (after.edges, after.closed)

    def names(self, old: Iterable[str]) -> tuple[str, ...]:
        """The nodes that survive, under their new names."""
        return tuple(new for new in map(self.node, old) if new is not None)

    def keys(self, by_node: Mapping[str, _Value]) -> dict[str, _Value]:
        """A mapping by node, for the nodes that survive, under their new names."""
        surviving = {}
        for old, value in by_node.items():
            new = self.node(old)
            if new is not None:
                surviving[new] = value
        return surviving

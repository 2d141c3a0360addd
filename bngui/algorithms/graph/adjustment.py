"""Back-door adjustment: what to observe so that the association of X and Y is X's effect alone."""

from bngui.algorithms.graph.separation import d_separated, role_indices
from bngui.algorithms.graph.separators import minimal_separators
from bngui.core.coercion import as_dag
from bngui.core.dag import Dag
from bngui.core.drawable import Drawable
from bngui.core.kinds import Names, as_names
from bngui.core.network import Network
from bngui.core.results import ResultIterator
from bngui.core.wording import listing


class BackDoor(Drawable):
    """The adjustment criterion (Shpitser and others, 2010), for an exposure `x` and an outcome `y`.

    For one exposure its minimal sets are those of Pearl's back-door criterion. `causal` are the arcs on
    directed paths from `x` to `y`, and `graph` lacks the first arc of each such path. No adjustment set may
    hold a `forbidden` node: one that lies on such a path, or descends from one that does.
    """

    def __init__(self, dag: Dag | Network, x: Names, y: Names) -> None:
        self.dag = dag = as_dag(dag)
        self.x = set(as_names(x, "x"))
        self.y = set(as_names(y, "y"))
        role_indices(dag, self.x, self.y)
        set_by_hand = dag.without_arcs(arc for arc in dag.arcs if arc[1] in self.x)
        on_the_way = (set_by_hand.descendants(self.x) & (set_by_hand.ancestors(self.y) | self.y)) - self.x
        tails = on_the_way | self.x
        self.causal = tuple(arc for arc in dag.arcs if arc[0] in tails and arc[1] in on_the_way)
        self.forbidden = on_the_way | dag.descendants(on_the_way)
        self.graph = dag.without_arcs(arc for arc in self.causal if arc[0] in self.x)

    def is_closed_by(self, given: Names) -> bool:
        """Whether adjusting for `given` yields the causal effect."""
        given = as_names(given, "given")
        unusable = self.forbidden.union(self.dag.latent)
        return unusable.isdisjoint(given) and d_separated(self.graph, self.x, self.y, given)

    def minimal_sets(self, hidden: Names = ()) -> ResultIterator[set[str]]:
        """Lazily, each adjustment set with no member to spare and no `hidden` node."""
        hidden = as_names(hidden, "hidden")
        return minimal_separators(self.graph, self.x, self.y, hidden={*hidden, *self.forbidden})

    def __repr__(self) -> str:
        return f"<BackDoor: the effect of {listing(sorted(self.x))} on {listing(sorted(self.y))}>"

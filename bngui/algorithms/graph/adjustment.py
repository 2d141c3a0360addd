"""Back-door adjustment: what to observe so that the association of X and Y is X's effect alone.

X and Y can go together because X causes Y, along directed paths, or for another reason, such as a common
cause. A path that enters X by an arrowhead is a *back door*. If a set Z blocks every non-causal path and
disturbs no causal one, the effect of setting X follows from observations alone:

    P(y | do(x)) = Σ P(y | x, z) P(z), summed over z

Adjusting for more is not safer. A mediator carries part of the effect, and a collider opens a path that was
shut. And where the only way to shut a back door is a latent node, no adjustment gives the effect.

Examples
--------
>>> stones = Dag.parse("Treatment <- Size -> Recovery; Treatment -> Recovery")
>>> list(BackDoor(stones, "Treatment", "Recovery").minimal_sets())
[{'Size'}]
>>> list(BackDoor(stones.with_latent("Size"), "Treatment", "Recovery").minimal_sets())
[]

References
----------
Pearl, J. (2009). *Causality: Models, Reasoning, and Inference*, 2nd edition. Cambridge University Press.

Shpitser, I., VanderWeele, T. and Robins, J. M. (2010). On the validity of covariate adjustment for
estimating causal effects. *Proceedings of UAI 26*, 527–536.

van der Zander, B., Liśkiewicz, M. and Textor, J. (2019). Separators and adjustment sets in causal graphs:
complete criteria and an algorithmic framework. *Artificial Intelligence* 270, 1–40.
"""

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
    """The sets to adjust for, to measure the effect of `x` on `y`.

    This is the adjustment criterion, which accepts every set that works. For one exposure, its minimal sets
    are those of Pearl's back-door criterion.

    Parameters
    ----------
    dag
        A causal graph, or a network. Its latent nodes cannot be adjusted for.
    x
        The exposures.
    y
        The outcomes.

    Attributes
    ----------
    causal
        The arcs on directed paths from `x` to `y`.
    forbidden
        The nodes after `x` on such a path, and their descendants. No adjustment set may hold one.
    graph
        `dag` without the first arc of each such path. An adjustment set d-separates `x` from `y` in it.

    Examples
    --------
    >>> door = BackDoor(Dag.parse("X <- C -> Y; X -> M -> Y"), "X", "Y")
    >>> door.causal
    (('X', 'M'), ('M', 'Y'))
    >>> sorted(door.forbidden)
    ['M', 'Y']

    References
    ----------
    Shpitser, I., VanderWeele, T. and Robins, J. M. (2010). On the validity of covariate adjustment for
    estimating causal effects. *Proceedings of UAI 26*, 527–536.
    """

    def __init__(self, dag: Dag | Network, x: Names, y: Names) -> None:
        dag = as_dag(dag)
        self.dag = dag
        self.x = set(as_names(x, "x"))
        self.y = set(as_names(y, "y"))
        role_indices(dag, self.x, self.y)
        # With the arcs into X cut, no causal path passes through a second exposure.
        set_by_hand = dag.without_arcs(arc for arc in dag.arcs if arc[1] in self.x)
        after_x = set_by_hand.descendants(self.x) - self.x
        up_to_y = set_by_hand.ancestors(self.y) | self.y
        on_the_way = after_x & up_to_y
        tails = on_the_way | self.x
        self.causal = tuple(arc for arc in dag.arcs if arc[0] in tails and arc[1] in on_the_way)
        self.forbidden = on_the_way | dag.descendants(on_the_way)
        self.graph = dag.without_arcs(arc for arc in self.causal if arc[0] in self.x)

    def is_closed_by(self, given: Names) -> bool:
        """Whether `given` can be observed, and adjusting for it yields the causal effect.

        Examples
        --------
        In M-bias, the back door is shut until the collider is adjusted for:

        >>> door = BackDoor(Dag.parse("X <-> C <-> Y; X -> Y"), "X", "Y")
        >>> door.is_closed_by(set()), door.is_closed_by({"C"})
        (True, False)
        """
        given = as_names(given, "given")
        unusable = self.forbidden.union(self.dag.latent)
        return unusable.isdisjoint(given) and d_separated(self.graph, self.x, self.y, given)

    def minimal_sets(self, hidden: Names = ()) -> ResultIterator[set[str]]:
        """Each adjustment set with no member to spare, lazily.

        Parameters
        ----------
        hidden
            Nodes to leave out, besides the graph's latent ones.

        Returns
        -------
        iterator of sets
            It is empty if no adjustment works, and gives the empty set if none is needed.

        Examples
        --------
        >>> door = BackDoor(Dag.parse("X <- A <- B -> Y; X -> Y"), "X", "Y")
        >>> list(door.minimal_sets(hidden={"B"}))
        [{'A'}]
        """
        hidden = as_names(hidden, "hidden")
        return minimal_separators(self.graph, self.x, self.y, hidden={*hidden, *self.forbidden})

    def __repr__(self) -> str:
        return f"<BackDoor: the effect of {listing(sorted(self.x))} on {listing(sorted(self.y))}>"

"""d-separation as a ball that rolls along the arcs, one move a step.

The ball sets out from X. What it does at a node depends only on where it came from:

==========  ====================================  ==============================
the node    from a child                          from a parent
==========  ====================================  ==============================
unobserved  passes on to parents and children     passes on to children
observed    stops                                 bounces back up to the parents
==========  ====================================  ==============================

X and Y are d-separated exactly if the ball never reaches Y. No rule mentions a collider's descendants: the
ball rolls down to an observed one, bounces, and comes back up through the collider. It need enter a node only
once from above and once from below, so the work is linear in the size of the graph.

References
----------
Shachter, R. D. (1998). Bayes-Ball: the rational pastime (for determining irrelevance and requisite
information in belief networks and influence diagrams). *Proceedings of UAI 14*, 480–487.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from bngui.algorithms.graph.separation import ball_moves, role_indices
from bngui.core.coercion import as_dag
from bngui.core.dag import Arc, Dag
from bngui.core.kinds import Names
from bngui.core.network import Network
from bngui.core.run import Run
from bngui.core.wording import Label


@dataclass(frozen=True, eq=False, repr=False)
class BallStep:
    """One move of the ball.

    Attributes
    ----------
    start, end
        The ball has come from `start` to `end`. As it sets out, both are one node of X.
    from_parent
        Whether it came down an arc.
    observed
        Whether `end` is observed.
    can_go_on
        Whether the rules let it leave `end`.
    separated
        The verdict, on the last step alone.
    before
        The step before this one.
    """

    start: str
    end: str
    from_parent: bool = False
    observed: bool = False
    can_go_on: bool = True
    separated: bool | None = None
    before: BallStep | None = None

    @property
    def arc(self) -> Arc:
        """The arc that the ball rolled along, as the graph has it."""
        return (self.start, self.end) if self.from_parent else (self.end, self.start)

    @property
    def outcome(self) -> str:
        """What the ball does at `end`, in a word or two."""
        if self.start == self.end:
            return "sets out"
        if self.separated is False:
            return "arrives"
        if not self.can_go_on:
            return "stops"
        return "bounces" if self.observed else "passes"

    def history(self) -> list[BallStep]:
        """The steps up to and including this one."""
        steps = [self]
        while steps[-1].before is not None:
            steps.append(steps[-1].before)
        return steps[::-1]

    def reason(self, label: Label = str) -> str:
        """The rule that applies, as a sentence. `label` gives the text to show for a node."""
        name = label(self.end)
        if self.separated:
            return "The ball has tried every way, and never reached Y."
        if self.start == self.end:
            return f"The ball sets out from {name}, to its parents and its children."
        if self.separated is False:
            return f"The ball reaches {name}, so an open path leads there."
        if self.observed:
            rule = "bounces back up to the parents" if self.from_parent else "stops"
        elif not self.from_parent:
            rule = "passes on to parents and children"
        elif self.can_go_on:
            rule = "passes on to children only"
        else:
            rule = "may only go down, and there is no child"
        state = "observed" if self.observed else "not observed"
        side = "parent" if self.from_parent else "child"
        return f"{name} is {state}, so a ball from a {side} {rule}."

    def __repr__(self) -> str:
        return f"<BallStep: {self.reason()}>"


def bayes_ball(dag: Dag | Network, x: Names, y: Names, given: Names = ()) -> Run[BallStep]:
    """Roll a ball from `x` until it reaches `y` or has nowhere new to go.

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
    Run of BallStep
        One step for each move. The last one has the verdict, as `separated`.

    Examples
    --------
    >>> for step in bayes_ball(Dag.parse("A -> C <- B"), {"A"}, {"B"}, given={"C"}):
    ...     print(step.reason())
    The ball sets out from A, to its parents and its children.
    C is observed, so a ball from a parent bounces back up to the parents.
    The ball reaches B, so an open path leads there.

    References
    ----------
    Shachter, R. D. (1998). Bayes-Ball: the rational pastime (for determining irrelevance and requisite
    information in belief networks and influence diagrams). *Proceedings of UAI 14*, 480–487.
    """
    dag = as_dag(dag)
    return Run(_roll(dag, *role_indices(dag, x, y, given)))


def _roll(dag: Dag, x: set[int], y: set[int], given: set[int]) -> Iterator[BallStep]:
    # Depth first, so that one ball rolls on for as long as it can.
    stack = [(node, node, False) for node in sorted(x, reverse=True)]
    seen: set[tuple[int, bool]] = set()
    step = None
    while stack:
        start, end, from_parent = stack.pop()
        if (end, from_parent) in seen:
            continue
        seen.add((end, from_parent))
        moves = ball_moves(dag, end, from_parent, end in given)
        step = BallStep(
            dag.nodes[start],
            dag.nodes[end],
            from_parent,
            observed=end in given,
            can_go_on=bool(moves),
            separated=False if end in y else None,
            before=step,
        )
        yield step
        if end in y:
            return
        # The last move is tried first: into Y if the ball can, and otherwise to the earliest node.
        moves.sort(key=lambda move: (move[0] in y, -move[0]))
        # Having come up from a child, the ball learns nothing by going straight back down to it.
        stack += [(end, node, down) for node, down in moves if node not in x and not (down and node == start)]
    home = dag.nodes[min(x)]
    yield BallStep(home, home, separated=True, before=step)

"""d-separation as a ball that rolls along the arcs, one move a step (Shachter, 1998)."""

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
    """The ball has come from `start` to `end`; as it sets out, both are a node of X.

    `separated` is the verdict, on the last step alone.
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
        return (self.start, self.end) if self.from_parent else (self.end, self.start)

    @property
    def outcome(self) -> str:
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
        name = label(self.end)
        if self.separated:
            return "The ball has tried every way, and never reached Y."
        if self.start == self.end:
            return f"The ball sets out from {name}, to its parents and its children."
        if self.separated is False:
            return f"The ball reaches {name}, so an open path leads there."
        rule = {
            (False, False): "passes on to parents and children",
            (False, True): "passes on to children only"
            if self.can_go_on
            else "may only go down, and there is no child",
            (True, False): "stops",
            (True, True): "bounces back up to the parents",
        }[self.observed, self.from_parent]
        state, side = (
            "observed" if self.observed else "not observed",
            "parent" if self.from_parent else "child",
        )
        return f"{name} is {state}, so a ball from a {side} {rule}."

    def __repr__(self) -> str:
        return f"<BallStep: {self.reason()}>"


def bayes_ball(dag: Dag | Network, x: Names, y: Names, given: Names = ()) -> Run[BallStep]:
    """Roll a ball from `x` until it reaches `y` or has nowhere new to go.

    An unobserved node lets a ball from a child through to all its neighbours, and one from a parent on to
    its children. An observed node stops a ball from a child, and bounces one from a parent back up.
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
        ends = dag.nodes[start], dag.nodes[end]
        step = BallStep(*ends, from_parent, end in given, bool(moves), False if end in y else None, step)
        yield step
        if end in y:
            return
        moves.sort(key=lambda move: (move[0] in y, -move[0]))
        # Having come up from a child, the ball learns nothing by going straight back down to it.
        stack += [(end, node, down) for node, down in moves if node not in x and not (down and node == start)]
    home = dag.nodes[min(x)]
    yield BallStep(home, home, separated=True, before=step)

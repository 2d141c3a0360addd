"""Seeded problems at three levels, on one graph or on generated ones."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice, repeat
from typing import TypeVar

import numpy as np

from bngui.algorithms.editing.random_networks import random_dag
from bngui.algorithms.graph.blanket import markov_blanket
from bngui.algorithms.graph.equivalence import cpdag, v_structures
from bngui.algorithms.graph.separation import d_separated
from bngui.algorithms.graph.separators import minimal_separators
from bngui.core.dag import Arc, Dag
from bngui.core.errors import SettingError
from bngui.core.progress import checkpoint
from bngui.core.seeds import generator
from bngui.document.exercises import KINDS, ExerciseSettings
from bngui.teaching.quiz.traps import Trap, traps

_Thing = TypeVar("_Thing")

_TRIES = (24, 720)  # for each problem; the fewer, the larger the graph
_TRIES_A_GRAPH = 12
_MOST_ARCS_ASKED = 14
_MOST_LAYERS = 4


@dataclass(frozen=True)
class Level:
    """`reach` bounds the arcs between X and Y. `yes` and `no` are the traps set for each answer, in turn."""

    label: str
    summary: str
    nodes: tuple[int, int]
    loops: int
    reach: tuple[int, int]
    most_given: int
    yes: tuple[Trap, ...]
    no: tuple[Trap, ...]


LEVELS = {
    1: Level(
        "Easy", "One path: chains, forks and colliders", (4, 5), 0, (2, 3), 1,
        (Trap.CLOSED_COLLIDER, Trap.OBSERVED_MIDDLE), (Trap.OPENED_COLLIDER, Trap.OPEN_CHAIN),
    ),
    2: Level(
        "Medium", "Two paths, and colliders with descendants", (6, 7), 1, (2, 4), 2,
        (Trap.CLOSED_COLLIDER, Trap.BLOCKED_ELSEWHERE, Trap.OBSERVED_MIDDLE),
        (Trap.DESCENDANT, Trap.SECOND_PATH, Trap.OPENED_COLLIDER),
    ),
    3: Level(
        "Hard", "Many paths, and several nodes observed", (8, 9), 3, (3, 6), 3,
        (Trap.BLOCKED_ELSEWHERE, Trap.CLOSED_COLLIDER), (Trap.DESCENDANT, Trap.SECOND_PATH),
    ),
}  # fmt: skip


@dataclass(frozen=True)
class Problem:
    """`x` and `y` are empty where the kind has no use for them. `trap` is what a "separation" tests."""

    kind: str
    dag: Dag
    x: str = ""
    y: str = ""
    given: tuple[str, ...] = ()
    trap: Trap | None = None

    @property
    def arcs(self) -> tuple[Arc, ...]:
        """Those that a "reversible" problem asks about: all, or in a large graph those at `x`."""
        return tuple(arc for arc in self.dag.arcs if not self.x or self.x in arc)


Candidate = tuple[Problem, tuple[bool, ...]]
"""A problem, and whether it meets each wish, the most important first."""


def set_problems(
    count: int = ExerciseSettings.count,
    level: int = ExerciseSettings.level,
    *,
    kinds: Sequence[str] = (),
    dag: Dag | None = None,
    seed: int | None = None,
) -> list[Problem]:
    """`count` problems of the given `kinds` (by default all), on `dag` or each on a graph of its own.

    As far as the graph allows, yes and no are equally frequent, each classic trap has its turn, and no
    problem comes twice.
    """
    ExerciseSettings(count, level, tuple(kinds))  # refuses what is out of range
    if dag is not None and not any(len(_neighbours(dag, node)) > 1 for node in dag.nodes):
        raise SettingError(
            "The graph has no path of two arcs to ask about. Draw more, or use generated graphs."
        )
    setter = _Setter(LEVELS[level], dag, generator(seed))
    # In a mixture, separated-or-not has a turn after each of the others.
    turns = [kind for kind in KINDS if kind in (kinds or KINDS)]
    if turns[0] == "separation" and turns[1:]:
        turns = [kind for other in turns[1:] for kind in ("separation", other)]
    plan = list(islice(cycle(turns), count))
    return setter.problems(plan)


class _Setter:
    def __init__(self, level: Level, dag: Dag | None, rng: np.random.Generator) -> None:
        self._level = level
        self._dag = dag
        self._rng = rng
        self._tries = max(_TRIES[0], _TRIES[1] * 20 // max(len(dag.arcs) if dag else 0, 20))
        self._set: set[tuple[object, ...]] = set()
        self._free_arcs = set(cpdag(dag).undirected) if dag else set()

    def problems(self, plan: list[str]) -> list[Problem]:
        sides = self._shuffled([(True, cycle(self._level.yes)), (False, cycle(self._level.no))])
        turns = islice(cycle(sides), plan.count("separation"))
        goals = self._shuffled([(separated, next(traps)) for separated, traps in turns])
        makers: dict[str, Callable[[int], Callable[[Dag], Candidate]]] = {
            "separation": lambda turn: lambda dag: self._separation(dag, *goals[turn]),
            "separator": lambda turn: lambda dag: self._separator(dag, turn),
            "blanket": lambda _: self._blanket,
            "reversible": lambda _: self._reversible,
        }
        return [self._best(makers[kind](plan[:place].count(kind))) for place, kind in enumerate(plan)]

    def _best(self, make: Callable[[Dag], Candidate]) -> Problem:
        best: Candidate | None = None
        for dag in islice(self._graphs(), self._tries):
            checkpoint()
            problem, wishes = make(dag)
            wishes = (wishes[0], _identity(problem) not in self._set, *wishes[1:])
            if best is None or wishes > best[1]:
                best = problem, wishes
            if all(wishes):
                break
        assert best is not None
        self._set.add(_identity(best[0]))
        return best[0]

    def _graphs(self) -> Iterator[Dag]:
        """Generated ones are shallow, which suits a page or a screen."""
        level = self._level
        while self._dag is None:
            size = self._between(*level.nodes)
            skeleton = random_dag(size, size - 1 + level.loops, seed=self._between(0, 2**31))
            # As they come, each node has a parent, so that a tree would hold no collider.
            order = self._shuffled(skeleton.nodes)
            dag = Dag(skeleton.nodes, (sorted(arc, key=order.index) for arc in skeleton.arcs))
            depth: dict[str, int] = {}
            for node in dag.order:
                depth[node] = 1 + max((depth[parent] for parent in dag.parents(node)), default=0)
            if max(depth.values()) <= _MOST_LAYERS and any(v_structures(dag)):
                yield from repeat(dag, _TRIES_A_GRAPH)
        yield from repeat(self._dag)

    def _separation(self, dag: Dag, separated: bool, trap: Trap) -> Candidate:
        x, *inner, y = self._walk(dag)
        below = [child for node in inner for child in dag.children(node)]
        near = [*inner, *inner, *below, *below, *dag.parents(x), *dag.parents(y)]
        pool = [node for node in dict.fromkeys(self._shuffled(near)) if node not in (x, y, *dag.latent)]
        given = dag.in_order(pool[: self._between(0, self._level.most_given)])
        if d_separated(dag, [x], [y], given) != separated or y in _neighbours(dag, x):
            return Problem("separation", dag, x, y, given), (False,)
        found = traps(dag, x, y, given)
        tested = trap if trap in found else next((each for each in Trap if each in found), None)
        return Problem("separation", dag, x, y, given, tested), (
            True,
            trap in found,
            len(given) >= self._level.most_given // 3,
        )

    def _separator(self, dag: Dag, turn: int) -> Candidate:
        x, *_, y = self._walk(dag)
        found = list(islice(minimal_separators(dag, [x], [y]), 4))
        problem = Problem("separator", dag, x, y)
        least = min(map(len, found), default=-1)
        if turn % 6 in (2, 5):  # now and then, nothing need be observed, or nothing helps
            return problem, (True, least == (0 if turn % 6 == 2 else -1))
        everything_fails = not d_separated(dag, [x], [y], set(dag.nodes) - {x, y, *dag.latent})
        return problem, (
            least > 0,
            least >= (self._level.most_given + 1) // 2,
            everything_fails or not self._level.loops,
        )

    def _blanket(self, dag: Dag) -> Candidate:
        x = self._one(dag.nodes)
        size = len(markov_blanket(dag, x))
        has_coparent = size > len(_neighbours(dag, x))
        fitting = self._level.most_given < size <= 3 + 2 * self._level.most_given
        return Problem("blanket", dag, x), (size > 0, has_coparent, size < len(dag.nodes) - 1, fitting)

    def _reversible(self, dag: Dag) -> Candidate:
        problem = Problem(
            "reversible", dag, self._one(dag.arcs)[0] if len(dag.arcs) > _MOST_ARCS_ASKED else ""
        )
        free = (self._free_arcs if self._dag else set(cpdag(dag).undirected)).intersection(problem.arcs)
        wishes = (True, 0 < len(free) < len(problem.arcs))
        if self._dag:
            return problem, wishes
        colliding = {(end, middle) for a, middle, b in v_structures(dag) for end in (a, b)}
        forced = len(free) + len(colliding) < len(dag.arcs)
        return problem, (*wishes, forced == bool(self._level.loops))

    def _walk(self, dag: Dag) -> list[str]:
        """A path of at least two arcs, grown at either end from a node with two neighbours."""
        while len(around := _neighbours(dag, middle := self._one(dag.nodes))) < 2:
            pass
        first, last = self._shuffled(around)[:2]
        walk = [first, middle, last]
        for _ in range(self._between(*self._level.reach) - 2):
            walk.reverse()
            if onward := [node for node in _neighbours(dag, walk[-1]) if node not in walk]:
                walk.append(self._one(onward))
        return walk

    def _between(self, low: int, high: int) -> int:
        return int(self._rng.integers(low, high + 1))

    def _one(self, things: Sequence[_Thing]) -> _Thing:
        return things[self._between(0, len(things) - 1)]

    def _shuffled(self, things: Sequence[_Thing]) -> list[_Thing]:
        return [things[place] for place in self._rng.permutation(len(things))]


def _neighbours(dag: Dag, node: str) -> tuple[str, ...]:
    return dag.parents(node) + dag.children(node)


def _identity(problem: Problem) -> tuple[object, ...]:
    return problem.kind, problem.dag.arcs, frozenset((problem.x, problem.y)), problem.given

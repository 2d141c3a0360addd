"""A graph that changes one move at a time, and knows the gain of every next move."""

from collections.abc import Iterator

import numpy as np

from bngui.algorithms.structure.moves import Move
from bngui.algorithms.structure.problem import NOISE, Graph, Problem, SearchStep, toggled
from bngui.algorithms.structure.scorer import Parents
from bngui.core.arrays import Ints


class Walker:
    """A move is a flat place in `gains`: ``head * size + tail`` of the arc that it adds or deletes.

    The score is a sum over families, so a move rescores only the one or two families that it changes.
    """

    def __init__(self, problem: Problem, graph: Graph) -> None:
        from bngui.algorithms.structure.moves_kernel import rank_moves

        self._rank_moves = rank_moves
        self.problem = problem
        n = problem.size
        self._parents = list(graph)
        self._scores = [0.0] * n
        self._around = np.empty((n, n))
        self._lists = np.empty((n, n), np.int64)
        self._sizes = np.empty(n, np.int64)
        self.gains = np.empty((n, n))
        for node, parents in enumerate(graph):
            self._set(node, parents)

    @property
    def graph(self) -> Graph:
        return tuple(self._parents)

    @property
    def score(self) -> float:
        return sum(self._scores)

    def rank(self, least: float = NOISE) -> int | None:
        """Bring `gains` up to date, and choose the best move of those that gain more than `least`."""
        rules = self.problem.addable, self.problem.removable, self.problem.limit, self.problem.offsets
        best = self._rank_moves(self._around, self._lists, self._sizes, *rules, least, self.gains)
        return best if best >= 0 else None

    def describe(self, place: int) -> Move:
        head, tail = divmod(place, self.problem.size)
        names = self.problem.nodes
        if head in self._parents[tail]:
            return Move("reverse", names[head], names[tail])
        return Move("delete" if tail in self._parents[head] else "add", names[tail], names[head])

    def changes(self, place: int) -> dict[int, Parents]:
        """The new parents of each node that the move touches."""
        head, tail = divmod(place, self.problem.size)
        changes = {head: toggled(self._parents[head], tail)}
        if head in self._parents[tail]:
            changes[tail] = toggled(self._parents[tail], head)
        return changes

    def neighbour(self, place: int) -> Graph:
        """The graph that the move would give."""
        graph = list(self._parents)
        for node, parents in self.changes(place).items():
            graph[node] = parents
        return tuple(graph)

    def move_to(self, graph: Graph) -> int | None:
        """The one move that gives `graph`, if there is one."""
        for head, (old, new) in enumerate(zip(self._parents, graph, strict=True)):
            for tail in set(old).symmetric_difference(new) if old != new else ():
                if self.neighbour(place := head * self.problem.size + tail) == graph:
                    return place
        return None

    def random_moves(self, rng: np.random.Generator, count: int, adding: bool = True) -> Ints:
        """Additions, deletions and reversals in equal shares, legal or not."""
        n = self.problem.size
        heads, tails = rng.integers(n, size=(2, count))
        kinds = rng.integers(0 if adding else 1, 3, size=count)
        parents = self._lists[heads, (rng.random(count) * self._sizes[heads]).astype(np.int64)]
        parents = np.where(self._sizes[heads] > 0, parents, heads)  # the diagonal is never legal
        places: Ints = np.choose(kinds, [heads * n + tails, heads * n + parents, parents * n + heads])
        return places

    def make(self, place: int) -> None:
        for node, parents in self.changes(place).items():
            self._set(node, parents)

    def take(self, place: int, remark: str = "") -> SearchStep:
        """Make the move, and report it as a step."""
        move = self.describe(place)
        self.make(place)
        return self.step(f"{move}{remark}", move)

    def jump(self, graph: Graph) -> None:
        for node, parents in enumerate(graph):
            if parents != self._parents[node]:
                self._set(node, parents)

    def climb(self) -> None:
        """Go to the top of this hill, unwatched."""
        while (place := self.rank()) is not None:
            self.make(place)

    def step(self, note: str, move: Move | None = None) -> SearchStep:
        return self.problem.step(self.graph, self.score, note, move)

    def _set(self, node: int, parents: Parents) -> None:
        self._parents[node] = parents
        self._around[node] = scores = self.problem.scorer.around(node, parents)
        self._scores[node] = float(scores[node])
        self._sizes[node] = len(parents)
        self._lists[node, : len(parents)] = parents


class Record:
    """The best graph that a walker has stood on, and the number of `failures` to beat it since."""

    def __init__(self, walker: Walker) -> None:
        self._walker = walker
        self.graph = walker.graph
        self.score = walker.score
        self.failures = 0

    def note(self) -> bool:
        """Whether the walker's graph is a new record."""
        score = self._walker.score
        if score > self.score + NOISE:
            self.graph = self._walker.graph
            self.score = score
            self.failures = 0
        else:
            self.failures += 1
        return not self.failures

    def restore(self) -> Iterator[SearchStep]:
        if self._walker.graph != self.graph:
            self._walker.jump(self.graph)
            yield self._walker.step("Back to the best graph seen")

"""The parent sets that searches over orderings choose from, grown where they turn out to be needed."""

from array import array
from collections.abc import Iterable

import numpy as np

from bngui.algorithms.structure.problem import NOISE, Graph, Problem, toggled
from bngui.algorithms.structure.scorer import Parents
from bngui.core.arrays import Bools, Floats, Ints

_MOST_ADDITIONS = 12
_LOOK_AHEAD = 4


class FamilyPool:
    """Scored families. To *expand* one is to add its neighbours: a parent fewer, or a helpful one more.

    After `sort`, a family is named by its place in `scores`, and `arrays` lists them for the kernels.
    """

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._known: list[dict[Parents, int]] = [{} for _ in range(problem.size)]
        self._parents: list[Parents] = []
        self._nodes = array("q")
        self._sizes = array("q")
        self._members = array("q")
        self._scores = array("d")
        self._expanded = bytearray()
        self.include(problem.required)
        self.sort()

    def include(self, graph: Graph) -> None:
        for node, parents in enumerate(graph):
            self._expand(node, parents)

    def look_ahead(self, graph: Graph) -> None:
        """Expand each family with its least harmful extra parents: two can help where one does not."""
        problem = self._problem
        for node, parents in enumerate(graph):
            scores = np.where(problem.addable[node], problem.scorer.around(node, parents), -np.inf)
            scores[list(parents)] = -np.inf
            for extra in np.argsort(-scores, kind="stable")[:_LOOK_AHEAD].tolist():
                if scores[extra] > -np.inf and len(parents) < problem.limit:
                    self._expand(node, toggled(parents, extra))

    def expand(self, families: Iterable[int]) -> None:
        for family in families:
            entry = self._entries[family]
            self._expand(self._nodes[entry], self._parents[entry])

    def sort(self) -> None:
        nodes = np.array(self._nodes)
        sizes = np.array(self._sizes)
        scores = np.array(self._scores)
        by_score = np.argsort(-scores, kind="stable")
        self._entries: Ints = by_score[np.argsort(nodes[by_score].astype(np.int16), kind="stable")]
        self.scores: Floats = scores[self._entries]
        self.expanded: Bools = np.array(self._expanded, np.bool_)[self._entries]
        first = np.searchsorted(nodes[self._entries], np.arange(self._problem.size + 1))
        bounds = np.concatenate([[0], np.cumsum(sizes[self._entries])])
        shifts = np.repeat(np.cumsum(sizes)[self._entries] - bounds[1:], sizes[self._entries])
        self.arrays = first, bounds, np.array(self._members)[np.arange(bounds[-1]) + shifts]

    def graph(self, families: Ints) -> Graph:
        return tuple(self._parents[entry] for entry in self._entries[families].tolist())

    def _expand(self, node: int, parents: Parents) -> None:
        problem = self._problem
        entry = self._known[node].get(parents)
        if entry is not None and self._expanded[entry]:
            return
        scores = problem.scorer.around(node, parents)
        self._expanded[self._add(node, parents, scores[node])] = True
        for place, parent in enumerate(parents):
            if problem.removable[node, parent]:
                self._add(node, parents[:place] + parents[place + 1 :], scores[parent])
        if len(parents) < problem.limit:
            helpful = ((scores > scores[node] + NOISE) & problem.addable[node]).nonzero()[0]
            if len(helpful) > _MOST_ADDITIONS:
                helpful = helpful[np.argsort(-scores[helpful], kind="stable")[:_MOST_ADDITIONS]]
            for extra in helpful.tolist():
                if extra not in parents:
                    self._add(node, tuple(sorted((*parents, extra))), scores[extra])

    def _add(self, node: int, parents: Parents, score: float) -> int:
        entry = self._known[node].setdefault(parents, len(self._parents))
        if entry == len(self._parents):
            self._parents.append(parents)
            self._nodes.append(node)
            self._sizes.append(len(parents))
            self._members.extend(parents)
            self._scores.append(score)
            self._expanded.append(False)
        return entry

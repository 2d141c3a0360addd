"""What every search is given, and the steps that it yields."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from bngui.algorithms.parameters.fit import fit
from bngui.algorithms.structure.scorer import Parents, Scorer
from bngui.core.arrays import Floats
from bngui.core.dag import Dag, reach
from bngui.core.network import Network
from bngui.data.dataset import Dataset
from bngui.document.constraints import Constraints

Graph = tuple[Parents, ...]
"""Each node's parents."""

NOISE = 1e-7
"""A gain below this is rounding error, and no improvement."""


class Move(NamedTuple):
    """One change of a graph. A reversal names the arc as it was before."""

    kind: Literal["add", "delete", "reverse"]
    tail: str
    head: str

    def text(self, label: Callable[[str], str] = str) -> str:
        return f"{self.kind.capitalize()} {label(self.tail)} → {label(self.head)}"

    def __str__(self) -> str:
        return self.text()

    def applied_to(self, dag: Dag) -> Dag:
        if self.kind == "add":
            return dag.with_arc(self.tail, self.head)
        without = dag.without_arcs([(self.tail, self.head)])
        return without if self.kind == "delete" else without.with_arc(self.head, self.tail)


class Problem:
    """The scorer and the rules of one search. Its matrices are indexed [head, tail].

    `data` are the rows as given; the scorer's may have had their gaps filled.
    `offsets` are added to the gains only to rank the moves. `baseline` is added to every reported score:
    structural EM uses it to put the scores of its rounds on one scale.
    """

    def __init__(
        self,
        data: Dataset,
        scorer: Scorer,
        constraints: Constraints,
        offsets: Floats,
        only_adds: bool,
        baseline: float = 0.0,
    ) -> None:
        self.data = data
        self.scorer, self.constraints, self.offsets = scorer, constraints, offsets
        self.only_adds, self.baseline = only_adds, baseline
        self.nodes = scorer.data.names
        self.size = len(self.nodes)
        self.addable = np.ascontiguousarray(constraints.allowed(self.nodes).T)
        # A constant column says nothing, yet would pass as a free parent wherever arcs are rewarded.
        constant = np.array(scorer.counter.cardinalities) < 2
        self.addable[constant] = self.addable[:, constant] = False
        self.required = graph_of(Dag(self.nodes, constraints.required), self.nodes)
        self.removable = np.full((self.size, self.size), not only_adds)
        for head, tails in enumerate(self.required):
            for tail in tails:
                self.removable[head, tail] = False
        self.limit = self.size if constraints.max_parents is None else min(constraints.max_parents, self.size)

    @property
    def arc_price(self) -> float:
        """About what a needless arc costs: the height of the ridges that annealing must cross."""
        free = max(float(np.mean(self.scorer.counter.cardinalities)) - 1, 1)
        return 0.5 * math.log(max(self.scorer.counter.total_weight, 10)) * free**2

    def conformed(self, graph: Graph) -> Graph:
        """The required arcs, and as many of the graph's as the rules then allow."""
        kept = [list(parents) for parents in self.required]
        may_cycle = any(kept)
        for head, tails in enumerate(graph):
            for tail in tails:
                fits = self.addable[head, tail] and tail not in kept[head] and len(kept[head]) < self.limit
                if fits and not (may_cycle and head in reach(kept, [tail])):
                    kept[head].append(tail)
        return tuple(tuple(sorted(parents)) for parents in kept)

    def step(self, graph: Graph, score: float, note: str, move: Move | None = None) -> SearchStep:
        return SearchStep(graph, score + self.baseline, note, move, self)


@dataclass(frozen=True, eq=False)
class SearchStep:
    """The graph after one step of a search, and its score. The last step holds the best graph found.

    `note` says what happened; `move` is set where that was a single move.
    """

    parents: Graph = field(repr=False)
    score: float
    note: str
    move: Move | None
    problem: Problem = field(repr=False)

    @cached_property
    def dag(self) -> Dag:
        return dag_of(self.parents, self.problem.nodes)

    @cached_property
    def network(self) -> Network:
        """`dag` with tables from `fit`, ready for use."""
        return fit(self.dag, self.problem.data)


def dag_of(graph: Graph, nodes: Sequence[str]) -> Dag:
    return Dag(nodes, ((nodes[tail], nodes[head]) for head, tails in enumerate(graph) for tail in tails))


def graph_of(dag: Dag, nodes: Sequence[str]) -> Graph:
    """The arcs of `dag` among `nodes`, by their places there."""
    index = {node: i for i, node in enumerate(nodes)}
    return tuple(
        tuple(sorted(index[parent] for parent in dag.parents(node) if parent in index)) if node in dag else ()
        for node in nodes
    )


def toggled(parents: Parents, node: int) -> Parents:
    """The parents with `node` added, or dropped if it is one of them."""
    return tuple(sorted({node}.symmetric_difference(parents)))

"""How sure each arc is: the share of resamples in which the search finds it (Friedman and others, 1999)."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from bngui.algorithms.graph.equivalence import one_member
from bngui.algorithms.structure.directions import reversible_arcs
from bngui.algorithms.structure.learn import learnable, run_search
from bngui.algorithms.structure.settings import SearchSettings
from bngui.core.dag import Arc, Dag, reach
from bngui.core.errors import SettingError
from bngui.core.mixed_graph import MixedGraph
from bngui.core.parallel import map_tasks
from bngui.core.run import Run
from bngui.core.seeds import generator, spawn_seeds
from bngui.data.dataset import Dataset
from bngui.document.constraints import Constraints

MAX_RESAMPLES = 100_000
SURE_DIRECTION = 0.6
"""Below this share of the votes, the data do not tell an edge's direction."""


@dataclass(frozen=True)
class Strength:
    """`strength` is the share of resamples that join the two nodes; `direction` the share of those that say
    tail → head. An edge that the equivalence class leaves open counts half each way."""

    tail: str
    head: str
    strength: float
    direction: float

    def reaches(self, threshold: float) -> bool:
        return self.strength >= threshold - 1e-9


@dataclass(frozen=True)
class Strengths:
    """The votes of the first `resamples` resamples, by arc. `drawn` counts arcs as the graphs had them."""

    nodes: tuple[str, ...]
    resamples: int
    votes: Mapping[Arc, float]
    drawn: Mapping[Arc, int]
    constraints: Constraints

    def of(self, arc: Arc) -> Strength:
        votes = self.votes.get(arc, 0)
        both = votes + self.votes.get(arc[::-1], 0)
        return Strength(*arc, both / self.resamples, votes / both if both else 0)

    def arcs(self, threshold: float = 0.0) -> list[Strength]:
        """Each pair with at least that strength, in its likelier direction, strongest first."""

        def support(arc: Arc) -> tuple[float, int, Arc]:
            return self.votes.get(arc, 0), self.drawn.get(arc, 0), arc[::-1]

        likelier = (self.of(arc) for arc in self.votes if support(arc) > support(arc[::-1]))
        found = [arc for arc in likelier if arc.reaches(threshold)]
        return sorted(found, key=lambda arc: (-arc.strength, -arc.direction, arc.tail, arc.head))

    def dag(self, threshold: float = 0.5) -> Dag:
        """The averaged graph, which obeys the constraints.

        Arcs of sure direction are kept, strongest first, unless they close a cycle or pass the parent
        limit. The other edges are then directed so as to make no new collider, where that can be done.
        """
        index = {node: i for i, node in enumerate(self.nodes)}
        parents: list[list[int]] = [[] for _ in self.nodes]
        limit = len(self.nodes) if self.constraints.max_parents is None else self.constraints.max_parents
        chosen = self.arcs(threshold)
        sure = [(arc.tail, arc.head) for arc in chosen if arc.direction >= SURE_DIRECTION]
        unsure = tuple((arc.tail, arc.head) for arc in chosen if arc.direction < SURE_DIRECTION)

        def admitted(tail: str, head: str) -> bool:
            own = parents[index[head]]
            if len(own) >= limit or index[head] in reach(parents, [index[tail]]):
                return False
            own.append(index[tail])
            return True

        kept = [arc for arc in dict.fromkeys([*self.constraints.required, *sure]) if admitted(*arc)]
        member = one_member(MixedGraph(self.nodes, tuple(kept), unsure))
        for edge in unsure:
            arc = edge if member.has_arc(*edge) or self.constraints.objection(*edge[::-1]) else edge[::-1]
            if admitted(*arc):
                kept.append(arc)
        return Dag(self.nodes, kept)


def bootstrap(data: Dataset, settings: SearchSettings, resamples: int = 100) -> Run[Strengths]:
    """Draw the rows again with replacement, search, and count the arcs. Each step adds one resample."""
    if not 1 <= resamples <= MAX_RESAMPLES:
        raise SettingError(
            f"The number of resamples is from 1 to {MAX_RESAMPLES:,}; it cannot be {resamples}."
        )
    run_search(data, settings)  # its errors come now, not in mid-run
    data = learnable(data)
    knowledge = settings.constraints.within(data.names)
    settings = replace(settings, constraints=knowledge)

    def search(seed: int) -> Dag:
        return run_search(_resampled(data, seed), replace(settings, seed=seed)).finish().dag

    def steps() -> Iterator[Strengths]:
        votes: dict[Arc, float] = {}
        drawn: Counter[Arc] = Counter()
        for done, dag in enumerate(map_tasks(search, spawn_seeds(settings.seed, resamples)), 1):
            drawn.update(dag.arcs)
            open_edges = reversible_arcs(dag, knowledge)
            for arc in dag.arcs:
                for way in (arc, arc[::-1]) if arc in open_edges else (arc, arc):
                    votes[way] = votes.get(way, 0) + 0.5
            yield Strengths(data.names, done, dict(votes), dict(drawn), knowledge)

    return Run(steps(), total=resamples)


def _resampled(data: Dataset, seed: int) -> Dataset:
    rng = generator(seed)
    if data.weights is None:
        return data.take(rng.integers(data.n_rows, size=data.n_rows))
    # A row of weight 10 stands for ten cases, and it is the cases that are drawn again.
    cases = max(round(data.total_weight), data.n_rows)
    counts = rng.multinomial(cases, data.weights / data.total_weight)
    return replace(data, weights=counts * np.float64(data.total_weight / cases))

"""Every graph on three variables, in its equivalence class, under each criterion."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bngui.algorithms.graph.equivalence import v_structures
from bngui.algorithms.graph.separation import d_separated
from bngui.algorithms.structure.comparison.contest import Contest, checked_specs, is_scored
from bngui.algorithms.structure.scoring import score
from bngui.core.dag import Dag
from bngui.core.errors import CycleError, SettingError
from bngui.core.progress import checkpoint
from bngui.data.dataset import Dataset

_TIE = 1e-6


@dataclass(frozen=True)
class Triple:
    """`classes` holds the 25 graphs in their 11 classes, and `scores[spec][graph]` their scores.

    `true_class` states the independencies that the true graph, if there is one, has among the three.
    """

    nodes: tuple[str, ...]
    classes: tuple[tuple[Dag, ...], ...]
    scores: Mapping[str, Mapping[Dag, float]]
    true_class: tuple[Dag, ...] = ()

    def best(self, spec: str, graphs: Sequence[Dag] | None = None) -> float:
        return max(self.scores[spec][graph] for graph in graphs or self.scores[spec])

    def rank(self, spec: str, graph: Dag) -> int:
        """From 1; graphs that tie share a rank."""
        return 1 + sum(other > self.scores[spec][graph] + _TIE for other in self.scores[spec].values())

    def class_rank(self, spec: str, members: Sequence[Dag]) -> int:
        """A class is as good as its best member."""
        return 1 + sum(self.best(spec, other) > self.best(spec, members) + _TIE for other in self.classes)

    def ranked(self, spec: str) -> list[tuple[Dag, ...]]:
        classes = [tuple(sorted(members, key=lambda g: self.rank(spec, g))) for members in self.classes]
        return sorted(classes, key=lambda members: self.rank(spec, members[0]))


def rank_triple(data: Dataset, nodes: Sequence[str], specs: Sequence[str], contest: Contest) -> Triple:
    if len(set(nodes)) != 3:
        raise SettingError("Choose three different variables.")
    specs = checked_specs([spec for spec in specs if is_scored(spec)], contest)
    classes, data = graphs_by_class(nodes), data.select(nodes)
    scores = {}
    for done, spec in enumerate(specs):
        checkpoint(done / len(specs))
        graphs = itertools.chain(*classes)
        scores[spec] = {graph: score(graph, data, spec, prior=contest.prior_network) for graph in graphs}
    truth, true_class = contest.truth, []
    if truth is not None and all(node in truth.dag for node in nodes):
        true_class = [c for c in classes if _separations(c[0], nodes) == _separations(truth.dag, nodes)]
    return Triple(tuple(nodes), classes, scores, *true_class)


def _separations(dag: Dag, nodes: Sequence[str]) -> list[bool]:
    pairs = itertools.combinations(nodes, 2)
    return [d_separated(dag, [x], [y], given) for x, y in pairs for given in (set(), set(nodes) - {x, y})]


def graphs_by_class(nodes: Sequence[str]) -> tuple[tuple[Dag, ...], ...]:
    """Graphs are equivalent when they share the skeleton and the colliders (Verma and Pearl, 1990)."""
    choices = [[None, (a, b), (b, a)] for a, b in itertools.combinations(nodes, 2)]
    classes: dict[object, list[Dag]] = {}
    for arcs in itertools.product(*choices):
        try:
            graph = Dag(nodes, filter(None, arcs))
        except CycleError:
            continue
        colliders = frozenset(middle for _, middle, _ in v_structures(graph))
        classes.setdefault((tuple(map(bool, arcs)), colliders), []).append(graph)
    return tuple(map(tuple, classes.values()))


def independence_of(graph: Dag) -> str:
    """What the graph's class claims, in notation."""
    apart = [
        (a, b)
        for a, b in itertools.combinations(graph.nodes, 2)
        if not (graph.has_arc(a, b) or graph.has_arc(b, a))
    ]
    if len(apart) in (0, 3):
        return "all apart" if apart else "all joined"
    if len(apart) == 2:
        (alone,) = set(apart[0]) & set(apart[1])
        return f"{alone} ⊥ {', '.join(node for node in graph.nodes if node != alone)}"
    (middle,) = set(graph.nodes) - set(apart[0])
    return " ⊥ ".join(apart[0]) + ("" if len(graph.parents(middle)) == 2 else f" | {middle}")


def telling_triple(columns: Sequence[str], dag: Dag) -> tuple[str, ...]:
    """Three columns to begin with: a collider of the drawn graph if it has one, with the middle node last."""
    colliders = ((a, b, middle) for a, middle, b in v_structures(dag))
    return next((nodes for nodes in colliders if set(nodes) <= set(columns)), tuple(columns[:3]))

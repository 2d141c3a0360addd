"""Every graph on three variables, in its equivalence class, under each criterion.

Three variables have only 25 graphs, so all can be scored and no search can be blamed. They fall into 11
classes, within which the graphs claim the same independencies. A score-equivalent criterion, such as BIC or
BDeu, gives the graphs of a class one score; K2 does not.

References
----------
T. Verma and J. Pearl (1990). Equivalence and synthesis of causal models. *Proceedings of the 6th Conference
on Uncertainty in Artificial Intelligence*, 220–227.

D. M. Chickering (1995). A transformational characterization of equivalent Bayesian network structures.
*Proceedings of the 11th Conference on Uncertainty in Artificial Intelligence*, 87–98.
"""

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
from bngui.core.wording import Label, listing
from bngui.data.dataset import Dataset

_TIE = 1e-6


@dataclass(frozen=True, repr=False)
class Triple:
    """The graphs on three variables, scored.

    Attributes
    ----------
    nodes
        The variables.
    classes
        The 25 graphs in their 11 classes.
    scores
        ``scores[spec][graph]`` is a graph's score under a criterion.
    true_class
        The class with the independencies that the true graph, if there is one, has among the three.
    """

    nodes: tuple[str, ...]
    classes: tuple[tuple[Dag, ...], ...]
    scores: Mapping[str, Mapping[Dag, float]]
    true_class: tuple[Dag, ...] = ()

    def __repr__(self) -> str:
        return f"<Triple: the graphs on {listing(self.nodes)}, under {listing(self.scores, 8)}>"

    def best(self, spec: str, graphs: Sequence[Dag] | None = None) -> float:
        """The highest score among `graphs`, or among all."""
        return max(self.scores[spec][graph] for graph in graphs or self.scores[spec])

    def rank(self, spec: str, graph: Dag) -> int:
        """From 1; graphs that tie share a rank."""
        return 1 + sum(other > self.scores[spec][graph] + _TIE for other in self.scores[spec].values())

    def class_rank(self, spec: str, members: Sequence[Dag]) -> int:
        """A class is as good as its best member."""
        return 1 + sum(self.best(spec, other) > self.best(spec, members) + _TIE for other in self.classes)

    def ranked(self, spec: str) -> list[tuple[Dag, ...]]:
        """The classes, and the graphs within each, best first."""
        classes = [tuple(sorted(members, key=lambda g: self.rank(spec, g))) for members in self.classes]
        return sorted(classes, key=lambda members: self.rank(spec, members[0]))


def rank_triple(data: Dataset, nodes: Sequence[str], specs: Sequence[str], contest: Contest) -> Triple:
    """Score every graph on the columns `nodes`. PC has no score, and is passed over."""
    if len(nodes) != 3 or len(set(nodes)) != 3:
        raise SettingError("Choose three different variables.")
    specs = checked_specs([spec for spec in specs if is_scored(spec)], contest)
    classes = graphs_by_class(nodes)
    data = data.select(nodes)
    scores = {}
    for done, spec in enumerate(specs):
        checkpoint(done / len(specs))
        graphs = itertools.chain(*classes)
        scores[spec] = {graph: score(graph, data, spec, prior=contest.prior_network) for graph in graphs}
    truth = contest.true_dag
    true_class: tuple[Dag, ...] = ()
    if truth is not None and all(node in truth for node in nodes):
        separations = _separations(truth, nodes)
        true_class = next((each for each in classes if _separations(each[0], nodes) == separations), ())
    return Triple(tuple(nodes), classes, scores, true_class)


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


def independence_of(graph: Dag, label: Label = str) -> str:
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
        return f"{label(alone)} ⊥ {', '.join(label(node) for node in graph.nodes if node != alone)}"
    (middle,) = set(graph.nodes) - set(apart[0])
    is_collider = len(graph.parents(middle)) == 2
    return " ⊥ ".join(map(label, apart[0])) + ("" if is_collider else f" | {label(middle)}")


def telling_triple(columns: Sequence[str], dag: Dag) -> tuple[str, ...]:
    """Three columns to begin with: a collider of the drawn graph if it has one, with the middle node last."""
    colliders = ((a, b, middle) for a, middle, b in v_structures(dag))
    return next((nodes for nodes in colliders if set(nodes) <= set(columns)), tuple(columns[:3]))

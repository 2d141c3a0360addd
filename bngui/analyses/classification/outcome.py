"""A study as the window shows it, with every number worked out in advance."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from bngui.algorithms.classification.classifiers import DRAWN, classifier_named
from bngui.algorithms.classification.comparison import Comparison
from bngui.algorithms.classification.evaluation import MEASURES, Evaluation
from bngui.algorithms.classification.experiment import Cell, Experiment, Results
from bngui.algorithms.classification.training import default_target
from bngui.analyses.classification import tables, wording
from bngui.core.arrays import Ints
from bngui.core.errors import SettingError
from bngui.core.network import Network
from bngui.core.progress import checkpoint
from bngui.data.dataset import Dataset
from bngui.document.study import Costs, Study
from bngui.figures.cells import Grid

_FRAME = 0.15


def for_table(study: Study, data: Dataset, network: Network) -> Study:
    """The study less what it says of columns and nodes that are gone, as after opening another table."""
    target = study.target if study.target in data.names else default_target(data)
    subsets = {}
    for name, subset in study.subsets.items():
        features = tuple(feature for feature in subset.features if feature in data.names)
        if features or subset.method != "chosen":
            subsets[name] = replace(subset, features=features)
    classifiers = tuple(name for name in study.classifiers if _on_offer(name, network))
    return replace(study, target=target, classifiers=classifiers, subsets=subsets or Study().subsets)


def _on_offer(classifier: str, network: Network) -> bool:
    try:
        classifier_named(classifier)
    except SettingError:  # a document that was edited by hand, or saved by a later version
        return False
    return classifier != DRAWN or bool(network.nodes)


class Summary(NamedTuple):
    """`values` holds each of the `MEASURES`."""

    values: Mapping[str, float]
    interval: str
    folds: int
    measures: str
    decisions: str
    confusion: Grid
    by_class: Grid

    @classmethod
    def of(cls, evaluation: Evaluation) -> "Summary":
        checkpoint()
        return cls(
            {key: measure.value(evaluation) for key, measure in MEASURES.items()},
            tables.interval_text(evaluation),
            len(evaluation.folds),
            wording.measures_line(evaluation),
            wording.decision_line(evaluation),
            tables.confusion_table(evaluation),
            tables.class_table(evaluation),
        )


@dataclass(frozen=True, eq=False)
class Outcome:
    """`comparisons` are by measure, and are there once every fold is done."""

    results: Results
    costs: Costs
    summaries: Mapping[Cell, Summary]
    comparisons: Mapping[str, Comparison[Cell]]
    method: str
    short_method: str
    cautions: list[str]

    @property
    def experiment(self) -> Experiment:
        return self.results.experiment

    def under(self, costs: Costs) -> "Outcome":
        return _outcome(self.results.under(costs), costs, self.cautions)


def outcomes(experiment: Experiment) -> Iterator[Outcome]:
    """The grid as it fills, no more often than the eye can follow."""
    run, shown = experiment.run(), -np.inf
    costs, cautions = experiment.study.costs_of(experiment.study.target), wording.cautions(experiment)
    for results in run:
        checkpoint(run.count / (run.total or 1))
        if run.count == run.total or time.monotonic() - shown > _FRAME:
            yield _outcome(results, costs, cautions)
            shown = time.monotonic()


def _outcome(results: Results, costs: Costs, cautions: list[str]) -> Outcome:
    experiment = results.experiment
    summaries = {cell: Summary.of(evaluation) for cell, evaluation in results.cells.items()}
    comparisons = {measure: results.compare(measure) for measure in MEASURES} if results.is_complete else {}
    return Outcome(
        results,
        costs,
        summaries,
        comparisons,
        wording.method_line(experiment),
        wording.short_method(experiment),
        cautions,
    )


def listed_cases(evaluation: Evaluation, kind: str | tuple[int, int]) -> Ints:
    """Places in the evaluation: "all" in the table's order; or "mistakes", or one cell of the confusion
    matrix, with the cases whose true class seemed least likely first."""
    truth, decisions = evaluation.truth, evaluation.decisions
    if kind == "all":
        return np.argsort(evaluation.rows, kind="stable")
    wanted = truth != decisions if isinstance(kind, str) else (truth == kind[0]) & (decisions == kind[1])
    places = np.flatnonzero(wanted)
    return places[np.argsort(evaluation.beliefs[places, truth[places]], kind="stable")]

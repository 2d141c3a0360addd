"""The study's chosen model at close range: trained on all rows, with its cases and the one that is open."""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from bngui.algorithms.classification.evaluation import Evaluation
from bngui.algorithms.classification.experiment import Cell, Experiment
from bngui.algorithms.classification.explanation import Explanation, explain
from bngui.algorithms.classification.model import Model
from bngui.analyses.classification.graph import case_figure, model_figure
from bngui.analyses.classification.outcome import Outcome, listed_cases
from bngui.core.arrays import Ints
from bngui.core.errors import BnguiError
from bngui.figures.figure import Figure
from bngui.models.latest import Latest
from bngui.models.study_model import StudyModel
from bngui.models.workbench import Workbench

_NO_FIGURE = Figure()


class Listing(NamedTuple):
    """The `places` in the evaluation of the cases of one `kind`."""

    evaluation: Evaluation
    kind: str | tuple[int, int]
    places: Ints


class Case(NamedTuple):
    """A `row` of the tested table, explained by the model of the `fold` that did not train on it."""

    row: int
    fold: int
    truth: str
    explanation: Explanation
    figure: Figure


class ShownClassifier(QObject):
    """It works only when asked to `follow`, so that a page out of sight costs nothing."""

    changed = Signal()

    def __init__(self, bench: Workbench, owner: QObject) -> None:
        super().__init__(owner)
        self._bench = bench
        self._study = bench.shared(StudyModel)
        self._trained: Latest[tuple[Model, Figure]] = Latest(
            bench.jobs, self, "Training the model on all rows"
        )
        self._listing: Latest[Listing] = Latest(bench.jobs, self)
        self._explaining = bench.jobs.slot("Weighing the findings", self)
        self._fold_model = lru_cache(maxsize=20)(Experiment.model)
        self.outcome: Outcome | None = None
        self.case: Case | None = None
        self._trained.changed.connect(self.changed)
        self._listing.changed.connect(self._take_listing)

    @property
    def trained(self) -> Model | None:
        return self._trained.value[0] if self._trained.value else None

    @property
    def figure(self) -> Figure:
        return self._trained.value[1] if self._trained.value else _NO_FIGURE

    @property
    def error(self) -> BnguiError | None:
        return self._trained.error

    @property
    def listing(self) -> Listing | None:
        return self._listing.value

    def follow(self) -> None:
        """Catch up with the study's model on show, its costs, and the kind of case that is listed."""
        study = self._study
        outcome = None if study.running else study.outcome
        if _model_of(outcome) != _model_of(self.outcome):
            # Under a new name, the earlier model must not be saved or used while its successor trains.
            self._trained.clear()
            self._listing.clear()
            self._fold_model.cache_clear()
            self._drop_case()
        self.outcome = outcome
        if outcome is None:
            return
        labels = self._bench.document.drawing.labels
        evaluation = outcome.evaluation
        kind = study.case_kind

        def train() -> tuple[Model, Figure]:
            model = outcome.experiment.model(outcome.cell)
            return model, model_figure(model, labels)

        self._trained.follow(labels, train)
        self._listing.follow(
            (evaluation, kind), lambda: Listing(evaluation, kind, listed_cases(evaluation, kind))
        )

    def open_case(self, line: int) -> None:
        outcome = self.outcome
        if outcome is None or self.listing is None:
            return
        evaluation = self.listing.evaluation
        drawing = self.figure.drawing
        place = int(self.listing.places[line])
        row = int(evaluation.rows[place])
        truth = evaluation.classes[evaluation.truth[place]]
        fold = evaluation.fold_of(place)

        def weigh() -> Case:
            model = self._fold_model(outcome.experiment, outcome.cell, fold)
            why = explain(model, outcome.experiment.tested.table, row, evaluation.costs, truth)
            return Case(row, fold, truth, why, case_figure(why, drawing))

        self._explaining.call(weigh, self._set_case)

    def close_case(self) -> None:
        self._drop_case()
        self.changed.emit()

    def _take_listing(self) -> None:
        self.close_case()  # it was a line of the earlier list

    def _set_case(self, case: Case) -> None:
        self.case = case
        self.changed.emit()

    def _drop_case(self) -> None:
        self._explaining.cancel()
        self.case = None


def _model_of(outcome: Outcome | None) -> tuple[Experiment, Cell] | None:
    return None if outcome is None else (outcome.experiment, outcome.cell)

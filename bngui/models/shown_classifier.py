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
from bngui.figures.figure import Figure
from bngui.models.study_model import StudyModel
from bngui.models.workbench import Workbench


class Listing(NamedTuple):
    """The `places` in the evaluation of the cases of one `kind`."""

    evaluation: Evaluation
    kind: str | tuple[int, int]
    places: Ints


class Case(NamedTuple):
    """A `row` of the tested table, explained by the model of the fold that did not train on it."""

    row: int
    truth: str
    explanation: Explanation
    figure: Figure


class ShownClassifier(QObject):
    """It works only when asked to `follow`, so that a page out of sight costs nothing."""

    changed = Signal()

    def __init__(self, bench: Workbench, owner: QObject) -> None:
        super().__init__(owner)
        self._bench, self._study = bench, bench.shared(StudyModel)
        self._training = bench.jobs.slot("Training the model on all rows", self)
        self._listing = bench.jobs.slot("", self)
        self._explaining = bench.jobs.slot("Weighing the findings", self)
        self._fold_model = lru_cache(maxsize=20)(Experiment.model)
        self._trained_for: object = None
        self._listed_for: object = None
        self.chosen: tuple[Outcome, Cell] | None = None
        self.trained: Model | None = None
        self.figure = Figure()
        self.listing: Listing | None = None
        self.case: Case | None = None

    def follow(self) -> None:
        """Drop whatever belongs to another model or other costs than the study's, and work it out afresh."""
        study = self._study
        outcome, cell, kind = study.outcome, study.cell, study.case_kind
        self.chosen = (outcome, cell) if outcome and cell and not study.running else None
        if self._trained_for != (inputs := self.chosen and (self.chosen[0].experiment, cell)):
            self._trained_for, self.trained, self.figure = inputs, None, Figure()
            self._fold_model.cache_clear()
            self._train()
        if self._listed_for != (self.chosen, kind):
            self._listed_for, self.listing, self.case = (self.chosen, kind), None, None
            self._explaining.cancel()
            self._list(kind)

    def open_case(self, line: int) -> None:
        if self.chosen is None or self.listing is None:
            return
        (outcome, cell), evaluation, drawing = self.chosen, self.listing.evaluation, self.figure.drawing
        place = int(self.listing.places[line])
        row, truth = int(evaluation.rows[place]), evaluation.classes[evaluation.truth[place]]

        def weigh() -> Case:
            model = self._fold_model(outcome.experiment, cell, evaluation.fold_of(place))
            why = explain(model, outcome.experiment.tested.table, row, outcome.costs, truth)
            return Case(row, truth, why, case_figure(why, drawing))

        self._explaining.call(weigh, self._set_case)

    def close_case(self) -> None:
        self._explaining.cancel()
        self._set_case(None)

    def _set_case(self, case: Case | None) -> None:
        self.case = case
        self.changed.emit()

    def _train(self) -> None:
        self._training.cancel()
        if self.chosen is None:
            return
        (outcome, cell), labels = self.chosen, self._bench.document.drawing.labels

        def keep(trained: tuple[Model, Figure]) -> None:
            self.trained, self.figure = trained
            self.changed.emit()

        self._training.call(
            lambda: (model := outcome.experiment.model(cell), model_figure(model, labels)), keep
        )

    def _list(self, kind: str | tuple[int, int]) -> None:
        self._listing.cancel()
        if self.chosen is None:
            return
        evaluation = self.chosen[0].results.cells[self.chosen[1]]

        def keep(places: Ints) -> None:
            self.listing = Listing(evaluation, kind, places)
            self.changed.emit()

        self._listing.call(lambda: listed_cases(evaluation, kind), keep)

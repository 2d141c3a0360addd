"""The comparison of classifiers that one window holds. Get it with ``bench.shared(StudyModel)``."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from bngui.algorithms.classification.classifiers import DRAWN, GENERAL
from bngui.algorithms.classification.comparison import Comparison
from bngui.algorithms.classification.experiment import Cell, Experiment
from bngui.analyses.classification.outcome import Outcome, for_table, outcomes
from bngui.analyses.rows import read_test_table
from bngui.core.errors import BnguiError
from bngui.core.network import Network
from bngui.data.dataset import Dataset
from bngui.document.data_source import DataSource
from bngui.document.study import Costs, Study
from bngui.models.data_model import DataModel
from bngui.models.workbench import Workbench


@dataclass(frozen=True)
class Inputs:
    """What predictions depend on. Costs are not among it: they apply to the predictions afterwards."""

    rows: Dataset
    study: Study
    network: Network | None


class StudyModel(QObject):
    """`outcome` is the latest results, which came from `source`, and `cell` is the model on show.

    `case_kind` says which of its cases are listed: see `listed_cases`.
    """

    changed = Signal()
    outcome: Outcome | None
    _measure: str | None
    case_kind: str | tuple[int, int]
    _inputs: Inputs | None
    _chosen: Cell | None

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench, self._data = bench, bench.shared(DataModel)
        self._running = bench.jobs.slot("Comparing classifiers", self)
        self._deciding = bench.jobs.slot("Deciding under the new costs", self)
        self._forget()
        self._running.cancelled.connect(self.changed)
        self._data.changed.connect(self.changed)
        bench.model.replaced.connect(self._forget)
        bench.model.changed.connect(self._follow_costs)

    @property
    def rows(self) -> Dataset | None:
        """The table before any filling of gaps, which would let a test row shape its own training."""
        loaded = self._data.loaded
        return (
            None
            if self._data.dataset is None or loaded is None or not loaded.data.columns
            else loaded.unfilled
        )

    @property
    def study(self) -> Study:
        document = self._bench.document
        return document.study if self.rows is None else for_table(document.study, self.rows, document.network)

    @property
    def running(self) -> bool:
        return self._running.running

    @property
    def stale(self) -> bool:
        return self.outcome is not None and self._inputs != self._present_inputs()

    @property
    def measure(self) -> str:
        """What the user chose to rank by, or else what suits the classes."""
        return self._measure or (self.outcome.experiment.measure if self.outcome else "accuracy")

    @property
    def comparison(self) -> Comparison[Cell] | None:
        return self.outcome.comparisons.get(self.measure) if self.outcome else None

    @property
    def cell(self) -> Cell | None:
        """The model that the user chose, or else the leader."""
        if self.outcome is None:
            return None
        if self._chosen in self.outcome.summaries:
            return self._chosen
        return self.comparison.leader if self.comparison else self._unfinished_cell(self.outcome)

    def edit(self, text: str, **fields: Any) -> None:
        """Change some fields of the study, as one undoable edit."""
        self._bench.edit(text, replace(self._bench.document, study=replace(self.study, **fields)))

    def choose(self, cell: Cell) -> None:
        self._chosen = cell
        self.changed.emit()

    def rank_by(self, measure: str) -> None:
        self._measure = measure
        self.changed.emit()

    def list_cases(self, kind: str | tuple[int, int]) -> None:
        self.case_kind = kind
        self.changed.emit()

    def run(self) -> None:
        if (inputs := self._present_inputs()) is None:
            return
        study, source = self.study, self._data.source

        def start() -> Iterator[Outcome]:
            test = read_test_table(source, study.test_table) if study.test_table else None
            return outcomes(Experiment(inputs.rows, study, inputs.network, test))

        def show(steps: list[Outcome]) -> None:
            self._deciding.cancel()
            self.outcome, self._inputs, self.source = steps[-1], inputs, source
            self.changed.emit()

        def fail(error: BnguiError) -> None:
            self._bench.report(error)
            self.changed.emit()

        self.case_kind = "mistakes"
        self._running.stream(start, show, self._follow_costs, fail)
        self.changed.emit()

    def stop(self) -> None:
        self._running.cancel()
        self._follow_costs()

    def _present_inputs(self) -> Inputs | None:
        if self.rows is None:
            return None
        study = self.study
        uses_network = any(
            name == DRAWN or (name.startswith(GENERAL) and "bde" in name.split(":"))
            for name in study.classifiers
        )
        network = self._bench.document.network if uses_network else None
        return Inputs(self.rows, replace(study, costs={}, trained=None), network)

    def _follow_costs(self) -> None:
        outcome = self.outcome
        self._deciding.cancel()
        if outcome is not None and not self.running:
            costs = self._bench.document.study.costs_of(outcome.experiment.study.target)
            if costs != outcome.costs:
                if outcome.costs == Costs():  # whoever first prices a mistake wants to see what it changes
                    self._measure = "cost"
                self._deciding.call(lambda: outcome.under(costs), self._decided)
        self.changed.emit()

    def _decided(self, outcome: Outcome) -> None:
        self.outcome = outcome
        self.changed.emit()

    @staticmethod
    def _unfinished_cell(outcome: Outcome) -> Cell:
        first_subset = outcome.experiment.cells[0].subset
        return [cell for cell in outcome.summaries if cell.subset == first_subset][-1]

    def _forget(self) -> None:
        for slot in (self._running, self._deciding):
            slot.cancel()
        self.outcome = None
        self.source = DataSource()
        self._measure = None
        self.case_kind = "mistakes"
        self._inputs = None
        self._chosen = None

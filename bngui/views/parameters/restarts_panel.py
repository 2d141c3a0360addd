"""Several whole runs from random starts, to lay over the one that is being watched."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from bngui.algorithms.parameters.laboratory import Restart
from bngui.analyses.parameters.grids import restarts_grid, restarts_verdict
from bngui.models.parameter_choices import Inputs, ParameterChoices
from bngui.models.workbench import Workbench
from bngui.views.widgets.actions import add_action, button
from bngui.views.widgets.boxes import STRETCH, column, form, row
from bngui.views.widgets.fields import NumberField
from bngui.views.widgets.table import ResultTable
from bngui.views.widgets.text import label


class RestartsPanel(QFrame):
    changed = Signal()

    def __init__(self, bench: Workbench, page: QWidget) -> None:
        super().__init__()
        self._choices, self._slot = bench.shared(ParameterChoices), bench.jobs.slot("Restarting EM", self)
        self._inputs: Inputs | None = None
        self.results: list[Restart] = []
        self.count = NumberField(8, 2, 100, tip="Each start takes the next seed")
        self.run = add_action(
            page, "Overlay restarts", self._run, icon="chart-multiple", tip="Run from several random starts"
        )
        self.table = ResultTable(stretch_column=2)
        self.verdict = label()
        words = label("EM climbs the nearest hill, so other starts may end higher.", "muted")
        tools = row(form(("Starts", self.count)), button(self.run))
        self.setLayout(column(words, tools, self.verdict, (self.table, 1000), STRETCH, margin=12))
        self.table.row_chosen.connect(
            lambda i: self._choices.choose(seed=self.results[i].seed, start="random")
        )
        self._list([])

    def follow(self, inputs: Inputs | None) -> None:
        """Restarts outlive a change of the seed or the start, and nothing else."""
        self.run.setEnabled(inputs is not None)
        unseeded = inputs and replace(inputs, settings=replace(inputs.settings, seed=0, start="random"))
        if unseeded != self._inputs:
            self._inputs = unseeded
            self._slot.cancel()
            self._list([])

    def _run(self) -> None:
        if (inputs := self._choices.inputs) is not None:
            count = self.count.whole
            self._list([])
            self._slot.stream(lambda: inputs.laboratory().restarts(count), self._add)

    def _add(self, more: list[Restart]) -> None:
        self._list([*self.results, *more])
        self.changed.emit()

    def _list(self, results: list[Restart]) -> None:
        self.results = results
        self.table.set_rows(*restarts_grid(results))
        self.table.setVisible(bool(results))
        self.verdict.setText(f"{restarts_verdict(results)} Click a row to watch it." if results[1:] else "")

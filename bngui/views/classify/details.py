"""The tabs under the grid: the paired comparison, one model's errors and curves, and the costs."""

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView, QPlainTextEdit, QSizePolicy, QWidget

from bngui.algorithms.classification.experiment import Cell
from bngui.algorithms.parameters.tables import normalised
from bngui.analyses.classification import tables, wording
from bngui.analyses.classification.charts import comparison_chart, curves_chart
from bngui.analyses.classification.outcome import Outcome
from bngui.models.study_model import StudyModel
from bngui.models.workbench import Workbench
from bngui.views.classify.costs_editor import CostsEditor
from bngui.views.page import Panel
from bngui.views.widgets.boxes import STRETCH, column, frame, row
from bngui.views.widgets.fields import Segments
from bngui.views.widgets.messages import Hint, Stack
from bngui.views.widgets.plot import Plot
from bngui.views.widgets.table import ResultTable
from bngui.views.widgets.text import OneLine

MODEL_PAGE = "Classify/Model and cases"
_TABS = {
    "confusion": ("Confusion", "True against chosen classes. Double-click a count to list its cases"),
    "classes": ("By class", "Sensitivity, specificity and AUC"),
    "curves": (
        "ROC, calibration",
        "How well the probabilities rank the cases, and whether they can be believed",
    ),
    "paired": ("Paired test", "Whether each gap to the leader is more than chance"),
    "costs": ("Costs", "The loss of each mistake, and the class priors"),
    "method": ("Method", "How the study was made, and what it left out"),
}


class _EvenTable(ResultTable):
    """Names in the first column, and the rest of the width shared evenly, as a matrix needs."""

    def __init__(self) -> None:
        super().__init__()
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setMinimumSectionSize(58)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.table.modelReset.connect(
            lambda: header.setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        )


class Details(Panel):
    def __init__(self, bench: Workbench, waiting: Hint) -> None:
        super().__init__(bench)
        self.model = bench.shared(StudyModel)
        self.follow(self.model.changed)
        self._shown: object = None
        self._waiting = waiting
        self.tabs = Segments(_TABS)
        self.caption = OneLine(role="muted")
        self.confusion, self.by_class, self.paired = _EvenTable(), _EvenTable(), ResultTable()
        self.gaps = Plot(bench)
        self.curves, self.costs = Plot(bench), CostsEditor(bench)
        self.method = QPlainTextEdit(readOnly=True)
        panes = (
            self.confusion,
            self.by_class,
            self.curves,
            frame(row((self.paired, 1), (self.gaps, 1))),
            self.costs,
            self.method,
        )
        self._panes: dict[str, QWidget] = dict(zip(_TABS, panes, strict=True))
        self._stack = Stack(waiting, *panes)
        self._stack.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self._stack.setMinimumHeight(150)
        self.setLayout(column(row(self.tabs, STRETCH), self.caption, (self._stack, 1), spacing=4))
        self.tabs.changed.connect(self.invalidate)
        self.confusion.activated.connect(self._list_cases)
        self.paired.activated.connect(self._choose_rival)

    def refresh(self) -> None:
        model, tab = self.model, self.tabs.value
        outcome, cell = model.outcome, model.cell
        ready = tab == "costs" or (outcome is not None and (tab != "paired" or model.comparison is not None))
        self._stack.setCurrentWidget(self._panes[tab] if ready else self._waiting)
        self.caption.setVisible(ready and tab not in ("costs", "method"))
        if tab == "costs":
            self._show_costs()
        elif outcome and cell and self._shown != (shown := (outcome, cell, model.measure, tab)):
            self._shown = shown
            self._show(outcome, cell, tab)

    def show_method(self) -> None:
        self.tabs.set_value("method")
        self.invalidate()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.gaps.setVisible(self.width() > 1000)

    def _show(self, outcome: Outcome, cell: Cell, tab: str) -> None:
        summary, experiment = outcome.summaries[cell], outcome.experiment
        caption = f"{experiment.label(cell)}. {summary.decisions}"
        if tab == "confusion":
            self.confusion.set_rows(*summary.confusion)
            caption += f" Summed over {experiment.repeats} repeats." if experiment.repeats > 1 else ""
        elif tab == "classes":
            self.by_class.set_rows(*summary.by_class)
            caption = f"{experiment.label(cell)}. {summary.measures}"
        elif tab == "curves":
            self.curves.show_chart(curves_chart(outcome.results.cells[cell]))
            caption = f"{experiment.label(cell)}. Each class against the rest, with the folds pooled."
        elif tab == "method":
            features = f"{experiment.label(cell)}. {wording.features_line(outcome.results.cells[cell])}"
            parts = [outcome.method, *outcome.cautions, features, *wording.method_details(experiment)]
            self.method.setPlainText("\n\n".join(parts))
        elif comparison := self.model.comparison:
            self.paired.set_rows(*tables.comparison_table(experiment, comparison))
            self.gaps.show_chart(comparison_chart(comparison, experiment.label))
            caption = (
                f"{comparison.measure.label}, against {experiment.label(comparison.leader)} on the same rows."
            )
        self.caption.setText(caption)

    def _show_costs(self) -> None:
        if (rows := self.model.rows) is not None:
            target = rows.column(self.model.study.target)
            self.costs.show_costs(target.name, target.states, normalised(target.counts(rows.weights)))

    def _list_cases(self, index: QModelIndex) -> None:
        self.model.list_cases((index.row(), index.column() - 1) if index.column() else "mistakes")
        self.bench.show_page(MODEL_PAGE)

    def _choose_rival(self, index: QModelIndex) -> None:
        if comparison := self.model.comparison:
            self.model.choose(list(comparison.gaps)[index.row()])

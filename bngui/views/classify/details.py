"""The tabs under the grid: the paired comparison, one model's errors and curves, and the costs."""

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView, QPlainTextEdit, QSizePolicy, QWidget

from bngui.analyses.classification import tables, wording
from bngui.analyses.classification.charts import comparison_chart, curves_chart
from bngui.analyses.classification.outcome import Outcome
from bngui.models.study_model import StudyModel
from bngui.models.workbench import Workbench
from bngui.views.classify.study_costs import StudyCosts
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
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.model = bench.shared(StudyModel)
        self.follow(self.model.changed)
        self._shown: object = None
        self._waiting = Hint("target", "No paired test yet", "It follows the last fold.")
        self.tabs = Segments(_TABS)
        self.caption = OneLine(role="muted")
        self.confusion = _EvenTable()
        self.by_class = _EvenTable()
        self.paired = ResultTable()
        self.gaps = Plot(bench)
        self.curves = Plot(bench)
        self.costs = StudyCosts(bench)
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
        self._stack = Stack(self._waiting, *panes)
        self._stack.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self._stack.setMinimumHeight(150)
        self.setLayout(column(row(self.tabs, STRETCH), self.caption, (self._stack, 1), spacing=4))
        self.tabs.changed.connect(self.invalidate)
        self.confusion.activated.connect(self._list_cases)
        self.paired.activated.connect(self._choose_rival)

    def refresh(self) -> None:
        tab = self.tabs.value
        outcome = self.model.outcome
        if outcome is None:
            return
        is_ready = tab != "paired" or outcome.comparison is not None
        self._stack.setCurrentWidget(self._panes[tab] if is_ready else self._waiting)
        self.caption.setVisible(is_ready and tab not in ("costs", "method"))
        if tab != "costs" and self._shown != (outcome, tab):
            self._shown = (outcome, tab)
            self._show(outcome, tab)

    def show_method(self) -> None:
        self.tabs.set_value("method")
        self.invalidate()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.gaps.setVisible(self.width() > 1000)

    def _show(self, outcome: Outcome, tab: str) -> None:
        evaluation = outcome.evaluation
        experiment = outcome.experiment
        comparison = outcome.comparison
        name = experiment.label(outcome.cell)
        if tab == "confusion":
            self.confusion.show_table(tables.confusion_table(evaluation))
            self.caption.setText(f"{name}. {wording.decision_line(evaluation, experiment.repeats)}")
        elif tab == "classes":
            self.by_class.show_table(evaluation.table())
            self.caption.setText(f"{name}. {wording.measures_line(evaluation)}")
        elif tab == "curves":
            self.curves.show_chart(curves_chart(evaluation))
            self.caption.setText(f"{name}. Each class against the rest, with the folds pooled.")
        elif tab == "method":
            label = self.bench.document.drawing.label
            paragraphs = [
                wording.method_line(experiment, label),
                *(self.model.result.reasons if self.model.result else ()),
                f"{name}. {wording.features_line(evaluation, label)}",
                *wording.method_details(experiment, label),
            ]
            self.method.setPlainText("\n\n".join(paragraphs))
        elif comparison is not None:
            self.paired.show_table(tables.comparison_table(experiment, comparison))
            self.gaps.show_chart(comparison_chart(comparison, experiment.label))
            leader = experiment.label(comparison.leader)
            self.caption.setText(f"{comparison.measure.label}, against {leader} on the same rows.")

    def _list_cases(self, index: QModelIndex) -> None:
        self.model.list_cases((index.row(), index.column() - 1) if index.column() else "mistakes")
        self.bench.show_page(MODEL_PAGE)

    def _choose_rival(self, index: QModelIndex) -> None:
        outcome = self.model.outcome
        if outcome is not None and outcome.comparison is not None:
            self.model.show_model(list(outcome.comparison.gaps)[index.row()])

"""The data rows, and what the E step makes of the chosen one."""

from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from bngui.algorithms.parameters.completions import Completions, completions
from bngui.algorithms.parameters.laboratory import HalfStep, Laboratory
from bngui.analyses.parameters.tables import completions_table, data_table
from bngui.core.table import Table
from bngui.core.wording import counted
from bngui.models.latest import Latest
from bngui.models.workbench import Workbench
from bngui.views.widgets.boxes import column
from bngui.views.widgets.table import ResultTable
from bngui.views.widgets.text import OneLine, label

_ROWS_SEARCHED = 200


class _Completed(NamedTuple):
    row: int
    found: Completions
    table: Table


class RowsPanel(QFrame):
    """`found` holds the completions of the chosen row, and `changed` says when they arrive."""

    changed = Signal()

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._completed: Latest[_Completed] = Latest(bench.jobs, self, "Completing a row")
        self._half: HalfStep | None = None
        self._listed: object = None
        self.rows = ResultTable(stretch_column=-1)
        self.ways = ResultTable(stretch_column=-1)
        self.heading = OneLine(role="heading")
        self.remark = label(role="small")
        self.setLayout(
            column((self.rows, 1), self.heading, (self.ways, 1), self.remark, spacing=6, margin=12)
        )
        self.rows.row_chosen.connect(self._complete)
        self._completed.changed.connect(self._show)

    @property
    def found(self) -> Completions | None:
        completed = self._completed.value
        return completed.found if completed else None

    def show_half(self, half: HalfStep) -> None:
        lab = half.laboratory
        drawing = self._bench.document.drawing
        self._half = half
        if self._listed != (lab, drawing.labels):
            self._listed = (lab, drawing.labels)
            self._completed.clear()
            self.rows.show_table(data_table(lab, drawing.label))
            if not self.rows.currentIndex().isValid():
                self.rows.selectRow(_telling_row(lab))
        self._complete()

    def _complete(self) -> None:
        half = self._half
        row = self.rows.currentIndex().row()
        if half is None or row < 0:
            return
        lab = half.laboratory
        drawing = self._bench.document.drawing

        def complete() -> _Completed:
            found = completions(half.step.previous, lab.observed(row))
            weight = 1.0 if lab.data.weights is None else float(lab.data.weights[row])
            return _Completed(row, found, completions_table(found, weight, lab.forgotten(row), drawing.label))

        self._completed.follow((half.step, row), complete)

    def _show(self) -> None:
        completed = self._completed.value
        if completed is None:
            self.heading.setText("No completions")
            self.ways.show_table(None)
            self.remark.setText(str(self._completed.error))
        else:
            row, found, table = completed
            ways = counted(found.total, "completion") if found.total < 1e9 else "over a billion completions"
            self.heading.setText(f"Row {row + 1:,}: {counted(len(found.gaps), 'gap')}, {ways}")
            self.ways.show_table(table)
            self.remark.setText(table.note)
        self.changed.emit()


def _telling_row(lab: Laboratory) -> int:
    """An early row with about two gaps: enough to be interesting, and few enough to list every way."""
    rows = range(min(lab.data.n_rows, _ROWS_SEARCHED))
    return min(rows, key=lambda row: abs(len(lab.network.nodes) - len(lab.observed(row)) - 2))

"""The data rows, and what the E step makes of the chosen one."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from bngui.algorithms.parameters.completions import Completions, completions
from bngui.algorithms.parameters.laboratory import HalfStep, Laboratory
from bngui.analyses.parameters.grids import completions_grid, completions_remark, data_grid
from bngui.core.errors import BnguiError
from bngui.core.wording import counted
from bngui.figures.cells import Grid
from bngui.models.workbench import Workbench
from bngui.views.widgets.boxes import column
from bngui.views.widgets.table import ResultTable
from bngui.views.widgets.text import OneLine, label

_ROWS_SEARCHED = 200


class RowsPanel(QFrame):
    """`found` holds the completions of the chosen row, and `changed` says when they arrive."""

    changed = Signal()

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench, self._slot = bench, bench.jobs.slot("Completing a row", self)
        self._half: HalfStep | None = None
        self._listed: object = None
        self._asked: object = None
        self.found: Completions | None = None
        self.rows, self.ways = ResultTable(stretch_column=-1), ResultTable(stretch_column=-1)
        self.heading, self.remark = OneLine(role="heading"), label(role="small")
        self.setLayout(
            column((self.rows, 1), self.heading, (self.ways, 1), self.remark, spacing=6, margin=12)
        )
        self.rows.row_chosen.connect(self._complete)

    def show_half(self, half: HalfStep) -> None:
        lab, drawing, self._half = half.laboratory, self._bench.document.drawing, half
        if self._listed != (listed := (lab, drawing.labels)):
            self._slot.cancel()
            self._listed, self._asked, self.found = listed, None, None
            self.rows.set_rows(*data_grid(lab, drawing))
            if not self.rows.currentIndex().isValid():
                self.rows.selectRow(_telling_row(lab))
        self._complete()

    def _complete(self) -> None:
        """A row under way is left to finish, so that a playing run does not starve it."""
        half, row = self._half, self.rows.currentIndex().row()
        if half is None or row < 0 or self._slot.running or (half.step, row) == self._asked:
            return
        self._asked, lab = (half.step, row), half.laboratory
        weight = 1.0 if lab.data.weights is None else float(lab.data.weights[row])

        def show(found: Completions) -> None:
            ways = counted(found.total, "completion") if found.total < 1e9 else "over a billion completions"
            self._show(
                found,
                f"Row {row + 1:,}: {counted(len(found.gaps), 'gap')}, {ways}",
                completions_grid(found, weight, lab.forgotten(row), self._bench.document.drawing),
                completions_remark(found, weight),
            )

        self._slot.call(lambda: completions(half.step.previous, lab.observed(row)), show, self._fail)

    def _fail(self, error: BnguiError) -> None:
        self._show(None, "No completions", Grid([], []), str(error))

    def _show(self, found: Completions | None, heading: str, ways: Grid, remark: str) -> None:
        self.found = found
        self.heading.setText(heading)
        self.ways.set_rows(*ways)
        self.remark.setText(remark)
        self.changed.emit()
        self._complete()


def _telling_row(lab: Laboratory) -> int:
    """An early row with about two gaps: enough to be interesting, and few enough to list every way."""
    rows = range(min(lab.data.n_rows, _ROWS_SEARCHED))
    return min(rows, key=lambda row: abs(len(lab.network.nodes) - len(lab.observed(row)) - 2))

"""The tables under the canvas: the log, the edges, the errors, and PC-stable beside the rules."""

from bisect import bisect_left
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from bngui.analyses.discovery import tables
from bngui.models.discovery_model import Reviewed
from bngui.models.workbench import Workbench
from bngui.views.widgets.actions import add_action
from bngui.views.widgets.boxes import STRETCH, bar, column, frame
from bngui.views.widgets.exporting import export_table
from bngui.views.widgets.fields import Choice, Segments
from bngui.views.widgets.messages import Stack
from bngui.views.widgets.table import ResultTable
from bngui.views.widgets.text import label

_TABS = {
    "log": ("Log", "Every test, skipped candidate and arrow, in order"),
    "edges": ("Edges", "Each edge with its rule, and each removed edge with its separator"),
    "errors": ("Errors", "Where the result differs from the true graph, and the step that caused it"),
    "contest": ("PC or rules", "PC-stable beside the rule-guided search: tests, time and errors"),
}


class Reports(QFrame):
    """`moment_chosen` carries the position in the log to which the chosen row leads."""

    moment_chosen = Signal(int)

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._slot = bench.jobs.slot("Filling the table", self)
        self._result: Reviewed | None = None
        self._report = tables.Report()
        self._position = 0
        self._following = False
        self.tabs = Segments(_TABS)
        self.filter = Choice(tables.LOG_FILTERS, tip="Which steps to list")
        self._tables = {key: ResultTable(stretch_column=1 if key == "log" else -1) for key in _TABS}
        self.message = label(role="muted")
        self._empty = frame(column(self.message, STRETCH, margin=14), "panel")
        self._stack = Stack(self._empty, *self._tables.values())
        for key, (title, tip) in _TABS.items():
            add_action(self, f"Show {title}", self.tabs.buttons[key].click, tip=tip, menu="View")
        self.export = add_action(
            self,
            "Export the table on show…",
            lambda: export_table(bench, self, self.table.source, self.tabs.value),
            icon="table-arrow-right",
        )
        tools = bar(self.tabs, self.filter, STRETCH)
        self.setLayout(column(tools, (self._stack, 1), spacing=0))
        self.tabs.changed.connect(self._fill)
        self.filter.changed.connect(self._fill)
        for table in self._tables.values():
            table.row_chosen.connect(self._choose)
        self._slot.cancelled.connect(lambda: self._show(tables.Report(empty="Stopped.")))

    @property
    def table(self) -> ResultTable:
        return self._tables[self.tabs.value]

    def show_result(self, result: Reviewed | None) -> None:
        self._result = result
        self._fill()

    def follow(self, position: int) -> None:
        """Keep the log's row for this moment selected and in sight."""
        self._position = position
        if self.tabs.value == "log":
            positions = self._report.positions
            place = bisect_left(positions, position)
            self._following = True
            if place < len(positions) and positions[place] == position:
                self.table.selectRow(place)
            else:
                self.table.selectionModel().clear()
            self._following = False

    def _fill(self) -> None:
        self.filter.setVisible(self.tabs.value == "log")
        if self._result is None:
            self._slot.cancel()
            self._show(tables.Report())
        else:
            self._report = tables.Report()  # the old rows lead nowhere in the new search
            self.export.setEnabled(False)
            self._slot.call(partial(_report, self._result, self.tabs.value, self.filter.value), self._show)

    def _show(self, report: tables.Report) -> None:
        self._report = report
        has_rows = report.table is not None and len(report.table.rows) > 0
        self.message.setText(report.empty)
        self._stack.setCurrentWidget(self.table if has_rows else self._empty)
        self.export.setEnabled(has_rows)
        self.table.selectionModel().clear()
        self.table.show_table(report.table, self._result.step.log.oracle.label if self._result else str)
        self.follow(self._position)

    def _choose(self, row: int) -> None:
        if not self._following and row < len(self._report.positions):
            self.moment_chosen.emit(self._report.positions[row])


def _report(result: Reviewed, tab: str, only: str) -> tables.Report:
    found = result.step
    if tab == "log":
        return tables.log_report(found, only)
    if tab == "edges":
        return tables.edges_report(found)
    if tab == "errors":
        return tables.errors_report(found, result.review)
    oracle = found.log.oracle
    plain, guided = (replace(result.analysis, rules=rules).run_on(oracle) for rules in (False, True))
    return tables.contest_report(plain, guided, bool(oracle.hidden))

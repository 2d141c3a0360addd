"""The bounds of a numeric node: its cuts, its two ends, and the side to which a cut belongs."""

import math
from typing import cast

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from bngui.algorithms.editing.bounds import with_bounds
from bngui.algorithms.parameters.typed_numbers import parse_cuts, parse_number
from bngui.core.errors import NetworkError
from bngui.core.intervals import Closed, Intervals, number_text
from bngui.models.workbench import Workbench
from bngui.views.widgets.boxes import form, row
from bngui.views.widgets.fields import Choice
from bngui.views.widgets.text import label

CLOSED_SIDES = {"right": "Right: ≤ the cut", "left": "Left: ≥ the cut"}
CLOSED_TIP = "Which of two intervals holds a number that equals their cut"


class BoundsForm(QWidget):
    """It changes nothing itself: `edited` carries the wanted `Intervals`, and the renames that they bring."""

    edited = Signal(object, object)

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._intervals: Intervals | None = None
        self.cuts = QLineEdit(placeholderText="25; 30")
        self.cuts.setToolTip(
            "Numbers with semicolons between. One more splits an interval; one less joins two."
        )
        self.low = self._end("Lowest value")
        self.high = self._end("Highest value")
        self.closed = Choice(CLOSED_SIDES, CLOSED_TIP)
        ends = row(self.low, label("to", "muted", wrap=False), self.high)
        self.setLayout(form(("Cuts", self.cuts), ("Range", ends), ("Closed", self.closed)))
        for field in (self.cuts, self.low, self.high):
            field.editingFinished.connect(self._take_typed)
        self.closed.changed.connect(self._take)

    @staticmethod
    def _end(name: str) -> QLineEdit:
        field = QLineEdit(placeholderText="open")
        field.setAccessibleName(name)
        field.setToolTip(f"{name} that the node can take. Leave it empty for no limit.")
        return field

    def show_intervals(self, intervals: Intervals) -> None:
        self._intervals = intervals
        self.cuts.setText("; ".join(map(number_text, intervals.cuts)))
        for field, bound in ((self.low, intervals.edges[0]), (self.high, intervals.edges[-1])):
            field.setText(number_text(bound) if math.isfinite(bound) else "")
        self.closed.set_value(intervals.closed)

    def _take_typed(self) -> None:
        if any(field.isModified() for field in (self.cuts, self.low, self.high)):
            self._take()

    def _take(self) -> None:
        if self._intervals is None:
            return
        with self._bench.reporting():
            cuts = parse_cuts(self.cuts.text()) if self.cuts.isModified() else self._intervals.cuts
            low = parse_number(self.low.text()) if self.low.text().strip() else -math.inf
            high = parse_number(self.high.text()) if self.high.text().strip() else math.inf
            if cuts and not low <= cuts[0] <= cuts[-1] <= high:
                raise NetworkError("Every cut must lie within the range. Widen the range, or move the cut.")
            closed = cast(Closed, self.closed.value)
            self.edited.emit(*with_bounds(self._intervals, cuts, closed, low, high))
        self.show_intervals(self._intervals)  # what was refused goes back to what it was

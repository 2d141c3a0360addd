"""Showing a finished search: the canvas, the tables under it, the transport, and the account of a step."""

from collections.abc import Callable
from functools import partial
from typing import cast

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QBoxLayout, QWidget

from bngui.analyses.discovery import pictures, words
from bngui.analyses.discovery.moments import Stride, edge_positions
from bngui.analyses.independence.answer import Line
from bngui.core.dag import Arc
from bngui.document.drawing import Drawing
from bngui.figures.figure import Figure
from bngui.figures.overlay import Tone
from bngui.models.adoption import Adoption
from bngui.models.discovery_model import Outcome, Replay
from bngui.models.workbench import Workbench
from bngui.views.canvas.canvas import Canvas
from bngui.views.discovery.account_view import AccountView
from bngui.views.discovery.members import Members
from bngui.views.discovery.reports import Reports
from bngui.views.widgets.actions import add_action
from bngui.views.widgets.fields import Choice
from bngui.views.widgets.transport import Transport

_STRIDES = {stride.value: f"By {stride}" for stride in Stride}


class ResultView(QObject):
    """Keeps the widgets in step with each other. The page places them."""

    def __init__(self, bench: Workbench, page: QWidget) -> None:
        super().__init__(page)
        self._bench = bench
        self._drawing_slot, self._wording_slot = bench.jobs.slot("", self), bench.jobs.slot("", self)
        self.outcome: Outcome | None = None
        self.drawing = Drawing()
        self.replay = Replay(bench.jobs, self)
        self.canvas, self.account = Canvas(bench), AccountView()
        self.reports = Reports(bench, self.canvas)
        self.members = Members(self._adopt)
        self.stride = Choice(_STRIDES, tip="How far one step goes")
        self.transport = Transport(self.replay)
        cast(QBoxLayout, self.transport.layout()).insertWidget(1, self.stride)
        for stride in Stride:
            add_action(self.transport, f"Step by {stride}", partial(self._set_stride, stride), menu="Run")
        self.stride.changed.connect(lambda key: self._set_stride(Stride(key)))
        self.replay.changed.connect(self._show_moment)
        self.reports.moment_chosen.connect(self._go_to)
        self.reports.tabs.changed.connect(self._change_table)
        self.members.changed.connect(self.replay.run_to_end)
        self.canvas.edge_clicked.connect(self._explain_edge)
        bench.selection.changed.connect(self._follow_selection)

    def show(self, outcome: Outcome | None, drawing: Drawing) -> None:
        self.drawing = drawing
        if outcome is self.outcome:
            self._show_moment()
            return
        self.outcome = outcome
        self.members.set_count(len(outcome.members) if outcome else 0)
        self.reports.show_outcome(outcome)
        self.replay.replay(outcome.found if outcome else None)

    def _set_stride(self, stride: Stride) -> None:
        self.stride.set_value(stride)
        self.replay.jump(self.replay.current or 0, stride)

    def _go_to(self, position: int) -> None:
        self.stride.set_value(Stride.TEST)
        self.replay.jump(position, Stride.TEST)

    def _explain_edge(self, edge: Arc) -> None:
        """Go to the step that drew or removed the edge."""
        if self.outcome is None or not set(edge) <= set(names := self.outcome.found.log.oracle.names):
            return
        found, drawn = self.outcome.found, edge_positions(self.outcome.found)
        removal = found.log.removals.get((names.index(min(edge)), names.index(max(edge))))
        if position := drawn.get(edge) or drawn.get(edge[::-1]) if removal is None else removal + 1:
            self._go_to(position)

    def _follow_selection(self) -> None:
        if self.members.browsing and self.canvas.isVisible():
            self._show_moment()

    def _change_table(self, key: str) -> None:
        if key == "errors":
            self.members.show_class()
        else:
            self._show_moment()

    def _show_moment(self) -> None:
        outcome, moment, drawing = self.outcome, self.replay.moment, self.drawing
        if outcome is None or moment is None:
            self._drawing_slot.cancel()
            self._wording_slot.cancel()
            self.canvas.clear()
            self.account.show_account(words.Account(""))
            return
        found, member, node = outcome.found, self.members.index, self._bench.selection.node
        draw: Callable[[], Figure] = partial(pictures.class_figure, found, drawing)
        word: Callable[[], words.Account] = partial(words.result, found, outcome.review)
        if not moment.is_last:
            draw, word = partial(pictures.moment_figure, moment, drawing), partial(words.account, moment)
        elif self.members.browsing:
            draw = partial(pictures.member_figure, found, outcome.members[member], drawing)
            word = partial(_with_tables, outcome, member, node)
        elif self.reports.tabs.value == "errors" and outcome.review is not None:
            draw = partial(pictures.fault_figure, found, outcome.review, drawing)
        self._wording_slot.title = "Fitting the member" if moment.is_last and self.members.browsing else ""
        self._drawing_slot.call(draw, self.canvas.show_figure)
        self._wording_slot.call(word, self.account.show_account, self._cannot_explain)
        self.reports.follow(moment.step.position)

    def _cannot_explain(self, error: Exception) -> None:
        self.account.show_account(words.Account("No tables", (Line(str(error), Tone.BAD),)))

    def _adopt(self) -> None:
        if self.outcome is not None:
            make = partial(self.outcome.to_adopt, self.members.index, self._bench.document.network)
            self._bench.shared(Adoption).adopt_made(make, self.drawing)


def _with_tables(outcome: Outcome, member: int, node: str | None) -> words.Account:
    return words.parameters(outcome.fitted(member), node, outcome.found.log.oracle.label)

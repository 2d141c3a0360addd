"""Watching EM: the graph, the curves, and a look inside each half step."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget, QWidget

from bngui.algorithms.parameters.laboratory import HalfStep
from bngui.algorithms.parameters.methods import EM, Estimate
from bngui.analyses.parameters.curves import em_chart
from bngui.analyses.parameters.story import learning_overlay, place, row_overlay, story
from bngui.analyses.parameters.tables import cpt_rows, curve_rows
from bngui.figures.overlay import Overlay, Tone
from bngui.models.em_watch import EmWatch
from bngui.models.workbench import Workbench
from bngui.views.canvas.document_canvas import DocumentCanvas
from bngui.views.parameters.common import LearningPage, export_figure, export_rows
from bngui.views.parameters.restarts_panel import RestartsPanel
from bngui.views.parameters.rows_panel import RowsPanel
from bngui.views.parameters.settings_form import SettingsForm
from bngui.views.parameters.table_panel import TablePanel
from bngui.views.widgets.actions import add_action, button, export_button
from bngui.views.widgets.boxes import STRETCH, column, frame, row, scrolling, split
from bngui.views.widgets.messages import Hint, Note, Stack
from bngui.views.widgets.plot import Plot, PlotPoint
from bngui.views.widgets.text import OneLine, label
from bngui.views.widgets.transport import Transport

_PURPOSE = "EM learns the CPTs from rows that have gaps, and here you can look inside each step."
_METHOD = "Complete rows are counted. Rows with gaps take EM, which guesses the gaps and refits in turns."
_MISSING = 0.3
_TABLE_TAB, _ROWS_TAB, _RESTARTS_TAB = range(3)


class EmPage(LearningPage):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, _PURPOSE, rows=1000, missing=_MISSING)
        self._charted: object = None
        self.watch = EmWatch(bench, self)
        self.stepper = self.watch.stepper
        self.canvas, self.plot = DocumentCanvas(bench), Plot(bench)
        self.transport = Transport(self.stepper, lambda half, _: place(half))
        self.content = split((self.canvas, 7), (self.plot, 3), vertical=True)
        self.stack.addWidget(self.content)
        self.run = add_action(
            self,
            "Run EM",
            self.watch.run,
            icon="play",
            menu="Run",
            tip="Play the first steps, then run to the end",
        )
        self.use = add_action(
            self,
            "Use these tables",
            self._use,
            icon="check",
            tip="Put the tables of this step in the network",
        )
        self.exports = [
            add_action(self, "Export the curves as a figure…", self._export_figure),
            add_action(self, "Export the curves as CSV…", self._export_curves),
            add_action(self, "Export the tables as CSV…", self._export_tables),
        ]
        self.arrange(self.stack, self._inspector(), top=self.data_bar, bottom=self.transport)
        self.no_rows.first_step.triggered.connect(self.watch.run_on_new_rows)
        self.table.hiding.connect(self.watch.run_on_new_rows)
        self.restarts.run.triggered.connect(self._watch_restarts)
        self.plot.pressed.connect(self._scrub)
        self.plot.dragged.connect(self._scrub)
        self.table.parents_lit.connect(self.canvas.light)
        for click in (self.canvas.node_clicked, self.canvas.state_clicked):
            click.connect(lambda: self.tabs.setCurrentIndex(_TABLE_TAB))
        for part in (self.stepper, self.rows, self.restarts, self.table.beside):
            part.changed.connect(self._draw)
        self.tabs.currentChanged.connect(self._draw)
        self.follow(bench.selection.changed)

    def _inspector(self) -> QWidget:
        self.headline, self.words, self.note = OneLine(role="title"), label(), Note()
        self.words.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.words.setMinimumHeight(4 * self.words.fontMetrics().lineSpacing() + 4)
        self.table, self.rows = TablePanel(self.bench, self), RowsPanel(self.bench)
        self.restarts, self.settings = RestartsPanel(self.bench, self), SettingsForm(self.bench)
        self._stacks = [
            Stack(Hint("table-large", "", "The selected node's learned table will stand here."), self.table),
            Stack(Hint("table-question", "", "Each row's weighted completions will stand here."), self.rows),
        ]
        self.tabs = QTabWidget()
        panes = (*self._stacks, self.restarts, scrolling(self.settings, STRETCH))
        for pane, title in zip(panes, ("Table", "Rows", "Restarts", "Settings"), strict=True):
            number = self.tabs.addTab(pane, title)
            show = partial(self.tabs.setCurrentIndex, number)
            add_action(self, f"Show the {title} tab", show, keys=f"Alt+{number + 1}", menu="View")
        self._buttons = frame(row(button(self.run, "primary"), button(self.use), STRETCH))
        heading = row((self.headline, 1), export_button(*self.exports))
        top = column(heading, self.words, self._buttons, spacing=6, margin=12)
        # The note comes last, so that no control moves from under the pointer when it appears.
        return frame(column(top, (self.tabs, 1), column(self.note, margin=8), spacing=0), "panel")

    def refresh(self) -> None:
        inputs = self.choices.inputs
        self.restarts.follow(inputs)
        self.watch.follow(inputs)
        self._draw()

    def _draw(self) -> None:
        if not self.isVisible():
            self.invalidate()
            return
        half = self.stepper.current
        if half is not None and half.network.dag != self.bench.document.network.dag:
            half = None
        self.show_content(self.content, self.stepper.error)
        working = self.stack.currentWidget() is self.content
        counted = half is not None and half.is_counted
        self._buttons.setVisible(working)
        self.transport.setVisible(working and not counted)
        self.run.setEnabled(working and not counted)
        self.use.setEnabled(
            half is not None and half.point.number > 0 and half.network != self.bench.document.network
        )
        for action in self.exports:
            action.setEnabled(half is not None)
        for stack in self._stacks:
            stack.setCurrentIndex(0 if half is None else 1)
        self.table.show_half(half)
        if half is None:
            self._draw_nothing(working)
        else:
            self._draw_half(half)

    def _draw_half(self, half: HalfStep) -> None:
        headline, words = story(half, self.bench.document.drawing)
        self.headline.setText(headline)
        self.words.setText(words)
        self._advise(half)
        if by_row := self.tabs.currentIndex() == _ROWS_TAB:
            self.rows.show_half(half)
        overlay = row_overlay(half, self.rows.found) if by_row and self.rows.found else learning_overlay(half)
        self.canvas.set_overlay(overlay, caption=f"{headline}. {self.provenance()}")
        self.plot.setVisible(not half.is_counted or bool(half.errors))
        latest = self.stepper.history[-1].point
        if self._charted != (charted := (half, latest, len(self.restarts.results))):
            self._charted = charted
            self.plot.show_chart(em_chart(latest, half, self.restarts.results))

    def _draw_nothing(self, working: bool) -> None:
        self.headline.setText("Working…" if working else "Learn the tables")
        self.words.setText(_METHOD)
        self.note.say("")
        self._charted = None
        self.plot.show_chart(None)
        # The nodes keep their shapes, or the graph would jump between two runs.
        old = self.canvas.figure.overlay
        empty = {node: replace(bars, values=None) for node, bars in old.bars.items()}
        self.canvas.set_overlay(Overlay(bars=empty, legend=old.legend))

    def _advise(self, half: HalfStep) -> None:
        lab, source = half.laboratory, self.data_bar.data.source
        if half.is_counted and source.sample and not source.imputation:
            advice = "EM has work to do only where there are gaps."
            self.note.say(advice, Tone.OTHER, f"Forget {_MISSING:.0%} of the cells", self._forget_cells)
        elif cautions := lab.cautions(half.step, self.bench.document.drawing.label):
            self.note.say(" ".join(cautions), Tone.WARN)
        elif lab.hidden and self.stepper.at_end and not self.restarts.results:
            advice = "With a hidden node, quite different tables may fit as well, or better."
            self.note.say(advice, Tone.OTHER, "Try other starts", self.restarts.run.trigger)
        else:
            self.note.say("")

    def _forget_cells(self) -> None:
        data = self.data_bar.data
        if recipe := data.source.sample:
            data.use("Forget some cells", replace(data.source, sample=replace(recipe, missing=_MISSING)))
            self.watch.run_on_new_rows()

    def _watch_restarts(self) -> None:
        self.tabs.setCurrentIndex(_RESTARTS_TAB)
        self.tabs.setFocus()
        self.stepper.run_to_end()

    def _scrub(self, point: PlotPoint) -> None:
        history = self.stepper.history
        if history and point.axes < 3:
            self.stepper.go_to(min(range(len(history)), key=lambda i: abs(history[i].point.number - point.x)))

    def _use(self) -> None:
        if half := self.stepper.current:
            self.stepper.pause()
            self.bench.edit("Use the learned tables", self.bench.document.with_network(half.network))
            self.bench.notify(
                "The network now has the learned tables. Undo brings back the old ones.", Tone.GOOD
            )

    def _export_figure(self) -> None:
        export_figure(self, self.plot.chart, "em-curves", self.provenance(), height=280)

    def _export_curves(self) -> None:
        curves = {restart.seed: restart.curve for restart in self.restarts.results}
        curves[self.choices.settings.seed or 0] = self.stepper.history[-1].point.curve()
        export_rows(self, curve_rows(curves), "em-curves", self.provenance())

    def _export_tables(self) -> None:
        if half := self.stepper.current:
            estimate = Estimate(half.network, half.step.counts, half.point.distance)
            rows = cpt_rows(half.laboratory, {"Counted" if half.is_counted else EM: estimate})
            export_rows(self, rows, "learned-tables", f"{place(half)}. {self.provenance()}")

"""Sweeps over the sample size, β, ESS and USS."""

from PySide6.QtWidgets import QLineEdit

from bngui.algorithms.structure.comparison.sweep import AXES, MEASURES
from bngui.analyses.comparison.sweeps import Supply, parse_values
from bngui.analyses.comparison.words import sweep_shortfall
from bngui.analyses.structure.results import stage
from bngui.figures.overlay import Tone
from bngui.models.compare_model import CompareModel
from bngui.models.workbench import Workbench
from bngui.views.compare.contenders import Contenders
from bngui.views.compare.shortfall import ShortfallNote
from bngui.views.compare.sweep_view import SweepView
from bngui.views.data.data_bar import DataBar
from bngui.views.data.no_rows import NoRows
from bngui.views.page import Page
from bngui.views.widgets.actions import add_action, button
from bngui.views.widgets.boxes import STRETCH, column, form, frame, row, scrolling
from bngui.views.widgets.fields import Choice, NumberField
from bngui.views.widgets.messages import Hint, Note, Stack
from bngui.views.widgets.text import label

_PURPOSE = "One sample can mislead. A sweep learns from many, at each sample size or value of a parameter."


class SweepPage(Page):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.model = bench.shared(CompareModel)
        self._ran_on: object = None
        self._has_truth: bool | None = None
        self.run = add_action(self, "Run the sweep", self._run, keys="F9", icon="play", menu="Run")
        self.view = SweepView(
            bench, Hint("chart-line", "Which criterion is best, and when?", _PURPOSE, self.run)
        )
        self.axis = Choice({key: axis.title for key, axis in AXES.items()}, "What changes along the chart")
        self.values = QLineEdit()
        self.values.setToolTip("Type your own values, with blanks between them")
        self.measure = Choice(tip="What the chart shows; changing it needs no new run")
        self.repeats = NumberField(10, 1, 1000, tip="How many samples to draw for each point")
        self.note, self.verdict, self._method = Note(), Note(), label(role="small")
        self.shortfall = ShortfallNote(self.model)
        self.data_bar = DataBar(bench)
        self._no_rows = NoRows(self.data_bar, _PURPOSE, "three-connections")
        self._stack = Stack(self._no_rows, self.view)
        self.contenders = Contenders(bench)
        inspector = scrolling(
            form(("Vary", self.axis), ("At", self.values), ("Show", self.measure), ("Seeds", self.repeats)),
            row(button(self.run, "primary"), (self._method, 1)),
            self.verdict,
            self.shortfall,
            frame(role="rule"),
            self.contenders,
            STRETCH,
        )
        self.arrange(frame(column(self.note, (self._stack, 1), spacing=0)), inspector, top=self.data_bar)
        self.measure.changed.connect(self.view.show_measure)
        self.axis.changed.connect(self.values.clear)
        self.values.returnPressed.connect(self.run.trigger)
        for field in (self.model, self.axis, self.repeats):
            self.follow(field.changed)
        self.follow(self.values.textChanged)
        self.follow(self.view.advanced)
        bench.model.replaced.connect(self._forget)

    def refresh(self) -> None:
        model, supply, axis = self.model, self._supply(), self.axis.value
        self._stack.setCurrentWidget(self.view if model.data.loaded else self._no_rows)
        self.run.setEnabled(supply is not None and bool(model.specs))
        self._offer_measures()
        usual = supply.usual_values(axis) if supply else AXES[axis].values
        self.values.setPlaceholderText("  ".join(f"{value:.10g}" for value in usual))
        self._method.setText(supply.method(axis) if supply else "")
        self._show_findings()

    def _show_findings(self) -> None:
        """Outdated findings are greyed and not removed, or the controls would jump under the pointer."""
        view, stale = self.view, self._ran_on != self._inputs()
        finished = None if view.slot.running else view.sweep
        self.verdict.say(f"Best on average:\n{view.verdict}" if finished and view.verdict else "")
        if finished is None or not stale:
            self.shortfall.warn(sweep_shortfall(finished) if finished else "")
        for finding in (self.verdict, self.shortfall):
            finding.setEnabled(not stale)
        if view.sweep is not None and stale:
            self.note.say("The chart is from earlier rows or settings. F9 runs it again.", Tone.WARN)
        else:
            self.note.say("Stopped: not every seed was reached." if view.stopped else "", Tone.WARN)

    def _offer_measures(self) -> None:
        has_truth = self.model.truth is not None
        self.measure.set_options(
            {key: m.title for key, m in MEASURES.items() if has_truth or not m.needs_truth}
        )
        if has_truth != self._has_truth:
            self._has_truth = has_truth
            self.measure.set_value("shd" if has_truth else "held-out")
            self.view.show_measure(self.measure.value)

    def _supply(self) -> Supply | None:
        data = self.model.data
        return None if data.dataset is None else Supply(data.dataset, data.source)

    def _inputs(self) -> object:
        fields = self.axis.value, self.values.text(), self.repeats.whole
        return self.model.data.dataset, self.model.specs, self.model.contest, fields

    def _run(self) -> None:
        if (supply := self._supply()) is None:
            return
        specs, contest, drawing = self.model.specs, self.model.contest, self.bench.document.drawing
        axis, typed, repeats = self.axis.value, self.values.text(), self.repeats.whole
        self._ran_on = self._inputs()
        self.view.start(
            lambda: supply.sweep(specs, contest, axis, parse_values(typed), repeats),
            contest.true_dag,
            lambda: stage(supply.data, drawing),
        )

    def _forget(self) -> None:
        self.values.clear()
        self.view.clear()

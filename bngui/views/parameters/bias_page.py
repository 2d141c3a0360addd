"""The truth, EM, complete cases and available cases side by side, under each way of forgetting."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QSizePolicy

from bngui.algorithms.parameters.methods import Comparison, compare_methods, telling_rule
from bngui.analyses.parameters.comparisons import methods_chart
from bngui.analyses.parameters.grids import methods_grid
from bngui.analyses.parameters.tables import cpt_rows
from bngui.core.errors import BnguiError
from bngui.data.forgetting import Forgetting, Way
from bngui.figures.network.cpt import CptContent
from bngui.figures.overlay import Tone
from bngui.models.parameter_choices import Inputs
from bngui.models.workbench import Workbench
from bngui.views.parameters.common import LearningPage, NodeChoice, export_figure, export_rows
from bngui.views.parameters.settings_form import SettingsForm
from bngui.views.widgets.actions import add_action, button, export_button
from bngui.views.widgets.boxes import STRETCH, Disclosure, column, form, frame, row, scrolling, split
from bngui.views.widgets.messages import Note
from bngui.views.widgets.plot import Plot
from bngui.views.widgets.table import ResultTable
from bngui.views.widgets.text import OneLine, label

_PURPOSE = "Dropping the rows that have gaps can bias the tables; here EM stands beside two ways of doing so."
_METHODS = (
    "Complete cases keeps only the rows with no gap. Available cases keeps, for each table, the rows that "
    "observe the node and its parents. EM keeps every row."
)
_WAYS = {
    Way.RANDOM: (
        "At random",
        "Missing completely at random: no method is biased, but dropping rows wastes them.",
    ),
    Way.BY_OTHER: (
        "By another node",
        "Missing at random: the rows that remain whole are no fair sample, so dropping the others is biased. "
        "EM is not, since it sees what the gaps depend on.",
    ),
    Way.BY_VALUE: (
        "By its own value",
        "Missing not at random: every method is biased, EM too, since the gap itself says something.",
    ),
    Way.HIDDEN: (
        "Hide it",
        "No row is complete, so only EM has anything to go on, and it may not be enough.",
    ),
}


class BiasPage(LearningPage):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, _PURPOSE, rows=5000, missing=0.3)
        self._slot, self._choosing = bench.jobs.slot("Comparing the methods", self), bench.jobs.slot("", self)
        self._inputs: Inputs | None = None
        self._error: BnguiError | None = None
        self._shown: object = None
        self.result: Comparison | None = None
        self.plot, self.table = Plot(bench, "Learning the tables in three ways…"), ResultTable()
        self.formula, self.node = OneLine(role="heading"), NodeChoice(bench)
        self.lesson, self.cautions = Note(), Note()
        lower = frame(column(self.formula, (self.table, 1), spacing=6, margin=10), "panel")
        self.content = split((self.plot, 1), (lower, 1), vertical=True)
        self.stack.addWidget(self.content)
        self.ways = {
            way: add_action(
                self,
                f"Forget the node: {text.lower()}",
                partial(self._forget, way),
                tip=lesson,
                checked=False,
            )
            for way, (text, lesson) in _WAYS.items()
        }
        buttons = [button(action, text=_WAYS[way][0]) for way, action in self.ways.items()]
        for each in buttons:
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.exports = [
            add_action(self, "Export the figure…", self._export_figure),
            add_action(self, "Export the tables…", self._export_tables),
        ]
        inspector = scrolling(
            row((OneLine("Dropping rows", "title"), 1), export_button(*self.exports)),
            label(_METHODS, "muted"),
            form(("Node", self.node)),
            label("Forget this node's values", "heading"),
            row(*buttons[:2]),
            row(*buttons[2:]),
            self.lesson,
            self.cautions,
            Disclosure("EM settings", SettingsForm(bench)),
            STRETCH,
        )
        self.arrange(self.stack, inspector, top=self.data_bar)
        self._slot.cancelled.connect(
            lambda: self._take(None, BnguiError("It was stopped. Change a setting to start again."))
        )
        self.follow(bench.selection.changed)

    def refresh(self) -> None:
        if (inputs := self.choices.inputs) != self._inputs:
            self._inputs, self.result, self._error = inputs, None, None
            self._slot.cancel()
            if inputs is not None:
                self._slot.call(
                    lambda: compare_methods(inputs.laboratory()), self._take, partial(self._take, None)
                )
        node = self.node.follow()
        self.show_content(self.content, self._error)
        self._show_ways(node)
        self._show_result(node)

    def _take(self, result: Comparison | None, error: BnguiError | None = None) -> None:
        self.result, self._error = result, error
        self.invalidate()

    def _show_ways(self, node: str) -> None:
        source = self.data_bar.data.source
        for way, action in self.ways.items():
            action.setEnabled(source.sample is not None and node in source.sample.network.dag)
            action.setChecked(any(rule.way == way and node in rule.columns for rule in source.forgetting))
        lessons = [f"{self._in_labels(rule)}. {_WAYS[rule.way][1]}" for rule in source.forgetting]
        if source and not source.sample:
            lessons.append("A table that was opened has no known truth. Sample to measure the bias.")
        self.lesson.say("\n".join(lessons), Tone.OTHER)

    def _in_labels(self, rule: Forgetting) -> Forgetting:
        """A sample's columns are nodes. Two of those may share a label, and then they keep their names."""
        title = self.bench.document.drawing.label
        columns, cause = tuple(map(title, rule.columns)), title(rule.cause)
        return rule if cause in columns else replace(rule, columns=columns, cause=cause)

    def _show_result(self, node: str) -> None:
        result, drawing = self.result, self.bench.document.drawing
        if self._shown == (shown := (result, node, drawing.labels)):
            return
        self._shown = shown
        for action in self.exports:
            action.setEnabled(result is not None)
        if result is None:
            self.formula.setText("")
            self.table.set_rows([], [])
            self.plot.show_chart(None)
            self.cautions.say("")
            return
        lab, last = result.laboratory, result.last
        unfinished = [] if last.is_final else [last.reason]
        self.cautions.say(" ".join([*unfinished, *lab.cautions(last, drawing.label)]), Tone.WARN)
        true = lab.truth.tables.get(node) if lab.truth else None
        content = CptContent(last.network, node, truth=true, drawing=drawing)
        self.formula.setText(content.formula)
        self.table.set_rows(*methods_grid(result, content))
        self.plot.show_chart(methods_chart(result, node, content.title))

    def _forget(self, way: Way) -> None:
        data, node = self.data_bar.data, self.node.value
        source, recipe = data.source, data.source.sample
        self._show_ways(node)  # a button is down only once its rule is in force
        if recipe is None:
            return

        def use(rule: Forgetting) -> None:
            if data.source is source:
                sample = replace(recipe, missing=0.0)
                data.use("Forget values", replace(source, sample=sample, forgetting=(rule,), imputation=None))

        self._choosing.call(lambda: telling_rule(recipe.network, node, way), use)

    def _export_figure(self) -> None:
        export_figure(self, self.plot.chart, "methods", self.provenance(), height=400)

    def _export_tables(self) -> None:
        if result := self.result:
            export_rows(self, cpt_rows(result.laboratory, result.estimates), "methods", self.provenance())

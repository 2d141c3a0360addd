"""One probability of a CPT: its prior, its likelihood and its posterior."""

from dataclasses import dataclass, replace

from bngui.algorithms.parameters.beta import Updating
from bngui.algorithms.parameters.tables import uniform_cpt, with_cell
from bngui.analyses.parameters.updating import counted_table, updating_chart
from bngui.core.errors import BnguiError
from bngui.figures.charts import Chart
from bngui.figures.network.cpt import CptContent
from bngui.figures.overlay import Tone
from bngui.models.workbench import Workbench
from bngui.views.cpt.view import CptView
from bngui.views.data.data_bar import DataBar
from bngui.views.page import Page
from bngui.views.parameters.common import NodeChoice, export_figure, export_rows
from bngui.views.parameters.prior_form import PriorForm
from bngui.views.widgets.actions import add_action, button, export_button
from bngui.views.widgets.boxes import STRETCH, form, row, scrolling, split
from bngui.views.widgets.fields import NumberField
from bngui.views.widgets.messages import Hint, Note, Stack
from bngui.views.widgets.plot import Plot
from bngui.views.widgets.table import ResultTable
from bngui.views.widgets.text import OneLine, label

_MEAN = 1  # the place of the posterior mean among the estimates


@dataclass(frozen=True)
class _Result:
    updating: Updating
    estimates: dict[str, float | None]
    interval: tuple[float, float]
    chart: Chart


class PriorPage(Page):
    """The counts come from the chosen cell of the table, or are typed; so the page works with no data too."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._counting, self._updating = bench.jobs.slot("Counting", self), bench.jobs.slot("", self)
        self._counted: object = None
        self.content: CptContent | None = None
        self.result: _Result | None = None
        self.data_bar, self.node, self.prior = DataBar(bench, rows=50), NodeChoice(bench), PriorForm()
        self.successes = NumberField(
            3, 0, 1e12, decimals=3, tip="The cases of this row in which the state occurred"
        )
        self.failures = NumberField(7, 0, 1e12, decimals=3, tip="The cases of this row with another state")
        self.level = NumberField(
            95, 1, 99.9, decimals=1, suffix="%", tip="The posterior probability inside the interval"
        )
        self.plot, self.table, self.estimates, self.note = Plot(bench), CptView(bench), ResultTable(), Note()
        self.table.sentence.hide()
        self.worth, self.interval = label(role="small"), label(wrap=False)
        self.hint = Hint("chart-bell-curve", "", "", self.example_action("asia"))
        self.below = Stack(self.hint, self.table)
        self.use = add_action(
            self, "Use this estimate", self._use, icon="check", tip="Put the chosen estimate in the CPT"
        )
        self.exports = [
            add_action(
                self,
                "Export the figure…",
                lambda: export_figure(self, self.plot.chart, "posterior", self._provenance(), 480),
            ),
            add_action(
                self,
                "Export the estimates…",
                lambda: export_rows(self, self.estimates.plain_rows(), "estimates", self._provenance()),
            ),
        ]
        inspector = scrolling(
            row((OneLine("Prior and posterior", "title"), 1), export_button(*self.exports)),
            form(("Node", self.node)),
            label("Prior", "heading"),
            self.prior,
            self.worth,
            self.note,
            label("Cases", "heading"),
            form(("In the state", self.successes), ("In the others", self.failures)),
            self.estimates,
            form(("Credible interval", row(self.level, (self.interval, 1)))),
            row(button(self.use), STRETCH),
            STRETCH,
        )
        self.arrange(split((self.plot, 2), (self.below, 1), vertical=True), inspector, top=self.data_bar)
        for field in (self.successes, self.failures, self.level):
            field.setMinimumWidth(70)
            field.changed.connect(self._update)
        self.prior.changed.connect(self._update)
        self.table.grid.selectionModel().currentChanged.connect(self._take_counts)
        self.table.cpt.modelReset.connect(lambda: self.table.grid.setCurrentIndex(self.table.cpt.index(0, 0)))
        self.follow(self.data_bar.data.changed)
        self.follow(bench.selection.changed)

    def refresh(self) -> None:
        document, node, data = self.bench.document, self.node.follow(), self.data_bar.data.dataset
        network = document.network
        # With rows, the table shown is the counted one, which the network's own numbers do not affect.
        inputs = (network.dag, network.all_states, node, data or network, document.drawing.labels)
        if inputs == self._counted:
            return
        self._counted, self.content = inputs, None
        self.use.setEnabled(False)
        if node:
            self._counting.call(
                lambda: replace(counted_table(network, node, data), drawing=document.drawing),
                self._show_table,
                self._lack_table,
            )
        else:
            self._counting.cancel()
            self._lack_table("Open a network to take the counts from its tables, or type them on the right.")

    def _lack_table(self, reason: BnguiError | str) -> None:
        self.hint.say("No table", str(reason))
        self.below.setCurrentWidget(self.hint)
        self._update()

    def _show_table(self, content: CptContent) -> None:
        self.content = content
        self.table.show_content(content)
        self.table.size_line.setText(
            "Click a cell. Type its counts, or get some rows."
            if content.counts is None
            else "Click a cell. Counted from the rows that observe the node and its parents."
        )
        self.below.setCurrentWidget(self.table)
        self._take_counts()

    def _cell(self, content: CptContent) -> tuple[tuple[int, ...], int]:
        index = self.table.grid.currentIndex()
        return self.table.cpt.place(max(index.row(), 0)), min(max(index.column(), 0), len(content.states) - 1)

    def _take_counts(self) -> None:
        if (content := self.content) is not None and content.counts is not None:
            place, state = self._cell(content)
            self.successes.set_value(content.counts[place][state])
            self.failures.set_value(content.counts[place].sum() - content.counts[place][state])
        self._update()

    def _update(self) -> None:
        title, truth = "One probability", None
        if (content := self.content) is not None:
            place, state = self._cell(content)
            title = content.entry((*place, state))
            truth = None if content.truth is None else float(content.truth[place][state])
        make_prior, level = self.prior.maker(), self.level.value() / 100
        successes, failures = self.successes.value(), self.failures.value()

        def compute() -> _Result:
            updating = Updating(make_prior(), successes, failures)
            chart = updating_chart(updating, title, level, truth)
            return _Result(updating, updating.estimates, updating.posterior.interval(level), chart)

        self._updating.call(compute, self._show_result, self._refuse)

    def _show_result(self, result: _Result) -> None:
        prior = result.updating.prior
        self._set_result(result)
        self.worth.setText(f"That is {prior}, which weighs as much as {prior.alpha + prior.beta:,.4g} cases.")
        self.interval.setText("{:.3f} to {:.3f}".format(*result.interval))
        self.note.say("")

    def _refuse(self, error: BnguiError) -> None:
        self.plot.hint = str(error)
        self._set_result(None)
        self.worth.clear()
        self.interval.clear()
        self.note.say(str(error), Tone.BAD)

    def _set_result(self, result: _Result | None) -> None:
        self.result, estimates = result, result.estimates if result else {}
        rows = [[name, "–" if value is None else f"{value:.4f}"] for name, value in estimates.items()]
        self.estimates.set_rows(["Estimate", "Value"], rows)
        self.estimates.fit_height()
        if not self.estimates.currentIndex().isValid():
            self.estimates.selectRow(_MEAN)
        self.plot.show_chart(result.chart if result else None)
        self.use.setEnabled(result is not None and self.content is not None)
        for action in self.exports:
            action.setEnabled(result is not None)

    def _use(self) -> None:
        content, document = self.content, self.bench.document
        if content is None or self.result is None:
            return
        chosen = dict(enumerate(self.result.estimates.values())).get(self.estimates.currentIndex().row())
        if chosen is None:
            self.bench.notify("Choose an estimate that has one value.", Tone.WARN)
            return
        network, node, (place, state) = content.network, content.node, self._cell(content)
        table = document.network.cpts.get(node, uniform_cpt(network, node)).copy()
        with self.bench.reporting():
            table[place] = with_cell(table[place], state, chosen)
            edited = network.with_cpts({**dict.fromkeys(network.cpts), **document.network.cpts, node: table})
            self.bench.edit(f"Use an estimate in {content.title}", document.with_network(edited))
            self.bench.notify(f"{content.entry((*place, state))} is now {chosen:.4f}.", Tone.GOOD)

    def _provenance(self) -> str:
        assert self.result is not None
        interval = f"{self.level.value():g}% credible interval {self.interval.text()}"
        return f"Prior given as {self.prior.way.currentText().lower()}: {self.result.updating}; {interval}."

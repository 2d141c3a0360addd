"""The map of the gaps, and the ways to make and to fill them."""

from dataclasses import replace

from bngui.algorithms.data.impute import share_restored
from bngui.analyses.rows import Loaded
from bngui.core.tone import Tone
from bngui.data.dataset import Dataset
from bngui.document.data_source import Imputation
from bngui.figures.data.charts import distribution_chart, gap_map
from bngui.models.latest import Latest
from bngui.models.workbench import Workbench
from bngui.views.data.data_page import DataPage
from bngui.views.data.forgetting_form import ForgettingForm
from bngui.views.widgets.actions import add_action
from bngui.views.widgets.boxes import STRETCH, bar, column, form, frame, scrolling, split
from bngui.views.widgets.exporting import export_chart
from bngui.views.widgets.fields import Choice
from bngui.views.widgets.messages import Note
from bngui.views.widgets.plot import Plot, PlotPoint
from bngui.views.widgets.text import label

_MOST_COLUMNS_TO_MAP_ALL = 16  # of a wider table, the map leaves out the columns with no gap
_FILLINGS = {
    "": ("Leave them", "Learning uses rows with gaps as they are, which is usually best."),
    "central": ("Mode or median", "Each column's commonest state, or the median of its numbers."),
    "likeliest": ("Likeliest, by the network", "The jointly likeliest states, given the rest of the row."),
    "drawn": (
        "Drawn from the network",
        "A draw from the posterior given the rest of the row, which keeps the spread.",
    ),
}


class GapsPage(DataPage):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, "See where values are missing, forget some on purpose, or fill them in.", 0.3)
        self.map = Plot(bench)
        self.effect = Plot(bench, "This column is empty.")
        self.order = Choice(tip="Ordering the rows by a column shows whether the gaps depend on it")
        self.column = Choice(tip="The column whose distribution is shown below")
        self.forgetting = ForgettingForm(bench)
        self.filling = Choice(_FILLINGS)
        self._explanation = label("", "small")
        self.verdict = Note()
        self.problems = Note()
        self._restored: Latest[float | None] = Latest(bench.jobs, self)
        self._restored.changed.connect(self.invalidate)
        self._mapped: tuple[str, ...] = ()
        self._drawn: object = None
        self.order.changed.connect(self.refresh)
        self.column.changed.connect(self.data.choose_column)
        self.filling.changed.connect(self._fill)
        self.map.pressed.connect(self._choose)
        exports = self.export_button(
            add_action(self.map, "Export the map…", lambda: self._export(self.map, "gaps"), menu="File"),
            add_action(
                self.effect,
                "Export the distribution…",
                lambda: self._export(self.effect, "distribution"),
                menu="File",
            ),
        )
        tools = bar(
            label("Order", "muted", wrap=False),
            self.order,
            label("Column", "muted", wrap=False),
            self.column,
            STRETCH,
            exports,
        )
        content = frame(column(tools, (split((self.map, 3), (self.effect, 2), vertical=True), 1), spacing=0))
        self.arrange_rows(
            content,
            scrolling(
                self.problems,
                label("Forget", "heading"),
                self.forgetting,
                label("Fill in", "heading"),
                form(("Gaps", self.filling)),
                self._explanation,
                self.verdict,
                STRETCH,
            ),
        )

    def show_rows(self, loaded: Loaded) -> None:
        data = loaded.unfilled
        name = self.data.column
        imputation = self.data.source.imputation
        whole = data.complete or data
        self.forgetting.show_rows(data)
        self.problems.say("\n\n".join(loaded.problems), Tone.WARN)
        self.order.set_options(
            {"": "As in the table"} | {each: f"By {each}" for each in whole.usable().names}
        )
        self.column.set_options({each: each for each in data.names})
        self.column.set_value(name)
        self.filling.set_value(imputation.method if imputation else "")
        self._explanation.setText(_FILLINGS.get(self.filling.value, ("", ""))[1])
        self._judge(loaded)
        if self._drawn == (drawn := (loaded.data, name, self.order.value)):
            return
        self._drawn = drawn
        gapped = [each.name for each in data.columns if each.gap_count]
        self._mapped = tuple(gapped) if gapped and len(data.names) > _MOST_COLUMNS_TO_MAP_ALL else data.names
        order_by = whole.column(self.order.value) if self.order.value else None
        self.map.show_chart(gap_map(data, self._mapped, order_by, name))
        stages: dict[str, Dataset | None] = {
            "Before forgetting": data.complete,
            "Values that remain": data,
            "With the gaps filled": loaded.data if loaded.data is not data else None,
        }
        versions = {title: stage.column(name) for title, stage in stages.items() if stage is not None}
        self.effect.show_chart(
            distribution_chart(versions, data.weights, name) if data.column(name).states else None
        )

    def _judge(self, loaded: Loaded) -> None:
        imputation = loaded.source.imputation
        if imputation is None or loaded.data is loaded.unfilled:
            self.verdict.say("")
        elif imputation.network not in (None, self.bench.document.network):
            stale = "The network has changed since it filled these gaps."
            self.verdict.say(stale, Tone.WARN, "Fill them again", lambda: self._fill(imputation.method))
        else:
            self._restored.follow(loaded.data, lambda: share_restored(loaded.unfilled, loaded.data))
            self._report(None if self._restored.pending else self._restored.value, loaded)

    def _report(self, share: float | None, loaded: Loaded) -> None:
        parts = ["Learning now takes the filled values for observed ones."]
        if share is not None:
            parts.insert(0, f"{share:.1%} of the forgotten values came back right.")
        if loaded.data.gap_share and loaded.source.imputation and loaded.source.imputation.network:
            parts.append(
                "Gaps stay in a column that is no node, and in a row that the network calls impossible."
            )
        self.verdict.say(" ".join(parts))

    def _fill(self, method: str) -> None:
        network = None if method == "central" else self.bench.document.network
        imputation = Imputation(method, network) if method else None
        self.data.use(
            "Fill the gaps" if method else "Leave the gaps", replace(self.data.source, imputation=imputation)
        )

    def _choose(self, point: PlotPoint) -> None:
        if 0 <= (place := round(point.y)) < len(self._mapped):
            self.data.choose_column(self._mapped[place])

    def _export(self, plot: Plot, name: str) -> None:
        if plot.chart is not None:
            export_chart(self.bench, self, plot.chart, name)

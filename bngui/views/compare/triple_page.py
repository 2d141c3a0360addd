"""All 25 graphs on three chosen variables."""

from bngui.algorithms.structure.comparison.contest import contender_label, is_scored, name_of
from bngui.algorithms.structure.comparison.sweep import subsets_of
from bngui.algorithms.structure.comparison.triples import Triple, rank_triple, telling_triple
from bngui.analyses.comparison.charts import LETTERS, triple_chart
from bngui.analyses.comparison.tables import triple_table
from bngui.core.errors import BnguiError
from bngui.models.compare_model import CompareModel
from bngui.models.workbench import Workbench
from bngui.views.compare.contenders import Contenders
from bngui.views.compare.sample_size import SampleSize
from bngui.views.data.data_bar import DataBar
from bngui.views.data.no_rows import NoRows
from bngui.views.page import Page
from bngui.views.widgets.actions import add_action, export_button
from bngui.views.widgets.boxes import STRETCH, form, row, scrolling
from bngui.views.widgets.exporting import export_chart, export_grid
from bngui.views.widgets.fields import Choice
from bngui.views.widgets.messages import Stack
from bngui.views.widgets.plot import Plot
from bngui.views.widgets.text import label

_READING = (
    "Graphs in one row claim the same independencies. A cell gives the class's rank, and how far its best "
    "graph lies behind the winner."
)


class TriplePage(Page):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.model = bench.shared(CompareModel)
        self.triple: Triple | None = None
        self._asked: object = None
        self._columns: tuple[str, ...] = ()
        self._slot = bench.jobs.slot("Scoring the 25 graphs", self)
        self._slot.cancelled.connect(lambda: self._show_nothing("Stopped. Change a setting to start again."))
        self.plot = Plot(bench)
        self.variables = [Choice() for _ in LETTERS]
        self.first = Choice(tip="The criterion that orders the rows, and ranks the single graphs")
        self.sample_size, self.contenders = SampleSize(bench), Contenders(bench, searching=False)
        self._exports = [
            add_action(self, "Export the figure…", self._export_chart, icon="image-outline"),
            add_action(self, "Export all 25 scores…", self._export_scores, icon="table-arrow-right"),
        ]
        self.data_bar = DataBar(bench)
        self._no_rows = NoRows(self.data_bar, "The graphs are scored on rows of data.", "three-connections")
        self._stack = Stack(self._no_rows, self.plot)
        inspector = scrolling(
            form(*zip(LETTERS, self.variables, strict=True), ("Order by", self.first)),
            label(_READING, "small"),
            self.sample_size,
            self.contenders,
            row(export_button(*self._exports), STRETCH),
            STRETCH,
        )
        self.arrange(self._stack, inspector, top=self.data_bar)
        self.first.changed.connect(self._draw)
        for signal in (
            self.model.changed,
            self.sample_size.changed,
            *(each.changed for each in self.variables),
        ):
            self.follow(signal)

    def refresh(self) -> None:
        model, data = self.model, self.model.data.dataset
        self._stack.setCurrentWidget(self.plot if model.data.loaded else self._no_rows)
        if data is None:
            self._slot.cancel()
            self._asked = None
            if model.data.loaded is None:
                self._show_nothing("")
            return
        self._offer_columns(data.usable().names)
        nodes, specs = [each.value for each in self.variables], list(filter(is_scored, model.specs))
        contest, rows = model.contest, self.sample_size.subset
        self.first.set_options({name_of(spec): contender_label(spec) for spec in specs})
        if self._asked != (asked := (data, nodes, specs, contest, rows)):
            self._asked = asked

            def rank() -> Triple:
                return rank_triple(
                    subsets_of(data)(rows, contest.seed) if rows else data, nodes, specs, contest
                )

            self._slot.call(rank, self._arrived, self._failed)

    def _offer_columns(self, columns: tuple[str, ...]) -> None:
        document, fresh = self.bench.document, columns != self._columns
        self._columns = columns
        for choice in self.variables:
            choice.set_options({name: document.drawing.label(name) for name in columns})
        if fresh:
            for choice, node in zip(
                self.variables, telling_triple(columns, document.network.dag), strict=False
            ):
                choice.set_value(node)

    def _arrived(self, triple: Triple) -> None:
        self.triple = triple
        self._draw()
        for action in self._exports:
            action.setEnabled(True)

    def _failed(self, error: BnguiError) -> None:
        self._show_nothing(str(error))

    def _show_nothing(self, reason: str) -> None:
        self.triple, self.plot.hint = None, reason
        self.plot.show_chart(None)
        for action in self._exports:
            action.setEnabled(False)

    def _first_of(self, triple: Triple) -> str:
        return max(triple.scores, key=lambda spec: name_of(spec) == self.first.value)

    def _draw(self) -> None:
        if (triple := self.triple) is not None:
            names = {node: self.bench.document.drawing.label(node) for node in triple.nodes}
            self.plot.show_chart(triple_chart(triple, self._first_of(triple), names))

    def _export_chart(self) -> None:
        if self.plot.chart is not None:
            export_chart(self.bench, self, self.plot.chart, "three-variables", (860, 660))

    def _export_scores(self) -> None:
        if self.triple is not None:
            export_grid(
                self.bench, self, triple_table(self.triple, self._first_of(self.triple)), "three-variables"
            )

"""Each criterion's graph on the same rows, relearned live as the sliders move."""

from dataclasses import replace

from bngui.algorithms.structure.comparison.compare import CriteriaComparison
from bngui.algorithms.structure.comparison.contest import CONTENDERS
from bngui.analyses.comparison import pictures, words
from bngui.analyses.comparison.side_by_side import Compare
from bngui.analyses.comparison.sweeps import CriteriaSweep
from bngui.analyses.comparison.tables import SIGN_KEY, narrowed
from bngui.analyses.result import Result
from bngui.models.compare_model import CompareModel, TiledResult
from bngui.models.workbench import Workbench
from bngui.views.analysis.page import AnalysisPage
from bngui.views.canvas.legend import LegendRow
from bngui.views.compare.contenders import Contenders
from bngui.views.compare.findings import Findings
from bngui.views.compare.sample_size import SampleSize
from bngui.views.compare.tiles import Tiles
from bngui.views.widgets.actions import add_action, button
from bngui.views.widgets.boxes import STRETCH, bar, column, frame, row, scrolling, split
from bngui.views.widgets.fields import Segments
from bngui.views.widgets.picker import pick
from bngui.views.widgets.table import ResultTable
from bngui.views.widgets.text import OneLine

_TABLES = {
    "Measures": ("Measures", "Size, errors, and how well each graph predicts new rows"),
    "Scores": ("Scores", "Each graph's score under each criterion"),
    "Arcs": ("Arcs", "Which criterion found which arc"),
}


class PicturesPage(AnalysisPage[Compare, CriteriaComparison]):
    def __init__(self, bench: Workbench) -> None:
        model = CompareModel(bench)
        super().__init__(bench, model, example="three-connections")
        self._shown: TiledResult | None = None
        self._fitted_rows = 0

        self.tiles = Tiles(bench, len(CONTENDERS))
        self._legend = LegendRow()
        self.views = Segments(_TABLES)
        self._setting = OneLine(role="small")
        self._bar = bar(self.views, (self._setting, 1))
        self.table = ResultTable()
        self.table.setProperty("flush", True)
        above = frame(column((self.tiles, 1), self._legend, spacing=0))
        below = frame(column(self._bar, (self.table, 1), spacing=0), "panel")
        self._results = split((above, 1), (below, 0), vertical=True)

        self.sample_size = SampleSize(model)
        self.contenders = Contenders(model)
        self.findings = Findings(model)
        sweep = add_action(
            self, "Check over many seeds", self._sweep, icon="chart-line", tip=CriteriaSweep.purpose
        )
        add_action(
            self, "Enlarge the next picture", self._enlarge_next, keys="Ctrl+Return", icon="arrow-expand"
        )
        assert self.tools.adopt is not None
        self.tools.adopt.setText("Use a network…")
        self.tools.on_adopt = self._adopt
        inspector = scrolling(
            self.sample_size, self.contenders, self.findings, row(button(sweep), STRETCH), STRETCH
        )
        self.arrange_around(self._results, inspector=inspector)

        self.tiles.alone_changed.connect(lambda: below.setHidden(bool(self.tiles.alone)))
        self.views.changed.connect(self._fill_table)
        self.table.row_chosen.connect(self._light_row)
        self.follow(model.layout.changed)
        bench.model.replaced.connect(lambda: self.tiles.show_alone(""))

    def show_result(self, result: Result[CriteriaComparison]) -> None:
        assert isinstance(result, TiledResult)
        if result.step.scores:  # before that, they would come and go at every move of a slider
            self.findings.say(result.reasons, words.shortfall(result.step))
        if result is not self._shown:
            self._shown = result
            self.tiles.show_tiles(result.tiles)
            self._legend.show_legend(pictures.legend(result.step))
            self._fill_table()

    def _fill_table(self) -> None:
        result = self._shown
        if result is None:
            return
        title = self.views.value
        self.table.show_table(narrowed(result.table(title)), result.inputs.label)
        has_signs = title == "Arcs" and result.step.contest.truth is not None
        self._setting.setText(SIGN_KEY if has_signs else words.setting(result.step))
        rows = len(result.step.results) + (title != "Measures")
        if rows != self._fitted_rows:
            self._fitted_rows = rows
            self._make_room(rows)

    def _make_room(self, rows: int) -> None:
        """The table gets the height of its rows, up to half the page; the pictures get the rest."""
        room = self.stack.height() - self._bar.sizeHint().height()  # less the verdict above
        wanted = self._bar.sizeHint().height() + self.table.horizontalHeader().sizeHint().height()
        wanted += rows * self.table.verticalHeader().defaultSectionSize() + 4
        height = min(wanted, self.stack.height() // 2)
        self._results.setSizes([room - height, height])

    def _light_row(self, place: int) -> None:
        if self._shown is not None:
            self.tiles.light(list(self._shown.step.finders)[place] if self.views.value == "Arcs" else None)

    def _enlarge_next(self) -> None:
        order = ["", *self.tiles.shown, ""]
        self.tiles.show_alone(order[order.index(self.tiles.alone) + 1])

    def _adopt(self) -> None:
        if self._shown is not None:
            labels = {spec: entry.learned.label for spec, entry in self._shown.step.results.items()}
            pick(self, "Use the network learned under…", labels, lambda spec: self.model.adopt_one(use=spec))

    def _sweep(self) -> None:
        """A sweep with settings of its own takes these contenders over. One with none follows them."""
        document = self.bench.document
        if CriteriaSweep.is_in(document):
            with self.bench.reporting():
                carried = replace(
                    CriteriaSweep.of(document), **self.model.analysis.settings_for(CriteriaSweep)
                )
                if carried != CriteriaSweep.of(document):
                    self.bench.edit("Sweep these criteria", carried.stored_in(document))
        self.bench.show_page("Compare/Sweeps")

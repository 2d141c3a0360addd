"""Each criterion's graph on the same rows, relearned live as the sliders move."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from bngui.algorithms.structure.comparison.compare import Comparison, run_contest
from bngui.algorithms.structure.comparison.contest import name_of
from bngui.algorithms.structure.comparison.sweep import subsets_of
from bngui.analyses.comparison import pictures, words
from bngui.analyses.comparison.tables import SIGN_KEY, TABLES, arcs_table, narrowed
from bngui.analyses.structure.results import stage
from bngui.core.errors import BnguiError
from bngui.data.dataset import Dataset
from bngui.document.drawing import Drawing
from bngui.figures.overlay import Tone
from bngui.models.adoption import Adoption
from bngui.models.compare_model import CONTENDERS, CompareModel
from bngui.models.workbench import Workbench
from bngui.views.canvas.legend import LegendRow
from bngui.views.compare.contenders import Contenders
from bngui.views.compare.sample_size import SampleSize
from bngui.views.compare.shortfall import ShortfallNote
from bngui.views.compare.tiles import Tiles
from bngui.views.data.data_bar import DataBar
from bngui.views.data.no_rows import NoRows
from bngui.views.page import Page
from bngui.views.widgets.actions import add_action, button, export_button
from bngui.views.widgets.boxes import STRETCH, bar, column, frame, row, scrolling, split
from bngui.views.widgets.exporting import export_grid, export_picture
from bngui.views.widgets.fields import Segments
from bngui.views.widgets.messages import Hint, Note, Stack
from bngui.views.widgets.picker import pick
from bngui.views.widgets.table import ResultTable
from bngui.views.widgets.text import OneLine

_Shown = tuple[Comparison, Drawing, dict[str, pictures.Tile]]


class PicturesPage(Page):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.model = bench.shared(CompareModel)
        self.comparison: Comparison | None = None
        self._asked: object = None
        self._layout = Drawing()
        self._subset: tuple[object, Dataset] | None = None
        self._slot = bench.jobs.slot("Comparing the criteria", self)
        self._slot.cancelled.connect(self._stopped)
        self.tiles, self._legend, self.table = Tiles(bench, len(CONTENDERS)), LegendRow(), ResultTable()
        self.views = Segments(
            {
                "measures": ("Measures", "Size, errors, and how well each graph predicts new rows"),
                "scores": ("Scores", "Each graph's score under each criterion"),
                "arcs": ("Arcs", "Which criterion found which arc"),
            }
        )
        self._setting, self.note = OneLine(role="small"), Note()
        self.shortfall = ShortfallNote(self.model)
        self._findings = frame(column(self.note, self.shortfall, spacing=6))
        self.sample_size, self.contenders = SampleSize(bench), Contenders(bench)
        self._add_actions()
        self.data_bar = DataBar(bench)
        self._no_rows = NoRows(
            self.data_bar, "The criteria are compared on the same rows.", "three-connections"
        )
        self._hint = Hint("scale-balance", "", "", add_action(self, "Compare again", self._again, menu="Run"))
        self._tools = bar(self.views, (self._setting, 1), self._exports)
        above = frame(column((self.tiles, 1), self._legend, spacing=0))
        below = frame(column(self._tools, (self.table, 1), spacing=0), "panel")
        self.table.setProperty("flush", True)
        self._results = split((above, 1), (below, 0), vertical=True)
        self._fitted_rows = 0
        self.tiles.alone_changed.connect(lambda: below.setHidden(bool(self.tiles.alone)))
        self._stack = Stack(self._no_rows, self._hint, self._results)
        inspector = scrolling(
            self.sample_size, self.contenders, row(button(self.adopt), STRETCH), self._findings, STRETCH
        )
        self.arrange(self._stack, inspector, top=self.data_bar)
        self.views.changed.connect(self._fill_table)
        self.table.row_chosen.connect(self._light_row)
        self.follow(self.model.changed)
        self.follow(self.sample_size.changed)
        bench.model.replaced.connect(self._forget)

    def refresh(self) -> None:
        model, drawing = self.model, self.bench.document.drawing
        data, specs, contest, rows = model.data.dataset, model.specs, model.contest, self.sample_size.subset
        if self._asked == (asked := (data, specs, contest, rows, drawing)):
            return
        self._asked = asked
        self._findings.setEnabled(False)  # they speak of earlier graphs
        if data is None or not specs:
            self._slot.cancel()
            if not (model.data.loading and self.comparison):
                self._show_instead("No criterion is chosen", "Tick some on the right.")
            return
        if self.comparison is None:
            self._show_instead("Learning the graphs…")
        earlier, layout = self.comparison, self._layout.moved(drawing.positions)

        def steps() -> Iterator[_Shown]:
            places = stage(data, replace(drawing, positions=layout.positions))
            for step in run_contest(self._rows(data, rows, contest.seed), specs, contest, earlier):
                yield step, places, {name_of(s): pictures.tile(step, s, places) for s in step.results}

        self._setting.setText("Learning…")
        self._slot.stream(steps, self._show, on_error=self._failed)

    def _rows(self, data: Dataset, rows: int | None, seed: int) -> Dataset:
        """On the worker. The subset is kept, so that a slider relearns only its own criterion."""
        if rows is None:
            return data
        if self._subset is None or self._subset[0] != (data, rows, seed):
            self._subset = (data, rows, seed), subsets_of(data)(rows, seed)
        return self._subset[1]

    def _add_actions(self) -> None:
        self.adopt = add_action(
            self,
            "Use one of these networks…",
            self._adopt,
            icon="check",
            tip="Make it the document's network",
        )
        self._results_actions = [
            add_action(self, "Export the pictures…", self._export_pictures, icon="image-outline"),
            add_action(self, "Export the table…", self._export_table, icon="table-arrow-right"),
            add_action(
                self, "Enlarge the next picture", self._enlarge_next, keys="Ctrl+Return", icon="arrow-expand"
            ),
            self.adopt,
        ]
        self._exports = export_button(*self._results_actions[:2])

    def _show(self, steps: list[_Shown]) -> None:
        self.comparison, self._layout, tiles = steps[-1]
        self._stack.setCurrentWidget(self._results)
        self.tiles.show_tiles(tiles)
        self._legend.show_legend(pictures.legend(self.comparison))
        self._fill_table()
        if self.comparison.scores:
            self._show_findings(self.comparison)
        for action in self._results_actions:
            action.setEnabled(True)

    def _show_findings(self, comparison: Comparison) -> None:
        sweeps = partial(self.bench.show_page, "Compare/Sweeps")
        self.note.say(words.verdict(comparison), Tone.ACCENT, "Check over many seeds", sweeps)
        self.shortfall.warn(words.shortfall(comparison))
        self._findings.setEnabled(True)
        self._findings.show()

    def _show_instead(self, title: str, text: str = "") -> None:
        self.comparison = None
        self._findings.hide()
        self._hint.say(title, text)
        self._hint.buttons[0].hide()
        self._stack.setCurrentWidget(self._hint if self.model.data.dataset else self._no_rows)
        for action in self._results_actions:
            action.setEnabled(False)

    def _failed(self, error: BnguiError) -> None:
        self._show_instead("These cannot be compared", str(error))

    def _stopped(self) -> None:
        self._show_instead("The comparison was stopped")
        self._hint.buttons[0].show()

    def _again(self) -> None:
        self._asked = None
        self.refresh()

    def _forget(self) -> None:
        self._slot.cancel()
        self._asked, self._layout = None, Drawing()
        self.tiles.show_alone("")
        self._show_instead("")

    def _fill_table(self) -> None:
        if (comparison := self.comparison) is None:
            return
        view, label = self.views.value, self.bench.document.drawing.label
        grid = arcs_table(comparison, label) if view == "arcs" else TABLES[view](comparison)
        self.table.set_rows(*narrowed(grid))
        signs = view == "arcs" and comparison.contest.truth is not None
        self._setting.setText(SIGN_KEY if signs else words.setting(comparison))
        if (rows := len(comparison.results) + (view != "measures")) != self._fitted_rows:
            self._fitted_rows = rows
            self._make_room(rows)

    def _make_room(self, rows: int) -> None:
        """The table gets the height of its rows, up to half the page; the pictures get the rest."""
        wanted = self._tools.sizeHint().height() + self.table.horizontalHeader().sizeHint().height()
        wanted += rows * self.table.verticalHeader().defaultSectionSize() + 4
        height = min(wanted, self._stack.height() // 2)
        self._results.setSizes([self._stack.height() - height, height])

    def _light_row(self, row: int) -> None:
        if self.comparison is not None:
            self.tiles.light(list(self.comparison.finders)[row] if self.views.value == "arcs" else None)

    def _enlarge_next(self) -> None:
        order = ["", *self.tiles.shown, ""]
        self.tiles.show_alone(order[order.index(self.tiles.alone) + 1])

    def _export_pictures(self) -> None:
        if (comparison := self.comparison) is not None:
            make = partial(pictures.comparison_figure, comparison, self._layout)
            export_picture(self.bench, self, "Export the pictures", "comparison", make)

    def _export_table(self) -> None:
        if self.comparison is not None:
            export_grid(
                self.bench, self, TABLES[self.views.value](self.comparison), f"comparison-{self.views.value}"
            )

    def _adopt(self) -> None:
        if (comparison := self.comparison) is not None:
            labels = {spec: result.learned.label for spec, result in comparison.results.items()}

            def adopt(spec: str) -> None:
                self.bench.shared(Adoption).adopt(
                    comparison.results[spec].learned.dag, comparison.data, self._layout
                )

            pick(self, "Use the network learned under…", labels, adopt)

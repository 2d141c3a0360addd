"""The same search under many seeds: the different graphs that come out, and their scores."""

from dataclasses import replace

from bngui.algorithms.structure.repeats import Outcomes
from bngui.analyses.result import Result
from bngui.analyses.structure.seeds import Seeds
from bngui.core.dag import Dag
from bngui.figures.figure import Figure
from bngui.figures.placing.tiling import tiled
from bngui.models.search_model import SearchModel, SeedsModel
from bngui.models.workbench import Workbench
from bngui.views.canvas.linking import link_views
from bngui.views.structure.learning_page import LearningPage, picture_on_show
from bngui.views.structure.panes import Pane
from bngui.views.widgets.actions import add_action, button
from bngui.views.widgets.boxes import split
from bngui.views.widgets.table import ResultTable


class SeedsPage(LearningPage[Seeds, Outcomes]):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, bench.shared(SeedsModel), seeds=None)
        self._shown: Result[Outcomes] | None = None
        self._is_filling = False
        self.best = Pane(bench)
        self.other = Pane(bench)
        link_views(self.best.canvas, self.other.canvas)
        self.table = ResultTable()
        self.table.row_chosen.connect(self._choose)
        self.table.activated.connect(self._watch)
        self.watch = add_action(
            self,
            "Watch this seed",
            self._watch,
            icon="play-outline",
            tip="Step through the search that gave the chosen graph",
        )
        self.watch.setEnabled(False)
        self.model.changed.connect(lambda: self.watch.setEnabled(self.model.result is not None))
        self.arrange_around(
            split((split((self.best, 1), (self.other, 1)), 2), (self.table, 1), vertical=True),
            self.form,
            tools=(button(self.rearrange, "icon"), button(self.watch, text="Watch")),
            exports=(picture_on_show(self, self._both),),
        )

    def show_result(self, result: Result[Outcomes]) -> None:
        if result is self._shown:
            return
        self._is_filling = True
        if self._shown is None or result.step is not self._shown.step:
            self.table.show_table(result.table())
        self.table.selectRow(self.model.analysis.place(result.step))
        self._is_filling = False
        self._shown = result
        self.other.setVisible(len(result.illustrations) > 1)
        for pane, illustration in zip((self.best, self.other), result.illustrations, strict=False):
            assert isinstance(illustration.content, Figure)
            pane.title.setText(illustration.title)
            pane.show_figure(illustration.content, illustration.content.caption or "The best")

    def shown_dag(self, result: Result[Outcomes]) -> Dag:
        return self.model.analysis.chosen(result.step).dag

    def _choose(self, place: int) -> None:
        if not self._is_filling:
            self.model.choose("Choose a graph", graph=place + 1)

    def _both(self) -> Figure:
        panes = [pane for pane in (self.best, self.other) if not pane.isHidden()]
        return tiled([replace(pane.canvas.figure, caption=pane.title.text()) for pane in panes])

    def _watch(self) -> None:
        """With the settings that gave the result, which may be older than those in the form."""
        result = self.model.result
        if result is None or not isinstance(result.analysis, Seeds):
            return
        seed = self.model.analysis.chosen(result.step).seeds[0]
        settings = result.analysis.search_settings()
        settings.update(seed=seed, detours=(), steered_on="")
        self.bench.shared(SearchModel).choose("Watch a seed", **settings)
        self.bench.show_page("Structure/Search")

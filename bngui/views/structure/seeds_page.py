"""The same search under many seeds: the different graphs that come out, and their scores."""

from dataclasses import replace

from bngui.algorithms.structure.repeats import Outcome, try_seeds
from bngui.algorithms.structure.settings import SearchSettings
from bngui.analyses.structure.pictures import rival_figure
from bngui.analyses.structure.words import figures
from bngui.core.dag import Dag
from bngui.core.run import Run
from bngui.core.wording import counted, listing
from bngui.data.dataset import Dataset
from bngui.figures.cells import Cell
from bngui.figures.figure import Figure
from bngui.figures.overlay import Tone
from bngui.figures.placing.tiling import tiled
from bngui.models.workbench import Workbench
from bngui.views.canvas.linking import link_views
from bngui.views.structure.panes import Pane
from bngui.views.structure.repeat_page import RepeatPage
from bngui.views.widgets.actions import add_action, button, export_button
from bngui.views.widgets.boxes import bar, split
from bngui.views.widgets.exporting import picture_action
from bngui.views.widgets.text import OneLine

_PURPOSE = (
    "A → B and B → A often gain the same, or nearly, so chance decides. A greedy search must then live with "
    "the choice, and two seeds can end in graphs of different quality."
)
_HEADER = (
    "Graph",
    Cell("Seeds", reason="How many seeds ended in this graph"),
    "Score",
    Cell("Behind", reason="How far the score lies below the best one found"),
    "Arcs",
    Cell("Class", reason="Graphs with the same number are equivalent: they state the same independencies"),
)


class SeedsPage(RepeatPage[tuple[Outcome, ...]]):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, "seeds", 20, "How much of the result is chance?", _PURPOSE)
        self._drawing = bench.jobs.slot("", self)
        self._drawn: object = None
        self.best, self.other = Pane(bench), Pane(bench)
        link_views(self.best.canvas, self.other.canvas)
        self.summary = OneLine()
        self.watch = add_action(
            self,
            "Watch this seed",
            self._watch,
            icon="play-outline",
            tip="Step through the search that gave the chosen graph",
        )
        tools = bar(
            (self.summary, 1),
            button(self.rearrange, "icon"),
            button(self.watch, text="Watch"),
            export_button(picture_action(bench, self, "seeds", self._both), self.export),
            button(self.adopt),
        )
        panes = split((split((self.best, 1), (self.other, 1)), 2), (self.table, 1), vertical=True)
        self.arrange_around(tools, panes)
        self.table.row_chosen.connect(self._draw)
        self.table.activated.connect(self._watch)
        self.options.seeds_wanted.connect(self._run_twenty)

    @property
    def chosen(self) -> Outcome | None:
        return (
            self.result[min(max(self.table.currentIndex().row(), 0), len(self.result) - 1)]
            if self.result
            else None
        )

    def repeat(self, data: Dataset, settings: SearchSettings, count: int) -> Run[tuple[Outcome, ...]]:
        return try_seeds(data, settings, count)

    def shown_dag(self) -> Dag | None:
        return self.chosen.dag if self.chosen else None

    def show_result(self) -> None:
        outcomes = self.result or ()
        judged = bool(outcomes) and outcomes[0].errors is not None
        header = (
            (*_HEADER, Cell("SHD", reason="The structural Hamming distance from the truth"))
            if judged
            else _HEADER
        )
        self.table.set_rows(
            header, [_row(place, outcome, outcomes[0]) for place, outcome in enumerate(outcomes)]
        )
        self.watch.setEnabled(bool(outcomes))
        classes = counted(len({outcome.equivalence_class for outcome in outcomes}), "class", "classes")
        self.summary.setText(f"{counted(len(outcomes), 'graph')} in {classes}")
        if outcomes and not self.table.currentIndex().isValid():
            self.table.selectRow(
                next((i for i, o in enumerate(outcomes) if o.equivalence_class > 1), len(outcomes) - 1)
            )
        self._draw()

    def _draw(self) -> None:
        outcomes, chosen, drawing, data = self.result, self.chosen, self.options.drawing, self.options.data
        if not outcomes or chosen is None or drawing is None or data is None:
            self._drawing.cancel()
            self._drawn = None
            return
        if self._drawn == (inputs := (outcomes[0], chosen, drawing, data)):
            return
        self._drawn = inputs
        truth, best = data.truth.dag if data.truth else None, outcomes[0]

        def show(pictures: list[Figure]) -> None:
            self.other.setVisible(chosen is not best)
            for pane, outcome, figure in zip((self.best, self.other), (best, chosen), pictures, strict=True):
                pane.title.setText(f"Graph {outcomes.index(outcome) + 1}: score {figures(outcome.score)}")
                pane.show_figure(figure, figure.caption or "The best")

        self._drawing.call(
            lambda: [rival_figure(o.dag, best.dag, truth, drawing) for o in (best, chosen)], show
        )

    def _both(self) -> Figure:
        panes = [pane for pane in (self.best, self.other) if not pane.isHidden()]
        return tiled([replace(pane.canvas.figure, caption=pane.title.text()) for pane in panes])

    def _run_twenty(self) -> None:
        self.count.set_value(20)
        self.start()

    def _watch(self) -> None:
        if self.chosen is not None:
            self.options.choose(seed=self.chosen.seeds[0])
            self.bench.show_page("Structure/Search")


def _row(place: int, outcome: Outcome, best: Outcome) -> list[str | Cell]:
    behind = best.score - outcome.score
    return [
        f"Graph {place + 1}",
        Cell(str(len(outcome.seeds)), reason=f"Seeds: {listing(map(str, outcome.seeds), 20)}"),
        figures(outcome.score, 2),
        Cell(figures(behind, 2), Tone.WARN if behind > 0.005 else Tone.GOOD),
        str(len(outcome.dag.arcs)),
        str(outcome.equivalence_class),
        *([] if outcome.errors is None else [str(outcome.errors)]),
    ]

"""Arc strength and direction over resampled tables."""

from bngui.algorithms.structure.bootstrap import SURE_DIRECTION, Strength, Strengths, bootstrap
from bngui.algorithms.structure.settings import SearchSettings
from bngui.analyses.structure.pictures import strength_figure
from bngui.core.dag import Dag
from bngui.core.run import Run
from bngui.core.wording import counted
from bngui.data.dataset import Dataset
from bngui.document.drawing import Drawing
from bngui.figures.cells import Cell
from bngui.figures.overlay import Tone
from bngui.models.workbench import Workbench
from bngui.views.structure.panes import Pane
from bngui.views.structure.repeat_page import RepeatPage
from bngui.views.widgets.actions import button, export_button
from bngui.views.widgets.boxes import bar, split
from bngui.views.widgets.exporting import picture_action
from bngui.views.widgets.fields import NumberField, SliderField
from bngui.views.widgets.text import label

_PURPOSE = (
    "The bootstrap draws the rows again with replacement and searches each time. An arc's strength is the "
    "share of those graphs that have it."
)
_HEADER = (
    "Arc",
    Cell("Strength", reason="The share of the resamples whose graph joins the two nodes"),
    Cell("Direction", reason="The share of those that point this way. 50% means that the data do not tell"),
)


class BootstrapPage(RepeatPage[Strengths]):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, "resamples", 100, "How sure is each arc?", _PURPOSE)
        self._averaging = bench.jobs.slot("", self)
        self._averaged: tuple[Strengths, float] | None = None
        self._arcs: list[Strength] = []
        self._dag: Dag | None = None
        self.pane = Pane(bench)
        least = NumberField(50, 0, 100, suffix=" %", tip="Arcs weaker than this are left out")
        self.threshold = SliderField(least)
        self.threshold.changed.connect(self.refresh)
        tools = bar(
            label("Threshold", "muted", wrap=False),
            (self.threshold, 1),
            button(self.rearrange, "icon"),
            export_button(
                picture_action(bench, self, "strengths", lambda: self.pane.canvas.figure), self.export
            ),
            button(self.adopt),
        )
        panes = split((self.pane, 5), (self.table, 2), vertical=True)
        self.arrange_around(tools, panes)
        self.table.row_chosen.connect(self._light)

    def repeat(self, data: Dataset, settings: SearchSettings, count: int) -> Run[Strengths]:
        return bootstrap(data, settings, count)

    def shown_dag(self) -> Dag | None:
        return self._dag

    def show_result(self) -> None:
        strengths, threshold = self.result, self.threshold.value / 100
        if strengths is None:
            self._averaging.cancel()
            self._averaged = self._dag = None
        elif self._averaged != (strengths, threshold):
            if not self._averaging.running:  # the one under way comes back here when it ends

                def show(found: tuple[list[Strength], Dag]) -> None:
                    self._averaged, (self._arcs, self._dag) = (strengths, threshold), found
                    self._draw(strengths, threshold)
                    self.invalidate()

                self._averaging.call(lambda: (strengths.arcs(), strengths.dag(threshold)), show)
        elif self.options.drawing is not self.pane.canvas.figure.drawing:
            self._draw(strengths, threshold)

    def _draw(self, strengths: Strengths, threshold: float) -> None:
        data, drawing = self.options.data, self.options.drawing
        if data is None or drawing is None or self._dag is None:
            return
        kept = [arc for arc in self._arcs if arc.reaches(threshold)]
        facts = "Thicker is surer; no arrowhead where the direction is open"
        if dropped := len(kept) - len(self._dag.arcs):
            facts = f"A network must leave out {dropped:,} of these, for a cycle or the parent limit"
        self.pane.title.setText(
            f"{counted(len(kept), 'edge')} in {threshold:.0%} or more of {strengths.resamples:,} graphs"
        )
        self.pane.show_figure(strength_figure(strengths.nodes, kept, drawing), facts)
        truth = data.truth.dag if data.truth else None
        self.table.set_rows(
            (*_HEADER, "In the truth") if truth else _HEADER,
            [_row(a, threshold, truth, drawing) for a in self._arcs],
        )

    def _light(self, place: int) -> None:
        arc = self._arcs[place].tail, self._arcs[place].head
        self.pane.canvas.light(arc, [arc])


def _row(arc: Strength, threshold: float, truth: Dag | None, drawing: Drawing) -> list[Cell]:
    tone = Tone.PLAIN if arc.reaches(threshold) else Tone.MUTED
    sign = "→" if arc.direction >= SURE_DIRECTION else "–"
    cells = [
        Cell(f"{drawing.label(arc.tail)} {sign} {drawing.label(arc.head)}", tone),
        Cell(f"{arc.strength:.0%}", Tone.ACCENT, bold=arc.reaches(threshold), wash=0.6 * arc.strength),
        Cell(f"{arc.direction:.0%}", tone),
    ]
    if truth is None:
        return cells
    joined = truth.has_arc(arc.tail, arc.head) or truth.has_arc(arc.head, arc.tail)
    return [*cells, Cell("joined", Tone.GOOD) if joined else Cell("not joined", Tone.BAD)]

"""A sweep's chart, filling in live, over the table of its means or the graph behind one point."""

from collections.abc import Callable

from PySide6.QtCore import Signal

from bngui.algorithms.structure.comparison.sweep import MEASURES, Sweep
from bngui.analyses.comparison.charts import sweep_chart
from bngui.analyses.comparison.tables import means_table, standings_table, trials_table
from bngui.analyses.comparison.words import sweep_verdict
from bngui.core.dag import Dag
from bngui.core.errors import BnguiError
from bngui.core.run import Run
from bngui.document.drawing import Drawing
from bngui.figures.cells import Grid
from bngui.figures.charts import Chart
from bngui.models.workbench import Workbench
from bngui.views.compare.trial_pane import Point, TrialPane
from bngui.views.page import Panel
from bngui.views.widgets.actions import add_action, export_button
from bngui.views.widgets.boxes import bar, column, frame, split
from bngui.views.widgets.exporting import export_chart, export_grid, picture_action
from bngui.views.widgets.fields import Segments
from bngui.views.widgets.messages import Hint, Stack
from bngui.views.widgets.plot import Plot, PlotPoint
from bngui.views.widgets.table import ResultTable
from bngui.views.widgets.text import OneLine

_VIEWS = {
    "table": ("Table", "The mean at each point"),
    "graph": ("Graph", "One learned graph. A click on the chart leads to it too"),
}
_KEY = "Bold is best; ≈ is within chance of it."


class SweepView(Panel):
    """`hint` stands in while there is no sweep. `verdict` names the best contender at each point."""

    advanced = Signal()

    def __init__(self, bench: Workbench, hint: Hint) -> None:
        super().__init__(bench)
        self.sweep: Sweep | None = None
        self.measure, self.verdict, self.stopped = "arcs", "", False
        self.hint, self._invitation = hint, (hint.title.text(), hint.text.text())
        self._truth: Dag | None = None
        self.slot, self._ranking = bench.jobs.slot("Sweeping", self), bench.jobs.slot("", self)
        self.plot, self.table, self.trial = Plot(bench), ResultTable(), TrialPane(bench)
        self.table.setProperty("flush", True)
        self.views, self._key = Segments(_VIEWS), OneLine(role="small")
        self._picture = picture_action(bench, self, "trial", lambda: self.trial.canvas.figure)
        self._exports = [
            add_action(self, "Export the chart…", self._export_chart, icon="chart-line"),
            add_action(self, "Export the table…", self._export_means, icon="table-arrow-right"),
            add_action(self, "Export every trial…", self._export_trials, icon="table-arrow-right"),
        ]
        tools = bar(
            self.views, (self._key, 1), self.trial.chooser, export_button(*self._exports, self._picture)
        )
        self._details = Stack(self.table, self.trial)
        below = frame(column(tools, (self._details, 1), spacing=0), "panel")
        self._results = split((self.plot, 1), (below, 1), vertical=True)
        self._stack = Stack(hint, self._results)
        self.setLayout(column(self._stack))
        self.plot.pressed.connect(self._pick)
        self.table.activated.connect(lambda cell: self._open_cell(cell.row(), cell.column() - 1))
        self.views.changed.connect(self._show_view)
        self.trial.moved.connect(self._draw)
        self.slot.cancelled.connect(self._stop)
        self.clear()

    def clear(self, title: str = "", text: str = "") -> None:
        self.slot.cancel()
        self._ranking.cancel()
        self.sweep, self.verdict, self.stopped = None, "", False
        self.hint.say(*((title, text) if title else self._invitation))
        self._stack.setCurrentWidget(self.hint)
        self.plot.show_chart(None)
        self.table.set_rows((), ())
        self.trial.follow_sweep(None)
        for action in (*self._exports, self._picture):
            action.setEnabled(False)
        self.advanced.emit()

    def start(
        self, make_run: Callable[[], Run[Sweep]], truth: Dag | None, lay_out: Callable[[], Drawing]
    ) -> None:
        """Both functions are called on a worker."""
        self.clear("Learning the first graphs…")
        self._truth = truth
        self.trial.set_stage(truth, lay_out)
        self.slot.stream(make_run, self._arrived, self.advanced.emit, self._failed)
        self.advanced.emit()

    def show_measure(self, measure: str) -> None:
        self.measure = measure
        self._draw()
        self._rank()

    def _arrived(self, steps: list[Sweep]) -> None:
        first, self.sweep = self.sweep is None, steps[-1]
        self.trial.follow_sweep(self.sweep)
        if first:
            self._stack.setCurrentWidget(self._results)
            for action in self._exports:
                action.setEnabled(True)
            self._show_view()
        self.show_measure(self.measure)
        self.advanced.emit()

    def _stop(self) -> None:
        if self.sweep is None:
            self.clear()
        self.stopped = self.sweep is not None
        self.advanced.emit()

    def _failed(self, error: BnguiError) -> None:
        self.clear("The sweep cannot run", str(error))

    def _show_view(self) -> None:
        graph, room = self.views.value == "graph", self._stack.height()
        self._details.setCurrentWidget(self.trial if graph else self.table)
        self.trial.chooser.setVisible(graph)
        self._picture.setEnabled(graph)
        lines = len(self.sweep.lines) if self.sweep else 0
        height = min(room if graph else 76 + 25 * lines, round(0.55 * room))
        self._results.setSizes([room - height, height])
        self._draw()

    def _draw(self) -> None:
        if self.sweep is not None:
            graph = self.views.value == "graph"
            ranked = MEASURES[self.measure].better and len(self.sweep.lines) > 1
            self._key.setText("" if graph else _KEY if ranked else "The mean over the seeds.")
            self.plot.show_chart(self._chart(self.sweep, self.trial.point if graph else None))

    def _chart(self, sweep: Sweep, point: Point | None = None) -> Chart:
        return sweep_chart(sweep, self.measure, self._truth, point)

    def _rank(self) -> None:
        def show(found: tuple[Grid, str]) -> None:
            self.table.set_rows(*found[0])
            self.verdict = found[1]
            self.advanced.emit()

        if (sweep := self.sweep) is not None:
            measure = self.measure
            self._ranking.call(lambda: (means_table(sweep, measure), sweep_verdict(sweep, measure)), show)

    def _pick(self, point: PlotPoint) -> None:
        if (sweep := self.sweep) is None:
            return
        place = min(max(round(point.x), 0), len(sweep.values) - 1)
        numbers = [sweep.numbers(line, sweep.values[place], self.measure).values() for line in sweep.lines]
        if gaps := {row: abs(sum(some) / len(some) - point.y) for row, some in enumerate(numbers) if some}:
            self._open_cell(min(gaps, key=gaps.__getitem__), place)

    def _open_cell(self, row: int, place: int) -> None:
        self.trial.choose(row, max(place, 0))
        self.views.buttons["graph"].setChecked(True)

    def _export_chart(self) -> None:
        if self.sweep is not None:
            export_chart(self.bench, self, self._chart(self.sweep), "sweep")

    def _export_means(self) -> None:
        if self.sweep is not None:
            export_grid(self.bench, self, standings_table(self.sweep, self.measure), "sweep")

    def _export_trials(self) -> None:
        if self.sweep is not None:
            export_grid(self.bench, self, trials_table(self.sweep), "trials")

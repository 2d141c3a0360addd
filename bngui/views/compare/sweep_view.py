"""A sweep's chart, filling in live, over the table of its means or the graph behind one point."""

from collections.abc import Callable
from statistics import fmean

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from bngui.algorithms.structure.comparison.quality import MEASURES
from bngui.algorithms.structure.comparison.sweep import Sweep
from bngui.analyses.comparison.charts import sweep_chart
from bngui.analyses.comparison.experiment import CriteriaExperiment
from bngui.analyses.comparison.sweeps import CriteriaSweep
from bngui.analyses.comparison.tables import means_table
from bngui.analyses.result import Result
from bngui.core.dag import Dag
from bngui.core.table import Table
from bngui.document.drawing import Drawing
from bngui.models.latest import Latest
from bngui.models.workbench import Workbench
from bngui.views.compare.trial_pane import TrialPane
from bngui.views.widgets.boxes import bar, column, frame, split
from bngui.views.widgets.exporting import picture_action
from bngui.views.widgets.fields import Segments
from bngui.views.widgets.messages import Stack
from bngui.views.widgets.plot import Plot, PlotPoint
from bngui.views.widgets.table import ResultTable
from bngui.views.widgets.text import OneLine

_VIEWS = {
    "table": ("Table", "The mean at each point"),
    "graph": ("Graph", "One learned graph. A click on the chart leads to it too"),
}
_KEY = "Bold is best; ≈ is within chance of it."


class SweepView(QWidget):
    """For the result of a sweep or an experiment. `export_graph` belongs in the page's Export."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._result: Result[Sweep] | None = None
        self._measure = ""
        self._truth: Dag | None = None
        self._means: Latest[Table] = Latest(bench.jobs, self)

        self.plot = Plot(bench)
        self.table = ResultTable()
        self.table.setProperty("flush", True)
        self.trial = TrialPane(bench)
        self.views = Segments(_VIEWS)
        self._key = OneLine(role="small")
        self.export_graph = picture_action(bench, self, "trial", lambda: self.trial.canvas.figure)
        self.export_graph.setText("Export the graph on show…")
        self._details = Stack(self.table, self.trial)
        tools = bar(self.views, (self._key, 1), self.trial.chooser)
        below = frame(column(tools, (self._details, 1), spacing=0), "panel")
        self._halves = split((self.plot, 1), (below, 1), vertical=True)
        self.setLayout(column(self._halves))

        self._means.changed.connect(lambda: self.table.show_table(self._means.value))
        self.plot.pressed.connect(self._pick)
        self.table.activated.connect(lambda cell: self._open_cell(cell.row(), cell.column() - 1))
        self.views.changed.connect(self._show_view)
        self.trial.moved.connect(self._draw)

    @property
    def sweep(self) -> Sweep | None:
        return self._result.step if self._result else None

    def show_result(self, result: Result[Sweep], lay_out: Callable[[], Drawing]) -> None:
        """`lay_out` places the nodes, and is called on a worker."""
        if result is self._result:
            return
        analysis = result.analysis
        assert isinstance(analysis, CriteriaSweep | CriteriaExperiment)
        earlier = self.sweep
        measure = analysis.shown_measure(result.inputs)
        self._result = result
        self._measure = measure
        self._truth = analysis.true_graph(result.inputs)
        self._means.follow(result, lambda: means_table(result.step, measure))
        self.trial.follow_sweep(result.step, self._truth, lay_out)
        if earlier is None or len(earlier.lines) != len(result.step.lines):
            self._show_view()
        self._draw()

    def showEvent(self, event: QShowEvent) -> None:
        self._show_view()  # only now is the height known

    def _show_view(self) -> None:
        shows_graph = self.views.value == "graph"
        self._details.setCurrentWidget(self.trial if shows_graph else self.table)
        self.trial.chooser.setVisible(shows_graph)
        self.export_graph.setEnabled(shows_graph)
        room = self.height()
        lines = len(self.sweep.lines) if self.sweep else 0
        height = min(room if shows_graph else 76 + 25 * lines, round(0.55 * room))
        self._halves.setSizes([room - height, height])
        self._draw()

    def _draw(self) -> None:
        sweep = self.sweep
        if sweep is None:
            return
        shows_graph = self.views.value == "graph"
        is_ranked = MEASURES[self._measure].better and len(sweep.lines) > 1
        self._key.setText("" if shows_graph else _KEY if is_ranked else "The mean over the seeds.")
        point = self.trial.point if shows_graph else None
        self.plot.show_chart(sweep_chart(sweep, self._measure, self._truth, point))

    def _pick(self, point: PlotPoint) -> None:
        """Open the graph of the line that is nearest to a click."""
        sweep = self.sweep
        if sweep is None:
            return
        place = min(max(round(point.x), 0), len(sweep.values) - 1)
        numbers = [sweep.numbers(line, sweep.values[place], self._measure).values() for line in sweep.lines]
        gaps = {row: abs(fmean(some) - point.y) for row, some in enumerate(numbers) if some}
        if gaps:
            self._open_cell(min(gaps, key=gaps.__getitem__), place)

    def _open_cell(self, row: int, place: int) -> None:
        self.trial.choose(row, max(place, 0))
        self.views.buttons["graph"].setChecked(True)

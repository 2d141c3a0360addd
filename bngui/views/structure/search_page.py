"""Watching a search, step by step, beside the network that made the data."""

from PySide6.QtGui import QResizeEvent

from bngui.algorithms.structure.criteria import criterion_label
from bngui.algorithms.structure.problem import SearchStep
from bngui.analyses.result import Result
from bngui.analyses.structure.charts import score_curve
from bngui.analyses.structure.differences import learned_figure
from bngui.analyses.structure.pictures import with_bars
from bngui.analyses.structure.results import Fitted
from bngui.analyses.structure.search import Search
from bngui.analyses.structure.words import step_text
from bngui.core.dag import Arc, Dag
from bngui.data.dataset import Dataset
from bngui.figures.figure import Figure
from bngui.models.search_model import Explained, SearchModel, SeedsModel
from bngui.models.workbench import Workbench
from bngui.views.structure.learning_page import LearningPage, picture_on_show
from bngui.views.structure.moves_panel import MovesPanel
from bngui.views.structure.panes import ThreeNetworks
from bngui.views.widgets.actions import add_action, button
from bngui.views.widgets.boxes import bar, column, frame, split
from bngui.views.widgets.exporting import export_chart
from bngui.views.widgets.plot import Plot, PlotPoint
from bngui.views.widgets.text import OneLine

_MOST_NODES_WITH_BARS = 12


class SearchPage(LearningPage[Search, SearchStep]):
    model: SearchModel

    def __init__(self, bench: Workbench) -> None:
        model = bench.shared(SearchModel)
        super().__init__(bench, model)
        self.networks = ThreeNetworks(bench)
        self.curve = Plot(bench)
        self.curve.setToolTip("Click or drag to go to a step")
        self.moves = MovesPanel(model)
        self.status = OneLine()
        self._curve_inputs: object = None
        self._bars_chosen = False
        self.enlarge = add_action(
            self,
            "Enlarge the learned network",
            self._draw,
            keys="Ctrl+Shift+E",
            icon="arrow-expand",
            checked=False,
            tip="Give the learned network all the room",
        )
        self.bars = add_action(
            self,
            "Show probabilities",
            self._choose_bars,
            icon="poll",
            checked=False,
            tip="Show each node's distribution, with the true one as ticks",
        )
        self.seeds = add_action(
            self,
            "Run 20 seeds",
            self._run_seeds,
            icon="dice-multiple-outline",
            tip="See the different graphs that other seeds lead to",
        )
        self.afresh = add_action(
            self, "Start afresh, without the moves you chose", model.start_afresh, icon="restore"
        )
        self._afresh_button = button(self.afresh, "icon")
        export_curve = add_action(self, "Export the score curve…", self._export_curve, icon="chart-line")
        picture = picture_on_show(self, lambda: self.networks.learned.canvas.figure)
        tools = bar(
            (self.status, 1),
            self._afresh_button,
            button(self.seeds, "flat"),
            *(button(action, "icon") for action in (self.rearrange, self.bars, self.enlarge)),
            role="bottom-bar",
        )
        panes = split((self.networks, 9), (self.curve, 2), vertical=True)
        self.arrange_around(
            frame(column((panes, 1), tools, spacing=0)),
            self.form,
            (self.moves, 100),
            exports=(picture, export_curve, self.moves.export),
        )
        self.reasons.hide()  # the panes and the moves say it all
        model.changed.connect(self._enable)
        self.moves.pointed.connect(self._light)
        self.networks.learned.canvas.edge_clicked.connect(self.moves.choose_edge)
        for pointing in (self.curve.pressed, self.curve.dragged):
            pointing.connect(self._go_to)

    def show_result(self, result: Result[SearchStep]) -> None:
        self._draw()

    def shown_dag(self, result: Result[SearchStep]) -> Dag:
        return result.step.dag

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._draw()

    def _enable(self) -> None:
        is_steered = bool(self.model.analysis.detours)
        self.afresh.setEnabled(is_steered)
        self._afresh_button.setVisible(is_steered)
        self.seeds.setEnabled(self.model.inputs is not None)
        self.moves.setVisible(self.stack.currentWidget() is self.content)

    def _draw(self) -> None:
        explained = self.model.explained
        if explained is None:
            return
        truth = explained.inputs.truth
        self.curve.setVisible(not self.enlarge.isChecked())
        self.networks.show_all(truth is not None and not self.enlarge.isChecked())
        if not self._bars_chosen:
            few = truth is not None and len(truth.nodes) <= _MOST_NODES_WITH_BARS
            self.bars.setChecked(few and self.networks.wide)
        self._show_networks(explained)
        self._show_curve()
        self.status.setText(self._status())

    def _show_networks(self, explained: Explained) -> None:
        model = self.model
        networks = self.networks
        data = explained.inputs.data
        if data.truth is not None:
            true_figure = learned_figure(data.truth.dag, None, explained.figure.drawing)
            for pane, latest in ((networks.original, model.original), (networks.refitted, model.refitted)):
                fitted = latest.value
                pane.show_figure(self._with_bars(true_figure, fitted, data), fitted.summary if fitted else "")
        errors = explained.figure.caption
        fitted = model.learned.value
        facts = fitted.summary if fitted and fitted.network.dag == explained.step.dag else ""
        networks.learned.title.setText(f"Learned: {errors}" if errors else "Learned")
        networks.learned.show_figure(self._with_bars(explained.figure, fitted, data), facts)

    def _with_bars(self, figure: Figure, fitted: Fitted | None, data: Dataset) -> Figure:
        if not self.bars.isChecked():
            return figure
        original = self.model.original.value
        known = {**data.all_states, **(data.truth.all_states if data.truth else {})}
        states = {node: known[node] for node in figure.graph.nodes if node in known}
        true_marginals = original.marginals if original and fitted is not original else {}
        return with_bars(figure, states, fitted.marginals if fitted else {}, true_marginals)

    def _show_curve(self) -> None:
        model = self.model
        stepper = model.stepper
        curve = (
            [step.score for step in stepper.history],
            stepper.position,
            criterion_label(model.analysis.score),
            model.reference.value,
            model.abandoned,
        )
        # While a search starts, the old curve stays: a moment's blank would flicker.
        if curve != self._curve_inputs and stepper.current is not None:
            self._curve_inputs = curve
            self.curve.show_chart(score_curve(*curve))

    def _status(self) -> str:
        stepper = self.model.stepper
        if stepper.current is None:
            return "Starting…"
        note = step_text(stepper.current, self.bench.document.drawing.label)
        if stepper.at_end:
            return (
                f"Finished. Last step: {note}" if stepper.position else "Finished: no move improves the start"
            )
        return note + ("" if stepper.position else ". Press Step (F8) or Play")

    def _light(self, arc: Arc | None) -> None:
        self.networks.learned.canvas.light(arc or (), [arc, arc[::-1]] if arc else [])

    def _go_to(self, point: PlotPoint) -> None:
        stepper = self.model.stepper
        stepper.go_to(min(round(point.x), len(stepper.history) - 1))

    def _choose_bars(self) -> None:
        self._bars_chosen = True
        self._draw()

    def _run_seeds(self) -> None:
        seeds = self.bench.shared(SeedsModel)
        seeds.choose("Run 20 seeds", **self.model.analysis.search_settings(), seeds=20, graph=1)
        self.bench.show_page("Structure/Seeds")
        seeds.run()

    def _export_curve(self) -> None:
        if self.curve.chart is not None:
            export_chart(self.bench, self, self.curve.chart, "score")

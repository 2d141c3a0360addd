"""Watching a search, step by step, beside the network that made the data."""

from PySide6.QtGui import QResizeEvent

from bngui.algorithms.structure.criteria import criterion_label
from bngui.analyses.structure.charts import score_curve
from bngui.analyses.structure.differences import learned_figure
from bngui.analyses.structure.pictures import with_bars
from bngui.analyses.structure.results import Fitted
from bngui.analyses.structure.words import figures, step_text
from bngui.core.dag import Arc, Dag
from bngui.core.wording import counted
from bngui.figures.figure import Figure
from bngui.models.watched_search import WatchedSearch
from bngui.models.workbench import Workbench
from bngui.views.structure.learning_page import LearningPage
from bngui.views.structure.moves_panel import MovesPanel
from bngui.views.structure.panes import ThreeNetworks
from bngui.views.widgets.actions import add_action, button, export_button
from bngui.views.widgets.boxes import STRETCH, bar, column, frame, scrolling, split
from bngui.views.widgets.exporting import export_chart, picture_action
from bngui.views.widgets.plot import Plot, PlotPoint
from bngui.views.widgets.text import OneLine
from bngui.views.widgets.transport import Transport

_MOST_NODES_WITH_BARS = 12


class SearchPage(LearningPage):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, "A search adds arcs for as long as the data support them.")
        self.watched = watched = WatchedSearch(bench, self)
        self.networks = ThreeNetworks(bench)
        self.curve = Plot(bench)
        self.curve.setToolTip("Click or drag to go to a step")
        self.moves = MovesPanel(bench, watched)
        self.transport = Transport(watched.stepper)
        self.status = OneLine()
        self._curve_inputs: object = None
        self._bars_chosen = False
        self.enlarge = add_action(
            self,
            "Enlarge the learned network",
            self._show,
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
        self.afresh = add_action(self, "Start afresh, without the moves you chose", watched.start_afresh)
        self.export = add_action(self, "Export the score curve…", self._export_curve, icon="chart-line")
        picture = picture_action(bench, self, "learned", lambda: self.networks.learned.canvas.figure)
        tools = bar(
            button(self.seeds, "flat"),
            *(button(action, "icon") for action in (self.rearrange, self.bars, self.enlarge)),
            STRETCH,
            export_button(picture, self.export, self.moves.export),
            button(self.adopt),
        )
        panes = split((self.networks, 9), (self.curve, 2), vertical=True)
        self.content = frame(column(tools, (panes, 1), bar((self.status, 1), role="bottom-bar"), spacing=0))
        self.arrange(
            self.stack, scrolling(self.form, (self.moves, 1)), top=self.data_bar, bottom=self.transport
        )
        watched.changed.connect(self._show)
        self.moves.pointed.connect(self._light)
        self.networks.learned.canvas.edge_clicked.connect(self.moves.choose_edge)
        for pointing in (self.curve.pressed, self.curve.dragged):
            pointing.connect(self._go_to)

    def refresh(self) -> None:
        self.watched.follow()

    def shown_dag(self) -> Dag | None:
        explained = self.watched.explained
        return explained.outlook.step.dag if explained else None

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show()

    def _show(self) -> None:
        watched, data = self.watched, self.watched.data
        self.show_content(self.content, watched.stepper.error)
        self.moves.setVisible(self.stack.currentWidget() is self.content)
        self.afresh.setEnabled(bool(watched.abandoned))
        self.seeds.setEnabled(data is not None)
        truth = data.truth if data else None
        self.curve.setVisible(not self.enlarge.isChecked())
        self.networks.show_all(truth is not None and not self.enlarge.isChecked())
        if not self._bars_chosen:
            few = truth is not None and len(truth.nodes) <= _MOST_NODES_WITH_BARS
            self.bars.setChecked(few and self.networks.wide)
        self._show_networks()
        self._show_curve()
        self.status.setText(self._status())

    def _show_networks(self) -> None:
        watched, drawing, networks = self.watched, self.options.drawing, self.networks
        truth = watched.data.truth if watched.data else None
        true_figure = learned_figure(truth.dag, None, drawing) if truth and drawing else None
        for pane, fitted in ((networks.original, watched.original), (networks.refitted, watched.refitted)):
            figure = self._with_bars(true_figure, fitted) if true_figure else None
            pane.show_figure(figure, fitted.summary if fitted else "")
        if (explained := watched.explained) is None:
            networks.learned.show_figure(None)
            networks.learned.title.setText("Learned")
            return
        step, errors = explained.outlook.step, explained.figure.caption
        fitted = watched.learned
        score = "Score" if watched.data and watched.data.usable().is_complete else "Estimated score"
        size = (
            fitted.summary
            if fitted and fitted.network.dag == step.dag
            else counted(len(step.dag.arcs), "arc")
        )
        networks.learned.title.setText(f"Learned: {errors}" if errors else "Learned")
        networks.learned.show_figure(
            self._with_bars(explained.figure, watched.learned), f"{score} {figures(step.score)} · {size}"
        )

    def _with_bars(self, figure: Figure, fitted: Fitted | None) -> Figure:
        data, original = self.watched.data, self.watched.original
        if data is None or not self.bars.isChecked():
            return figure
        known = {**data.all_states, **(data.truth.all_states if data.truth else {})}
        states = {node: known[node] for node in figure.graph.nodes}
        true_marginals = original.marginals if original and fitted is not original else {}
        return with_bars(figure, states, fitted.marginals if fitted else {}, true_marginals)

    def _show_curve(self) -> None:
        watched, stepper = self.watched, self.watched.stepper
        scores = [step.score for step in stepper.history]
        inputs = (
            scores,
            stepper.position,
            criterion_label(watched.settings.score),
            watched.reference,
            watched.abandoned,
        )
        starting = stepper.ready and stepper.current is None  # a moment's blank would flicker
        if inputs != self._curve_inputs and not starting:
            self._curve_inputs = inputs
            self.curve.show_chart(score_curve(*inputs) if stepper.current else None)

    def _status(self) -> str:
        stepper = self.watched.stepper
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
        stepper = self.watched.stepper
        stepper.go_to(min(round(point.x), len(stepper.history) - 1))

    def _choose_bars(self) -> None:
        self._bars_chosen = True
        self._show()

    def _run_seeds(self) -> None:
        self.bench.show_page("Structure/Seeds")
        self.options.seeds_wanted.emit()

    def _export_curve(self) -> None:
        if self.curve.chart is not None:
            export_chart(self.bench, self, self.curve.chart, "score")

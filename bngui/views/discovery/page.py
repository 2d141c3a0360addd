"""The Structure workspace's second method: discovery by independence tests."""

from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction

from bngui.algorithms.structure.discovery.pc import Source
from bngui.algorithms.structure.discovery.synthesis import ContradictionError
from bngui.analyses.structure.results import stage
from bngui.core.errors import BnguiError, FormatError
from bngui.core.mixed_graph import MixedGraph
from bngui.core.wording import listing
from bngui.data.dataset import Dataset
from bngui.document.drawing import Drawing
from bngui.editing.roles import with_role_toggled
from bngui.figures.placing.layout import placed
from bngui.models.discovery_model import Inputs, Outcome
from bngui.models.workbench import Workbench
from bngui.views.canvas.floating import NodeButton
from bngui.views.data.data_bar import DataBar
from bngui.views.data.no_rows import NoRows
from bngui.views.discovery.facts_editor import EXAMPLE, FactsEditor
from bngui.views.discovery.result_view import ResultView
from bngui.views.discovery.settings import Settings
from bngui.views.page import Page
from bngui.views.structure.constraints_editor import ConstraintsSection
from bngui.views.widgets.actions import add_action
from bngui.views.widgets.boxes import STRETCH, column, frame, scrolling, split
from bngui.views.widgets.messages import Hint, Stack
from bngui.views.widgets.text import label

_HIDE = NodeButton("hidden", "Hide or show", "The search never sees a hidden node (H)")


class DiscoveryPage(Page):
    """Searches again whenever its inputs change, and stands at the result."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._slot = bench.jobs.slot("Testing independence", self)
        self._inputs: Inputs | None = None
        self._typing = QTimer(self, singleShot=True, interval=300)
        self._typing.timeout.connect(self._search)
        self._slow = QTimer(self, singleShot=True, interval=250)
        self._slow.timeout.connect(self._still_searching)

        self.data_bar, self.settings = DataBar(bench, rows=5000), Settings()
        self.facts, self.hidden = FactsEditor(bench), label(role="muted")
        self.knowledge = ConstraintsSection(bench)
        self.result = result = ResultView(bench, self)
        self._content = split((result.canvas, 5), (result.reports, 3), vertical=True)
        self._no_rows = NoRows(
            self.data_bar, "PC finds the arcs by testing rows for independence.", "sprinkler"
        )
        self._again = add_action(self, "Search again", self._search, icon="refresh", menu="Run")
        self._hide = add_action(
            result.canvas, "Hide or show the node", self._hide_pointed, keys="H", on_focus=True
        )
        self._example_facts = add_action(
            self, "Type example facts", self._type_example, icon="lightbulb-on-outline"
        )
        self._example = self.example_action("asia")
        self.hint = Hint("graph-outline", "", "", self._example, self._example_facts, self._again)
        self.stack = Stack(self._content, self._no_rows, self.hint)
        self._step = frame(column(frame(role="rule"), result.members, result.account))
        self.arrange(
            self.stack,
            scrolling(
                self.settings,
                self.facts,
                self.hidden,
                self.settings.more,
                self.knowledge,
                self._step,
                STRETCH,
            ),
            top=self.data_bar,
            bottom=result.transport,
        )
        self.follow(self.data_bar.data.changed)
        self.follow(self.settings.changed)
        self._slot.cancelled.connect(lambda: self._say("The search was stopped", "", self._again))
        result.canvas.node_button_clicked.connect(self._toggle_hidden)
        bench.model.replaced.connect(self._start_afresh)

    def refresh(self) -> None:
        document, settings = self.bench.document, self.settings
        settings.follow(document)
        self.data_bar.setVisible(not settings.exact)
        self.facts.setVisible(settings.source.value == "facts")
        self._show_hidden()
        source = self._source()
        inputs = None if source is None else settings.inputs(source, document)
        if inputs is None:
            self._inputs = None
            self._explain_absence()
        elif inputs != self._inputs:
            self._inputs = inputs
            self._slot.cancel()
            self.result.members.adopt.setEnabled(False)
            # Half a fact is an error, which should not flash up at every key.
            self._typing.start() if self.facts.text.hasFocus() else self._search()
        elif self.result.outcome is not None and self._places(document.drawing) != self.result.drawing:
            self.result.show(self.result.outcome, self._places(document.drawing))

    def _source(self) -> Source | None:
        document, kind = self.bench.document, self.settings.source.value
        if kind == "data":
            return self.data_bar.data.dataset
        if kind == "facts":
            return document.facts if document.facts.strip() else None
        network = document.network
        return None if not network.nodes else network.dag if kind == "graph" else network

    def _places(self, drawing: Drawing) -> Drawing:
        """The document's places, and for other variables those that they had here before."""
        positions = {**self.result.drawing.positions, **drawing.positions}
        return Drawing(positions, self._inputs.labels if self._inputs else {}, colours=drawing.colours)

    def _search(self) -> None:
        self._typing.stop()
        if (inputs := self._inputs) is None:
            return
        drawing = self._places(self.bench.document.drawing)

        def work() -> tuple[Outcome, Drawing]:
            outcome = inputs.search()
            places = stage(inputs.source, drawing) if isinstance(inputs.source, Dataset) else drawing
            return outcome, placed(MixedGraph.of(outcome.members[0]), places)

        self._slot.call(work, self._found, self._failed)
        self._slow.start()

    def _found(self, found: tuple[Outcome, Drawing]) -> None:
        self.facts.mark(())
        self.result.show(*found)
        self.knowledge.editor.set_variables(found[0].found.log.oracle.variables)
        self._step.show()
        self.stack.setCurrentWidget(self._content)

    def _failed(self, error: BnguiError) -> None:
        if isinstance(error, ContradictionError):
            self.facts.mark(error.lines)
            self._say("No model fits these facts", str(error))
        elif isinstance(error, FormatError):
            self.facts.mark([error.line or 1])
            self._say("A fact cannot be read", f"On {error}.")
        else:
            self._say("The search cannot run", str(error))

    def _still_searching(self) -> None:
        if self._slot.running:
            self._say("Searching…", "A largest order, under “Rules and options”, shortens a long search.")

    def _explain_absence(self) -> None:
        self._slot.cancel()
        kind = self.settings.source.value
        if kind == "facts":
            self.facts.mark(())
            self._say(
                "Type some facts",
                "Say what is independent of what, and bngui finds a model that fits.",
                self._example_facts,
            )
        elif kind != "data":
            self._say(
                "No network yet",
                "Draw or open one. The search then has to find it by asking questions.",
                self._example,
            )
        elif self.data_bar.data.loading and self.result.outcome is not None:
            self.result.members.adopt.setEnabled(False)
        else:
            self._say("", "")
            self.stack.setCurrentWidget(self._no_rows)

    def _say(self, title: str, text: str, offer: QAction | None = None) -> None:
        """Words instead of a result, with one of the hint's buttons."""
        self.result.show(None, self.result.drawing)
        self._step.hide()
        self.hint.say(title, text)
        for each in self.hint.buttons:
            each.setVisible(each.defaultAction() is offer)
        self.stack.setCurrentWidget(self.hint)

    def _show_hidden(self) -> None:
        can_hide, canvas, document = self.settings.can_hide, self.result.canvas, self.bench.document
        hidden = list(map(document.drawing.label, document.network.dag.latent))
        self.hidden.setVisible(can_hide)
        self.hidden.setText(
            f"Hidden: {listing(hidden)}" if hidden else "To hide a node, point at it and press H."
        )
        self._hide.setEnabled(can_hide)
        if can_hide != (canvas.node_buttons is not None):
            canvas.set_node_buttons([_HIDE] if can_hide else [])

    def _hide_pointed(self) -> None:
        if node := self.result.canvas.pointed_node:
            self._toggle_hidden(node)

    def _toggle_hidden(self, node: str) -> None:
        document = self.bench.document
        if node in document.network.dag:
            self.bench.edit(
                f"Hide or show {document.drawing.label(node)}",
                with_role_toggled(document, "hidden", [node]),
            )

    def _type_example(self) -> None:
        self.bench.edit("Type example facts", replace(self.bench.document, facts=EXAMPLE))
        self.settings.choose_source("facts")

    def _start_afresh(self) -> None:
        self._inputs = None
        self._slot.cancel()
        self.result.show(None, Drawing())
        self.knowledge.editor.set_variables(None)
        document = self.bench.document
        if document.facts and not document.data:
            self.settings.source.set_value("facts")

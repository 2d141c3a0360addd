"""The inspector's Ask tab: one selector, and one question at a time."""

import pkgutil
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from bngui.figures.overlay import Overlay
from bngui.models.beliefs import Beliefs
from bngui.models.workbench import Workbench
from bngui.views.inference.question import Question
from bngui.views.page import PageEntry, Panel
from bngui.views.widgets.actions import add_action, add_separator
from bngui.views.widgets.boxes import column, frame, row
from bngui.views.widgets.fields import Choice
from bngui.views.widgets.messages import Stack
from bngui.views.widgets.text import label

_HERE = "bngui.views.inference."
QUESTIONS = (
    PageEntry(
        "Enter evidence", _HERE + "evidence_panel:EvidencePanel", "Observe, rule out, weigh or intervene"
    ),
    PageEntry("Two cases side by side", _HERE + "comparing:Cases", "Save evidence by name, and compare"),
    PageEntry("Seeing or doing", _HERE + "comparing:SeeingOrDoing", "An observation beside an intervention"),
    PageEntry(
        "Most probable explanation", _HERE + "explaining:MostProbable", "The likeliest states together"
    ),
    PageEntry("Joint of a few nodes", _HERE + "explaining:Joint", "Every combination of their states"),
    PageEntry("Show the working", _HERE + "working_panel:Working", "Bayes' rule with the numbers filled in"),
    PageEntry("What to observe next", _HERE + "mattering:Informants", "Nodes ranked by mutual information"),
    PageEntry("Effect of each finding", _HERE + "mattering:Effects", "Which finding moves the target most"),
    PageEntry(
        "Most sensitive entries", _HERE + "mattering:Tornado", "Which CPT entries move the target most"
    ),
    PageEntry(
        "Decide under costs", "bngui.views.classify.decision_panel:DecisionPanel", "The least-cost choice"
    ),
    PageEntry(
        "Exact or approximate", _HERE + "approximating:Approximations", "Other propagators, and their error"
    ),
)


class AskPanel(Panel):
    """While `overlay` is set, the canvas shows it instead of the posteriors."""

    overlay_changed = Signal()

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._beliefs = bench.shared(Beliefs)
        self._panels: dict[str, Panel] = {}
        self._stack = Stack()
        self._aimed = False
        self.selector = Choice({entry.title: (entry.title, entry.tip) for entry in QUESTIONS})
        self.target, self.state = Choice(tip="A click on a node's name chooses it too"), Choice()
        for field, name in ((self.selector, "Question"), (self.target, "Target"), (self.state, "State")):
            field.setAccessibleName(name)
            self.follow(field.changed)
        self._aim = frame(row(label("About", "muted", wrap=False), (self.target, 3), (self.state, 2)))
        self._top = column(self.selector, self._aim)
        self.setLayout(column(self._top, (self._stack, 1), spacing=0))
        self.target.changed.connect(self._keep_target)
        bench.model.replaced.connect(lambda: self._keep_target(""))

    @property
    def question(self) -> Panel:
        title = self.selector.value
        if title not in self._panels:
            location = next(entry.location for entry in QUESTIONS if entry.title == title)
            panel = self._panels[title] = pkgutil.resolve_name(location)(self.bench)
            if isinstance(panel, Question):
                panel.answered.connect(self.overlay_changed)
                panel.aim(self.target.value, self.state.value)
            self._stack.addWidget(panel)
        return self._panels[title]

    @property
    def overlay(self) -> Overlay | None:
        question = self._stack.currentWidget()
        if self.isVisible() and isinstance(question, Question) and question.answer is not None:
            return question.draw(question.answer, self._beliefs.overlay)
        return None

    def offer_questions(self, owner: QWidget, reveal: Callable[[], object]) -> None:
        """Menu entries on `owner`, which is in sight when this tab is not."""

        def ask(title: str) -> None:
            self.selector.set_value(title)
            self.invalidate()
            reveal()

        add_separator(owner)
        for entry in QUESTIONS:
            add_action(owner, entry.title, partial(ask, entry.title), tip=entry.tip)
        add_separator(owner)

    def choose(self, node: str) -> None:
        """A node's name was clicked. The selection would not do: observing a node selects it too."""
        question = self._stack.currentWidget()
        if self.isVisible() and isinstance(question, Question):
            question.choose(node)
        self._offer_targets()
        self.target.set_value(node)
        self._keep_target(node)
        self.invalidate()

    def refresh(self) -> None:
        self._offer_targets()
        question = self.question
        needs = question.needs if isinstance(question, Question) and self.target.value else 0
        self._aim.setVisible(needs > 0)
        self.state.setVisible(needs > 1)
        self._top.setContentsMargins(14, 14, 14, 10 if isinstance(question, Question) else 0)
        if isinstance(question, Question):
            question.aim(self.target.value, self.state.value)
        self._stack.setCurrentWidget(question)
        self.overlay_changed.emit()

    def showEvent(self, event: QShowEvent) -> None:
        self.invalidate()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._stack.count():
            self.overlay_changed.emit()

    def _keep_target(self, node: str) -> None:
        self._aimed = bool(node)

    def _offer_targets(self) -> None:
        """Until the user chooses, the target is the selected node or the first one, if it is not observed."""
        document = self.bench.document
        network, evidence = document.network, document.evidence
        gone = self.target.value not in network.dag
        self.target.set_options({node: document.drawing.label(node) for node in network.nodes})
        entered = {*evidence.findings, *evidence.interventions}
        if gone or (not self._aimed and self.target.value in entered):
            wishes = (*self.bench.selection.nodes[-1:], *network.nodes)
            if free := next((node for node in wishes if node in network.dag and node not in entered), None):
                self.target.set_value(free)
        states = network.states(self.target.value) if network.nodes else ()
        self.state.set_options({state: state for state in states})

"""The junction tree, with collect and distribute a message at a time."""

from PySide6.QtGui import QHideEvent

from bngui.algorithms.inference.findings import describe_all
from bngui.algorithms.inference.junction_tree import JunctionTree
from bngui.algorithms.inference.messages import CliqueTree, MessageStep, Potential
from bngui.core.errors import BnguiError
from bngui.core.wording import counted, listing
from bngui.figures.figure import Figure
from bngui.figures.network.cliques import clique_contents, clique_name, step_figure, tree_figure
from bngui.figures.overlay import Tone
from bngui.models.beliefs import Beliefs
from bngui.models.stepper import Stepper
from bngui.models.workbench import Workbench
from bngui.views.canvas.canvas import Canvas
from bngui.views.inference.joint_table import JointTable
from bngui.views.inference.question import Asked
from bngui.views.page import Page
from bngui.views.widgets.actions import add_action, export_button
from bngui.views.widgets.boxes import STRETCH, bar, scrolling
from bngui.views.widgets.exporting import export_picture, export_table
from bngui.views.widgets.messages import Hint, Note, Stack
from bngui.views.widgets.text import OneLine, label
from bngui.views.widgets.transport import Transport

_ABOUT = "Exact probabilities come from messages between cliques: groups of nodes, joined in a tree."


class TreePage(Page):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.canvas, self._figure = Canvas(bench), Figure()
        self.stepper: Stepper[MessageStep] = Stepper(bench.jobs, "Passing messages", self)
        self._building = bench.jobs.slot("Building the junction tree", self)
        self._reading = bench.jobs.slot("Reading a clique", self)
        self._asked: Asked | None = None
        self._shown: tuple[MessageStep, int] | None = None
        self.hint = Hint("family-tree", "", "", self.example_action("asia"))
        self._centre = Stack(self.hint, self.canvas)
        self.summary, self.note = OneLine(role="muted"), Note()
        self.message, self.belief = JointTable(), JointTable()
        self._message_title, self.belief_title = label(role="heading"), label(role="heading")
        self._contents = label(role="muted")
        self._parts = (self._message_title, self.message, self.belief_title, self._contents, self.belief)
        self._table_export = add_action(
            self.belief,
            "Export the clique's table…",
            lambda: export_table(bench, self.belief, "clique"),
            menu="File",
        )
        tree_export = add_action(self.canvas, "Export the tree…", self._export_tree, menu="File")
        self._exports = export_button(tree_export, self._table_export)
        self.arrange(
            self._centre,
            scrolling(self.note, *self._parts, STRETCH),
            top=bar((self.summary, 1), self._exports),
            bottom=Transport(self.stepper, _place),
        )
        self._building.cancelled.connect(self._stopped)
        self.stepper.changed.connect(self._show_step)
        bench.selection.changed.connect(self._show_step)

    def refresh(self) -> None:
        document = self.bench.document
        asked = Asked(document.network, document.evidence, document.drawing.labels)
        if asked != self._asked:
            self._asked = asked
            self._withhold("Building the tree…" if asked.network.nodes else "No network yet", _ABOUT)
            self._building.cancel()
            if asked.network.nodes:
                self._building.call(lambda: _build(asked), self._start, self._fail)

    def hideEvent(self, event: QHideEvent) -> None:
        selection = self.bench.selection  # a clique means nothing to the other pages
        selection.select(
            (node for node in selection.nodes if node in self.bench.document.network.dag), selection.arcs
        )

    def _stopped(self) -> None:
        self._asked = None
        self._withhold("Stopped", _ABOUT)
        self.note.say("The tree was not built.", Tone.WARN, "Build it", self.invalidate)

    def _fail(self, error: BnguiError) -> None:
        notice = self.bench.shared(Beliefs).explain(error)
        self._withhold("No tree to show", _ABOUT)
        self.note.say(notice.text, notice.tone, notice.offer, notice.accept)

    def _export_tree(self) -> None:
        figure = self.canvas.figure
        export_picture(self.bench, self, "Export picture", "junction-tree", lambda: figure)

    def _withhold(self, title: str, text: str) -> None:
        self.stepper.prepare(None)
        self._reading.cancel()
        self.hint.say(title, text)
        self._centre.setCurrentWidget(self.hint)
        self.summary.setText("")
        self._exports.setEnabled(False)
        self.note.say("Step with F8. Click a clique to see its table.")
        for part in self._parts:
            part.hide()

    def _start(self, built: tuple[CliqueTree, Figure]) -> None:
        tree, self._figure = built
        if not tree.cliques:
            self._withhold("No cliques", "Every node has a single state.")
            return
        document, cliques = self.bench.document, tree.cliques
        widest = max(len(clique.nodes) for clique in cliques)
        size = f"{counted(len(cliques), 'clique')} of up to {counted(widest, 'node')}"
        entered = listing(describe_all(document.network, document.evidence, tree.label)) or "no evidence"
        self.summary.setText(f"{size}, {counted(sum(c.cells for c in cliques), 'cell')} in all  ·  {entered}")
        self._centre.setCurrentWidget(self.canvas)
        self._exports.setEnabled(True)
        self.stepper.prepare(tree.steps, show_first=True)

    def _show_step(self) -> None:
        if (step := self.stepper.current) is None or not self.isVisible():
            return
        names, selected = self._figure.graph.nodes[: len(step.tree.cliques)], self.bench.selection.node
        clique = names.index(selected) if selected in names else step.ends[1] if step.ends else len(names) - 1
        if (step, clique) != self._shown:
            stepped, self._shown = self._shown is None or step != self._shown[0], (step, clique)
            self.canvas.show_figure(step_figure(self._figure, step))
            if stepped and step.ends and len(step.calibrated) < len(names):
                self.canvas.reveal(names[step.ends[1]], legibly=True)
            self._reading.call(
                lambda: (step.message(), step.belief(clique)),
                lambda tables: self._show_tables(step, clique, *tables),
            )

    def _show_tables(
        self, step: MessageStep, clique: int, message: Potential | None, belief: Potential
    ) -> None:
        tree = step.tree
        if len(step.calibrated) == len(tree.cliques):
            self.note.say(f"{step.note} Now every clique holds its posterior.", Tone.GOOD)
        else:
            self.note.say(step.note if step.sent else f"{step.note} Step with F8, or click a clique.")
        state = "posterior" if clique in step.calibrated else "table so far, scaled to sum to 1"
        self._message_title.setText("The message" + (_oversize(message) or ", scaled to sum to 1"))
        self.belief_title.setText(tree.braces(belief.nodes) + _oversize(belief))
        self._contents.setText(
            f"{clique_name(clique)}: {clique_contents(tree, clique)} Below is its {state}."
        )
        for part in self._parts:
            part.show()
        self._message_title.setVisible(message is not None)
        self._table_export.setEnabled(belief.values is not None)
        for view, table in ((self.message, message), (self.belief, belief)):
            view.setVisible(table is not None and table.values is not None)
            if table is not None and table.values is not None:
                states = [tree.network.states(node) for node in table.nodes]
                view.show_joint(list(map(tree.label, table.nodes)), states, table.values, "Value")
                view.fit_height(8 if message else 16)


def _build(asked: Asked) -> tuple[CliqueTree, Figure]:
    network, findings = asked.situation
    tree = CliqueTree(network, findings, asked.label)
    JunctionTree(network).marginals(findings, ())  # names the conflict in impossible evidence
    return tree, tree_figure(tree)


def _oversize(table: Potential | None) -> str:
    return " is too large to show" if table is not None and table.values is None else ""


def _place(step: MessageStep, number: int) -> str:
    if not number:
        return "Start"
    count = len(step.tree.senders)
    return f"Collect {number} of {count}" if step.collecting else f"Distribute {number - count} of {count}"

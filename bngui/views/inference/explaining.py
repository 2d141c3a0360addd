"""The most probable explanation, and the joint of a few nodes."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from bngui.algorithms.inference.findings import probability_text
from bngui.algorithms.inference.junction_tree import JunctionTree
from bngui.core.arrays import Floats
from bngui.core.errors import TooLargeError
from bngui.core.wording import counted, listing, percent
from bngui.figures.cells import Cell
from bngui.figures.network.beliefs import marked
from bngui.figures.overlay import NodeMark, Overlay, Tone
from bngui.models.workbench import Workbench
from bngui.views.inference.joint_table import JointTable
from bngui.views.inference.question import Asked, Question
from bngui.views.widgets.actions import add_action, button
from bngui.views.widgets.boxes import row
from bngui.views.widgets.fields import Choice
from bngui.views.widgets.text import label

MAX_JOINT_ROWS = 100_000


@dataclass(frozen=True)
class Explained:
    """A row is a node, its state here, that state's own posterior, and whether another's is higher."""

    rows: list[tuple[str, str, float, bool]]
    log_joint: float
    log_evidence: float


class MostProbable(Question[Explained]):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.summary = label()
        self.table = self.node_table("explanation", lambda answer, place: answer.rows[place][0])
        self.arrange([], [self.summary, (self.table, 1)])

    def work(self, asked: Asked) -> Callable[[], Explained]:
        def explain() -> Explained:
            network, findings = asked.situation
            tree, rows = JunctionTree(network), []
            best, marginals = tree.most_probable(findings), tree.marginals(findings)
            for node, state in best.states.items():
                if not isinstance(findings.get(node), str) and node not in asked.evidence.interventions:
                    own = float(marginals[node][network.state_index(node, state)])
                    rows.append((node, state, own, bool(own < marginals[node].max() - 1e-9)))
            rows.sort(key=lambda cells: not cells[3])
            return Explained(rows, best.log_probability, tree.log_probability(findings))

        return explain

    def present(self, answer: Explained, asked: Asked) -> None:
        chance = probability_text(answer.log_joint - answer.log_evidence)
        text = f"Together, these states have probability {chance}"
        if asked.evidence.findings:
            text += f" given the evidence ({probability_text(answer.log_joint)} jointly with it)"
        if odd := [self.called(node) for node, _, _, outdone in answer.rows if outdone]:
            text += f". Taken alone, {listing(odd, 4)} would be likelier in another state"
        self.summary.setText(f"{text}.")
        rows = [
            [Cell(self.called(node)), Cell(state, bold=outdone), Cell(percent(own))]
            for node, state, own, outdone in answer.rows
        ]
        self.table.set_rows(["Node", "State", Cell("Alone", reason="This state's own posterior")], rows)

    def draw(self, answer: Explained, beliefs: Overlay) -> Overlay:
        usual, odd = (
            NodeMark(Tone.ACCENT),
            NodeMark(Tone.WARN, badge="*", reason="Not its likeliest state alone"),
        )
        marks = {
            node: replace(odd if outdone else usual, tag=state) for node, state, _, outdone in answer.rows
        }
        return marked(beliefs, marks)


class Joint(Question[Floats]):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.nodes = list(bench.selection.nodes)
        self.picker, self.summary = Choice(), label(role="muted")
        self.table = JointTable()
        self.offer_table(self.table, "joint")
        self.picker.setAccessibleName("Add or remove a node")
        self.picker.activated.connect(lambda: self.choose(self.picker.value))
        clear = add_action(self, "Clear the joint", self._clear)
        self.arrange([row((self.picker, 1), button(clear, text="Clear"))], [self.summary, (self.table, 1)])

    def choose(self, node: str) -> None:
        self.nodes = (
            [other for other in self.nodes if other != node] if node in self.nodes else [*self.nodes, node]
        )
        self.invalidate()

    def options(self) -> tuple[object, ...]:
        document = self.bench.document
        self.nodes = [node for node in self.nodes if node in document.network.dag]
        names = {n: "✓ " * (n in self.nodes) + document.drawing.label(n) for n in document.network.nodes}
        self.picker.set_options({"": "Add or remove a node…", **names})
        self.picker.set_value("")
        return tuple(self.nodes)

    def hint(self) -> str:
        return "" if self.nodes else "Click the names of a few nodes on the canvas, or choose them above."

    def work(self, asked: Asked) -> Callable[[], Floats]:
        nodes = tuple(self.nodes)

        def tabulate() -> Floats:
            network, findings = asked.situation
            if (rows := math.prod(len(network.states(node)) for node in nodes)) > MAX_JOINT_ROWS:
                raise TooLargeError(
                    f"That is {rows:,} rows; the limit is {MAX_JOINT_ROWS:,}. Choose fewer nodes."
                )
            return JunctionTree(network).joint(nodes, findings)

        return tabulate

    def present(self, answer: Floats, asked: Asked) -> None:
        given = " | evidence" if asked.evidence else ""
        labels, states = list(map(self.called, self.nodes)), list(map(asked.network.states, self.nodes))
        self.summary.setText(f"P({', '.join(labels)}{given}), in {counted(answer.size, 'row')}.")
        self.table.show_joint(labels, states, answer, "Probability")

    def draw(self, answer: Floats, beliefs: Overlay) -> Overlay:
        return marked(
            beliefs, {node: NodeMark(Tone.ACCENT, badge=str(i + 1)) for i, node in enumerate(self.nodes)}
        )

    def _clear(self) -> None:
        self.nodes = []
        self.invalidate()

"""What the questions of the Ask tab share: a target, a worker, and a place for errors."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QAction

from bngui.algorithms.inference.situation import Situation
from bngui.core.errors import BnguiError
from bngui.core.evidence import Evidence
from bngui.core.network import Network
from bngui.figures.overlay import Overlay, Tone
from bngui.models.beliefs import Beliefs
from bngui.models.workbench import Workbench
from bngui.views.page import Panel
from bngui.views.widgets.actions import add_action, export_button
from bngui.views.widgets.boxes import STRETCH, Item, column, frame, row
from bngui.views.widgets.exporting import export_table
from bngui.views.widgets.messages import Note
from bngui.views.widgets.table import ResultTable

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Asked:
    """Everything that an answer depends on. `options` are the values of the question's own fields."""

    network: Network
    evidence: Evidence
    labels: Mapping[str, str]
    target: str = ""
    state: str = ""
    options: tuple[object, ...] = ()

    @property
    def situation(self) -> Situation:
        return Situation.of(self.network, self.evidence)

    def label(self, node: str) -> str:
        return self.labels.get(node) or node


class Question(Panel, Generic[Answer]):
    """A subclass says how to `work` out its answer on a worker, and how to `present` it.

    `needs` is how many of the tab's two target fields, node and state, it uses.
    """

    needs: ClassVar[int] = 0
    answered = Signal()

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.target = self.state = ""
        self.answer: Answer | None = None
        self.note, self._body, self._gap = Note(), frame(), frame(column(STRETCH))
        self._asked: Asked | None = None
        self._exports: list[QAction] = []
        self._slot = bench.jobs.slot("Answering", self)
        self._slot.cancelled.connect(
            lambda: self._withhold("Stopped.", Tone.WARN, "Ask again", self._ask_again)
        )
        # Greying out an answer that is about to be replaced anyway would only flicker.
        self._slow = QTimer(self, singleShot=True, interval=200)
        self._slow.timeout.connect(lambda: self._body.setEnabled(False))

    def arrange(self, controls: Sequence[Item], answer: Sequence[Item], *tools: Item) -> None:
        """`tools` stand under the answer, beside the button that offers its exports."""
        self._body.setLayout(column(*answer, row(*tools, STRETCH, export_button(*self._exports))))
        layout = column(*controls, self.note, (self._body, 1), (self._gap, 1))
        layout.setContentsMargins(14, 0, 14, 14)
        self.setLayout(layout)
        self._body.hide()

    def add_export(self, text: str, perform: Callable[[], object]) -> None:
        """Call it before `arrange`. It is on offer while there is an answer."""
        self._exports.append(add_action(self._body, text, perform, menu="File"))

    def offer_table(self, table: ResultTable, name: str) -> None:
        self.add_export("Export the table…", lambda: export_table(self.bench, table, name))

    def aim(self, target: str, state: str) -> None:
        self.target, self.state = target if self.needs else "", state if self.needs > 1 else ""
        self.invalidate()

    def choose(self, node: str) -> None:
        """The node's name was clicked on the canvas."""

    def options(self) -> tuple[object, ...]:
        """Bring the question's own fields in step with the document, and return their values."""
        return ()

    def hint(self) -> str:
        """What the user must do first, if anything."""
        return ""

    def work(self, asked: Asked) -> Callable[[], Answer]:
        raise NotImplementedError

    def present(self, answer: Answer, asked: Asked) -> None:
        raise NotImplementedError

    def draw(self, answer: Answer, beliefs: Overlay) -> Overlay:
        """What the canvas shows, given the usual bars."""
        return beliefs

    def refresh(self) -> None:
        document = self.bench.document
        network = document.network
        asked = Asked(
            network, document.evidence, document.drawing.labels, self.target, self.state, self.options()
        )
        if asked == self._asked or self._astray():
            return
        self._asked = asked
        self._slot.cancel()
        if not network.nodes:
            self._withhold(
                "Draw or open a network first.",
                Tone.ACCENT,
                "Try an example",
                lambda: self.bench.open("example:asia"),
            )
        elif hint := self.hint():
            self._withhold(hint, Tone.ACCENT)
        else:
            self._slow.start()
            self._slot.call(self.work(asked), lambda answer: self._show(answer, asked), self._fail)

    def node_table(self, name: str, nodes: Callable[[Answer, int], str]) -> ResultTable:
        """A table in which choosing a row selects that row's node. It is exported as `name`."""

        def chosen(place: int) -> None:
            if self.answer is not None:
                self.select(nodes(self.answer, place))

        table = ResultTable()
        table.row_chosen.connect(chosen)
        self.offer_table(table, name)
        return table

    def called(self, node: str) -> str:
        """The node's name as the canvas shows it."""
        return self.bench.document.drawing.label(node)

    def select(self, node: str) -> None:
        if node in self.bench.document.network.dag:
            self.bench.selection.select([node])

    def _astray(self) -> bool:
        """Whether an edit removed the target, and the tab has yet to `aim` at another."""
        states = self.bench.document.network.all_states
        lost = self.target not in states or (self.needs > 1 and self.state not in states[self.target])
        return bool(self.needs and states and lost)

    def _ask_again(self) -> None:
        self._asked = None
        self.invalidate()

    def _show(self, answer: Answer, asked: Asked) -> None:
        self.note.say("")
        self.answer = answer
        self.present(answer, asked)
        self._settle()

    def _fail(self, error: BnguiError) -> None:
        notice = self.bench.shared(Beliefs).explain(error)
        self._withhold(notice.text, notice.tone, notice.offer, notice.accept)

    def _withhold(
        self, text: str, tone: Tone, offer: str = "", accept: Callable[[], object] | None = None
    ) -> None:
        self.answer = None
        self.note.say(text, tone, offer, accept)
        self._settle()

    def _settle(self) -> None:
        self._slow.stop()
        self._body.setEnabled(True)
        self._body.setVisible(self.answer is not None)
        self._gap.setVisible(self.answer is None)
        self.answered.emit()

"""A quiz in progress: its exercises, the current one, and the replies so far."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

from bngui.core.dag import Arc
from bngui.core.errors import BnguiError
from bngui.document.document import Document
from bngui.models.jobs import Jobs
from bngui.teaching.quiz.exercise import Exercise, set_exercises
from bngui.teaching.quiz.marking import Marked, Reply, mark


@dataclass(frozen=True)
class QuizSettings:
    """`document` holds the graph to ask about; without one, graphs are generated."""

    count: int
    level: int
    kinds: tuple[str, ...]
    seed: int
    document: Document | None


class QuizModel(QObject):
    changed = Signal()

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._setting, self._marking = jobs.slot("Setting the quiz", self), jobs.slot("Marking", self)
        self._setting.cancelled.connect(lambda: self._start([], "Stopped. Press “New quiz” to go on."))
        self.settings: QuizSettings | None = None
        self.exercises: list[Exercise] = []
        self.replies: dict[int, Reply] = {}
        self.marks: dict[int, Marked] = {}
        self.place = 0
        self.error = ""

    @property
    def exercise(self) -> Exercise | None:
        return self.exercises[self.place] if self.exercises else None

    @property
    def reply(self) -> Reply:
        return self.replies.get(self.place, Reply())

    @property
    def marked(self) -> Marked | None:
        return self.marks.get(self.place)

    @property
    def is_open(self) -> bool:
        """Whether the current exercise still takes a reply."""
        return bool(self.exercises) and self.marked is None and not self._marking.running

    @property
    def finished(self) -> bool:
        return len(self.marks) == len(self.exercises)

    def set_up(self, settings: QuizSettings) -> None:
        """Start afresh, unless these are the settings of the quiz under way."""
        if settings == self.settings:
            return
        self.settings = s = settings

        def set_them() -> list[Exercise]:
            return set_exercises(s.count, s.level, kinds=s.kinds, document=s.document, seed=s.seed)

        def refuse(error: BnguiError) -> None:
            self._start([], str(error))

        self._setting.call(set_them, self._start, refuse)

    def choices(self) -> list[str | Arc]:
        """The nodes or arcs from which the current reply is to be picked."""
        if self.exercise is None or (problem := self.exercise.problem).kind == "separation":
            return []
        if problem.kind == "reversible":
            return list(problem.arcs)
        nodes = (node for node in problem.dag.nodes if node not in (problem.x, problem.y))
        return [*sorted(nodes, key=self.exercise.drawing.label)]

    def toggle(self, choice: str | Arc) -> None:
        if self.is_open and choice in self.choices():
            reply = self.reply
            if isinstance(choice, str):
                self.replies[self.place] = replace(reply, nodes=reply.nodes ^ {choice})
            else:
                self.replies[self.place] = replace(reply, arcs=reply.arcs ^ {choice})
            self.changed.emit()

    def submit(self, yes: bool) -> None:
        if not self.is_open:
            return
        place, exercise = self.place, self.exercises[self.place]
        reply = self.replies[place] = replace(self.reply, yes=yes)

        def keep(marked: Marked) -> None:
            self.marks[place] = marked
            self.changed.emit()

        self._marking.call(lambda: mark(exercise, reply), keep)

    def go_to(self, place: int) -> None:
        if 0 <= place < len(self.exercises):
            self.place = place
            self.changed.emit()

    def go_on(self) -> None:
        """To the next exercise that has no answer yet."""
        places = [*range(self.place + 1, len(self.exercises)), *range(self.place)]
        self.go_to(next((place for place in places if place not in self.marks), self.place))

    def _start(self, exercises: list[Exercise], error: str = "") -> None:
        self._marking.cancel()
        self.exercises, self.error, self.replies, self.marks, self.place = exercises, error, {}, {}, 0
        self.changed.emit()

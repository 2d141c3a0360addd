"""A problem in words and pictures, with its worked solution."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, takewhile

from bngui.algorithms.graph.equivalence import cpdag
from bngui.analyses.independence.answer import Answer, Item, Line
from bngui.analyses.independence.asked import Asked
from bngui.analyses.independence.registry import answer
from bngui.core.dag import Arc
from bngui.core.network import Network
from bngui.core.tone import Tone
from bngui.core.wording import listing
from bngui.document.document import Document
from bngui.document.drawing import Drawing
from bngui.document.exercises import ExerciseSettings
from bngui.document.question import Question
from bngui.figures.figure import Figure
from bngui.figures.placing.layers import layered_layout
from bngui.figures.placing.layout import with_places
from bngui.teaching.quiz.problems import Problem, set_problems
from bngui.teaching.quiz.traps import Trap

_QUESTIONS = {
    "separation": "separation",
    "separator": "separators",
    "blanket": "blanket",
    "reversible": "equivalence",
}
_ROOM = (90.0, 42.0)  # for a generated node, with a tag under it
_MOST_REASONS = 8
_MOST_SETS_NAMED = 3


@dataclass(frozen=True)
class Reason:
    """A path, a set or an arc, what it is, and why."""

    title: str
    status: str = ""
    tone: Tone = Tone.PLAIN
    lines: tuple[Line, ...] = ()

    @classmethod
    def of(cls, item: Item) -> "Reason":
        return cls(item.title, item.status, item.tone, item.deciding_lines)


@dataclass(frozen=True)
class Solution:
    verdict: str
    words: str
    figure: Figure
    reasons: tuple[Reason, ...] = ()


@dataclass(frozen=True)
class Exercise:
    problem: Problem
    drawing: Drawing

    @cached_property
    def answer(self) -> Answer:
        problem = self.problem
        x, y = ((node,) if node else () for node in (problem.x, problem.y))
        question = Question(_QUESTIONS[problem.kind], x, y, problem.given)
        return answer(Network(problem.dag), self.drawing, question)

    @property
    def asked(self) -> Asked:
        return self.answer.asked

    @property
    def prompt(self) -> str:
        problem = self.problem
        label = self.drawing.label
        if problem.kind == "separator":
            pair = f"{label(problem.x)} from {label(problem.y)}"
            nodes = "visible nodes" if problem.dag.latent else "nodes"
            return f"Find a set of {nodes} that d-separates {pair}, or say that there is none."
        if problem.kind == "reversible":
            at = f" at {label(problem.x)}" if problem.x else ""
            return f"Which arcs{at} can be reversed, alone or with others, without changing any independence?"
        return self.answer.prompt

    @property
    def figure(self) -> Figure:
        return replace(self.answer.unanswered(), caption="")

    @cached_property
    def reversible(self) -> tuple[Arc, ...]:
        free = set(cpdag(self.problem.dag).undirected)
        return tuple(arc for arc in self.problem.arcs if arc in free)

    @cached_property
    def fixed(self) -> dict[Arc, Item]:
        """For each arc asked about that cannot be reversed, the reason."""
        reasons: dict[Arc, Item] = {}
        for item in takewhile(lambda item: item.status != "member", self.answer.items()):
            marks = item.draw().overlay.edges
            reasons |= {
                arc: item for arc in marks if marks[arc].tone is not Tone.PLAIN and arc not in reasons
            }
        return {arc: reasons[arc] for arc in self.problem.arcs if arc in reasons}

    def solution(self) -> Solution:
        found = self.answer
        kind = self.problem.kind
        trap = self.problem.trap
        verdict = found.notation or found.verdict
        words = found.words
        shown = None
        if kind == "reversible":
            items = list({item.title: item for item in self.fixed.values()}.values())
            verdict = listing(map(self.asked.arrow, self.reversible), most=20) or "None"
            words = "An arc is fixed if reversing it would break a v-structure, or make one, or a cycle."
        else:
            items = list(islice(found.items(), _MOST_REASONS + 1))
        if kind == "separation":
            verdict = f"{'No' if found.tone is Tone.GOOD else 'Yes'}: {found.notation}"
            words += f" {trap.value}" if trap else ""
            if found.tone is Tone.GOOD:  # one open path settles it
                shown = items[0]
                items = items[:1] if trap is not Trap.SECOND_PATH else _contrasted(items)
        elif kind == "separator" and items:
            shown = items[0]
            words = "Any set that blocks every path is right. These have no member to spare."
            verdict = " or ".join(item.title for item in items[:_MOST_SETS_NAMED])
            verdict += ", among others" if len(items) > _MOST_SETS_NAMED else ""
        reasons = list(map(Reason.of, items[:_MOST_REASONS]))
        reasons += (
            [Reason(f"Only the first {_MOST_REASONS} are listed.")] if len(items) > _MOST_REASONS else []
        )
        return Solution(verdict, words, replace(found.figure(shown), caption=""), tuple(reasons))


def _contrasted(paths: list[Item]) -> list[Item]:
    """The first open path, and the first blocked one."""
    return [paths[0], *islice((path for path in paths if path.tone is not paths[0].tone), 1)]


def set_exercises(
    count: int = ExerciseSettings.count,
    level: int = ExerciseSettings.level,
    *,
    kinds: Sequence[str] = (),
    document: Document | None = None,
    seed: int | None = None,
) -> list[Exercise]:
    """Exercises on the graph of `document`, as it is drawn there, or else on generated graphs."""
    problems = set_problems(
        count, level, kinds=kinds, dag=document.network.dag if document else None, seed=seed
    )
    if document is not None:
        drawing = replace(with_places(document).drawing, annotations=(), notes={})  # they may hold answers
        return [Exercise(problem, drawing) for problem in problems]
    layouts = (layered_layout(dict.fromkeys(p.dag.nodes, _ROOM), p.dag.arcs) for p in problems)
    return [Exercise(problem, Drawing(places)) for problem, places in zip(problems, layouts, strict=True)]

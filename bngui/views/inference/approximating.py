"""Choosing the propagator, with each approximation's error against the exact result."""

from collections.abc import Callable
from dataclasses import dataclass

from bngui.algorithms.inference.junction_tree import answerable
from bngui.algorithms.inference.propagators import EXACT, PROPAGATORS, SAMPLING
from bngui.core.errors import EvidenceError
from bngui.figures.cells import Cell
from bngui.figures.overlay import Tone
from bngui.models.beliefs import Beliefs
from bngui.models.workbench import Workbench
from bngui.views.inference.question import Asked, Question
from bngui.views.widgets.boxes import form
from bngui.views.widgets.fields import Choice, seed_field
from bngui.views.widgets.text import label

_LARGE_ERROR = 0.1


@dataclass(frozen=True)
class Errors:
    """Each approximate method's error by node, and its verdict on itself. `nodes` has the worst first."""

    nodes: list[str]
    errors: dict[str, dict[str, float]]
    caveats: list[str]


class Approximations(Question[Errors]):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._beliefs = bench.shared(Beliefs)
        self.method = Choice({name: (each.label, each.summary) for name, each in PROPAGATORS.items()})
        self.seed, self._about, self.summary = seed_field(), label(role="muted"), label(role="muted")
        self.table = self.node_table("errors", lambda answer, place: answer.nodes[place])
        heading = label("Largest error in one probability", "heading")
        self.arrange(
            [form(("Bars by", self.method), ("Seed", self.seed)), self._about],
            [heading, (self.table, 1), self.summary],
        )
        self.method.changed.connect(self._use)
        self.seed.changed.connect(self._use)
        self.follow(self._beliefs.changed)

    @property
    def _compared(self) -> tuple[str, str]:
        """There is room for two columns: loopy propagation, and the sampler that is chosen."""
        method = self._beliefs.method
        return "loopy", SAMPLING if method in (EXACT, "loopy") else method

    def options(self) -> tuple[object, ...]:
        self.method.set_value(self._beliefs.method)
        self.seed.set_value(self._beliefs.seed)
        self._about.setText(PROPAGATORS[self._beliefs.method].summary)
        return (self._beliefs.seed, self._compared)

    def work(self, asked: Asked) -> Callable[[], Errors]:
        seed = self._beliefs.seed
        compared = self._compared

        def measure() -> Errors:
            situation, errors, caveats = asked.situation, {}, []
            if not answerable(situation.network):
                situation.network.require_cpts()
            exact = situation.estimate(EXACT)
            for name in compared:
                try:
                    rough = situation.estimate(name, seed)
                    errors[name] = rough.errors(exact)
                    caveats.append(rough.caveat)
                except EvidenceError as error:  # no sample fitted
                    caveats.append(str(error))
            nodes = sorted(exact.marginals, key=lambda node: -max(each[node] for each in errors.values()))
            return Errors(nodes, errors, caveats)

        return measure

    def present(self, answer: Errors, asked: Asked) -> None:
        def cell(error: float) -> Cell:
            wash = min(1, error / _LARGE_ERROR)
            return Cell(
                f"{error:.4f}", Tone.WARN if error >= 5e-5 else Tone.MUTED, wash=wash if error >= 5e-5 else 0
            )

        rows = [
            [Cell(self.called(node)), *(cell(each[node]) for each in answer.errors.values())]
            for node in answer.nodes
        ]
        self.table.set_rows(["Node", *(name.capitalize() for name in answer.errors)], rows)
        self.summary.setText("\n".join(answer.caveats))

    def _use(self) -> None:
        self._beliefs.use(self.method.value, self.seed.whole)

"""Two sets of evidence side by side: named cases, or seeing against doing."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtWidgets import QLineEdit

from bngui.algorithms.inference.findings import describe_all
from bngui.algorithms.inference.junction_tree import require_answerable
from bngui.algorithms.inference.situation import Situation
from bngui.core.evidence import Evidence
from bngui.core.network import Network
from bngui.core.wording import listing, percent
from bngui.figures.cells import Cell
from bngui.figures.network.beliefs import belief_overlay
from bngui.figures.overlay import Overlay, Tone
from bngui.models.beliefs import Beliefs
from bngui.models.workbench import Workbench
from bngui.views.inference.question import Asked, Question
from bngui.views.widgets.actions import add_action, button
from bngui.views.widgets.boxes import form, row
from bngui.views.widgets.fields import Choice
from bngui.views.widgets.text import label

_ALIKE = 1e-9
_NOW, _NONE, _SAVED = "now", "none", "case:"


@dataclass(frozen=True)
class Comparison:
    """`rows` are (node, state, one probability, the other); first the nodes that differ most."""

    rows: list[tuple[str, str, float, float]]
    differing: list[str]
    overlay: Overlay


def compare(network: Network, first: Evidence, second: Evidence) -> Comparison:
    ours, theirs = (Situation.of(network, evidence).estimate() for evidence in (first, second))
    a, b = ours.marginals, theirs.marginals
    gaps = {node: float(np.abs(a[node] - b[node]).max()) for node in a if node in b}
    if not gaps:
        network.require_cpts()
    entered = {*first.findings, *first.interventions, *second.findings, *second.interventions}
    nodes = sorted(gaps, key=lambda node: (node in entered, -round(gaps[node], 9)))
    rows = [
        (n, *cells)
        for n in nodes
        for cells in zip(network.states(n), a[n].tolist(), b[n].tolist(), strict=True)
    ]
    return Comparison(rows, [n for n in nodes if gaps[n] > _ALIKE], belief_overlay(network, first, ours, b))


class _Comparing(Question[Comparison]):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.summary = label(role="muted")
        self.table = self.node_table("comparison", lambda answer, place: answer.rows[place][0])

    def tabulate(self, answer: Comparison, first: str, second: str) -> None:
        def cell(value: float, other: float) -> Cell:
            higher, alike = value > other + _ALIKE, abs(value - other) <= _ALIKE
            return Cell(
                percent(value),
                Tone.ACCENT if higher else Tone.MUTED if alike else Tone.PLAIN,
                higher,
                value - other if higher else 0,
                f"{value:.6g}",
            )

        rows = [
            [Cell(f"{self.called(node)} = {state}"), cell(a, b), cell(b, a)]
            for node, state, a, b in answer.rows
        ]
        self.table.set_rows(["", first, second], rows)

    def draw(self, answer: Comparison, beliefs: Overlay) -> Overlay:
        return answer.overlay


class Cases(_Comparing):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.name = QLineEdit(placeholderText="Name the present evidence", maxLength=80)
        self.first, self.second = Choice(), Choice()
        self.save = add_action(self, "Save the evidence as a case", self._save)
        self.enter = add_action(
            self, "Enter case A", self._enter, icon="tray-arrow-down", tip="Make case A the evidence"
        )
        self.remove = add_action(self, "Delete case A", self._remove, icon="trash-can-outline")
        self.name.returnPressed.connect(self._save)
        sides = form(
            ("A", row((self.first, 1), button(self.enter, "icon"), button(self.remove, "icon"), spacing=2)),
            ("B", self.second),
        )
        self.first.setAccessibleName("A")
        self.arrange(
            [row((self.name, 1), button(self.save, text="Save")), sides], [self.summary, (self.table, 1)]
        )
        self._offer()
        self.second.set_value(_NONE)
        self.follow(self.first.changed)
        self.follow(self.second.changed)

    def options(self) -> tuple[object, ...]:
        self._offer()
        for action in (self.enter, self.remove):
            action.setEnabled(self.first.value.startswith(_SAVED))
        return self._case(self.first), self._case(self.second)

    def hint(self) -> str:
        same = self._case(self.first) == self._case(self.second)
        return (
            "A and B are the same. Click a state's bar to change the evidence, or choose another case." * same
        )

    def work(self, asked: Asked) -> Callable[[], Comparison]:
        first, second = self._case(self.first), self._case(self.second)
        return lambda: compare(asked.network, first, second)

    def present(self, answer: Comparison, asked: Asked) -> None:
        a, b = (self._worded(self._case(side)) for side in (self.first, self.second))
        self.summary.setText(f"A, the bars on the canvas: {a}.\nB, the ticks on them: {b}.")
        self.tabulate(answer, "A", "B")

    def _worded(self, case: Evidence) -> str:
        return listing(describe_all(self.bench.document.network, case, self.called), 5) or "no evidence"

    def _offer(self) -> None:
        saved = {
            _SAVED + name: (name, self._worded(case)) for name, case in self.bench.document.cases.items()
        }
        for side in (self.first, self.second):
            side.set_options({_NOW: "Present evidence", _NONE: "No evidence", **saved})

    def _case(self, side: Choice) -> Evidence:
        document = self.bench.document
        if side.value.startswith(_SAVED):
            return document.cases[side.value.removeprefix(_SAVED)]
        return document.evidence if side.value == _NOW else Evidence()

    def _save(self) -> None:
        document = self.bench.document
        spare = (
            name
            for number in range(1, len(document.cases) + 2)
            if (name := f"Case {number}") not in document.cases
        )
        name = self.name.text().strip() or next(spare)
        if name in document.cases:
            self.bench.notify(f"Replaced the case “{name}”.", Tone.ACCENT, "Undo", self.bench.model.undo)
        self.bench.edit("Save case", replace(document, cases={**document.cases, name: document.evidence}))
        self.name.clear()
        self.first.set_value(_NOW)
        self.second.set_value(_SAVED + name)
        self.invalidate()

    def _enter(self) -> None:
        self.bench.shared(Beliefs).set_evidence("Enter case", self._case(self.first))
        self.first.set_value(_NOW)
        self.invalidate()

    def _remove(self) -> None:
        document, gone = self.bench.document, self.first.value.removeprefix(_SAVED)
        kept = {name: case for name, case in document.cases.items() if name != gone}
        self.bench.edit("Delete case", replace(document, cases=kept))


class SeeingOrDoing(_Comparing):
    needs = 2

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        keep = add_action(self, "Enter this intervention", self._keep)
        self.arrange([], [self.summary, (self.table, 1)], button(keep))

    def work(self, asked: Asked) -> Callable[[], Comparison]:
        def both() -> Comparison:
            require_answerable(asked.network, [asked.target])
            held = asked.target, asked.state
            return compare(asked.network, asked.evidence.intervene(*held), asked.evidence.observe(*held))

        return both

    def present(self, answer: Comparison, asked: Asked) -> None:
        held = f"{self.called(asked.target)} = {asked.state}"
        if answer.differing:
            verdict = f"Seeing {held} also tells of its causes; forcing it does not."
            verdict += f" The two differ for {listing(map(self.called, answer.differing), 4)}."
        else:
            verdict = f"Here, forcing {held} tells the same as seeing it."
        self.summary.setText(f"{verdict} On the canvas, bars are for doing and ticks for seeing.")
        self.tabulate(answer, "Doing", "Seeing")

    def _keep(self) -> None:
        evidence = self.bench.document.evidence.intervene(self.target, self.state)
        self.bench.shared(Beliefs).set_evidence("Intervene", evidence)

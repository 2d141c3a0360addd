"""The posteriors under two sets of evidence: two named cases, or doing against seeing."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np

from bngui.algorithms.inference.junction_tree import require_answerable
from bngui.algorithms.inference.posteriors import NODE, STATE
from bngui.algorithms.inference.query import Posteriors
from bngui.analyses.inference.question import (
    EXACTLY,
    AboutState,
    Question,
    evidence_text,
    has_evidence,
    posteriors_given,
    python_query,
)
from bngui.analyses.inputs import Inputs
from bngui.core import options
from bngui.core.errors import SettingError
from bngui.core.evidence import Evidence
from bngui.core.table import Cell, Field, Table, Value
from bngui.core.tone import Tone
from bngui.core.wording import listing, no_such, percent
from bngui.document.document import Document
from bngui.figures.network.beliefs import belief_overlay
from bngui.figures.overlay import Overlay

if TYPE_CHECKING:
    from bngui.analyses.script import Script

PRESENT = "present"
NONE = "none"
SAVED = "case:"
"""A side of `Cases` is the present evidence, none, or this prefix and the name of a saved case."""

_ALIKE = 1e-9

Pair = tuple[Posteriors, Posteriors]


@dataclass(frozen=True)
class _SideBySide(Question[Pair]):
    headings: ClassVar[tuple[str, str]]

    def sides(self, document: Document) -> tuple[Evidence, Evidence]:
        raise NotImplementedError

    def answer(self, inputs: Inputs) -> Pair:
        first, second = self.sides(inputs.document)
        return posteriors_given(inputs.network, first), posteriors_given(inputs.network, second)

    def overlay(self, step: Pair, inputs: Inputs) -> Overlay:
        first, _ = self.sides(inputs.document)
        return belief_overlay(inputs.network, first, step[0].estimate, step[1].estimate.marginals)

    def tables(self, step: Pair, inputs: Inputs) -> Sequence[Table]:
        first, second = (side.estimate.marginals for side in step)
        rows: list[list[Value | Cell]] = []
        for node in self._gaps(step, inputs):
            states = inputs.network.states(node)
            for state, a, b in zip(states, first[node].tolist(), second[node].tolist(), strict=True):
                rows.append([node, state, _beside(a, b), _beside(b, a)])
        sides = [Field(heading.lower(), heading, percent) for heading in self.headings]
        return [Table("Comparison", [NODE, STATE, *sides], rows)]

    def python(self, script: Script) -> str:
        calls = "".join(f"{python_query(script, side)},\n" for side in self.sides(script.document))
        return f"(\n{textwrap.indent(calls, '    ')})"

    def differing(self, step: Pair, inputs: Inputs) -> str:
        """The nodes whose posteriors differ, in words."""
        gaps = self._gaps(step, inputs)
        return listing((inputs.label(node) for node, gap in gaps.items() if gap > _ALIKE), 4)

    def _gaps(self, step: Pair, inputs: Inputs) -> dict[str, float]:
        """Each node's largest difference in one probability: the widest first, and the evidence last."""
        first, second = (side.estimate.marginals for side in step)
        gaps = {node: float(np.abs(first[node] - second[node]).max()) for node in first if node in second}
        sides = self.sides(inputs.document)

        def rank(node: str) -> tuple[bool, float]:
            return any(has_evidence(side, node) for side in sides), -round(gaps[node], 9)

        return {node: gaps[node] for node in sorted(gaps, key=rank)}


@dataclass(frozen=True)
class Cases(_SideBySide):
    name = "cases"
    title = "Two cases side by side"
    purpose = "Save evidence by name, and compare the posteriors of any two cases."
    headings = ("A", "B")

    first: str = options.text(PRESENT, "A", "One case: “present”, “none”, or “case:” and a saved one's name.")
    second: str = options.text(NONE, "B", "The other case, in the same words.")

    def sides(self, document: Document) -> tuple[Evidence, Evidence]:
        cases = self.on_offer(document)
        for side in (self.first, self.second):
            if side not in cases:
                raise SettingError(no_such("case", side, cases))
        return cases[self.first], cases[self.second]

    def on_offer(self, document: Document) -> dict[str, Evidence]:
        saved = {SAVED + name: case for name, case in document.cases.items()}
        return {PRESENT: self.evidence, NONE: Evidence(), **saved}

    def adapted(self, inputs: Inputs) -> Self:
        cases = self.on_offer(inputs.document)
        first = self.first if self.first in cases else PRESENT
        second = self.second if self.second in cases else NONE
        return replace(self, first=first, second=second)

    def reads(self, inputs: Inputs) -> tuple[object, ...]:
        return inputs.network, inputs.document.cases

    def hint(self, document: Document) -> str:
        first, second = self.sides(document)
        if first != second:
            return ""
        return "A and B are the same. Click a state's bar to change the evidence, or choose another case."

    def verdict(self, step: Pair, inputs: Inputs) -> str:
        differing = self.differing(step, inputs)
        return f"A and B differ for {differing}." if differing else "A and B give the same probabilities."

    def reasons(self, step: Pair, inputs: Inputs) -> Sequence[str]:
        first, second = (evidence_text(side, inputs, 5) for side in self.sides(inputs.document))
        return [f"A, the bars: {first}.", f"B, the ticks on them: {second}."]

    def methods(self, inputs: Inputs) -> str:
        first, second = (evidence_text(side, inputs) for side in self.sides(inputs.document))
        return f"Case A has {first}, and case B has {second}. {EXACTLY}"


@dataclass(frozen=True)
class SeeingOrDoing(_SideBySide, AboutState[Pair]):
    name = "seeing-or-doing"
    title = "Seeing or doing"
    purpose = "Forcing a node into a state, beside observing it there."
    headings = ("Doing", "Seeing")

    def sides(self, document: Document) -> tuple[Evidence, Evidence]:
        state = self.target_state(document.network)
        return self.evidence.intervene(self.target, state), self.evidence.observe(self.target, state)

    def answer(self, inputs: Inputs) -> Pair:
        require_answerable(inputs.network, [self.target])
        return super().answer(inputs)

    def verdict(self, step: Pair, inputs: Inputs) -> str:
        event = self.event(inputs)
        if differing := self.differing(step, inputs):
            return (
                f"Seeing {event} also tells of its causes; forcing it does not. They differ for {differing}."
            )
        return f"Here, forcing {event} tells the same as seeing it."

    def reasons(self, step: Pair, inputs: Inputs) -> Sequence[str]:
        return [*super().reasons(step, inputs), "Bars are for doing, and the ticks on them for seeing."]

    def methods(self, inputs: Inputs) -> str:
        event = self.event(inputs)
        own = f"Doing sets {event} and cuts the arcs into that node (Pearl, 2009); seeing conditions on it."
        return self.exact_method(inputs, own)


def _beside(value: float, other: float) -> Cell:
    """The higher of two probabilities stands out, the more so the higher it is."""
    exactly = f"{value:.6g}"
    if value > other + _ALIKE:
        return Cell(value=value, tone=Tone.ACCENT, bold=True, wash=value - other, reason=exactly)
    return Cell(value=value, tone=Tone.MUTED if other - value <= _ALIKE else Tone.PLAIN, reason=exactly)

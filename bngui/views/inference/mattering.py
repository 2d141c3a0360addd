"""What matters for the target: the next observation, each finding, and the most sensitive entries."""

from collections.abc import Callable, Iterable

from bngui.algorithms.inference.findings import describe
from bngui.algorithms.inference.relevance import (
    Effect,
    Informant,
    Sensitivity,
    effects,
    informants,
    sensitivities,
)
from bngui.core.wording import percent
from bngui.figures.cells import Cell, Grid
from bngui.figures.network.beliefs import marked
from bngui.figures.network.tornado import tornado_chart
from bngui.figures.overlay import NodeMark, Overlay, Tone
from bngui.models.row_table import tip
from bngui.models.workbench import Workbench
from bngui.views.inference.question import Answer, Asked, Question
from bngui.views.widgets.boxes import form
from bngui.views.widgets.exporting import export_chart, export_grid
from bngui.views.widgets.fields import NumberField
from bngui.views.widgets.plot import Plot, PlotPoint
from bngui.views.widgets.text import label

_RANKS_DRAWN = 5
_BARS = 8


class _AboutTarget(Question[Answer]):
    def hint(self) -> str:
        evidence = self.bench.document.evidence
        is_observed = isinstance(evidence.findings.get(self.target), str | int | float)
        if is_observed or self.target in evidence.interventions:
            return f"{self.called(self.target)} is fixed by the evidence. Choose another node."
        return ""

    def ranked(self, beliefs: Overlay, nodes: Iterable[str]) -> Overlay:
        first = list(dict.fromkeys(nodes))[:_RANKS_DRAWN]
        badges = {node: str(place + 1) for place, node in enumerate(first)}
        marks = {node: NodeMark(Tone.ACCENT, badge=badge) for node, badge in badges.items()}
        return marked(
            beliefs,
            marks | {self.target: NodeMark(Tone.GOOD, badge=badges.get(self.target, ""), tag="target")},
        )

    def quantity(self, asked: Asked) -> str:
        return f"P({self.called(asked.target)} = {asked.state}{' | evidence' if asked.evidence else ''})"


class Informants(_AboutTarget[list[Informant]]):
    needs = 1

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.summary = label()
        self.table = self.node_table("informants", lambda answer, place: answer[place].node)
        self.arrange([], [self.summary, (self.table, 1)])

    def work(self, asked: Asked) -> Callable[[], list[Informant]]:
        def rank() -> list[Informant]:
            network, findings = asked.situation
            return [
                i
                for i in informants(network, asked.target, findings)
                if i.node not in asked.evidence.interventions
            ]

        return rank

    def present(self, answer: list[Informant], asked: Asked) -> None:
        target = self.called(asked.target)
        text = f"No other node can tell anything more about {target}."
        if answer and (best := answer[0]).bits:
            removed = f"{percent(best.share)} of the uncertainty about {target}"
            text = f"Observing {self.called(best.node)} would on average remove {removed}."
        self.summary.setText(text)
        header = [
            Cell("Node"),
            Cell("Bits", reason="Mutual information with the target, given the evidence"),
            Cell("Share", reason="Of the target's entropy"),
        ]
        rows = [
            [
                Cell(self.called(i.node), Tone.PLAIN if i.bits else Tone.MUTED),
                Cell(f"{i.bits:.4f}"),
                Cell(
                    percent(i.share),
                    Tone.ACCENT if i.bits else Tone.MUTED,
                    wash=i.bits and i.bits / answer[0].bits,
                ),
            ]
            for i in answer
        ]
        self.table.set_rows(header, rows)

    def draw(self, answer: list[Informant], beliefs: Overlay) -> Overlay:
        return self.ranked(beliefs, (informant.node for informant in answer if informant.bits))


class Effects(_AboutTarget[list[Effect]]):
    needs = 2

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.summary = label()
        self.table = self.node_table("effects", lambda answer, place: answer[place].node)
        self.arrange([], [self.summary, (self.table, 1)])

    def hint(self) -> str:
        found = self.bench.document.evidence.findings
        return super().hint() if found else "Nothing is observed yet. Click a state's bar on another node."

    def work(self, asked: Asked) -> Callable[[], list[Effect]]:
        def weigh() -> list[Effect]:
            network, findings = asked.situation
            return effects(network, asked.target, findings)

        return weigh

    def present(self, answer: list[Effect], asked: Asked) -> None:
        state, rows = asked.network.state_index(asked.target, asked.state), list[list[str | Cell]]()
        for effect in answer:
            change = round(100 * float(effect.together[state] - effect.without[state]), 1)
            tone = Tone.GOOD if change > 0 else Tone.BAD if change else Tone.MUTED
            without = f"Without this finding it would be {percent(effect.without[state])}"
            finding = describe(asked.network, effect.node, asked.evidence.findings[effect.node], self.called)
            points = f"{change:+.1f}".replace("-", "−") if change else "0.0"
            rows.append(
                [finding, percent(effect.alone[state]), Cell(points, tone, bool(change), reason=without)]
            )
        now = f"{self.quantity(asked)} is {percent(answer[0].together[state])}. " if answer else ""
        self.summary.setText(
            f"{now}“Alone” is what it would be with only that finding; "
            "“Adds” is what the finding adds to the others, in percentage points."
        )
        self.table.set_rows(["Finding", "Alone", "Adds"], rows)

    def draw(self, answer: list[Effect], beliefs: Overlay) -> Overlay:
        return self.ranked(beliefs, (e.node for e in answer if abs(e.together - e.without).max() > 1e-9))


class Tornado(_AboutTarget[list[Sensitivity]]):
    needs = 2

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.spread = NumberField(
            20,
            1,
            99,
            step=5,
            suffix="%",
            tip="Each entry alone moves by this share of its distance from 0 or 1, whichever is nearer",
        )
        self.plot = Plot(bench, "No CPT entry moves this probability.")
        self.add_export("Export the tornado…", self._export_chart)
        self.add_export("Export the table…", self._export_table)
        self.arrange([form(("Vary each entry by", self.spread))], [(self.plot, 1)])
        self.plot.hovered.connect(self._explain)
        self.plot.pressed.connect(self._open)
        self.follow(self.spread.changed)

    def options(self) -> tuple[object, ...]:
        return (self.spread.value(),)

    def work(self, asked: Asked) -> Callable[[], list[Sensitivity]]:
        spread = self.spread.value() / 100

        def vary() -> list[Sensitivity]:
            network, findings = asked.situation
            return sensitivities(network, asked.target, asked.state, findings, spread, _BARS)

        return vary

    def present(self, answer: list[Sensitivity], asked: Asked) -> None:
        self.plot.show_chart(tornado_chart(answer, self.quantity(asked), asked.label) if answer else None)

    def draw(self, answer: list[Sensitivity], beliefs: Overlay) -> Overlay:
        return self.ranked(beliefs, (entry.node for entry in answer))

    def _entry_at(self, point: PlotPoint | None) -> Sensitivity | None:
        place = -1 if point is None else round(point.y + 0.25)
        return self.answer[place] if self.answer and 0 <= place < len(self.answer) else None

    def _explain(self, point: PlotPoint | None) -> None:
        text = ""
        if entry := self._entry_at(point):
            entries, targets = ("{:.4g} to {:.4g}".format(*ends) for ends in (entry.entries, entry.targets))
            text = f"As {entry.describe(self.called)} goes from {entries}, the target goes from {targets}."
        self.plot.setToolTip(tip(text))

    def _open(self, point: PlotPoint) -> None:
        if entry := self._entry_at(point):
            self.select(entry.node)

    def _export_chart(self) -> None:
        if self.plot.chart is not None:
            export_chart(self.bench, self, self.plot.chart, "tornado")

    def _export_table(self) -> None:
        rows = [
            [
                entry.describe(self.called),
                *(f"{p:.6g}" for p in (entry.entry, *entry.entries, *entry.targets)),
            ]
            for entry in self.answer or ()
        ]
        header = ["Entry", "Now", "Lowered", "Raised", "Target if lowered", "Target if raised"]
        export_grid(self.bench, self, Grid(header, rows), "tornado")

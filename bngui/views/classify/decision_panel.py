"""The least-cost decision about any node of the open network."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from bngui.algorithms.classification.node_decision import SAMPLED_CASES, Decision, Risk, decide, risks
from bngui.core.errors import BnguiError, SettingError
from bngui.core.wording import listing
from bngui.document.study import Costs
from bngui.figures.cells import Cell
from bngui.figures.overlay import Tone
from bngui.models.workbench import Workbench
from bngui.views.classify.choices_table import show_choices
from bngui.views.classify.costs_editor import CostsEditor
from bngui.views.classify.predicting import predict_with_network
from bngui.views.inference.question import Asked, Question
from bngui.views.widgets.actions import add_action, button
from bngui.views.widgets.boxes import STRETCH, row, scrolling
from bngui.views.widgets.messages import Note
from bngui.views.widgets.table import ResultTable
from bngui.views.widgets.text import label

_RISK_HEADER = (
    "Knowing",
    Cell("ECM", reason="The expected cost of misclassification: the mean loss over all cases"),
    Cell("TPM", reason="The total probability of misclassification: how often the decision is wrong"),
)


class Decided(NamedTuple):
    """`fault` says why the user's priors are not among `costs`, if they are not."""

    decision: Decision
    costs: Costs
    fault: str = ""


class DecisionPanel(Question[Decided]):
    needs = 1

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._averaging = bench.jobs.slot("Averaging over all cases", self)
        self.predict_action = add_action(
            self, "Decide for each row of a table…", self._predict, icon="table-arrow-right"
        )
        self.verdict, self.choices, self.risks = Note(), ResultTable(), ResultTable()
        self.costs = CostsEditor(bench)
        content = scrolling(
            self.verdict,
            self.choices,
            label("Priors and losses", "heading"),
            self.costs,
            label("Over all cases", "heading"),
            self.risks,
            row(button(self.predict_action), STRETCH),
            STRETCH,
        )
        if (inside := content.widget()) is not None and (layout := inside.layout()) is not None:
            layout.setContentsMargins(0, 0, 0, 0)
        self.arrange([], [(content, 1)])

    def options(self) -> tuple[object, ...]:
        return (self.bench.document.study.costs_of(self.target),)

    def work(self, asked: Asked) -> Callable[[], Decided]:
        costs = self.bench.document.study.costs_of(asked.target)
        self._averaging.cancel()

        def decided() -> Decided:
            try:
                return Decided(decide(asked.network, asked.target, asked.evidence, costs), costs)
            except SettingError as error:  # the editor must stay in sight, for the priors to be mended
                usable = replace(costs, priors={})
                return Decided(
                    decide(asked.network, asked.target, asked.evidence, usable), usable, str(error)
                )

        return decided

    def present(self, answer: Decided, asked: Asked) -> None:
        decision, evidence, node = answer.decision, asked.evidence, asked.target
        best, likeliest = decision.best, int(decision.posterior.argmax())
        text = f"Choose “{decision.states[best]}”: it has the least expected loss."
        if decision.posterior[likeliest] > decision.posterior[best] + 1e-9:
            text += f" “{decision.states[likeliest]}” is more probable, but riskier."
        if node in evidence.findings or node in evidence.interventions:
            text += " The node itself has evidence; retract that to decide from the other findings."
        self.verdict.say(text, Tone.GOOD)
        self.note.say(answer.fault and f"Your priors are not in use. {answer.fault}", Tone.WARN)
        show_choices(self.choices, decision.states, decision.posterior, decision.expected_losses, best)
        self.costs.show_costs(node, decision.states, decision.prior)
        self.costs.fit_height()
        self.risks.setEnabled(False)
        name = self.bench.document.drawing.label
        observed = listing((name(other) for other in evidence.findings if other != node), 3)
        self._averaging.call(
            lambda: risks(asked.network, node, evidence, answer.costs),
            lambda found: self._show_risks(found, observed),
            self._risks_failed,
        )

    def _show_risks(self, found: tuple[Risk, ...], observed: str) -> None:
        rows = []
        for known, risk in zip(("nothing", observed, "every other node"), found, strict=True):
            sign = "" if risk.exact else "≈ "
            reason = "Exact" if risk.exact else f"Estimated from {SAMPLED_CASES:,} sampled cases"
            figures = (f"{risk.expected_cost:,.3f}", f"{risk.error_rate:.1%}")
            if known:
                rows.append([Cell(known), *(Cell(sign + figure, reason=reason) for figure in figures)])
        self.risks.set_rows(_RISK_HEADER, rows)
        self.risks.setEnabled(True)
        self.risks.fit_height()

    def _risks_failed(self, error: BnguiError) -> None:
        self.risks.set_rows(["Not known"], [[str(error)]])
        self.risks.setEnabled(True)
        self.risks.fit_height()

    def _predict(self) -> None:
        predict_with_network(self.bench, self, self.target)

"""Each criterion's graph on the same rows, judged alike."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from bngui.algorithms.graph.differences import KINDS
from bngui.algorithms.structure.comparison.compare import CriteriaComparison, Entry, run_contest
from bngui.algorithms.structure.comparison.contest import contender_label
from bngui.algorithms.structure.comparison.quality import Judge
from bngui.algorithms.structure.comparison.settings import CompareSettings
from bngui.analyses.comparison import tables, words
from bngui.analyses.comparison.contenders import Contested, rows_text
from bngui.analyses.comparison.pictures import comparison_figure
from bngui.analyses.inputs import Inputs
from bngui.analyses.result import Result
from bngui.analyses.structure.results import adopted
from bngui.core import options
from bngui.core.errors import SettingError
from bngui.core.network import Network
from bngui.core.run import Run
from bngui.core.table import Table
from bngui.core.wording import no_such
from bngui.document.document import Document
from bngui.figures.illustration import Illustration

if TYPE_CHECKING:
    from bngui.analyses.script import Script


@dataclass(frozen=True)
class Compare(Contested[CriteriaComparison], CompareSettings):
    name = "compare"
    title = "Criteria side by side"
    purpose = "Each criterion learns a graph from the same rows, and all the graphs are judged alike."
    function = "compare"

    use: str = options.text(
        "",
        "Use",
        "The criterion whose network is handed over, if not the best at predicting new rows.",
        presentation=True,
    )

    def steps(self, inputs: Inputs) -> Run[CriteriaComparison]:
        if self.use and self.use not in self.scores:
            raise SettingError(no_such("criterion in this comparison", self.use, self.scores))
        return run_contest(self.subset(inputs.data), self.scores, self.rules(inputs))

    def steps_after(self, earlier: Result[CriteriaComparison], inputs: Inputs) -> Run[CriteriaComparison]:
        """A criterion's slider relearns only that criterion."""
        before = earlier.analysis
        assert isinstance(before, Compare)
        if earlier.inputs.rows is not inputs.rows or (before.rows, before.seed) != (self.rows, self.seed):
            return self.steps(inputs)
        return run_contest(earlier.step.data, self.scores, self.rules(inputs), earlier.step)

    def adapted(self, inputs: Inputs) -> Compare:
        fitting = super().adapted(inputs)
        return fitting if fitting.use in fitting.scores else replace(fitting, use="")

    def verdict(self, step: CriteriaComparison, inputs: Inputs) -> str:
        return words.nearest(step) or words.best_predictor(step)

    def reasons(self, step: CriteriaComparison, inputs: Inputs) -> Sequence[str]:
        return [
            words.best_predictor(step) if step.contest.truth else "",
            f"Predictions are judged on {step.held_out_on}.",
            words.shortfall(step),
        ]

    def illustrations(self, step: CriteriaComparison, inputs: Inputs) -> Sequence[Illustration]:
        return [Illustration("The graphs side by side", comparison_figure(step, self.layout(inputs)))]

    def tables(self, step: CriteriaComparison, inputs: Inputs) -> Sequence[Table]:
        return [tables.measures_table(step), tables.scores_table(step), tables.arcs_table(step)]

    def record(self, step: CriteriaComparison, inputs: Inputs) -> Mapping[str, object]:
        return {
            "rows": step.data.n_rows,
            "search": self.search,
            "seed": self.seed,
            "held_out_on": step.held_out_on,
            "results": {spec: _entry_record(entry) for spec, entry in step.results.items()},
            "scores": step.scores,
        }

    def learned(self, step: CriteriaComparison, inputs: Inputs) -> Network:
        best = words.leaders(step, "held-out") or list(step.results)
        return step.results[self.use if self.use in step.results else best[0]].network

    def adopted(self, document: Document, network: Network, inputs: Inputs) -> Document:
        return adopted(document, network, self.layout(inputs))

    def python(self, script: Script) -> str:
        return script.call_of(replace(self.resolved(script.inputs), use=""))

    def methods(self, inputs: Inputs) -> str:
        rules = self.rules(inputs)
        chosen = f"that of {contender_label(self.use)}" if self.use else "the best at predicting new rows"
        sentences = [
            f"Graphs were learned from {rows_text(self, inputs)} under {self.contenders_text()}.",
            words.rules_text(rules, self.scores, inputs),
            "Each graph's equivalence class was set against the true one by the structural Hamming distance "
            "(Tsamardinos, Brown and Aliferis, 2006)." * (rules.truth is not None),
            f"Predictions were judged by the mean log-likelihood of {Judge(inputs.data, rules).method}.",
            words.FITTING,
            f"The network that is handed over is {chosen}.",
        ]
        return " ".join(filter(None, sentences))


def _entry_record(entry: Entry) -> dict[str, object]:
    errors = entry.errors
    return {
        "label": entry.learned.label,
        "arcs": entry.dag.arcs,
        "parameters": entry.parameters,
        "shd": errors and errors.distance,
        "against_truth": errors and {kind: getattr(errors, kind) for kind in KINDS},
        "kl": entry.kl,
        "held_out": entry.held_out,
    }

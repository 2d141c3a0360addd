"""All 25 graphs on three columns, ranked under each criterion."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bngui.algorithms.structure.comparison.contest import contender_label, is_scored, name_of
from bngui.algorithms.structure.comparison.settings import SubsetSettings
from bngui.algorithms.structure.comparison.triples import Triple, independence_of, rank_triple, telling_triple
from bngui.analyses.comparison import words
from bngui.analyses.comparison.charts import LETTERS, triple_chart
from bngui.analyses.comparison.contenders import Contested, rows_text
from bngui.analyses.comparison.tables import triple_table
from bngui.analyses.inputs import Inputs
from bngui.core import options
from bngui.core.errors import SettingError
from bngui.core.run import Run
from bngui.core.table import Table
from bngui.core.wording import listing, no_such
from bngui.figures.illustration import Illustration


@dataclass(frozen=True)
class ThreeVariables(Contested[Triple], SubsetSettings):
    name = "three-variables"
    title = "Three variables"
    purpose = "Three variables have only 25 graphs, so each criterion can score them all, with no search."

    variables: tuple[str, ...] = options.nodes("Variables", "The three columns.")
    order_by: str = options.text(
        "",
        "Order by",
        "The criterion that orders the classes and ranks the single graphs, if not the first.",
        presentation=True,
    )

    def adapted(self, inputs: Inputs) -> ThreeVariables:
        fitting = super().adapted(inputs)
        columns = inputs.data.usable().names
        variables = self.variables
        if len(variables) != 3 or not set(variables) <= set(columns):
            variables = telling_triple(columns, inputs.network.dag)
        scores = tuple(filter(is_scored, fitting.scores))
        order_by = self.order_by if name_of(self.order_by) in map(name_of, scores) else ""
        return replace(fitting, variables=variables, scores=scores, order_by=order_by)

    def first(self, specs: Sequence[str]) -> str:
        """The one of `specs` that orders the classes. It stays first while its slider moves."""
        alike = [spec for spec in specs if name_of(spec) == name_of(self.order_by)]
        return self.order_by if self.order_by in specs else [*alike, *specs][0]

    def steps(self, inputs: Inputs) -> Run[Triple]:
        if self.order_by and name_of(self.order_by) not in map(name_of, self.scores):
            raise SettingError(no_such("criterion in this comparison", self.order_by, self.scores))
        return Run(
            [rank_triple(self.subset(inputs.data), self.variables, self.scores, self.rules(inputs))], 1
        )

    def verdict(self, step: Triple, inputs: Inputs) -> str:
        first = self.first(list(step.scores))
        winner = step.ranked(first)[0]
        claim = independence_of(winner[0], inputs.label)
        verdict = f"Under {contender_label(first)} the best class is “{claim}”"
        if not step.true_class:
            return verdict + "."
        if winner[0] in step.true_class:
            return verdict + ", which is the true one."
        return verdict + f", but the true one is “{independence_of(step.true_class[0], inputs.label)}”."

    def reasons(self, step: Triple, inputs: Inputs) -> Sequence[str]:
        winner = step.ranked(self.first(list(step.scores)))[0]
        names = words.short_labels(step.scores)
        others = [names[spec] for spec in step.scores if step.class_rank(spec, winner) > 1]
        agreement = f"Another class is best under {listing(others)}." if others else "All the criteria agree."
        return [
            agreement * (len(step.scores) > 1),
            "Graphs in one row claim the same independencies. A cell gives the class's rank, and how far its "
            "best graph lies behind the winner.",
        ]

    def illustrations(self, step: Triple, inputs: Inputs) -> Sequence[Illustration]:
        names = {node: inputs.label(node) for node in step.nodes}
        return [
            Illustration(self.title, triple_chart(step, self.first(list(step.scores)), names), (860, 660))
        ]

    def tables(self, step: Triple, inputs: Inputs) -> Sequence[Table]:
        return [triple_table(step, self.first(list(step.scores)))]

    def methods(self, inputs: Inputs) -> str:
        named = (
            f"{inputs.label(node)} ({letter})" for node, letter in zip(self.variables, LETTERS, strict=False)
        )
        return (
            f"All 25 graphs on {listing(named)} were scored on {rows_text(self, inputs)}, under "
            f"{self.contenders_text()}. Each of the 11 equivalence classes (Verma and Pearl, 1990) was "
            "ranked by its best graph."
        )

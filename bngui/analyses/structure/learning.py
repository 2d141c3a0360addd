"""What the analyses that search for a high score have in common."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from bngui.algorithms.structure.criteria import criterion_label, parse_criterion
from bngui.algorithms.structure.searches import SEARCHES
from bngui.algorithms.structure.settings import SearchSettings
from bngui.analyses.analysis import Analysis
from bngui.analyses.inputs import Inputs
from bngui.analyses.structure.results import adopted, stage
from bngui.core import options
from bngui.core.dag import Arc
from bngui.core.network import Network
from bngui.core.run import Step
from bngui.core.wording import Label, counted, listing
from bngui.document.constraints import Constraints
from bngui.document.document import Document
from bngui.document.drawing import Drawing

if TYPE_CHECKING:
    from bngui.analyses.script import Script

PRIOR_SOURCES = {
    "truth": ("The true network", "The network behind the sample. A table has none"),
    "drawn": ("The drawn network", "The document's network as it is now"),
}


def layout_of(inputs: Inputs) -> Drawing:
    """A place for each column, the same on every page that learns from these rows."""
    return inputs.layout or stage(inputs.data, inputs.document.drawing)


@dataclass(frozen=True)
class ScoreBased(SearchSettings, Analysis[Step]):
    """The settings of a search, of which two may refer to the document's own networks."""

    needs = ("rows",)

    prior_from: str = options.choice(
        "truth", "Prior", "The prior network of bde, if none is given.", PRIOR_SOURCES, flag=None
    )
    from_drawn: bool = options.switch(
        False, "Start from the drawn graph", "Set out from the document's own arcs.", flag=None, folded=True
    )

    def resolved(self, inputs: Inputs) -> Self:
        """With the networks themselves in place of the references to them."""
        prior, start = self.prior, self.start
        if prior is None and self.applies("prior"):
            drawn = inputs.network if inputs.network.nodes else None
            prior = inputs.truth if self.prior_from == "truth" else drawn
        if start is None and self.from_drawn and self.applies("start"):
            start = inputs.network.dag
        return replace(self, prior=prior, start=start, prior_from="truth", from_drawn=False)

    def reads(self, inputs: Inputs) -> tuple[object, ...]:
        resolved = self.resolved(inputs)
        return inputs.rows, resolved.prior, resolved.start

    def adapted(self, inputs: Inputs) -> Self:
        return replace(self, constraints=self.constraints.within(inputs.data.names))

    def applies(self, name: str) -> bool:
        search = SEARCHES[self.search]
        if name in ("prior", "prior_from"):
            return parse_criterion(self.score)[0].needs_prior
        if name in ("start", "from_drawn"):
            return search.takes_start
        return name != "patience" or bool(search.patience)

    def python(self, script: Script) -> str:
        return script.call_of(self.resolved(script.inputs))

    def adopted(self, document: Document, network: Network, inputs: Inputs) -> Document:
        return adopted(document, network, layout_of(inputs))

    def search_text(self, inputs: Inputs) -> str:
        """The search and its rules, for `methods`."""
        data = inputs.data.usable()
        search = f"“{SEARCHES[self.search].label}” under {criterion_label(self.score)}"
        sentences = [f"The search was {search}, on {counted(data.n_rows, 'row')}, with seed {self.seed}."]
        if not data.is_complete:
            sentences.append(
                f"{data.gap_share:.1%} of the values were missing, and structural EM (Friedman, 1997) "
                f"kept every row, in at most {counted(self.rounds, 'round')}."
            )
        if self.resolved(inputs).start is not None:
            sentences.append("It set out from a given graph.")
        return " ".join([*sentences, constraints_text(self.constraints, inputs.label)]).strip()


def constraints_text(constraints: Constraints, label: Label) -> str:
    """What was known beforehand, in sentences."""

    def arcs(pairs: tuple[Arc, ...]) -> str:
        return listing((f"{label(tail)} → {label(head)}" for tail, head in pairs), most=20)

    tiers = "; then ".join(listing(map(label, tier), most=20) for tier in constraints.tiers if tier)
    sentences = [
        f"Required: {arcs(constraints.required)}." if constraints.required else "",
        f"Forbidden: {arcs(constraints.forbidden)}." if constraints.forbidden else "",
        f"Tiers: {tiers}." if tiers else "",
        "" if constraints.max_parents is None else f"At most {counted(constraints.max_parents, 'parent')}.",
    ]
    return " ".join(filter(None, sentences))

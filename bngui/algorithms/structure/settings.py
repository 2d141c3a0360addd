"""The options of a structure search, as one checked value."""

from dataclasses import dataclass

from bngui.algorithms.structure.criteria import CRITERIA, parse_criterion
from bngui.algorithms.structure.searches import SEARCHES
from bngui.core import options
from bngui.core.dag import Dag
from bngui.core.network import Network
from bngui.document.constraints import Constraints

TIE_BREAK = 1e-6
MAX_COMPLETIONS = 100


_CRITERIA = ", ".join(c.name + (f":{c.parameter.symbol}" if c.parameter else "") for c in CRITERIA.values())


@dataclass(frozen=True)
class SearchSettings(options.Settings):
    """What can be chosen about a search for a high score."""

    search: str = options.choice(
        "best",
        "Search",
        "How to move from graph to graph.",
        {search.name: (search.label, search.summary) for search in SEARCHES.values()},
    )
    score: str = options.text("bic", "Criterion", f"What makes one graph better than another: {_CRITERIA}.")
    seed: int | None = options.seed(folded=True)
    prior: Network | None = options.value(Network, None, "Prior", "The prior network of the criterion bde.")
    start: Dag | None = options.value(
        Dag, None, "Start from", "The graph to set out from, if not from no arcs.", folded=True
    )
    constraints: Constraints = options.value(
        Constraints, Constraints(), "Constraints", "What is known about the arcs.", part="constraints"
    )
    offset: float = options.number(
        TIE_BREAK,
        "Random offset",
        "Each arc gets a random offset up to this size. It ranks near-ties, and never enters a score.",
        folded=True,
    )
    patience: int | None = options.whole(
        None, "Patience", "Stop after this many tries in a row that bring nothing better.", low=1, folded=True
    )
    rounds: int = options.whole(
        10, "Rounds", "With missing values: the most rounds of structural EM.", low=1, folded=True
    )
    completions: int | None = options.whole(
        None,
        "Completions",
        "With missing values: how often each row is filled in at random in a round.",
        low=1,
        high=MAX_COMPLETIONS,
        folded=True,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        parse_criterion(self.score)

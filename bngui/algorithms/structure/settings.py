"""The options of a structure search, as one checked value."""

from dataclasses import dataclass
from itertools import pairwise

from bngui.algorithms.structure.criteria import CRITERIA, parse_criterion
from bngui.algorithms.structure.moves import Detour
from bngui.algorithms.structure.searches import SEARCHES
from bngui.core import options
from bngui.core.coercion import as_dag, as_network
from bngui.core.dag import Dag
from bngui.core.errors import SettingError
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
        if self.prior is not None:
            as_network(self.prior, "prior")  # its message gives the way from a graph to a network
        if self.start is not None:
            object.__setattr__(self, "start", as_dag(self.start, "start"))
        super().__post_init__()
        parse_criterion(self.score)


@dataclass(frozen=True)
class SteeredSettings(SearchSettings):
    """One search, in which the user may take some of the steps."""

    detours: tuple[Detour, ...] = options.value(
        tuple[Detour, ...], (), "Detours", "Steps of your own, each a Detour, in the order of the search."
    )

    def __post_init__(self) -> None:
        if isinstance(self.detours, list):
            object.__setattr__(self, "detours", tuple(self.detours))
        super().__post_init__()
        if not all(isinstance(detour, Detour) for detour in self.detours):
            raise SettingError("“detours” is a list such as [Detour(after=2, move=('add', 'A', 'B'))].")
        if any(later.after <= earlier.after for earlier, later in pairwise(self.detours)):
            raise SettingError("Each detour comes after a later step than the one before it.")

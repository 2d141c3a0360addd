"""The options of a structure search, as one checked value."""

from dataclasses import dataclass, field

import numpy as np

from bngui.algorithms.structure.criteria import parse_criterion
from bngui.algorithms.structure.searches import SEARCHES
from bngui.core.dag import Dag
from bngui.core.errors import SettingError
from bngui.core.network import Network
from bngui.core.wording import no_such
from bngui.document.constraints import Constraints

TIE_BREAK = 1e-6
MAX_COMPLETIONS = 100


@dataclass(frozen=True)
class SearchSettings:
    """The keywords of `learn_structure`, which explains them."""

    search: str = "best"
    score: str = "bic"
    seed: int | None = 0
    prior: Network | None = None
    start: Dag | None = None
    constraints: Constraints = field(default_factory=Constraints)
    offset: float = TIE_BREAK
    patience: int | None = None
    rounds: int = 10
    completions: int | None = None

    def __post_init__(self) -> None:
        if self.search not in SEARCHES:
            raise SettingError(no_such("search", self.search, SEARCHES))
        parse_criterion(self.score)
        if not 0 <= self.offset < np.inf:
            raise SettingError(f"The random offset is a number, 0 or more; it cannot be {self.offset}.")
        for name in ("patience", "rounds", "completions"):
            count = getattr(self, name)
            if count is not None and (not isinstance(count, int | np.integer) or count < 1):
                raise SettingError(f"“{name}” is a whole number, 1 or more; it cannot be {count!r}.")
        if (self.completions or 0) > MAX_COMPLETIONS:
            raise SettingError(
                f"At most {MAX_COMPLETIONS} completions of each row can be drawn. Ask for fewer."
            )

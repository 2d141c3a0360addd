"""What can be chosen about a run of EM."""

import math
from dataclasses import dataclass
from numbers import Integral, Real

from bngui.algorithms.inference.propagators import EXACT, propagator
from bngui.core.errors import SettingError
from bngui.core.wording import counted, listing, no_such

STARTS = {"auto": "Automatic", "random": "Random tables", "current": "The current tables"}
MOST_STEPS = 10_000
"""The default limit, which is only a safety net: it is the tolerance that ends a run."""


@dataclass(frozen=True)
class EmSettings:
    """The keywords of `em`, checked, as one value that a result can keep."""

    seed: int | None = 0
    max_steps: int = MOST_STEPS
    tolerance: float = 1e-4
    pseudo_count: float = 0.0
    prior_weight: float = 0.0
    start: str = "auto"
    locked: tuple[str, ...] = ()
    propagator: str = EXACT

    def __post_init__(self) -> None:
        if not isinstance(self.max_steps, Integral) or self.max_steps < 1:
            raise SettingError(
                f"The most steps is a whole number, 1 or more; it cannot be {self.max_steps!r}."
            )
        amounts = {
            "tolerance": self.tolerance,
            "pseudo-count": self.pseudo_count,
            "weight of the prior": self.prior_weight,
        }
        for name, value in amounts.items():
            if not isinstance(value, Real) or not math.isfinite(value) or value < 0:
                raise SettingError(f"The {name} is a number that is not negative; it cannot be {value!r}.")
        propagator(self.propagator)
        if self.start not in STARTS:
            raise SettingError(no_such("start called", self.start, STARTS))

    @property
    def has_prior(self) -> bool:
        return bool(self.pseudo_count or self.prior_weight)

    @property
    def planned_steps(self) -> int | None:
        """What a progress bar can count towards. The safety net says nothing of how long a run will be."""
        return self.max_steps if self.max_steps < MOST_STEPS else None

    def __str__(self) -> str:
        parts = [
            f"seed {self.seed}",
            f"{self.start} start",
            f"at most {counted(self.max_steps, 'step')}",
            f"tolerance {self.tolerance:g}",
            f"pseudo-count {self.pseudo_count:g}",
            f"prior weight {self.prior_weight:g}",
            f"locked {listing(self.locked)}" if self.locked else "",
            propagator(self.propagator).label.lower(),
        ]
        return ", ".join(filter(None, parts))

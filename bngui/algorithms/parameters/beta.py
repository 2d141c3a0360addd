"""Belief about one probability: a Beta prior, plus counts, gives a Beta posterior.

A Beta(α, β) prior acts as if α cases with a state, and β without it, had been seen already. The likelihood
of s more cases with it and f without is proportional to p^s (1 − p)^f, which has the shape of a Beta
density too. So the posterior is Beta(α + s, β + f): to update is to add. The prior weighs as much as
α + β cases, and the data soon outweigh it.

A row with more than two states has a Dirichlet prior. One of its states, against the others taken together,
is again a Beta.

References
----------
D. Heckerman (1995). *A Tutorial on Learning with Bayesian Networks*. Microsoft Research, MSR-TR-95-06.

R. L. Winkler (1967). The assessment of prior distributions in Bayesian analysis. *Journal of the American
Statistical Association* 62(319), 776-800.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from bngui.core.arrays import Floats
from bngui.core.errors import SettingError

_WEIGHTS_TRIED = np.logspace(-3, 9, 241)


@dataclass(frozen=True)
class Beta:
    """A Beta distribution over one probability.

    Attributes
    ----------
    alpha
        The pseudo-count of the state.
    beta
        The pseudo-count of all the other states together.

    Examples
    --------
    >>> posterior = Beta(2, 2).after(successes=3, failures=13)
    >>> print(posterior, posterior.mean)
    Beta(5, 15) 0.25
    >>> print(Beta.from_variance(mean=0.2, variance=0.01))
    Beta(3, 12)
    """

    alpha: float
    beta: float

    def __post_init__(self) -> None:
        if not (0 < self.alpha < math.inf and 0 < self.beta < math.inf):
            raise SettingError(f"Pseudo-counts are above 0; they cannot be {self.alpha:g} and {self.beta:g}.")

    @classmethod
    def from_weight(cls, mean: float, weight: float) -> Beta:
        """The prior that is worth `weight` cases."""
        return cls(mean * weight, (1 - mean) * weight)

    @classmethod
    def from_variance(cls, mean: float, variance: float) -> Beta:
        """The prior with this mean and variance. One worth n cases has variance mean (1 − mean) / (n + 1)."""
        _check_inside(mean=mean)
        most = mean * (1 - mean)
        if not 0 < variance < most:
            raise SettingError(f"With a mean of {mean:g}, the variance lies between 0 and {most:g}.")
        return cls.from_weight(mean, most / variance - 1)

    @classmethod
    def from_quantile(cls, mean: float, value: float, chance: float) -> Beta:
        """The prior with this mean that puts `chance` below `value`. Where two do, the firmer one."""
        from scipy import special
        from scipy.optimize import brentq

        _check_inside(mean=mean, value=value, chance=chance)

        def excess(weight: float) -> float:
            return float(special.betainc(mean * weight, (1 - mean) * weight, value)) - chance

        excesses = np.array([excess(weight) for weight in _WEIGHTS_TRIED])
        if np.abs(excesses).max() < 1e-9:
            raise SettingError("Every symmetric prior has half below 0.5. Give another quantile.")
        crossings = np.flatnonzero(np.diff(excesses > 0))
        if not crossings.size:
            low = excesses.min() + chance
            high = excesses.max() + chance
            raise SettingError(
                f"With a mean of {mean:g}, the chance of lying below {value:g} is between {low:.2f} "
                f"and {high:.2f}; it cannot be {chance:g}."
            )
        low, high = _WEIGHTS_TRIED[crossings[-1] : crossings[-1] + 2]
        return cls.from_weight(mean, float(brentq(excess, low, high)))

    @classmethod
    def from_imaginary_sample(cls, mean: float, successes: float, trials: float, new_mean: float) -> Beta:
        """The prior whose `mean` would move to `new_mean` after `successes` in `trials`."""
        _check_inside(mean=mean)
        if not (trials > 0 and 0 <= successes <= trials):
            raise SettingError("An imaginary sample needs some trials, and no more successes than trials.")
        share = successes / trials
        if not min(mean, share) < new_mean < max(mean, share):
            raise SettingError(
                f"A sample moves the mean towards its own share, so the new mean lies between "
                f"{mean:g} and {share:g}."
            )
        return cls.from_weight(mean, (new_mean * trials - successes) / (mean - new_mean))

    def __str__(self) -> str:
        return f"Beta({self.alpha:.5g}, {self.beta:.5g})"

    def after(self, successes: float, failures: float) -> Beta:
        """The posterior, once the state has occurred `successes` times and failed to `failures` times."""
        return Beta(self.alpha + successes, self.beta + failures)

    @property
    def mean(self) -> float:
        return self.alpha / (self.alpha + self.beta)

    @property
    def mode(self) -> float | None:
        """The peak of the density; `None` if it is flat or has a peak at each end."""
        if self.alpha == self.beta == 1 or max(self.alpha, self.beta) < 1:
            return None
        if min(self.alpha, self.beta) <= 1:
            return float(self.alpha > self.beta)
        return (self.alpha - 1) / (self.alpha + self.beta - 2)

    @property
    def median(self) -> float:
        return self.quantile(0.5)

    def quantile(self, chance: float) -> float:
        """The value below which the probability lies with this `chance`."""
        from scipy import special

        return float(special.betaincinv(self.alpha, self.beta, chance))

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """The credible interval that leaves equal chances on either side."""
        return self.quantile((1 - level) / 2), self.quantile((1 + level) / 2)

    def density(self, at: Floats) -> Floats:
        from scipy import special

        logs = special.xlogy(self.alpha - 1, at) + special.xlog1py(self.beta - 1, -at)
        return np.asarray(np.exp(logs - special.betaln(self.alpha, self.beta)))


@dataclass(frozen=True)
class Updating:
    """A prior, and what has been seen since.

    Attributes
    ----------
    prior
        The belief before the cases.
    successes, failures
        The cases in which the state did and did not occur.

    Examples
    --------
    With no success yet, maximum likelihood calls the state impossible, and the posterior mean does not:

    >>> estimates = Updating(Beta(1, 1), successes=0, failures=8).estimates
    >>> estimates["Maximum likelihood"], estimates["Posterior mean"]
    (0.0, 0.1)
    """

    prior: Beta
    successes: float
    failures: float

    def __str__(self) -> str:
        return f"{self.prior}, then {self.successes:g} of {self.successes + self.failures:g} cases"

    @property
    def likelihood(self) -> Beta:
        """Scaled to an area of 1, the likelihood is the posterior of a flat prior."""
        return Beta(1, 1).after(self.successes, self.failures)

    @property
    def posterior(self) -> Beta:
        return self.prior.after(self.successes, self.failures)

    @property
    def estimates(self) -> dict[str, float | None]:
        """`None` stands for an estimate that does not exist."""
        cases = self.successes + self.failures
        posterior = self.posterior
        return {
            "Maximum likelihood": self.successes / cases if cases else None,
            "Posterior mean": posterior.mean,
            "Posterior mode (MAP)": posterior.mode,
            "Posterior median": posterior.median,
        }


def _check_inside(**values: float) -> None:
    for name, value in values.items():
        if not 0 < value < 1:
            raise SettingError(f"The {name} lies between 0 and 1; it cannot be {value:g}.")

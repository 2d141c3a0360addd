"""Random restarts: EM climbs the nearest hill, so set out from several places and keep the highest summit.

With complete data the likelihood has one maximum. Missing values can give it many, and a hidden node
always gives it several, if only because its states can be swapped. If every start ends at the same height,
that is some evidence that it is the highest; it is no proof.

References
----------
D. Koller and N. Friedman (2009). *Probabilistic Graphical Models: Principles and Techniques*, section 19.2.
MIT Press.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from bngui.algorithms.parameters.em import EmStep
from bngui.algorithms.parameters.laboratory import HalfStep, Laboratory, Point
from bngui.algorithms.parameters.settings import EmSettings
from bngui.core.network import Network
from bngui.core.parallel import map_tasks
from bngui.core.run import Run
from bngui.core.wording import counted
from bngui.data.dataset import Dataset

_SAME_HEIGHT = 0.05  # objectives that differ by less are one summit


@dataclass(frozen=True)
class Restart:
    """One whole run of EM, without its tables.

    Attributes
    ----------
    seed
        The seed of its random start.
    curve
        A point for each step.
    objective
        The height at which it ended: the log-likelihood, plus the log-prior.
    converged
        Whether it ended before the limit of steps.
    """

    seed: int
    curve: tuple[Point, ...]
    objective: float
    converged: bool


@dataclass(frozen=True, eq=False, repr=False)
class Summits:
    """The `restarts` so far, and the last step of the `best`: the first of those that climbed highest."""

    restarts: tuple[Restart, ...]
    best: EmStep

    @property
    def network(self) -> Network:
        return self.best.network

    @property
    def best_restart(self) -> Restart:
        return max(self.restarts, key=lambda restart: restart.objective)

    def is_highest(self, restart: Restart) -> bool:
        """Whether it climbed as high as the best, for all practical purposes."""
        return restart.objective > self.best.objective - _SAME_HEIGHT

    def __repr__(self) -> str:
        starts = counted(len(self.restarts), "start")
        return f"<The best of {starts}: seed {self.best_restart.seed}, {self.best!r}>"


def run_restarts(network: Network, data: Dataset, settings: EmSettings, count: int) -> Run[Summits]:
    """Run EM from `count` random starts, with the seed of `settings` and the ones after it.

    Examples
    --------
    >>> import bngui
    >>> truth = bngui.example("sprinkler")
    >>> summits = run_restarts(truth, bngui.sample(truth, 200, missing=0.2), EmSettings(), 3).finish()
    >>> [restart.seed for restart in summits.restarts]
    [0, 1, 2]
    """
    first = settings.seed or 0
    seeds = range(first, first + count)

    def climb(seed: int) -> HalfStep:
        return Laboratory(network, data, replace(settings, seed=seed, start="random")).half_steps().finish()

    def so_far() -> Iterator[Summits]:
        restarts: list[Restart] = []
        best = None
        for seed, end in zip(seeds, map_tasks(climb, seeds), strict=True):
            # Points that each led back to the one before would be saved many times over.
            curve = tuple(replace(point, before=None) for point in end.point.curve())
            restarts.append(Restart(seed, curve, end.step.objective, end.step.is_final))
            if best is None or end.step.objective > best.objective:
                best = end.step
            yield Summits(tuple(restarts), best)

    return Run(so_far(), total=count)

"""Which contender is best at one point of a sweep, and which others the seeds cannot tell from it.

An easy sample is easy for everybody, so most of the spread from seed to seed is shared. The difference
between two contenders on the same sample is free of it, and a paired t-test asks whether its mean is 0.

References
----------
Student (1908). The probable error of a mean. *Biometrika* 6, 1–25.
"""

from collections.abc import Mapping
from enum import StrEnum
from statistics import fmean
from typing import NamedTuple

from bngui.algorithms.statistics.significance import paired_t_test, standard_error
from bngui.algorithms.structure.comparison.quality import MEASURES
from bngui.algorithms.structure.comparison.sweep import Sweep

_ROUNDING = 1e-9


class Place(StrEnum):
    BEST = "best"
    CLOSE = "within chance of the best"
    BEHIND = "behind"
    UNRANKED = ""


class Standing(NamedTuple):
    """`error` is the standard error of the `mean`, which one seed cannot give."""

    seeds: int
    mean: float
    error: float | None
    place: Place


def standings(sweep: Sweep, measure: str, value: float) -> dict[str, Standing]:
    """By line. All contenders saw the same samples, so each is set against the best by a paired t-test."""
    better = MEASURES[measure].better
    numbers = {line: sweep.numbers(line, value, measure) for line in sweep.lines}
    numbers = {line: found for line, found in numbers.items() if found}
    means = {line: fmean(found.values()) for line, found in numbers.items()}

    def place(line: str) -> Place:
        if not better or len(numbers) < 2:
            return Place.UNRANKED
        leader = max(means, key=lambda other: better * means[other])
        if abs(means[line] - means[leader]) < _ROUNDING:
            return Place.BEST
        return Place.BEHIND if _told_apart(numbers[line], numbers[leader]) else Place.CLOSE

    return {
        line: Standing(len(found), means[line], standard_error(list(found.values())), place(line))
        for line, found in numbers.items()
    }


def _told_apart(ours: Mapping[int, float], theirs: Mapping[int, float]) -> bool:
    gaps = [ours[repeat] - theirs[repeat] for repeat in ours if repeat in theirs]
    gap = paired_t_test(gaps)
    return gap.low > 0 or gap.high < 0

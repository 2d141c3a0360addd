"""Which contender is best at one point of a sweep, and which others the seeds cannot tell from it."""

import math
from collections.abc import Mapping, Sequence
from enum import StrEnum
from statistics import fmean, stdev
from typing import NamedTuple

from bngui.algorithms.structure.comparison.sweep import MEASURES, Sweep

LEVEL = 0.05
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
    numbers = {line: found for line in sweep.lines if (found := sweep.numbers(line, value, measure))}
    means = {line: fmean(found.values()) for line, found in numbers.items()}

    def place(line: str) -> Place:
        if not better or len(numbers) < 2:
            return Place.UNRANKED
        leader = max(means, key=lambda other: better * means[other])
        if abs(means[line] - means[leader]) < _ROUNDING:
            return Place.BEST
        return Place.BEHIND if _told_apart(numbers[line], numbers[leader]) else Place.CLOSE

    return {
        line: Standing(len(found), means[line], _standard_error(list(found.values())), place(line))
        for line, found in numbers.items()
    }


def _told_apart(ours: Mapping[int, float], theirs: Mapping[int, float]) -> bool:
    from scipy.special import stdtrit

    gaps = [ours[repeat] - theirs[repeat] for repeat in ours if repeat in theirs]
    error = _standard_error(gaps)
    return error is not None and bool(abs(fmean(gaps)) > stdtrit(len(gaps) - 1, 1 - LEVEL / 2) * error)


def _standard_error(numbers: Sequence[float]) -> float | None:
    return stdev(numbers) / math.sqrt(len(numbers)) if len(numbers) > 1 else None

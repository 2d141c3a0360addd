"""Sweeping the sample size or a criterion's parameter, repeated over seeds."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

import numpy as np

from bngui.algorithms.structure.comparison.contest import (
    Contest,
    checked_specs,
    contender_label,
    learn,
    name_of,
)
from bngui.algorithms.structure.comparison.quality import Judge, Quality
from bngui.algorithms.structure.criteria import CRITERIA, parse_criterion
from bngui.core.arrays import Floats
from bngui.core.errors import SettingError
from bngui.core.parallel import map_tasks
from bngui.core.run import Run
from bngui.core.seeds import generator, spawn_seeds
from bngui.core.wording import no_such
from bngui.data.dataset import Dataset

ROWS = "rows"
MOST_VALUES, MOST_SEEDS = 20, 1000
Draw = Callable[[int, int], Dataset]
"""So many rows, by a seed. A sample carries its own truth."""


@dataclass(frozen=True)
class Axis:
    """What a sweep varies: the rows, or the parameter of the criteria `names`."""

    title: str
    values: tuple[float, ...]
    names: tuple[str, ...] = ()


AXES = {
    ROWS: Axis("Sample size", (50, 200, 500, 2000, 5000, 20_000)),
    "beta": Axis("β", (0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99), ("beta",)),
    "ess": Axis("ESS", (0.1, 1, 10, 100, 1000), ("bdeu", "bds")),
    "uss": Axis("USS", (1, 10, 100, 1000, 10_000), ("bde",)),
}


@dataclass(frozen=True)
class Measure:
    """`better` is 1 if more is better, −1 if less is, and 0 for a mere size."""

    title: str
    of: Callable[[Quality], float | None]
    better: int = -1
    needs_truth: bool = True


MEASURES = {
    "shd": Measure("Structural Hamming distance", lambda q: q.errors.distance if q.errors else None),
    "arcs": Measure("Arcs", lambda q: q.arcs, 0, needs_truth=False),
    "extra": Measure("Extra arcs", lambda q: len(q.errors.extra) if q.errors else None),
    "missing": Measure("Missing arcs", lambda q: len(q.errors.missing) if q.errors else None),
    "parameters": Measure("Parameters", lambda q: q.parameters, 0, needs_truth=False),
    "kl": Measure("KL divergence from the truth", lambda q: q.kl),
    "held-out": Measure("Held-out log-likelihood", lambda q: q.held_out, 1, needs_truth=False),
}


@dataclass(frozen=True)
class Trial:
    """One graph: of the contender `line`, at a `value` of the axis, in one `repeat`.

    The search `fell_short` if the true graph scores higher.
    """

    line: str
    value: float
    repeat: int
    quality: Quality
    fell_short: bool = False


@dataclass(frozen=True)
class Sweep:
    """The trials so far. `lines` are the contenders' labels."""

    axis: str
    values: tuple[float, ...]
    lines: tuple[str, ...]
    repeats: int
    search: str
    trials: tuple[Trial, ...] = field(default=(), repr=False)

    def at(self, line: str, value: float) -> list[Trial]:
        return self._by_point.get((line, value), [])

    def numbers(self, line: str, value: float, measure: str) -> dict[int, float]:
        """By repeat, where the measure could be had."""
        found = {trial.repeat: MEASURES[measure].of(trial.quality) for trial in self.at(line, value)}
        return {repeat: number for repeat, number in found.items() if number is not None}

    @cached_property
    def _by_point(self) -> dict[tuple[str, float], list[Trial]]:
        points: dict[tuple[str, float], list[Trial]] = {}
        for trial in self.trials:
            points.setdefault((trial.line, trial.value), []).append(trial)
        return points

    def summary(self, line: str, measure: str) -> Floats:
        """Rows of value, mean, and the 10th and 90th percentiles, for the values that have a trial."""
        rows = []
        for value in self.values:
            if numbers := list(self.numbers(line, value, measure).values()):
                rows.append([value, np.mean(numbers), *np.quantile(numbers, [0.1, 0.9])])
        return np.array(rows).reshape(-1, 4)


def sweep(
    draw: Draw,
    specs: Sequence[str],
    contest: Contest,
    *,
    axis: str = ROWS,
    values: Sequence[float] | None = None,
    rows: int = 1000,
    repeats: int = 10,
    fitting: bool = True,
    unseen: Callable[[int], Dataset] | None = None,
) -> Run[Sweep]:
    """Each step adds one sample's trials. The contenders in it share that sample, so they differ by less
    than the bands suggest. Along a parameter, the criteria that lack it run once a sample, as a baseline.

    `unseen` gives, by seed, rows to judge on that no draw with that seed holds.
    Without `fitting`, only the graphs are compared: no CPTs are fitted, and the truth is not scored.
    """
    if axis not in AXES:
        raise SettingError(no_such("sweep over", axis, AXES))
    if not 1 <= repeats <= MOST_SEEDS:
        raise SettingError(f"A sweep takes from 1 to {MOST_SEEDS:,} seeds; it cannot have {repeats}.")
    swept, points = AXES[axis].names, _checked(values or AXES[axis].values, AXES[axis])
    if swept and not any(name_of(spec) in swept for spec in specs):
        specs = [swept[0], *specs]
    lines = {CRITERIA[name_of(s)].label if name_of(s) in swept else contender_label(s): s for s in specs}

    def trials(task: tuple[tuple[int, int], float | None]) -> list[Trial]:
        (repeat, seed), size = task
        data = draw(round(size or rows), seed)
        rules = replace(contest, seed=seed, truth=data.truth or contest.truth)
        checked_specs(specs, rules)
        judge = Judge(data, rules, unseen(seed) if unseen else None)

        @cache
        def judged(spec: str) -> tuple[Quality, bool]:
            learned = learn(data, spec, rules)
            return (
                (judge.in_full(learned), judge.fell_short(learned))
                if fitting
                else (judge.at_a_glance(learned), False)
            )

        return [
            Trial(
                line, value, repeat, *judged(f"{name_of(spec)}:{value}" if name_of(spec) in swept else spec)
            )
            for value in (points if size is None else [size])
            for line, spec in lines.items()
        ]

    def steps() -> Iterator[Sweep]:
        so_far = Sweep(axis, points, tuple(lines), repeats, contest.search)
        for new in map_tasks(trials, tasks):
            yield (so_far := replace(so_far, trials=(*so_far.trials, *new)))

    sizes: Sequence[float | None] = [None] if swept else points
    tasks = list(itertools.product(enumerate(spawn_seeds(contest.seed, repeats)), sizes))
    return Run(steps(), total=len(tasks))


def _checked(values: Sequence[float], axis: Axis) -> tuple[float, ...]:
    if len(values) > MOST_VALUES:
        raise SettingError(f"A sweep takes at most {MOST_VALUES} values; there are {len(values):,}.")
    for value in values:
        if axis.names:
            parse_criterion(f"{axis.names[0]}:{value}")
        elif not (value >= 1 and value % 1 == 0):
            raise SettingError(f"A sample size is a whole number, 1 or more; it cannot be {value:g}.")
    return tuple(sorted(set(values)))


def subsets_of(data: Dataset) -> Draw:
    """Rows of a table, drawn without replacement. With one seed, a larger subset holds the smaller ones."""
    return lambda rows, seed: data.take(np.sort(generator(seed).permutation(data.n_rows)[:rows]))


def rest_of(data: Dataset, rows: int) -> Callable[[int], Dataset]:
    """By seed, what `subsets_of` leaves when it takes `rows`."""
    return lambda seed: data.take(generator(seed).permutation(data.n_rows)[rows:])

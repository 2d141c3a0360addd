"""EM for watching: half steps, each with its distance to the truth, and several starts side by side."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property, partial
from itertools import accumulate
from operator import attrgetter
from statistics import fmean

import numpy as np

from bngui.algorithms.inference.junction_tree import JunctionTree
from bngui.algorithms.inference.propagators import propagator
from bngui.algorithms.parameters.counts import to_learn_from
from bngui.algorithms.parameters.em import EmStep, Stop, run_em
from bngui.algorithms.parameters.settings import EmSettings
from bngui.algorithms.parameters.start import Coverage, anchors, is_ignored
from bngui.algorithms.parameters.truth import Orders, relabelled, truth_for, with_states_matched
from bngui.core.arrays import Floats
from bngui.core.dag import Dag
from bngui.core.errors import SettingError, TooLargeError
from bngui.core.network import Network
from bngui.core.parallel import map_tasks
from bngui.core.run import Run
from bngui.core.wording import listing
from bngui.data.dataset import Column, Dataset

MAX_STARTS = 1_000
_MOST_NODES_WITH_MARGINALS = 60


class Phase(StrEnum):
    START = "start"
    E = "E"
    M = "M"


class Laboratory:
    """A network, data and settings, with what stays the same throughout a run.

    `hidden` nodes are never observed. `uninformed` ones have no observed descendant either, so the data say
    nothing about their tables. With `match`, hidden nodes' states are relabelled to suit the truth, or
    else the network's own tables.
    """

    def __init__(self, model: Network | Dag, data: Dataset, settings: EmSettings, match: bool = True) -> None:
        self.network = network = to_learn_from(data, model, settings.locked)
        self.data, self.settings = data, settings
        self.columns = data.columns_for(network)
        coverage = Coverage(network, data.codes_for(network), data.weights)
        self.hidden = coverage.hidden
        self.uninformed = tuple(node for node in coverage.uninformed if node not in settings.locked)
        self.starts_at_random = settings.start == "random" or (
            settings.start == "auto" and not anchors(network, coverage)
        )
        self.truth = truth_for(data.truth, network)
        # A locked table, or one that serves as the prior, says which state is which.
        fixed = network.cpts if settings.prior_weight else settings.locked
        named = {member for node in fixed for member in network.dag.family(node)}
        self._unnamed = [node for node in self.hidden if match and node not in {*named, *self.uninformed}]
        # With no truth, it is the network's own tables that say what a hidden node's states mean.
        has_tables = len(network.cpts) == len(network.nodes)
        self._meaning = self.truth or (truth_for(network, network) if self._unnamed and has_tables else None)

    def half_steps(self) -> Run[HalfStep]:
        """The start, and then E and M in turn. Complete data give the one M step that counts them."""
        run = run_em(self.network, self.data, self.settings)

        def halves() -> Iterator[HalfStep]:
            point = None
            for found in run:
                step, orders = self.matched(found)
                if step.stop is not Stop.COUNTED:
                    expecting = self._half(Phase.E, step, orders, point)
                    if point is None:
                        yield replace(expecting, phase=Phase.START)
                    yield expecting
                    point = expecting.point
                refitted = self._half(Phase.M, step, orders, point)
                yield refitted
                point = refitted.point

        planned = self.settings.planned_steps
        return Run(halves(), total=planned and 2 * planned + 1)

    def _half(self, phase: Phase, step: EmStep, orders: Orders, last: Point | None) -> HalfStep:
        network = step.network if phase is Phase.M else step.previous
        marginals: Mapping[str, Floats] = {}
        if len(network.nodes) <= _MOST_NODES_WITH_MARGINALS:
            with suppress(TooLargeError):
                marginals = JunctionTree(network).marginals()
        errors = self.truth.errors(network) if self.truth else {}
        distance = fmean(errors.values()) if errors else None
        if phase is Phase.M:
            point = Point.after(step, distance, last)
        else:
            point = last or Point(0, step.previous_log_likelihood, None, distance)
        return HalfStep(self, phase, step, network, point, errors, marginals, orders)

    def restarts(self, count: int) -> Run[Restart]:
        """Whole runs from `count` random starts, with this seed and the ones after it."""
        if not 1 <= count <= MAX_STARTS:
            raise SettingError(
                f"The number of starts lies between 1 and {MAX_STARTS:,}; it cannot be {count}."
            )
        first = self.settings.seed or 0

        def climb(seed: int) -> Restart:
            point = None
            for found in run_em(self.network, self.data, replace(self.settings, seed=seed, start="random")):
                step, _ = self.matched(found)
                point = Point.after(step, self.distance(step.network), point)
            assert point is not None
            return Restart(seed, point.curve(), step)

        return Run(map_tasks(climb, range(first, first + count)), total=count)

    def best_so_far(self, count: int) -> Iterator[EmStep]:
        """After each restart, the last step of the one that has climbed highest."""
        return accumulate(
            (restart.last for restart in self.restarts(count)), partial(max, key=attrgetter("objective"))
        )

    def matched(self, step: EmStep) -> tuple[EmStep, Orders]:
        if not (orders := self._meaning.matching(step.network, self._unnamed) if self._meaning else {}):
            return step, orders
        network, previous = (with_states_matched(net, orders) for net in (step.network, step.previous))
        counts = relabelled(network.dag, step.counts, orders)
        return replace(step, network=network, previous=previous, counts=counts), orders

    def distance(self, network: Network) -> float | None:
        return self.truth.distance(network) if self.truth else None

    def observed(self, row: int) -> dict[str, str]:
        """The cells of a data row that are no gaps."""
        return _cells(self.columns, row)

    def forgotten(self, row: int) -> dict[str, str]:
        """What the gaps of a data row held before they were forgotten, as far as that is known."""
        complete, observed = self.data.complete, self.observed(row)
        if complete is None or self.truth is None:
            return {}
        known = {column.name: column for column in complete.columns if column.name in self.truth.tables}
        return {node: state for node, state in _cells(known, row).items() if node not in observed}

    def cautions(self, step: EmStep, title: Callable[[str], str] = str) -> list[str]:
        """What a reader of the result should know about it. `title` gives what a node is called."""
        notes = []
        if step.stop is not Stop.COUNTED and not propagator(self.settings.propagator).exact:
            notes.append(
                "The E step is approximate: so are the tables and the log-likelihood, which may fall."
            )
        if self.uninformed:
            notes.append(
                f"Nothing is observed at or below {listing(map(title, self.uninformed))}, so the data say "
                "nothing about those tables. They stay as they were, or are uniform if there were none."
            )
        if stuck := [n for n in self.hidden if n not in self.uninformed and is_ignored(step.network, n)]:
            notes.append(
                f"The children of {listing(map(title, stuck))} treat all its states alike, and EM cannot "
                "leave such a point. Start from random tables."
            )
        return notes


@dataclass(frozen=True)
class Point:
    """One step on the curves. The start is step 0, and has no change.

    It is small, and leads back to the one `before`, so the curves stay whole when old steps are forgotten.
    """

    number: int
    log_likelihood: float
    largest_change: float | None
    distance: float | None
    before: Point | None = field(default=None, compare=False, repr=False)

    @classmethod
    def after(cls, step: EmStep, distance: float | None, before: Point | None) -> Point:
        return cls(step.number, step.log_likelihood, step.largest_change, distance, before)

    def curve(self) -> tuple[Point, ...]:
        """Every point up to this one."""
        points = [self]
        while before := points[-1].before:
            points.append(before)
        return tuple(reversed(points))


@dataclass(frozen=True, eq=False)
class Restart:
    seed: int
    curve: tuple[Point, ...]
    last: EmStep


@dataclass(frozen=True, eq=False)
class HalfStep:
    """A moment within `step`: before it, after its E half, or after its M half.

    `network` holds the tables in force, and `errors` their distances to the truth. Only a small network has
    its `marginals`. `matched` names the hidden nodes whose states were relabelled.
    """

    laboratory: Laboratory
    phase: Phase
    step: EmStep
    network: Network
    point: Point
    errors: Mapping[str, float]
    marginals: Mapping[str, Floats]
    matched: Orders

    @property
    def is_counted(self) -> bool:
        return self.step.stop is Stop.COUNTED

    @cached_property
    def moves(self) -> Mapping[str, float]:
        """The largest change that the M half makes in each table."""
        before = self.step.previous.cpts
        return {
            node: float(np.abs(table - before[node]).max()) for node, table in self.step.network.cpts.items()
        }


def _cells(columns: Mapping[str, Column], row: int) -> dict[str, str]:
    return {node: column.states[code] for node, column in columns.items() if (code := column.codes[row]) >= 0}

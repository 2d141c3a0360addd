"""Moving, adding and removing the bounds of a numeric node."""

import math
from collections.abc import Sequence
from dataclasses import replace

from bngui.core.intervals import Closed, Intervals, spelled_intervals
from bngui.core.node import DEFAULT_STATES

Renames = dict[str, str]


def as_intervals(states: tuple[str, ...]) -> tuple[Intervals, Renames]:
    """First bounds for a node that had only names, and the states that get a new name with them.

    >>> as_intervals(("low", "mid", "high"))[0]
    <Intervals: low (≤ 1); mid (> 1, ≤ 2); high (> 2)>
    """
    if spelled := spelled_intervals(states):
        return spelled, {}
    names = None if states == DEFAULT_STATES else states
    intervals = Intervals.cut_at(range(1, len(states)), names)
    return intervals, dict(zip(states, intervals, strict=True))


def with_bounds(
    old: Intervals, cuts: Sequence[float], closed: Closed, low: float = -math.inf, high: float = math.inf
) -> tuple[Intervals, Renames]:
    """The intervals between other bounds, and the new name of each old state that lives on.

    With as many cuts as before, the bounds have moved and every state lives on. Otherwise those do whose
    bounds are untouched. A name that the user gave stays, and one that spelled the bounds follows them.

    >>> ages = Intervals.cut_at([40, 60], ["young", "40 to 60", "old"])
    >>> list(with_bounds(ages, [40, 65], "right")[0])
    ['young', '40 to 65', 'old']
    >>> list(with_bounds(ages, [18, 40, 60], "right")[0])
    ['<= 18', '18 to 40', '40 to 60', 'old']
    """
    new = Intervals.cut_at(cuts, closed=closed, low=low, high=high)
    have_moved = len(new) == len(old.rising)
    if have_moved:
        forebears = dict(enumerate(old.rising))
    else:
        places = {bounds: place for place, bounds in enumerate(old.bounds)}
        forebears = {rank: places[bounds] for rank, bounds in enumerate(new.bounds) if bounds in places}
    names = list(new)
    seen: list[tuple[float, float] | None] = [None] * len(new)
    for rank, place in forebears.items():
        if not old.is_named_by_bounds(old[place]):
            names[rank] = old[place]
        seen[rank] = _lasting_moments(old, place, new, rank)
    renames = {old[place]: names[rank] for rank, place in forebears.items()}
    new = replace(
        new, states=tuple(names), data_range=old.data_range, data_moments=tuple(seen) if any(seen) else ()
    )
    for state, bounds in zip(old, old.bounds, strict=True):
        if bounds is None:
            new = new.with_state(state)
    if have_moved:
        new = new.in_order([renames.get(state, state) for state in old])
    return new, renames


def _lasting_moments(old: Intervals, place: int, new: Intervals, rank: int) -> tuple[float, float] | None:
    """What the data said of an interval holds until one of its cuts moves, or the range shuts its mean out.

    The closed side makes no difference: the table stays as it was, and so describes the same cases.
    """
    seen = old.data_moments[place] if old.data_moments else None
    low, high = new.rising[rank]
    old_cuts = set(old.rising[place]).intersection(old.cuts)
    new_cuts = {low, high}.intersection(new.cuts)
    return seen if seen and old_cuts == new_cuts and low <= seen[0] <= high else None

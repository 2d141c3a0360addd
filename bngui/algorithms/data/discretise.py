"""Choosing cut points for numeric columns. Cuts fitted on some rows can be applied to others."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from bngui.core.arrays import Floats, Ints
from bngui.core.errors import SettingError
from bngui.core.intervals import DEFAULT_INTERVALS, MAX_INTERVALS, equal_frequency_cuts, round_between
from bngui.core.progress import checkpoint
from bngui.core.wording import no_such
from bngui.data.dataset import Column, Dataset

Cuts = tuple[float, ...]


def equal_width_cuts(numbers: Floats, intervals: int = DEFAULT_INTERVALS) -> Cuts:
    """Cuts evenly spaced between the least and the greatest number, rounded within 1% of a width."""
    present = numbers[np.isfinite(numbers)]
    if not len(present) or present.min() == present.max():
        return ()
    edges = np.linspace(present.min(), present.max(), intervals + 1)
    slack = (edges[1] - edges[0]) / 50
    return tuple(round_between(edge - slack, edge + slack) for edge in edges[1:-1])


def mdl_cuts(numbers: Floats, classes: Ints, weights: Floats | None = None) -> Cuts:
    """Split where the class entropy falls most, for as long as the split pays for its own description.

    This is the method of Fayyad and Irani (1993). A column that says nothing of the class gets no cut.
    """
    known = np.isfinite(numbers) & (classes >= 0)
    values, places = np.unique(numbers[known], return_inverse=True)
    seen, labels = np.unique(classes[known], return_inverse=True)
    shape = (len(values), len(seen))
    counts = np.bincount(
        places * shape[1] + labels, None if weights is None else weights[known], math.prod(shape)
    )
    running = np.vstack([np.zeros(shape[1]), np.cumsum(counts.reshape(shape), axis=0)])
    cuts: list[float] = []
    spans = [(0, len(values))]
    while spans and len(cuts) < MAX_INTERVALS - 1:
        checkpoint()
        start, stop = spans.pop(0)
        if stop - start > 1 and (split := _worthwhile_split(running[start : stop + 1] - running[start])):
            cuts.append(round_between(values[start + split - 1], values[start + split]))
            spans += [(start, start + split), (start + split, stop)]
    return tuple(sorted(cuts))


def _information(counts: Floats) -> Floats:
    """Rows times entropy, in bits, for each row of class counts."""
    total = counts.sum(axis=-1, keepdims=True)
    shares = np.divide(counts, total, out=np.ones_like(counts), where=counts > 0)
    information: Floats = -(counts * np.log2(shares)).sum(axis=-1)
    return information


def _worthwhile_split(running: Floats) -> int | None:
    below, whole = running[1:-1], running[-1]
    costs = _information(below) + _information(whole - below)
    best = int(costs.argmin())
    parts = np.array([whole, below[best], whole - below[best]])
    sizes, kinds = parts.sum(axis=1), np.count_nonzero(parts > 1e-9, axis=1)
    if sizes[0] <= 1 or kinds[0] < 2 or sizes.min() <= 0:
        return None
    spread = kinds * _information(parts) / sizes
    price = math.log2(sizes[0] - 1) + math.log2(3 ** int(kinds[0]) - 2) - spread[0] + spread[1] + spread[2]
    return best + 1 if _information(whole) - costs[best] > price else None


@dataclass(frozen=True)
class Method:
    """`cuts` takes the numbers, the count of intervals, the row weights and the class column."""

    label: str
    cuts: Callable[[Floats, int, Floats | None, Ints], Cuts]
    supervised: bool = False


METHODS = {
    "frequency": Method(
        "Equal frequency", lambda x, count, weights, _: equal_frequency_cuts(x, count, weights)
    ),
    "width": Method("Equal width", lambda x, count, *_: equal_width_cuts(x, count)),
    "mdl": Method("Supervised MDL", lambda x, _, weights, classes: mdl_cuts(x, classes, weights), True),
}


def fit_cuts(
    data: Dataset, method: str = "frequency", *, intervals: int = DEFAULT_INTERVALS, target: str | None = None
) -> dict[str, Cuts]:
    """Cuts for every numeric column but the `target`, from these rows alone. Cuts placed by hand stay."""
    if method not in METHODS:
        raise SettingError(no_such("way of discretising called", method, METHODS))
    if not 2 <= intervals <= MAX_INTERVALS:
        raise SettingError(f"Ask for 2 to {MAX_INTERVALS} intervals, not {intervals}.")
    if METHODS[method].supervised and not target:
        raise SettingError("Supervised MDL needs a class column. Name one, or choose another method.")
    guide = data.column(target) if target else Column("", (), np.empty(0, np.int16))
    return {
        column.name: METHODS[method].cuts(column.numbers, intervals, data.weights, guide.codes)
        for column in data.columns
        if column.numbers is not None and column is not guide and not column.cuts_fixed
    }


def apply_cuts(data: Dataset, cuts: Mapping[str, Cuts]) -> Dataset:
    return data.with_columns(data.column(name).cut_at(points) for name, points in cuts.items())

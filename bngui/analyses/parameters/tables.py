"""Results of parameter learning as rows for a spreadsheet, and the settings that made them."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence

from bngui.algorithms.parameters.experiment import Trial
from bngui.algorithms.parameters.laboratory import Laboratory, Point
from bngui.algorithms.parameters.methods import METHODS, Estimate
from bngui.core.arrays import Floats
from bngui.core.progress import checkpoint

Row = Sequence[object]


def cpt_rows(lab: Laboratory, estimates: Mapping[str, Estimate]) -> Iterator[Row]:
    """One row for each cell of each table: every estimate with its count, and the truth if it is known."""
    columns: dict[str, Mapping[str, Floats]] = {"Truth": lab.truth.tables} if lab.truth else {}
    for name, estimate in estimates.items():
        columns |= {name: estimate.network.cpts, f"{name}: count": estimate.counts}
    yield ["Node", "Given", "State", *columns]
    for node in lab.network.nodes:
        family = lab.network.dag.family(node)
        for cell, states in enumerate(itertools.product(*map(lab.network.states, family))):
            checkpoint()
            given = ", ".join(
                f"{parent} = {state}" for parent, state in zip(family[:-1], states, strict=False)
            )
            numbers = (
                float(tables[node].flat[cell]) if node in tables else "" for tables in columns.values()
            )
            yield [node, given, states[-1], *numbers]


def curve_rows(curves: Mapping[int, Sequence[Point]]) -> Iterator[Row]:
    """`curves` are by seed."""
    yield ["Seed", "Step", "Log-likelihood", "Largest change", "Distance to the truth"]
    for seed, points in curves.items():
        for point in points:
            values = (seed, point.number, point.log_likelihood, point.largest_change, point.distance)
            yield ["" if value is None else value for value in values]


def trial_rows(trials: Iterable[Trial]) -> Iterator[Row]:
    yield [
        "Missing share",
        "Seed",
        "Steps",
        "Converged",
        *(f"Distance to the truth: {name}" for name in METHODS),
    ]
    for trial in trials:
        converged = "yes" if trial.converged else "no"
        yield [trial.share, trial.seed, trial.steps, converged, *(trial.distances[name] for name in METHODS)]


def with_settings(rows: Iterable[Row], settings: str) -> Iterator[Row]:
    """One more column, whose first cell says how the table was made."""
    for row, cell in zip(rows, itertools.chain(["Settings", settings], itertools.repeat("")), strict=False):
        yield [*row, cell]

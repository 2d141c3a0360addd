"""The tables of results on the pages of the Parameters workspace."""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

import numpy as np

from bngui.algorithms.parameters.completions import Completions
from bngui.algorithms.parameters.experiment import Trial, by_share
from bngui.algorithms.parameters.laboratory import Laboratory, Restart
from bngui.algorithms.parameters.methods import METHODS, Comparison, Estimate
from bngui.analyses.parameters.story import log_likelihood_text
from bngui.core.wording import counted
from bngui.document.drawing import Drawing
from bngui.figures.cells import Cell, Grid
from bngui.figures.network.cpt import CptContent, count_text, probability_text
from bngui.figures.overlay import Tone

Line = list[str | Cell]

_GAP = Cell("?", Tone.OTHER, bold=True, wash=0.4)
_FULL_WASH = 0.35  # the error that gets the deepest tint
_SAME_HEIGHT = 0.05  # objectives that differ by less are one summit
_OTHER_TABLES = 0.02  # distances to the truth that differ by more belong to different tables


class _Lines(Sequence[Line]):
    """Each line is made when it is shown, so there may be millions."""

    def __init__(self, count: int, make: Callable[[int], Line]) -> None:
        self._numbers, self._make = range(count), make

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, number: Any) -> Any:
        return self._make(self._numbers[number])


def data_grid(lab: Laboratory, drawing: Drawing) -> Grid:
    def line(row: int) -> Line:
        observed = lab.observed(row)
        return [Cell(f"{row + 1:,}", Tone.MUTED), *(observed.get(node, _GAP) for node in lab.columns)]

    return Grid(["Row", *map(drawing.label, lab.columns)], _Lines(lab.data.n_rows, line))


def completions_grid(found: Completions, weight: float, forgotten: dict[str, str], drawing: Drawing) -> Grid:
    """The ways to complete a row of this `weight`. The one that was `forgotten` is ticked."""
    lines: list[Line] = []
    for way in found.likeliest:
        share = way.probability * weight
        text = probability_text(share) if weight == 1 else f"{share:,.2f}"
        tick = Cell("✓" if way.states == forgotten else "", Tone.GOOD, reason="What the gaps really held")
        lines.append(
            [
                Cell(text, Tone.OTHER, True, way.probability),
                *([tick] if forgotten else []),
                *way.states.values(),
            ]
        )
    return Grid(["Weight", *(["True"] if forgotten else []), *map(drawing.label, found.gaps)], lines)


def completions_remark(found: Completions, weight: float) -> str:
    shown = len(found.likeliest)
    if not found.gaps:
        return "This row has no gaps, so it counts as it stands."
    if found.rest > 1e-9:
        return f"These are the {shown} likeliest; the others share a weight of {found.rest * weight:.3g}."
    others = " The others are impossible." if shown < found.total else ""
    return f"Each adds its weight to the expected counts.{others}"


def restarts_grid(restarts: Sequence[Restart]) -> Grid:
    highest = _highest(restarts)

    def line(restart: Restart) -> Line:
        last, distance, top = restart.last, restart.curve[-1].distance, restart in highest
        fit = Cell(
            log_likelihood_text(last.log_likelihood),
            Tone.GOOD if top else Tone.PLAIN,
            top,
            reason=last.reason,
        )
        return [str(restart.seed), f"{last.number:,}", fit, "–" if distance is None else f"{distance:.3f}"]

    return Grid(["Seed", "Steps", "Log-likelihood", "Distance"], list(map(line, restarts)))


def restarts_verdict(restarts: Sequence[Restart]) -> str:
    highest = _highest(restarts)
    if len(highest) < len(restarts):
        return f"{len(highest)} of {counted(len(restarts), 'start')} reached the best fit, which is in bold."
    if np.ptp([restart.curve[-1].distance or 0 for restart in restarts]) > _OTHER_TABLES:
        return "All starts fit equally well, but with different tables: these rows cannot tell them apart."
    return "All starts reached the same fit."


def _highest(restarts: Sequence[Restart]) -> list[Restart]:
    best = max((restart.last.objective for restart in restarts), default=0)
    return [restart for restart in restarts if restart.last.objective > best - _SAME_HEIGHT]


def methods_grid(comparison: Comparison, content: CptContent) -> Grid:
    """One line for each cell of the node's table, with a column for each parent and each method."""
    truth = content.truth

    def estimated(estimate: Estimate, cell: tuple[int, ...]) -> Cell:
        value = float(estimate.network.cpt(content.node)[cell])
        cases = count_text(float(estimate.counts[content.node][cell[:-1]].sum()))
        if cases == "0":
            return Cell("–", Tone.MUTED, reason="0 cases")
        if truth is None:
            return Cell(probability_text(value), reason=f"From {cases} cases")
        error = value - truth[cell]
        wash = max(0.01, min(1, abs(error) / _FULL_WASH))
        return Cell(
            probability_text(value), Tone.BAD, wash=wash, reason=f"From {cases} cases; off by {error:+.3f}"
        )

    def line(number: int) -> Line:
        cell = tuple(map(int, np.unravel_index(number, content.table.shape)))
        return [
            *(Cell(state, Tone.MUTED) for _, state in content.given(cell[:-1])),
            content.states[cell[-1]],
            *([] if truth is None else [Cell(probability_text(truth[cell]), bold=True)]),
            *(estimated(estimate, cell) for estimate in comparison.estimates.values()),
        ]

    methods = [Cell(name.removesuffix(" cases"), reason=name) for name in comparison.estimates]
    header: Line = [*content.titles, content.title, *([] if truth is None else ["Truth"]), *methods]
    return Grid(header, _Lines(content.table.size, line))


def experiment_grid(trials: Sequence[Trial]) -> Grid:
    """Means over the seeds."""
    lines = [
        [
            f"{share:.0%}",
            f"{fmean(trial.steps for trial in group):.1f}",
            *(f"{fmean(trial.distances[name] for trial in group):.4f}" for name in METHODS),
        ]
        for share, group in by_share(trials).items()
    ]
    return Grid(["Missing", "Steps of EM", *METHODS], lines)

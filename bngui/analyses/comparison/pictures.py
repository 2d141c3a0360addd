"""One small picture for each contender, all on one layout."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from bngui.algorithms.structure.comparison.compare import CriteriaComparison
from bngui.algorithms.structure.comparison.quality import Quality
from bngui.analyses.comparison.words import leaders, setting, short_labels
from bngui.analyses.structure.differences import MARKS, learned_figure
from bngui.core.dag import Dag
from bngui.core.tone import Tone
from bngui.core.wording import counted
from bngui.document.drawing import Drawing
from bngui.figures.figure import Figure
from bngui.figures.overlay import EdgeMark, Overlay, Stroke
from bngui.figures.placing.tiling import tiled

AGREEMENT = {
    "found by all": EdgeMark(),
    "by most": EdgeMark(Tone.ACCENT, Stroke.SOLID, 1.8),
    "by half or fewer": EdgeMark(Tone.WARN, Stroke.DASHED, 1.5),
}


def legend(comparison: CriteriaComparison) -> dict[str, EdgeMark]:
    return MARKS if comparison.contest.truth else AGREEMENT


def contender_figure(comparison: CriteriaComparison, spec: str, drawing: Drawing) -> Figure:
    """Errors are marked where the truth is known, and otherwise how far the other contenders agree."""
    truth = comparison.contest.true_dag
    figure = trial_figure(comparison.results[spec], truth, drawing)
    if truth is not None:
        return figure
    count = len(comparison.results)
    marks = {}
    every, most, few = AGREEMENT.values()
    for finders in comparison.finders.values():
        if spec in finders:
            mark = every if len(finders) == count else most if 2 * len(finders) > count else few
            marks[finders[spec]] = replace(mark, reason=f"Found by {len(finders)} of the {count}")
    return replace(figure, overlay=Overlay(edges=marks, legend=AGREEMENT))


class Tile(NamedTuple):
    """A figure with words for a narrow space. `errors` counts its edges by kind, if the truth is known."""

    title: str
    facts: str
    figure: Figure
    errors: Mapping[str, int]


def tile(comparison: CriteriaComparison, spec: str, figure: Figure) -> Tile:
    """`figure` is the contender's own, from `contender_figure`."""
    result = comparison.results[spec]
    facts = counted(result.arcs, "arc")
    errors = {}
    if result.errors is not None:
        facts += f" · SHD {result.errors.distance}" + " ★" * (spec in leaders(comparison, "shd"))
        errors = {kind: len(getattr(result.errors, kind)) for kind in MARKS}
    title = short_labels(comparison.results)[spec]
    return Tile(title, facts, figure, errors)


def trial_figure(quality: Quality, truth: Dag | None, drawing: Drawing) -> Figure:
    figure = learned_figure(quality.learned.graph, truth, replace(drawing, annotations=()))
    return replace(figure, caption=figure.caption or counted(quality.arcs, "arc"))


def comparison_figure(comparison: CriteriaComparison, drawing: Drawing) -> Figure:
    """All the pictures in a grid, for a file."""
    figures = []
    for spec, result in comparison.results.items():
        figure = contender_figure(comparison, spec, drawing)
        figures.append(replace(figure, caption=f"{result.learned.label}\n{figure.caption}"))
    return tiled(figures, setting(comparison))

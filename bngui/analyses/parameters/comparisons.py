"""Charts that set EM beside complete cases and available cases."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING

import numpy as np

from bngui.algorithms.parameters.experiment import Trials
from bngui.algorithms.parameters.methods import EM, METHODS, ThreeEstimates
from bngui.analyses.parameters.curves import draw_against_truth
from bngui.figures.charts import Chart
from bngui.figures.colours import Colours

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Sheet

_MARKERS = "os^"


def methods_chart(found: ThreeEstimates, node: str, title: str) -> Chart:
    """Each method's probabilities against the true ones; with no truth, the rows that each one uses.

    Those of `node`, which is called `title`, are ringed.
    """
    truth = found.laboratory.truth
    estimates = found.estimates

    def draw(sheet: Sheet, colours: Colours) -> None:
        if truth is None:
            axes = sheet.subplots()
            bars = axes.barh(
                list(estimates), [e.cases for e in estimates.values()], 0.6, color=colours.series
            )
            axes.bar_label(bars, fmt="{:,.0f}", padding=4)
            axes.set(title="Rows that a table is learned from, on average", ylim=(2.6, -0.6), xmargin=0.1)
            axes.grid(axis="y", visible=False)
            return
        panels = sheet.subplots(1, len(estimates), sharey=True)
        for axes, (name, estimate), colour in zip(panels, estimates.items(), colours.series, strict=False):
            draw_against_truth(axes, truth, estimate.network, colour, colours, node)
            axes.set_title(f"{name}\n{estimate.cases:,.0f} rows a table", color=colour, size=8.5)
            axes.set_box_aspect(1)
        panels[0].set_ylabel("learned")
        if node in truth.tables:
            panels[1].set_xlabel(f"true (ringed: {textwrap.shorten(title, 30, placeholder='…')})")

    return draw


def experiment_chart(experiment: Trials) -> Chart:
    """A dot for each trial, and a line through the means."""
    trials = experiment.done
    groups = experiment.by_share()
    shares = 100 * np.array(list(groups))

    def draw(sheet: Sheet, colours: Colours) -> None:
        effort, error = sheet.subplots(1, 2, sharex=True)
        for converged, marker, name in ((True, ".", "one seed"), (False, "x", "stopped at the limit")):
            chosen = [(100 * trial.share, trial.steps) for trial in trials if trial.converged == converged]
            if chosen:
                effort.plot(*zip(*chosen, strict=True), marker, color=colours.accent, alpha=0.45, label=name)
        means = [np.mean([trial.steps for trial in group]) for group in groups.values()]
        effort.plot(shares, means, "o-", color=colours.accent, markersize=4, label="mean")
        for name, colour, marker in zip(METHODS, colours.series, _MARKERS, strict=False):
            error.plot(
                [100 * t.share for t in trials],
                [t.distances[name] for t in trials],
                ".",
                color=colour,
                alpha=0.3,
            )
            means = [np.mean([trial.distances[name] for trial in group]) for group in groups.values()]
            error.plot(
                shares, means, marker=marker, markersize=4, color=colour, label=name, zorder=3 + (name == EM)
            )
        for axes, title in ((effort, "Steps to converge"), (error, "Final distance to the truth")):
            axes.set(title=title, xlabel="cells missing (%)", ylim=(0, None))
            axes.legend(loc="upper left")

    return draw

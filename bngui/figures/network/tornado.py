"""The tornado chart: how far each CPT entry can move a probability."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bngui.algorithms.inference.relevance import Sensitivity
from bngui.core.wording import Label
from bngui.figures.charts import PIXELS_PER_INCH, Chart
from bngui.figures.colours import Colours
from bngui.figures.placing.shapes import wrapped

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Sheet

_LETTER_PIXELS = 11  # the size of the labels' font


def tornado_chart(entries: Sequence[Sensitivity], quantity: str, label: Label = str) -> Chart:
    """Bar i lies at y = i, under its label, so that long labels fit a narrow pane."""

    def draw(sheet: Sheet, colours: Colours) -> None:
        axes = sheet.add_subplot()
        now = entries[0].target
        room = sheet.get_figwidth() * PIXELS_PER_INCH / _LETTER_PIXELS
        for end, (name, hatch) in enumerate([("entry lowered", "////"), ("entry raised", "")]):
            widths = [entry.targets[end] - now for entry in entries]
            look = {"facecolor": colours.series[1 - end], "edgecolor": colours.surface, "hatch": hatch}
            axes.barh(range(len(entries)), widths, 0.3, now, label=name, linewidth=0, **look)  # type: ignore[arg-type]
        for place, entry in enumerate(entries):
            first, *rest = wrapped(f"{entry.describe(label)} = {entry.entry:.3g}", room)
            text = "\n".join([first, *rest[:1]]) + "…" * (len(rest) > 1)
            words = axes.text(
                0,
                place - 0.19,
                text,
                va="bottom",
                size=7.5,
                linespacing=1,
                transform=axes.get_yaxis_transform(),
            )
            words.set_in_layout(False)
            axes.vlines(now, place - 0.2, place + 0.2, colours.text, linewidth=1)
        axes.use_sticky_edges = False
        axes.set(
            ylim=(max(len(entries), 5) - 0.55, -0.8), yticks=[], xlabel="\n".join(wrapped(quantity, room))
        )
        axes.locator_params(axis="x", nbins=4)
        axes.grid(False)
        axes.spines["left"].set_visible(False)
        sheet.legend(loc="outside upper center", ncols=2)

    return draw

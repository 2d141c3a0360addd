"""Showing why an arc was refused."""

from collections.abc import Sequence
from itertools import pairwise

from bngui.core.tone import Tone
from bngui.figures.overlay import EdgeMark, NodeMark, Overlay, Stroke


def cycle_overlay(cycle: Sequence[str]) -> Overlay:
    """`cycle` starts with the refused arc, and ends where it began."""
    refused, *existing = pairwise(cycle)
    return Overlay(
        nodes=dict.fromkeys(cycle, NodeMark(Tone.BAD)),
        edges=dict.fromkeys(existing, EdgeMark(Tone.BAD, width=2)),
        extra_arcs={refused: EdgeMark(Tone.BAD, Stroke.DOTTED, 2, "cycle")},
        dim_rest=True,
    )

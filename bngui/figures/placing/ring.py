"""A ring of nodes, for a few that are too densely joined to suit layers."""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean

from bngui.document.drawing import Drawing
from bngui.figures.placing.shapes import card_shape

_SIZES = range(6, 15)
_TALL = 1.6
_WIDER = 1.35


def ring_if_tall(drawing: Drawing, nodes: Mapping[str, Sequence[str]]) -> Drawing:
    """A dense graph's layers make a thin tower, where arcs hide each other. Neighbours stay near.

    `nodes` come with their states, as there must be room for their bars.
    """
    xs, ys = zip(*(drawing.positions[node] for node in nodes), strict=True)
    if len(nodes) not in _SIZES or max(ys) - min(ys) < _TALL * (max(xs) - min(xs)):
        return drawing
    bearings = [math.atan2(y - fmean(ys), _TALL * (x - fmean(xs))) for x, y in zip(xs, ys, strict=True)]
    shapes = [card_shape(drawing.label(node), len(states)) for node, states in nodes.items()]
    gap = max(math.hypot(shape.width / _WIDER, shape.height) for shape in shapes) + 16
    step = math.tau / len(nodes)
    radius = gap / step
    positions = {}
    # Going round in the order of their bearings from the centre is what keeps neighbours near.
    for place, (_, node) in enumerate(sorted(zip(bearings, nodes, strict=True))):
        angle = place * step
        positions[node] = (-_WIDER * radius * math.cos(angle), -radius * math.sin(angle))
    return drawing.moved(positions)

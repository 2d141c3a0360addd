"""Where a figure's nodes lie, and the routes on which its edges pass round them."""

import math
from collections.abc import Collection, Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bngui.core.dag import Arc
from bngui.core.progress import checkpoint
from bngui.document.drawing import Point
from bngui.figures.figure import Figure
from bngui.figures.overlay import Token
from bngui.figures.placing.shapes import PILL_FONT, Shape, card_shape, pill_shape

Route = tuple[Point, ...]
"""From the rim of one node to the rim of another, through any corners, which are drawn rounded."""

PILL_SCALES = (1.0, 1.2, 1.45, 1.75, 2.2, 2.8)
_CLEARANCE = 13.0
_MOST_CORNERS = 8


class Box(NamedTuple):
    centre: Point
    shape: Shape

    def rim(self, towards: Point, gap: float = 0.0) -> Point:
        """Where the line from the centre to `towards` leaves the rounded outline, grown by `gap`."""
        x, y = self.centre
        length = math.dist(self.centre, towards)
        if length == 0:
            return self.centre
        dx, dy = (towards[0] - x) / length, (towards[1] - y) / length
        half_w = self.shape.width / 2
        half_h = self.shape.height / 2
        reach = min((half_w + gap) / (abs(dx) or 1e-9), (half_h + gap) / (abs(dy) or 1e-9))
        corner_x = half_w - self.shape.radius
        corner_y = half_h - self.shape.radius
        if abs(dx) * reach > corner_x and abs(dy) * reach > corner_y:
            # The line leaves by a rounded corner, so meet it with that corner's circle instead.
            along = abs(dx) * corner_x + abs(dy) * corner_y
            across = corner_x**2 + corner_y**2 - along**2
            reach = along + math.sqrt(max((self.shape.radius + gap) ** 2 - across, 0))
        return x + dx * reach, y + dy * reach

    def distance(self, point: Point) -> float:
        """From the outline: negative inside it."""
        shape = self.shape
        dx = abs(point[0] - self.centre[0]) - shape.width / 2 + shape.radius
        dy = abs(point[1] - self.centre[1]) - shape.height / 2 + shape.radius
        return math.hypot(max(dx, 0), max(dy, 0)) + min(max(dx, dy), 0) - shape.radius


def node_boxes(figure: Figure, scale: float = 1.0) -> dict[str, Box]:
    """A card for each node that has bars, and a pill of `scale` for the others."""
    drawing = figure.drawing
    bars = figure.overlay.bars
    boxes = {}
    for node in figure.graph.nodes:
        label = drawing.label(node)
        shape = card_shape(label, len(bars[node].states)) if node in bars else pill_shape(label, scale)
        boxes[node] = Box(drawing.positions[node], shape)
    return boxes


def bounds(boxes: Collection[Box]) -> tuple[float, float, float, float]:
    """The left, top, right and bottom of one or more boxes together."""
    left = min(x - shape.width / 2 for (x, _), shape in boxes)
    top = min(y - shape.height / 2 for (_, y), shape in boxes)
    right = max(x + shape.width / 2 for (x, _), shape in boxes)
    bottom = max(y + shape.height / 2 for (_, y), shape in boxes)
    return left, top, right, bottom


def legible_scale(figure: Figure, zoom: float, wanted_font: float = 12.5) -> float:
    """The pills' scale that brings labels nearest to `wanted_font` screen pixels without crowding them."""
    if figure.overlay.bars or not figure.graph.nodes:
        return 1.0
    legible = [scale for scale in PILL_SCALES if PILL_FONT * scale * zoom >= wanted_font]
    enough = min(legible, default=PILL_SCALES[-1])
    if enough == 1:
        return 1.0
    boxes = node_boxes(figure, PILL_SCALES[-1]).values()
    # Labels of very different sizes look untidy, so short ones grow little more than long ones can.
    even = 1.2 * float(np.quantile([box.shape.font for box in boxes], 0.25)) / PILL_FONT
    crowded = crowding(node_boxes(figure).values())
    for scale in PILL_SCALES[:0:-1]:
        if scale <= min(enough, even) and crowding(node_boxes(figure, scale).values()) <= crowded:
            return scale
    return 1.0


def zoom_to_fit(figure: Figure, frame: tuple[float, float]) -> float:
    """Roughly how much the graph must shrink to fit a frame, before the size of its nodes is known."""
    points = [figure.drawing.positions[node] for node in figure.graph.nodes] or [(0.0, 0.0)]
    xs, ys = zip(*points, strict=True)
    return min(frame[0] / (max(xs) - min(xs) + 200), frame[1] / (max(ys) - min(ys) + 140), 1)


def line_weight(zoom: float) -> float:
    """How much lines are thickened to stay visible at `zoom`."""
    return min(max(0.8 / zoom, 1), 4)


def crowding(boxes: Iterable[Box], gap: float = 6.0) -> int:
    """The number of pairs that lie closer than `gap`."""
    extents = _extents(boxes, gap / 2)
    left, top, right, bottom = extents[:, np.argsort(extents[0])]
    # From left to right, a box can touch only those that start before it ends. So compare each with the
    # next, then with the one after that, and so on, as far as the longest such run.
    ends = np.asarray(np.searchsorted(left, right))
    pairs = 0
    for step in range(1, int((ends - np.arange(len(ends))).max(initial=0))):
        apart = (
            (left[step:] >= right[:-step]) | (top[step:] >= bottom[:-step]) | (bottom[step:] <= top[:-step])
        )
        pairs += len(apart) - int(apart.sum())
    return pairs


def distance_to_route(route: Route, point: Point) -> float:
    def to_segment(a: Point, b: Point) -> float:
        dx, dy = b[0] - a[0], b[1] - a[1]
        along = (point[0] - a[0]) * dx + (point[1] - a[1]) * dy
        share = along / (dx * dx + dy * dy or 1)  # where the point's projection lies: 0 at a, 1 at b
        share = min(1, max(0, share))
        return math.dist(point, (a[0] + share * dx, a[1] + share * dy))

    return min(to_segment(a, b) for a, b in pairwise(route))


def straight_route(start: Box, end: Box) -> Route:
    return start.rim(end.centre), end.rim(start.centre, gap=2)


def route_edges(
    boxes: Mapping[str, Box], edges: Iterable[Arc], doubled: Iterable[Arc] = ()
) -> dict[Arc, Route]:
    """A route for each edge. One of `doubled`, which has a twin the other way, keeps to its own side."""
    router = _Router(boxes)
    bowed = set(doubled)
    routes = {}
    for ends in edges:
        checkpoint()
        routes[ends] = router.route(ends, ends in bowed)
    return routes


def token_route(token: Token, boxes: Mapping[str, Box], routes: Mapping[Arc, Route]) -> Route:
    """Along the edge between the token's nodes, with or against its direction."""
    if against := routes.get((token.end, token.start)):
        return against[::-1]
    return routes.get((token.start, token.end)) or straight_route(boxes[token.start], boxes[token.end])


def doubled_edges(edges: Iterable[Arc]) -> set[Arc]:
    present = set(edges)
    return {(a, b) for a, b in present if (b, a) in present}


def _extents(boxes: Iterable[Box], margin: float) -> np.ndarray:
    x, y, w, h = np.array([(*b.centre, b.shape.width, b.shape.height) for b in boxes]).reshape(-1, 4).T
    return np.array([x - w / 2 - margin, y - h / 2 - margin, x + w / 2 + margin, y + h / 2 + margin])


class _Router:
    """Bends a line at the nearer corner of whatever it hits, and repeats on both halves."""

    def __init__(self, boxes: Mapping[str, Box]) -> None:
        self._boxes = boxes
        self._names = list(boxes)
        self._all = list(boxes.values())
        self._left, self._top, self._right, self._bottom = _extents(self._all, 3)

    def route(self, ends: Arc, bowed: bool) -> Route:
        start = self._boxes[ends[0]]
        end = self._boxes[ends[1]]
        points = [start.centre, end.centre]
        if bowed and start.centre != end.centre:
            (ax, ay), (bx, by) = points
            bow = min(26 / math.dist(*points), 0.2)
            points.insert(1, ((ax + bx) / 2 + (ay - by) * bow, (ay + by) / 2 + (bx - ax) * bow))
        i = 0
        while i < len(points) - 1 and len(points) < _MOST_CORNERS + 2:
            corner = self._detour(points[i], points[i + 1], ends)
            if corner is None or corner in points:
                i += 1
            else:
                points.insert(i + 1, corner)
        if len(points) == _MOST_CORNERS + 2:  # in a crowd, a straight line is clearer than a zigzag
            return straight_route(start, end)
        for i in range(len(points) - 2, 0, -1):  # a later corner may have made an earlier one needless
            if len(points) > 3 and self._detour(points[i - 1], points[i + 1], ends) is None:
                del points[i]
        return (start.rim(points[1]), *points[1:-1], end.rim(points[-2], gap=2))

    def _detour(self, a: Point, b: Point, ends: Arc) -> Point | None:
        """The corner that takes the line from `a` to `b` round the box that it cuts deepest, if any."""
        length = math.dist(a, b)
        if length < 1:
            return None
        near = (self._left < max(a[0], b[0])) & (self._right > min(a[0], b[0]))
        near &= (self._top < max(a[1], b[1])) & (self._bottom > min(a[1], b[1]))
        nx, ny = (a[1] - b[1]) / length, (b[0] - a[0]) / length  # the line's unit normal
        deepest = 0.0
        corner = None
        for i in near.nonzero()[0].tolist():
            box = self._all[i]
            (x, y), shape = box
            offset = (x - a[0]) * nx + (y - a[1]) * ny
            inner_w = shape.width / 2 - shape.radius
            inner_h = shape.height / 2 - shape.radius
            depth = inner_w * abs(nx) + inner_h * abs(ny) + shape.radius + 3 - abs(offset)
            if depth > deepest and self._names[i] not in ends and min(box.distance(a), box.distance(b)) > 0:
                side = -1 if offset > 0 else 1
                reach = shape.radius * 0.85 + _CLEARANCE
                deepest = depth
                corner = (
                    x + math.copysign(inner_w + reach, side * nx),
                    y + math.copysign(inner_h + reach, side * ny),
                )
                if inner_w < 1 or min(abs(nx), abs(ny)) < 0.05:  # a circle, or a side met squarely
                    out = inner_w * abs(nx) + inner_h * abs(ny) + shape.radius + 2 * _CLEARANCE
                    corner = (x + side * nx * out, y + side * ny * out)
        return corner

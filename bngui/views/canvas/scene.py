"""Keeping the scene's items in step with a figure, touching only those that changed."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, QPointF, QRectF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QColor, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsPathItem, QGraphicsScene

from bngui.core.dag import Arc
from bngui.figures.figure import Edge, Figure
from bngui.figures.placing.geometry import (
    Box,
    Route,
    bounds,
    distance_to_route,
    doubled_edges,
    node_boxes,
    route_edges,
    straight_route,
    token_route,
)
from bngui.models.jobs import Jobs
from bngui.views.canvas.annotation_painting import annotation_area, paint_annotation
from bngui.views.canvas.edge_painting import paint_token, route_path, token_area
from bngui.views.canvas.items import HALO_Z, LABEL_Z, NODE_Z, TOP_Z, EdgeItems, PaintedItem
from bngui.views.canvas.node_painting import NodeLook, extent, outline, paint_node, state_area
from bngui.views.canvas.pens import Style
from bngui.views.theme import theme

_BY_BOUNDS = Qt.ItemSelectionMode.IntersectsItemBoundingRect
_ROUTED_AT_ONCE = 80  # more edges than this are drawn straight, and routed on a worker


class Hit(NamedTuple):
    """What lies at a point. On the bare canvas, every field has its default.

    Attributes
    ----------
    node
        The node there.
    state
        The state whose bar it is, within `node`.
    rim
        The point is on the outline of `node`, from where an arc may be drawn.
    edge
        The ends of the edge there.
    annotation
        The place of the text there among the drawing's annotations.
    """

    node: str | None = None
    state: str | None = None
    rim: bool = False
    edge: Arc | None = None
    annotation: int | None = None


def figure_bounds(figure: Figure, scale: float) -> QRectF:
    """Around the nodes and annotations, with room for badges and tags whether or not they are drawn."""
    area = QRectF()
    boxes = node_boxes(figure, scale)
    if boxes:
        left, top, right, bottom = bounds(boxes.values())
        room = 12 * min(scale, 2)
        area = QRectF(QPointF(left - room, top - 1.7 * room), QPointF(right + room, bottom + 1.6 * room))
    for annotation in figure.drawing.annotations:
        area |= annotation_area(annotation)
    return area


class FigureScene(QGraphicsScene):
    rerouted = Signal()

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.figure = Figure()
        self.look = Style(theme.colours)
        self.boxes: dict[str, Box] = {}
        self.edges: dict[Arc, Edge] = {}
        self.routes: dict[Arc, Route] = {}
        self._router = jobs.slot("", self)
        self._nodes: dict[str, tuple[PaintedItem, tuple[NodeLook, Style] | None]] = {}
        self._edge_items: dict[Arc, EdgeItems] = {}
        self._annotation_items: list[PaintedItem] = []
        self._tokens: list[PaintedItem] = []
        self._halos: dict[str, QGraphicsPathItem] = {}
        self._travel = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=380)
        self._travel.valueChanged.connect(self._place_tokens)

    def show(self, figure: Figure, style: Style) -> None:
        before = self.figure
        old_boxes = self.boxes
        old_edges = self.edges
        restyled = style != self.look
        self.figure = figure
        self.look = style
        self.boxes = node_boxes(figure, style.scale)
        self.edges = {edge.ends: edge for edge in figure.edges()}
        self._draw_nodes(old_boxes)
        if self.boxes != old_boxes or self.edges.keys() != old_edges.keys():
            self._reroute(old_boxes, old_edges)
        self._draw_edges()
        if restyled or figure.drawing.annotations != before.drawing.annotations:
            self._draw_annotations()
        if figure.overlay.tokens and figure.overlay.tokens != before.overlay.tokens:
            self._travel.stop()
            self._travel.start()
        self._place_tokens()

    def node_area(self, node: str) -> QRectF:
        return outline(self.boxes[node].shape).translated(*self.boxes[node].centre)

    def hit(self, point: QPointF, pixel: float) -> Hit:
        """`pixel` is the size of a screen pixel in the scene."""
        x, y = place = point.x(), point.y()
        reach = 8 * pixel
        near = [
            (box.distance(place), node)
            for node, box in self.boxes.items()
            if abs(box.centre[0] - x) < box.shape.width / 2 + reach
            and abs(box.centre[1] - y) < box.shape.height / 2 + reach
        ]
        inside = [entry for entry in near if entry[0] <= 0]
        # Where nodes overlap, the last lies on top.
        distance, node = inside[-1] if inside else min(near, default=(reach, ""))
        if distance < reach:
            return Hit(node, self._state_at(node, point), rim=distance > -min(4 * pixel, 5))
        for i, annotation in enumerate(self.figure.drawing.annotations):
            if annotation_area(annotation).contains(point):
                return Hit(annotation=i)
        close = set(self.items(QRectF(x - reach, y - reach, 2 * reach, 2 * reach), _BY_BOUNDS))
        edges = [ends for ends, items in self._edge_items.items() if items.line in close]
        distances = [(distance_to_route(self.routes[ends], place), ends) for ends in edges]
        distance, ends = min(distances, default=(reach, None))
        return Hit(edge=ends if distance < reach else None)

    def halo(
        self,
        name: str,
        colour: str,
        nodes: Iterable[str],
        edges: Iterable[Arc],
        annotations: Iterable[int] = (),
    ) -> None:
        """A glow behind some things, replacing the last one called `name`."""
        path = QPainterPath()
        notes = self.figure.drawing.annotations
        for node in nodes:
            if node in self.boxes:
                radius = self.boxes[node].shape.radius
                path.addRoundedRect(self.node_area(node), radius, radius)
        for a, b in edges:
            route = self.routes.get((a, b)) or self.routes.get((b, a))
            if route:
                path.addPath(route_path(route))
        for i in annotations:
            if i < len(notes):
                path.addRoundedRect(annotation_area(notes[i]).adjusted(-9, -7, 9, 7), 4, 4)
        if name not in self._halos:
            self._halos[name] = self.addPath(QPainterPath())
            self._halos[name].setZValue(HALO_Z)
        glow = QColor(colour)
        glow.setAlphaF(0.42)
        self._halos[name].setPen(QPen(glow, 9 * self.look.line, c=Qt.PenCapStyle.RoundCap))
        self._halos[name].setPath(path)

    def _state_at(self, node: str, point: QPointF) -> str | None:
        bars = self.figure.overlay.bars.get(node)
        box = self.boxes[node]
        if bars is None or self.look.far or (bars.values is None and bars.message):
            return None
        local = point - QPointF(*box.centre)
        for place, state in enumerate(bars.states):
            if state_area(box.shape, len(bars.states), place).contains(local):
                return state
        return None

    def _draw_nodes(self, old_boxes: dict[str, Box]) -> None:
        for node in self._nodes.keys() - self.boxes.keys():
            self.removeItem(self._nodes.pop(node)[0])
        for node, box in self.boxes.items():
            item, drawn = self._nodes.get(node) or (PaintedItem(self, NODE_Z), None)
            look = NodeLook.of(self.figure, node, box.shape)
            if drawn != (look, self.look):
                item.draw(extent(look, self.look), partial(paint_node, look=look, style=self.look))
                item.setZValue(LABEL_Z if look.mark.landmark else NODE_Z)
                self._nodes[node] = item, (look, self.look)
            if old_boxes.get(node) != box:
                item.setPos(*box.centre)

    def _reroute(self, old_boxes: dict[str, Box], old_edges: dict[Arc, Edge]) -> None:
        """Route a few edges at once. Many are drawn straight for now, until a worker has routed them."""
        boxes = self.boxes
        ends = list(self.edges)
        doubled = doubled_edges(self.edges)
        moved = {node for node, box in boxes.items() if old_boxes.get(node) != box}
        changed = doubled ^ doubled_edges(old_edges)
        kept = {
            edge: route
            for edge, route in self.routes.items()
            if edge in self.edges and moved.isdisjoint(edge) and edge not in changed
        }
        if moved and len(ends) <= _ROUTED_AT_ONCE:
            kept = {}  # a node may have moved into, or out of, the way of any edge
        new = [each for each in ends if each not in kept]
        if len(new) <= _ROUTED_AT_ONCE:
            self.routes = kept | route_edges(boxes, new, doubled)
        else:
            self.routes = kept | {(a, b): straight_route(boxes[a], boxes[b]) for a, b in new}
        if len(ends) > _ROUTED_AT_ONCE and (moved or len(new) > _ROUTED_AT_ONCE or self._router.running):
            self._router.call(lambda: route_edges(boxes, ends, doubled), self._routed)
        else:
            self._router.cancel()

    def _routed(self, routes: dict[Arc, Route]) -> None:
        self.routes = routes
        self._draw_edges()
        self.rerouted.emit()

    def _draw_edges(self) -> None:
        for ends in self._edge_items.keys() - self.edges.keys():
            self._edge_items.pop(ends).remove()
        for ends, edge in self.edges.items():
            if ends not in self._edge_items:
                self._edge_items[ends] = EdgeItems(self)
            self._edge_items[ends].draw(edge, self.routes[ends], self.look)

    def _draw_annotations(self) -> None:
        annotations = self.figure.drawing.annotations
        items = self._resized_pool(self._annotation_items, len(annotations), LABEL_Z)
        for item, annotation in zip(items, annotations, strict=True):
            paint = partial(paint_annotation, annotation=annotation, style=self.look)
            item.draw(annotation_area(annotation), paint)

    def _place_tokens(self) -> None:
        tokens = self.figure.overlay.tokens
        style = self.look
        progress = float(self._travel.currentValue())
        items = self._resized_pool(self._tokens, len(tokens), TOP_Z)
        for item, token in zip(items, tokens, strict=True):
            area = token_area(token_route(token, self.boxes, self.routes), progress, style)
            paint = partial(paint_token, area=area, tone=token.tone, style=style)
            item.draw(area.adjusted(-2, -2, 2, 2), paint)

    def _resized_pool(self, items: list[PaintedItem], count: int, z: float) -> list[PaintedItem]:
        while len(items) > count:
            self.removeItem(items.pop())
        items += [PaintedItem(self, z) for _ in range(count - len(items))]
        return items

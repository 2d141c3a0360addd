"""Zooming, panning and fitting, with a level of detail that suits the zoom."""

import math
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QNativeGestureEvent, QPainter, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QGraphicsView, QSizePolicy

from bngui.figures.figure import Figure
from bngui.figures.placing.geometry import legible_scale
from bngui.models.jobs import Jobs
from bngui.views.canvas.legend import LegendStrip
from bngui.views.canvas.pens import Style
from bngui.views.canvas.scene import FigureScene, figure_bounds
from bngui.views.theme import theme

_ZOOMS = (0.01, 4.0)
_FAR = 0.5
_TINY = 0.16
_WORLD = QRectF(-1e6, -1e6, 2e6, 2e6)
_MARGIN = 14


class Framing(NamedTuple):
    """Where to look and how closely. `scale` enlarges the pills."""

    centre: QPointF
    zoom: float
    scale: float = 1.0


class Viewport(QGraphicsView):
    """Shows a figure, `fitted` to the view until the user zooms, pans or drags.

    Even then, a graph that was all in sight is fitted again if a new node or a smaller view would hide some
    of it. A subclass that frames figures its own way overrides `framing`, `style_for` and `has_legend`.
    """

    has_legend = True
    view_changed = Signal()
    redrawn = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.figure_scene = FigureScene(jobs, self)
        self.fitted = True
        self.largest_fit = 1.35
        self._legend_room = 0
        self._legend = LegendStrip(self)
        self._restyle_timer = QTimer(self, singleShot=True, interval=120)
        self._restyle_timer.timeout.connect(self._restyle)
        self.setScene(self.figure_scene)
        self.setSceneRect(_WORLD)
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.NoAnchor)
        self.setResizeAnchor(QGraphicsView.ViewportAnchor.AnchorViewCenter)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.BoundingRectViewportUpdate)
        self.setInteractive(False)
        self.setAcceptDrops(False)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(120, 100)
        self.figure_scene.rerouted.connect(self.redrawn)
        theme.changed.connect(self._restyle)
        self._restyle()

    @property
    def figure(self) -> Figure:
        return self.figure_scene.figure

    @property
    def zoom(self) -> float:
        return self.transform().m11()

    @property
    def centre(self) -> QPointF:
        return self.visible_area.center()

    @property
    def visible_area(self) -> QRectF:
        return self.viewportTransform().inverted()[0].mapRect(QRectF(self.viewport().rect()))

    @property
    def shows_all(self) -> bool:
        return self.fitted or self._lies_in(self.visible_area)

    def show_figure(self, figure: Figure) -> None:
        """`figure.drawing` must place every node. Only what changed is redrawn."""
        before = self.figure
        same_places = figure.graph.nodes == before.graph.nodes and figure.drawing == before.drawing
        same_shapes = same_places and figure.overlay.bars.keys() == before.overlay.bars.keys()
        if not same_places and not self.fitted:
            area = self.visible_area
            added = set(figure.graph.nodes).difference(before.graph.nodes)
            astray = any(not area.contains(*figure.drawing.positions[node]) for node in added)
            self.fitted = astray and self.shows_all
        if figure.overlay.legend != self._legend.legend or not same_places:
            if self.fitted and not same_places:
                self._legend_room = 0  # the picture is fitted afresh, so the strip may shrink
            self._legend.legend = figure.overlay.legend
            self._legend.update()
            self._place_legend()
        if self.fitted and not same_shapes:
            self._fit(figure)
        elif same_shapes:
            self._draw(figure, self.figure_scene.look)
        else:
            self._draw(figure, self._style(figure, keep_scale=True))

    def fit(self) -> None:
        self.fitted = True
        self._fit(self.figure)

    def framing(self, figure: Figure) -> Framing:
        """How to fit `figure` to the view."""
        room = self.viewport().size()
        margin = min(_MARGIN, room.height() / 50)
        width = max(room.width() - 2 * margin, 20)
        height = max(room.height() - 2 * margin, 20)
        # The pills' size follows the zoom, and the zoom their size; the second round settles both.
        scale = 1.0
        zoom = 1.0
        bounds = QRectF()
        for last_round in (False, True):
            bounds = figure_bounds(figure, scale)
            if not bounds.isEmpty():
                zoom = max(min(width / bounds.width(), height / bounds.height(), self.largest_fit), _ZOOMS[0])
            if not last_round:
                scale = legible_scale(figure, zoom)
        return Framing(bounds.center(), zoom, scale)

    def style_for(self, figure: Figure, scale: float) -> Style:
        """How to draw `figure` at the present zoom, with pills of `scale`."""
        # The steps are coarse, so that most changes of zoom restyle nothing.
        line = min(1.5 ** max(0, round(math.log(0.75 / self.zoom, 1.5))), 26)
        return Style(theme.colours, scale, line, self.zoom < _FAR, self.zoom < _TINY)

    def zoom_by(self, factor: float, around: QPoint | None = None) -> None:
        zoom = min(max(self.zoom * factor, _ZOOMS[0]), _ZOOMS[1])
        anchor = self.centre if around is None else self.mapToScene(around)
        self.look_at(anchor + (self.centre - anchor) * (self.zoom / zoom), zoom)

    def pan_by(self, pixels: QPoint) -> None:
        self.fitted = False
        self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() - pixels.x())
        self.verticalScrollBar().setValue(self.verticalScrollBar().value() - pixels.y())
        self.view_changed.emit()

    def look_at(self, centre: QPointF, zoom: float | None = None) -> None:
        self.fitted = False
        if zoom is not None and zoom != self.zoom:
            self.setTransform(QTransform.fromScale(zoom, zoom))
            self._restyle_timer.start()
        self.centerOn(centre)
        self.view_changed.emit()

    def reveal(self, node: str, legibly: bool = False) -> None:
        """Bring a node into sight, and if `legibly`, near enough to read."""
        if node not in self.figure_scene.boxes:  # selecting it may have made the page show another figure
            return
        area = self.figure_scene.node_area(node)
        if legibly and self.zoom < _FAR:
            self.look_at(area.center(), 0.9)
        elif not self.visible_area.contains(area):
            self.look_at(area.center())

    def wheelEvent(self, event: QWheelEvent) -> None:
        touchpad = event.phase() != Qt.ScrollPhase.NoScrollPhase
        if touchpad and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.pan_by(event.pixelDelta())
        else:
            self.zoom_by(1.0015 ** event.angleDelta().y(), event.position().toPoint())

    def viewportEvent(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom_by(1 + event.value(), event.position().toPoint())
            return True
        return super().viewportEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._legend_room = 0
        if not self.shows_all:
            earlier = QRectF(QPointF(), QSizeF(event.oldSize()) / self.zoom)
            earlier.moveCenter(self.centre)
            self.fitted = self._lies_in(earlier)
        self._place_legend()
        if self.fitted:
            self._fit(self.figure)
        self.view_changed.emit()

    def _lies_in(self, area: QRectF) -> bool:
        """Whether the nodes do. The room around them for badges and tags may be cut."""
        bounds = figure_bounds(self.figure, 1)
        return bounds.isEmpty() or area.contains(bounds.adjusted(20, 20, -20, -20))

    def _place_legend(self) -> None:
        if not self.has_legend:
            self._legend.hide()
            return
        size = self._legend.size_for(self.width())
        # The strip does not shrink again for the same graph, or the picture would jump at every click.
        size.setHeight(max(size.height(), self._legend_room))
        self._legend_room = size.height()
        self._legend.setGeometry(0, self.height() - size.height(), size.width(), size.height())
        if self.viewportMargins().bottom() != size.height():
            self.setViewportMargins(0, 0, 0, size.height())

    def _fit(self, figure: Figure) -> None:
        centre, zoom, scale = self.framing(figure)
        self.setTransform(QTransform.fromScale(zoom, zoom))
        self.centerOn(centre)
        self._draw(figure, self.style_for(figure, scale))
        self.view_changed.emit()

    def _restyle(self) -> None:
        self.setBackgroundBrush(QColor(theme.colours.canvas))
        self._draw(self.figure, self._style(self.figure, keep_scale=self.fitted))

    def _style(self, figure: Figure, keep_scale: bool) -> Style:
        keep_scale &= not figure.overlay.bars
        scale = self.figure_scene.look.scale if keep_scale else legible_scale(figure, self.zoom)
        return self.style_for(figure, scale)

    def _draw(self, figure: Figure, style: Style) -> None:
        if figure is not self.figure or style != self.figure_scene.look:
            self.figure_scene.show(figure, style)
            self.redrawn.emit()

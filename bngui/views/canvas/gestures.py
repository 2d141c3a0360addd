"""Mouse gestures. A press makes one; it is told of moves once the mouse has really moved."""

from PySide6.QtCore import QPoint, Qt

from bngui.views.canvas.viewport import Viewport


class Gesture:
    def move(self, place: QPoint) -> None:
        """`place` is in the viewport's pixels."""

    def finish(self, place: QPoint) -> None:
        """The button came up after a drag."""

    def abandon(self) -> None:
        """Escape was pressed, or the document changed under the drag."""


class Pan(Gesture):
    def __init__(self, view: Viewport, start: QPoint) -> None:
        self._view = view
        self._last = start

    def move(self, place: QPoint) -> None:
        self._view.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
        self._view.pan_by(place - self._last)
        self._last = place

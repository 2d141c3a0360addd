"""Typing a name or an annotation in place."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit

from bngui.views.canvas.viewport import Viewport


class InlineEdit(QLineEdit):
    """Enter, or a click elsewhere, accepts the text. Escape drops it.

    It stays at `centre()` while the view moves, or the node under it grows into a card.
    """

    def __init__(
        self, canvas: Viewport, centre: Callable[[], QPoint], text: str, accept: Callable[[str], object]
    ) -> None:
        super().__init__(text, canvas, alignment=Qt.AlignmentFlag.AlignCenter)
        self._canvas = canvas
        self._centre = centre
        self._accept: Callable[[str], object] | None = accept
        for moved in (self.textChanged, canvas.redrawn, canvas.view_changed):
            moved.connect(self._fit)
        self._fit()
        self.selectAll()
        self.show()
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self.finish(keep=event.key() != Qt.Key.Key_Escape)
        else:
            super().keyPressEvent(event)
        event.accept()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self.finish(keep=True)

    def finish(self, keep: bool) -> None:
        accept = self._accept
        self._accept = None
        if accept is None:
            return
        if self.hasFocus():
            self._canvas.setFocus()
        self.hide()
        self.deleteLater()
        if keep:
            accept(self.text().strip())

    def _fit(self) -> None:
        if self._accept is None:
            return
        centre = self._centre()
        width = min(max(130, self.fontMetrics().horizontalAdvance(self.text()) + 30), self._canvas.width())
        left = min(max(centre.x() - width // 2, 0), self._canvas.width() - width)
        self.setGeometry(left, centre.y() - 14, width, 28)

"""Zooming for someone without a wheel."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QFrame, QToolButton

from bngui.views.canvas.viewport import Viewport
from bngui.views.theme import icon
from bngui.views.widgets.boxes import row
from bngui.views.widgets.keys import native

ZOOM_STEP = 1.3


class ZoomButtons(QFrame):
    """In the corner of the view while the pointer is on it, so that graphs at rest stay uncovered."""

    def __init__(self, view: Viewport) -> None:
        super().__init__(view)
        self.setProperty("role", "card")
        self._view = view
        self.offered = True
        self.buttons: dict[str, QToolButton] = {}
        for text, keys, name, perform in (
            ("Zoom out", "Ctrl+-", "minus", lambda: view.zoom_by(1 / ZOOM_STEP)),
            ("Zoom in", "Ctrl++", "plus", lambda: view.zoom_by(ZOOM_STEP)),
            ("Fit to view", "Ctrl+0", "fit-to-screen-outline", lambda: view.fit()),
        ):
            each = QToolButton()
            each.setIcon(icon(name))
            each.setToolTip(f"{text} ({native(keys)})")
            each.setAccessibleName(text)
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            each.clicked.connect(perform)
            self.buttons[text] = each
        self.setLayout(row(*self.buttons.values(), spacing=0, margin=1))
        self.hide()
        view.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Enter and self.offered:
            room = self._view.viewport().size()
            self.adjustSize()
            self.move(room.width() - self.width() - 8, room.height() - self.height() - 8)
            self.show()
        elif event.type() in (QEvent.Type.Leave, QEvent.Type.Resize):
            self.hide()
        return False

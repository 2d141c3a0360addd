"""Committing what has been typed, before a command reads the document.

The rule for every editor is that leaving it commits its text: a line edit emits `editingFinished`, a
spin box reads its number, and a cell's editor writes to its model. An editor whose text needs a worker
hands it to an `awaited` job slot. So no list of editors is kept, and a new one needs nothing more.

Text that is refused does not reach the document, so saving cannot keep it. An editor that goes on showing
such text says so with `mark_refused`, and the window asks before it is lost.
"""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QTextEdit,
    QWidget,
)

from bngui.models.jobs import Jobs

_EDITORS = (QLineEdit, QAbstractSpinBox, QPlainTextEdit, QTextEdit, QComboBox)
_REFUSAL = "refusal"


def after_typing(near: QWidget, proceed: Callable[[], object]) -> None:
    """Call `proceed` once all that was typed is in the document; as a rule, at once."""
    commit_typing(near)
    jobs = _jobs_of(near)
    if jobs is None:
        proceed()
    else:
        jobs.after_awaited(near, proceed)


def commit_typing(near: QWidget) -> None:
    """Leave the editor in use, as a click elsewhere would, and then give it the keyboard back."""
    focused = QApplication.focusWidget()
    remembered = near.window().focusWidget()
    if remembered is not focused and isinstance(remembered, _EDITORS):
        # Its window is not the active one, so there is no keyboard to take from it.
        QApplication.sendEvent(remembered, QFocusEvent(QEvent.Type.FocusOut, Qt.FocusReason.OtherFocusReason))
    if isinstance(focused, _EDITORS):
        focused.clearFocus()
        if QApplication.focusWidget() is None:
            _nearest_in_sight(focused).setFocus()


def mark_refused(editor: QWidget, reason: str) -> None:
    """Note why the text in `editor` is not in the document; or, with "", that it is."""
    editor.setProperty(_REFUSAL, reason)


def refusals(window: QWidget) -> list[str]:
    """The reasons of all the editors in `window` that hold refused text, on any page."""
    reasons = (editor.property(_REFUSAL) for editor in window.findChildren(QWidget))
    return [reason for reason in reasons if reason]


def _nearest_in_sight(widget: QWidget) -> QWidget:
    """A cell's editor closes when it is left, and its table should then have the keyboard."""
    parent = widget.parentWidget()
    return widget if widget.isVisible() or parent is None else _nearest_in_sight(parent)


def _jobs_of(widget: QWidget) -> Jobs | None:
    """The jobs of the main window that `widget`, or its dialog, belongs to."""
    root: QObject = widget
    while (parent := root.parent()) is not None:
        root = parent
    return root.findChild(Jobs)

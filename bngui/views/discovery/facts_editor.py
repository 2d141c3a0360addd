"""Typing independence facts. They are part of the document."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QColor, QTextCursor, QTextFormat
from PySide6.QtWidgets import QTextEdit

from bngui.core.tone import Tone
from bngui.models.workbench import Workbench
from bngui.views.page import Panel
from bngui.views.theme import theme
from bngui.views.widgets.actions import add_action, button
from bngui.views.widgets.boxes import STRETCH, column, row
from bngui.views.widgets.fields import TextArea

EXAMPLE = "Burglary ⊥ Earthquake\nCall ⊥ Burglary, Earthquake | Alarm\nBurglary ~ Earthquake | Call\n"

_PLACEHOLDER = "One fact a line:\nA ⊥ B | C, D   (or: A indep B given C, D)\nA ~ C   (or: A dep C)"
_SIGNS = {"⊥": "independent of", "~": "dependent on", "|": "given"}


class FactsEditor(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.text = TextArea(_PLACEHOLDER, lines=6)
        self.text.setAccessibleName("Independence facts")
        self.text.changed.connect(self._commit)
        signs = [
            add_action(self, f"Type {sign} ({meaning})", partial(self._insert, sign))
            for sign, meaning in _SIGNS.items()
        ]
        buttons = [button(action, text=sign) for action, sign in zip(signs, _SIGNS, strict=True)]
        self.setLayout(column(self.text, row(*buttons, STRETCH, spacing=4), spacing=4))

    def refresh(self) -> None:
        self.text.set_value(self.bench.document.facts)

    def mark(self, lines: Collection[int]) -> None:
        """Tint the lines, counted from 1, that are at fault."""
        marks = []
        for line in set(lines):
            mark = QTextEdit.ExtraSelection()
            mark.cursor = QTextCursor(self.text.document().findBlockByNumber(line - 1))
            mark.format.setBackground(QColor(theme.colours.tint(theme.colours.tone(Tone.BAD), 0.25)))
            mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
            marks.append(mark)
        self.text.setExtraSelections(marks)

    def _insert(self, sign: str) -> None:
        self.text.insertPlainText(f" {sign} ")
        self.text.setFocus()

    def _commit(self) -> None:
        self.bench.edit("Type facts", replace(self.bench.document, facts=self.text.value), merge=self)

"""A few small tables under one another, each with its caption."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from bngui.core.table import Table
from bngui.views.widgets.boxes import STRETCH, column
from bngui.views.widgets.table import ResultTable
from bngui.views.widgets.text import label


class TableColumn(QWidget):
    def __init__(self, most: int) -> None:
        super().__init__()
        self.words = label(role="muted")
        self.parts = [(label(role="small"), ResultTable()) for _ in range(most)]
        self.setLayout(
            column(self.words, *(widget for part in self.parts for widget in part), STRETCH, spacing=5)
        )
        self.show_tables([])

    def show_tables(self, tables: Sequence[Table], words: str = "") -> None:
        self.words.setText(words)
        self.words.setVisible(bool(words))
        for place, (caption, table) in enumerate(self.parts):
            caption.setVisible(place < len(tables))
            table.setVisible(place < len(tables))
        for (caption, table), shown in zip(self.parts, tables, strict=False):
            caption.setText(shown.title)
            table.show_table(shown)
            table.fit_height(9)
            table.setFixedHeight(table.height() + table.horizontalScrollBar().sizeHint().height())

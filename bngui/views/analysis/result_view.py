"""Any result's illustrations and tables, for a page that needs no hand-made view."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtWidgets import QWidget

from bngui.analyses.result import Result
from bngui.figures.figure import Figure
from bngui.models.workbench import Workbench
from bngui.views.canvas.canvas import Canvas
from bngui.views.widgets.boxes import STRETCH, bar, column, frame, split
from bngui.views.widgets.fields import Choice
from bngui.views.widgets.plot import Plot
from bngui.views.widgets.table import ResultTable


class ResultView(QWidget):
    """One large picture over one table. Where there are several of either, a list picks among them."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._result: Result[Any] | None = None
        self.canvas = Canvas(bench)
        self.plot = Plot(bench)
        self.table = ResultTable()
        self._pictures = _Part("Figure", frame(column(self.canvas, self.plot)))
        self._tables = _Part("Table", self.table)
        self.setLayout(column(split((self._pictures, 5), (self._tables, 2), vertical=True)))
        for part in (self._pictures, self._tables):
            part.choice.changed.connect(self._draw)

    def show_result(self, result: Result[Any]) -> None:
        if result is not self._result:
            self._result = result
            self._draw()

    def _draw(self) -> None:
        result = self._result
        if result is None:
            return
        if illustration := self._pictures.chosen(result.illustrations):
            is_graph = isinstance(illustration.content, Figure)
            self.canvas.setVisible(is_graph)
            self.plot.setVisible(not is_graph)
            (self.canvas.show_figure if is_graph else self.plot.show_chart)(illustration.content)
        self.table.show_table(self._tables.chosen(result.tables), result.inputs.label)


class _Part(QWidget):
    def __init__(self, noun: str, content: QWidget) -> None:
        super().__init__()
        self.choice = Choice(tip=f"The {noun.lower()} on show")
        self.choice.setAccessibleName(noun)
        self._bar = bar(self.choice, STRETCH)
        self.setLayout(column(self._bar, (content, 1), spacing=0))

    def chosen(self, items: Sequence[Any]) -> Any:
        """Offer `items` by their titles, and give the one that is picked."""
        self.choice.set_options({item.title: item.title for item in items})
        self._bar.setVisible(len(items) > 1)
        self.setVisible(bool(items))
        return next((item for item in items if item.title == self.choice.value), None)

"""A chart, and under it a table with its title."""

from PySide6.QtWidgets import QWidget

from bngui.core.table import Table
from bngui.figures.charts import Chart
from bngui.models.workbench import Workbench
from bngui.views.widgets.boxes import column, frame, split
from bngui.views.widgets.plot import Plot
from bngui.views.widgets.table import ResultTable
from bngui.views.widgets.text import OneLine


class ChartOverTable(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.plot = Plot(bench)
        self.title = OneLine(role="heading")
        self.table = ResultTable()
        lower = frame(column(self.title, (self.table, 1), spacing=6, margin=10), "panel")
        self.setLayout(column(split((self.plot, 5), (lower, 4), vertical=True)))

    def show_parts(self, chart: Chart, table: Table) -> None:
        self.plot.show_chart(chart)
        self.title.setText(table.title)
        self.table.show_table(table)

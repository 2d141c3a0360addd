"""Every column at a glance, and one in detail."""

from collections.abc import Callable

from bngui.algorithms.classification.training import default_target
from bngui.analyses.data_tables import columns_table, distributions_table
from bngui.analyses.rows import Loaded
from bngui.core.table import Table
from bngui.figures.data.charts import MOST_CLASSES
from bngui.models.workbench import Workbench
from bngui.views.data.coding_form import CodingForm
from bngui.views.data.cut_editor import CutEditor
from bngui.views.data.data_page import DataPage
from bngui.views.data.states_form import StatesForm
from bngui.views.widgets.actions import add_action
from bngui.views.widgets.boxes import STRETCH, bar, column, frame, scrolling, split
from bngui.views.widgets.exporting import export_chart, export_table
from bngui.views.widgets.fields import Choice
from bngui.views.widgets.table import ResultTable
from bngui.views.widgets.text import label


class ColumnsPage(DataPage):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, "See each column's distribution here, and cut numbers into intervals.")
        self.list = ResultTable(stretch_column=2)
        self.list.setAccessibleName("Columns")
        self.plot = CutEditor(bench)
        self.form = CodingForm(bench)
        self.states = StatesForm(self.data)
        self._listed: Loaded | None = None
        self.list.row_chosen.connect(self._choose)
        self.plot.cuts_changed.connect(self.form.place_cuts)
        self.colour = Choice(tip="Split each bar by another column, to see what this one says about it")
        self._colour_chosen: str | None = None
        self.colour.changed.connect(self._colour_by)
        exports = self.export_button(
            add_action(self.plot, "Export the figure…", self._export, menu="File"),
            add_action(
                self.list,
                "Export the list of columns…",
                lambda: self._export_table(columns_table, "columns"),
                menu="File",
            ),
            add_action(
                self.list,
                "Export the distributions…",
                lambda: self._export_table(distributions_table, "distributions"),
                menu="File",
                tip="The share of each state of each column",
            ),
        )
        tools = bar(label("Colour by", "muted", wrap=False), self.colour, STRETCH, exports)
        panes = split((self.plot, 5), (self.list, 4), vertical=True)
        self.arrange_rows(
            frame(column(tools, (panes, 1), spacing=0)), scrolling(self.form, self.states, STRETCH)
        )

    def show_rows(self, loaded: Loaded) -> None:
        data = loaded.data
        name = self.data.column
        if loaded is not self._listed:
            self._listed = loaded
            self.list.show_table(columns_table(loaded))
        self.list.selectRow(data.names.index(name))
        if self.data.loading:
            return  # the fields already show what the user chose
        self.form.show_column(loaded, data.column(name))
        self.states.show_column(loaded, data.column(name))
        few = [each.name for each in data.usable().columns if len(each.states) <= MOST_CLASSES]
        by = next((each for each in self._colourings(loaded) if each in ("", *few)), "") or ""
        self.colour.set_options({"": "Nothing"} | {each: each for each in few})
        self.colour.set_value(by)
        self.plot.show_column(
            data.column(name), data.weights, data.column(by) if by not in ("", name) else None
        )

    def _colourings(self, loaded: Loaded) -> list[str | None]:
        """In order of preference: the user's choice, the class of a supervised cut, and the table's class."""
        cut_by = {first: name for name, first in loaded.first_names.items()}.get(self.form.coding.target)
        usual = None if loaded.source.sample else default_target(loaded.data)
        return [self._colour_chosen, cut_by, self.bench.document.study.target or usual]

    def _colour_by(self, name: str) -> None:
        self._colour_chosen = name
        self.refresh()

    def _choose(self, place: int) -> None:
        if self._listed is not None:
            self.data.choose_column(self._listed.data.names[place])

    def _export_table(self, table_of: Callable[[Loaded], Table], name: str) -> None:
        if self._listed is not None:
            export_table(self.bench, self, table_of(self._listed), name)

    def _export(self) -> None:
        if self.plot.chart is not None:
            export_chart(self.bench, self, self.plot.chart, "distribution")

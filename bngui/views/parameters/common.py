"""Pieces that the pages of the workspace have in common."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from bngui.analyses.parameters.curves import with_footnote
from bngui.analyses.parameters.tables import Row, with_settings
from bngui.figures.charts import Chart
from bngui.formats.files import write_atomically
from bngui.formats.tables.spreadsheet import csv_text
from bngui.models.parameter_choices import ParameterChoices
from bngui.models.workbench import Workbench
from bngui.views.data.data_bar import DataBar
from bngui.views.data.no_rows import NoRows
from bngui.views.data.summary_line import summaries
from bngui.views.page import Page
from bngui.views.widgets.actions import add_action
from bngui.views.widgets.exporting import export, export_chart
from bngui.views.widgets.fields import Choice
from bngui.views.widgets.messages import Hint, Stack


class LearningPage(Page):
    """A page that needs a network and rows. `stack` shows what is lacking, or else the page's own content."""

    def __init__(self, bench: Workbench, purpose: str, rows: int, missing: float) -> None:
        super().__init__(bench)
        self.choices = bench.shared(ParameterChoices)
        self.data_bar = DataBar(bench, rows, missing)
        self.no_rows = NoRows(self.data_bar, purpose)
        self.no_graph = Hint(
            "graph-outline",
            "No network yet",
            "Tables are learned for a graph. Learn its arcs from these rows, or draw them.",
            add_action(self, "Learn the arcs", lambda: bench.show_page("Structure")),
            add_action(self, "Draw a network", lambda: bench.show_page("Network")),
        )
        self.failure = Hint("alert-circle-outline", "")
        self.stack = Stack(self.no_rows, self.no_graph, self.failure)
        self.follow(self.data_bar.data.changed)
        self.follow(self.choices.changed)

    def show_content(self, content: QWidget, error: Exception | None) -> None:
        data = self.data_bar.data
        if error is not None:
            self.failure.say("Nothing was learned", str(error))
            content = self.failure
        elif data.dataset is None and not (data.loading and self.stack.currentWidget() is content):
            content = self.no_rows
        elif not self.bench.document.network.nodes:
            content = self.no_graph
        self.stack.setCurrentWidget(content)

    def provenance(self) -> str:
        data = self.data_bar.data
        rows = summaries(data.loaded)[:1] if data.loaded else []
        return ". ".join(
            [
                document_name(self.bench),
                *rows,
                *map(str, data.source.forgetting),
                f"EM: {self.choices.settings}.",
            ]
        )


class NodeChoice(Choice):
    """The node that the window has selected, in a list."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(tip="The node whose table is shown")
        self._bench = bench
        self.changed.connect(lambda node: bench.selection.select([node]))

    def follow(self) -> str:
        document = self._bench.document
        self.set_options({node: document.drawing.label(node) for node in document.network.nodes})
        self.set_value(shown_node(self._bench))
        return self.value


def shown_node(bench: Workbench) -> str:
    """The selected node; with none, one from inside the graph, which makes a fair example."""
    dag, selected = bench.document.network.dag, bench.selection.node
    if selected is not None and selected in dag:
        return selected
    last = dag.order[-1] if dag.nodes else ""
    return (*dag.parents(last), last)[0] if last else ""


def document_name(bench: Workbench) -> str:
    return bench.document.title or bench.model.name


def export_figure(page: Page, chart: Chart | None, name: str, settings: str, height: int = 330) -> None:
    if chart is not None:
        export_chart(page.bench, page, with_footnote(chart, settings), name, (900, height))


def export_rows(page: Page, rows: Iterable[Row], name: str, settings: str) -> None:
    """`rows` is read on a worker."""

    def write(path: Path) -> None:
        write_atomically(path, csv_text(with_settings(rows, settings)))

    export(page.bench, page, "Export table", name, {"CSV": ["*.csv"]}, write)

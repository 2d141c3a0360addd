"""File › Export a report."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from bngui.models.workbench import Workbench
from bngui.views.widgets.exporting import export


def export_report(bench: Workbench, parent: QWidget) -> None:
    """Write the report that `bngui run` writes. Slow results that still hold are not computed again."""
    document = replace(bench.document, title=bench.document.title or bench.model.stem)

    def write(path: Path) -> None:
        from bngui.analyses.inputs import Inputs
        from bngui.analyses.report import outcomes, write_report

        inputs = Inputs.of(document)
        write_report(inputs, outcomes(inputs, reuse=True), path)

    export(bench, parent, "Export a report", bench.model.stem, {"HTML": ["*.html"]}, write)

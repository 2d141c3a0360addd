"""Writing the report, whose graphs are drawn by the canvas's painter."""

from bngui.algorithms.classification.experiment import Results
from bngui.analyses.classification.report import report
from bngui.formats.files import FilePath, write_atomically


def write_report(results: Results, measure: str, source: str, about: str, path: FilePath) -> None:
    page = report(results, measure, source, about)
    write_atomically(path, page)

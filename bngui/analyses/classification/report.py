"""One self-contained HTML file with a study's results, figures and method."""

import base64
from collections.abc import Iterable, Iterator
from html import escape

from bngui.algorithms.classification.classifiers import classifier_named
from bngui.algorithms.classification.experiment import Cell, Results
from bngui.algorithms.classification.subsets import describe_subset
from bngui.analyses.classification import tables, wording
from bngui.analyses.classification.charts import CURVES_SIZE, comparison_chart, comparison_size, curves_chart
from bngui.analyses.classification.graph import model_figure
from bngui.core.progress import checkpoint
from bngui.figures import cells
from bngui.figures.charts import chart_bytes
from bngui.figures.colours import LIGHT
from bngui.figures.svg import figure_svg
from bngui.formats.files import FilePath, write_atomically

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1b2230; max-width: 60rem }
body { margin: 2rem auto; padding: 0 1rem }
h1 { margin-bottom: 0 } h2 { margin-top: 2.2rem; border-bottom: 1px solid #d9dde4 }
table { border-collapse: collapse; margin: .8rem 0; font-variant-numeric: tabular-nums }
table { display: block; overflow-x: auto }
th, td { padding: .2rem .6rem; text-align: left; border-bottom: 1px solid #e8ebf0 }
th { color: #626d7e; vertical-align: bottom } td { white-space: nowrap } .number { text-align: right }
@media print { td { print-color-adjust: exact } table, img { break-inside: avoid } }
img { max-width: 100%; display: block; margin: .8rem 0 }
summary { cursor: pointer; font-weight: 600; padding: .35rem 0 }
.verdict { background: #e9f0fd; border-radius: 6px; padding: .7rem 1rem } .muted { color: #626d7e }
"""


def report(results: Results, measure: str, source: str, about: str = "") -> str:
    """The page holds summaries and no data rows. `source` names the table."""
    title = f"Classifying {results.experiment.study.target}"
    return "\n".join(
        [
            '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"{_tag('title', title)}\n<style>{_STYLE}</style>\n</head>\n<body>",
            _tag("h1", title),
            _tag("p", f"Data: {source}. {about}", "muted"),
            *_body(results, measure),
            _tag("p", "Made with bngui.", "muted"),
            "</body>\n</html>\n",
        ]
    )


def write_report(results: Results, measure: str, source: str, about: str, path: FilePath) -> None:
    write_atomically(path, report(results, measure, source, about))


def _body(results: Results, measure: str) -> Iterator[str]:
    experiment, comparison = results.experiment, results.compare(measure)
    leader, study = results.cells[comparison.leader], experiment.study
    yield _tag("p", wording.verdict(experiment, comparison, leader), "verdict")
    yield _tag("h2", "Results") + _tag("p", wording.method_line(experiment))
    yield _table(tables.results_table(results, comparison))
    yield _tag("p", f"{tables.MARKS}, by {comparison.measure.noun}.", "muted")
    yield _list(wording.cautions(experiment))
    if comparison.gaps:
        size = comparison_size(comparison)
        yield _tag("h2", "Paired comparison")
        yield _image(
            chart_bytes(comparison_chart(comparison, experiment.label), ".svg", size), "Gaps to the leader"
        )
        yield _table(tables.comparison_table(experiment, comparison))
    yield _tag("h2", "Losses and priors") + _table(tables.costs_table(leader))
    yield _tag("h2", "Each model")
    for place, cell in enumerate([comparison.leader, *comparison.gaps]):
        checkpoint(place / len(results))
        yield f"<details{'' if place else ' open'}>{_tag('summary', experiment.label(cell))}"
        yield from _model(results, cell)
        yield "</details>"
    yield _tag("h2", "Method") + _list(wording.method_details(experiment))
    yield _list(f"{c.label}. {c.summary}" for c in map(classifier_named, study.classifiers))
    yield _list(f"{name}: {describe_subset(subset)}." for name, subset in study.subsets.items())


def _model(results: Results, cell: Cell) -> Iterator[str]:
    evaluation, experiment = results.cells[cell], results.experiment
    repeats = f" The counts are summed over {experiment.repeats} repeats." if experiment.repeats > 1 else ""
    yield _tag("p", wording.decision_line(evaluation) + repeats)
    yield _table(tables.confusion_table(evaluation)) + _table(tables.class_table(evaluation))
    yield _image(chart_bytes(curves_chart(evaluation), ".svg", CURVES_SIZE), "ROC and calibration curves")
    yield _image(
        figure_svg(model_figure(experiment.model(cell))).encode(), "The graph learned from all training rows"
    )
    yield _tag(
        "p", f"The graph is learned from all training rows. {wording.features_line(evaluation)}", "muted"
    )


def _tag(name: str, text: str, look: str = "") -> str:
    attribute = f' class="{look}"' if look else ""
    return f"<{name}{attribute}>{escape(text)}</{name}>"


def _list(items: Iterable[str]) -> str:
    inside = "".join(_tag("li", item) for item in items)
    return f"<ul>{inside}</ul>" if inside else ""


def _table(grid: cells.Grid) -> str:
    numeric = [place > 0 and cells.is_number(str(cell)) for place, cell in enumerate(grid.rows[0])]
    lines = [("th", grid.header), *(("td", row) for row in grid.rows)]
    rows = ("".join(_cell(tag, *pair) for pair in zip(row, numeric, strict=True)) for tag, row in lines)
    return "<table>\n" + "".join(f"<tr>{row}</tr>\n" for row in rows) + "</table>"


def _cell(tag: str, cell: str | cells.Cell, numeric: bool) -> str:
    look = ' class="number"' if numeric else ""
    if isinstance(cell, cells.Cell) and cell.wash:
        look += f' style="background: {LIGHT.tint(LIGHT.tone(cell.tone), round(0.45 * cell.wash, 2))}"'
    # A heading such as primary_hypothyroid may wrap, or a matrix of them would not fit the page.
    text = escape(str(cell)).replace("_", "_<wbr>") if tag == "th" else escape(str(cell))
    return f"<{tag}{look}>{text}</{tag}>"


def _image(svg: bytes, description: str) -> str:
    return (
        f'<img alt="{escape(description)}" src="data:image/svg+xml;base64,{base64.b64encode(svg).decode()}">'
    )

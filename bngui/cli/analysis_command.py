"""Running an analysis in a subcommand: its inputs, its printed result and its output file."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from bngui.analyses.analysis import Analysis
from bngui.analyses.inputs import Inputs
from bngui.analyses.result import Result, results
from bngui.analyses.running import chosen, with_result
from bngui.cli.analysis_options import Deferred, flag_of
from bngui.cli.options import Output
from bngui.cli.output import finish, print_json, print_result_table
from bngui.core.errors import DataError
from bngui.core.options import options_of
from bngui.data.reading_options import ReadingOptions
from bngui.document.document import Document
from bngui.editing.documents import open_document, save_document
from bngui.editing.opening import is_native
from bngui.formats import examples
from bngui.formats.networks.registry import NATIVE, format_for_writing
from bngui.formats.tables import is_table
from bngui.formats.tables.results import write_table
from bngui.formats.tables.writing import table_suffix

output_option = click.option(
    "--output",
    "-o",
    type=Output(format_for_writing),
    metavar="FILE",
    help="Write the network. A .bngui file also keeps the analysis that made it.",
)


def opened(network: str | None, table: str | None, reading: ReadingOptions) -> Document:
    """The document for a subcommand's NET and DATA. DATA is a table, or a document that has rows."""
    document = open_document(network) if network else None
    if table is None:
        return document or Document()
    holder = open_document(table)
    if not holder.data:
        raise DataError(f"{table} holds no rows. Give a table, or a document that was saved with its rows.")
    if document is not None and document.study.trained and is_table(table):
        # A cell must mean to a classifier what it meant in training.
        from bngui.analyses.rows import source_alike

        return replace(document, data=source_alike(document.data, table, reading))
    if reading != ReadingOptions():
        holder = replace(holder, data=replace(holder.data, options=reading))
    return holder if document is None else replace(document, data=holder.data)


def run_analysis(kind: type[Analysis[Any]], inputs: Inputs, settings: dict[str, Any]) -> Result[Any]:
    """Run to the end, with the typed `settings` over the document's, and with progress on a terminal."""
    settings = {
        name: value.read(inputs.network) if isinstance(value, Deferred) else value
        for name, value in settings.items()
    }
    analysis = chosen(kind, inputs, settings)
    for name in settings:
        if not analysis.applies(name):
            flag = flag_of(name, options_of(kind)[name])
            raise click.UsageError(f"{flag} does nothing beside the other options. Leave it out.")
    return finish(results(analysis, inputs), kind.title)


def print_result(result: Result[Any], as_json: bool, most_tables: int | None = None, **more: object) -> None:
    """The tables, and under them the verdict and its reasons. `more` joins the JSON."""
    if as_json:
        print_json(result.record() | more)
        return
    tables = [table for table in result.tables if table.rows][:most_tables]
    for table in tables:
        print_result_table(table, titled=len(tables) > 1)
    click.echo("\n".join([result.verdict, *result.reasons]))


def write_result(result: Result[Any], path: str) -> None:
    """By the extension: the whole document, the main table, a report, or the network in any format."""
    document = result.inputs.document
    suffix = Path(path).suffix.lower()
    if suffix == ".csv":
        write_table(result.table(), path)
    elif suffix in (".html", ".htm"):
        from bngui.analyses.report import write_report

        write_report(result.inputs, [(type(result.analysis), result)], path)
    elif format_for_writing(path) is NATIVE:
        save_document(with_result(document, result), path)
    elif result.network is not None and not document.network.nodes:
        save_document(Document(network=result.network), path)  # nothing was drawn, so no layout is awaited
    else:  # no other format holds what was asked
        document = result.adopted_in(result.analysis.stored_in(document))
        save_document(replace(document, data=Document().data, analyses={}, made_by=None), path)


def is_document(path: str) -> bool:
    return path.startswith(examples.PREFIX) or is_native(path)


def table_or_document(path: str) -> None:
    """Refuse any other name for an output."""
    if not is_native(path):
        table_suffix(path)


def result_suffix(path: str) -> None:
    """Refuse a name that `write_result` cannot write."""
    if Path(path).suffix.lower() not in (".csv", ".html", ".htm"):
        format_for_writing(path)

"""A table of results as a file for other programs."""

from bngui.core.table import Table, Value
from bngui.formats.files import FilePath, write_atomically
from bngui.formats.tables.spreadsheet import csv_text


def write_table(table: Table, path: FilePath) -> None:
    """CSV with one header row of keys, nodes by their names, and numbers with every digit."""
    write_atomically(path, csv_text(text_rows(table)))


def text_rows(table: Table) -> list[list[str]]:
    return [table.keys, *([_text(value) for value in row] for row in table.values())]


def _text(value: Value) -> str:
    is_missing = value is None or value != value  # NaN
    return "" if is_missing else str(value)

"""From a file or pasted text to a `Dataset`, with an account of what was understood."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from bngui.core.errors import FormatError
from bngui.core.progress import checkpoint
from bngui.core.wording import no_such
from bngui.data.cells import column_of, weights_of_cells
from bngui.data.dataset import Dataset
from bngui.data.decimals import decimal_marks
from bngui.data.doubts import doubts_about, gap_notes
from bngui.data.flags import flagged_as_row_names
from bngui.data.matching import match_names, quoted
from bngui.data.reading_options import WEIGHT_COLUMN, ReadingOptions
from bngui.data.written import Cells, Numbers, tidy
from bngui.formats.files import FilePath, decode_text, format_suffix, read_bytes
from bngui.formats.tables.kinds import MAX_TABLE_BYTES, is_arff, is_workbook
from bngui.formats.tables.raw import RawTable
from bngui.formats.tables.spreadsheet import csv_cell, unguarded


@dataclass(frozen=True)
class Table:
    """`options` say how it was read, with nothing left to guess. Each of `doubts` names something that
    was skipped, merged or assumed; `notes` are routine."""

    data: Dataset
    kind: str = ""
    options: ReadingOptions = ReadingOptions()  # noqa: RUF009 (it is immutable)
    doubts: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()


def read_table(path: FilePath, options: ReadingOptions | None = None) -> Table:
    content = read_bytes(path, MAX_TABLE_BYTES)
    if not is_workbook(content):
        return parse_table(decode_text(content, str(path)), options, str(path))
    from bngui.formats.tables.workbook import read_workbook

    with _naming(str(path)):
        return _coded(read_workbook(content, options or ReadingOptions()))


def parse_table(text: str, options: ReadingOptions | None = None, name: str = "") -> Table:
    """Read text, such as pasted cells. `name` is for messages, and its extension is a hint."""
    options = options or ReadingOptions()
    with _naming(name):
        if is_arff(text) or (format_suffix(name) == ".arff" and text.strip()):
            from bngui.formats.tables.arff import read_arff

            return _coded(read_arff(text, options))
        if re.match(
            r"\s*(<\?xml|<!doctype|<html|<table|[\[{]\s*[\[{\"]|%PDF|network\b.*\{)", text[:200], re.I
        ):
            raise FormatError("this is not a table of cases. Give CSV, TSV, ARFF, Orange, Excel or ODS.")
        from bngui.formats.tables.delimited import read_delimited

        return _coded(read_delimited(text, options, format_suffix(name)))


def table_text(path: FilePath, options: ReadingOptions) -> str:
    """Text that `parse_table` reads as `read_table` reads the file: of a workbook, just the one sheet."""
    content = read_bytes(path, MAX_TABLE_BYTES)
    if not is_workbook(content):
        return decode_text(content, str(path))
    from bngui.formats.tables.workbook import sheet_rows

    with _naming(str(path)):
        rows = sheet_rows(content, RawTable(options))
    return "".join("\t".join(csv_cell(cell, guard=False) for cell in row) + "\n" for row in rows)


@contextmanager
def _naming(source: str) -> Iterator[None]:
    try:
        yield
    except FormatError as error:
        raise FormatError(error.cause, error.line, source or None) from None


def _coded(raw: RawTable, usual_decimal: str | None = None) -> Table:
    if not raw.columns or not len(raw.columns[0]):
        raise FormatError("the table has column names but no cases below them.")
    row_names = raw.options.header_row and not raw.columns[0].name and len(raw.columns) > 1
    raw.columns = list(_named(raw))
    found, doubts = decimal_marks(raw.columns, raw.options, usual_decimal)
    marks = dict(zip((column.name for column in raw.columns), found, strict=True))
    weight_column = _take_weights(raw, marks)
    by_mark = {mark: replace(raw.options, decimal=mark) for mark in set(found)}
    columns = []
    for cells in raw.columns:
        checkpoint()
        column = column_of(cells, by_mark[marks[cells.name]], raw.weights)
        if isinstance(cells, Cells) and (strays := cells.declared and column.states[len(cells.declared) :]):
            raw.doubts.append(f"“{cells.name}” does not declare {quoted(strays)}; added to its states.")
        columns.append(replace(column, excluded=raw.ignored.get(column.name, column.excluded)))
    if row_names:
        columns[0] = flagged_as_row_names(columns[0])
    data = Dataset(tuple(columns), raw.weights, target=tidy(raw.target) if tidy(raw.target) in marks else "")
    doubts = [*raw.doubts, *doubts, *doubts_about(data, raw.options)]
    decimal = "," if "," in marks.values() else "."
    options = replace(raw.options, decimal=decimal, weight_column=weight_column)
    return Table(data, raw.kind, options, tuple(doubts), gap_notes(columns), raw.sheets)


def _named(raw: RawTable) -> Iterator[Cells | Numbers]:
    """Every column gets a name of its own, and loses the apostrophes that guarded its cells."""
    taken: dict[str, int] = {}
    for place, column in enumerate(raw.columns):
        name = first = " ".join(unguarded(tidy(column.name)).split()) or f"Column {place + 1}"
        while name in taken:
            taken[first] += 1
            name = f"{first} ({taken[first]})"
        if name != first:
            raw.doubts.append(f"Another column is called “{first}” too, and is now “{name}”.")
        taken[name] = 1
        if isinstance(column, Cells) and raw.kind != "ARFF" and "'" in "".join(column.texts):
            column = replace(column, texts=[unguarded(text) for text in column.texts])
        yield replace(column, name=name)


def _take_weights(raw: RawTable, marks: dict[str, str]) -> str:
    wanted = raw.options.weight_column
    if wanted == "" or (wanted is None and WEIGHT_COLUMN not in marks):
        return ""
    wanted = wanted or WEIGHT_COLUMN
    if (name := match_names([wanted], list(marks)).get(wanted)) is None:
        raise FormatError(no_such("column", wanted, marks))
    raw.weights = weights_of_cells(raw.columns.pop(list(marks).index(name)), marks.pop(name))
    if not raw.columns:
        raise FormatError(f"“{name}” is the only column, so it cannot hold the weights.")
    return name

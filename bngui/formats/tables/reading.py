"""From a file or pasted text to a `Dataset`, with an account of what was understood."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from bngui.core.errors import FormatError
from bngui.core.progress import checkpoint
from bngui.core.wording import listing, no_such
from bngui.data.cells import Cells, Numbers, column_of_cells, column_of_numbers, tidy, weights_of_cells
from bngui.data.dataset import Column, Dataset
from bngui.data.dates import unclear_date
from bngui.data.matching import match_names, quoted, spelling_key
from bngui.data.reading_options import WEIGHT_COLUMN, ReadingOptions
from bngui.formats.files import FilePath, decode_text, format_suffix, read_bytes
from bngui.formats.tables.decimals import decimal_marks
from bngui.formats.tables.kinds import MAX_TABLE_BYTES, is_arff, is_workbook
from bngui.formats.tables.raw import RawTable
from bngui.formats.tables.spreadsheet import csv_cell, unguarded

_MOST_REMARKS_OF_A_KIND = 4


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


def _coded(raw: RawTable) -> Table:
    if not raw.columns or not len(raw.columns[0]):
        raise FormatError("the table has column names but no cases below them.")
    raw.columns = list(_named(raw))
    marks = dict(zip((column.name for column in raw.columns), decimal_marks(raw), strict=True))
    weight_column = _take_weights(raw, marks)
    columns = []
    for cells in raw.columns:
        checkpoint()
        if isinstance(cells, Numbers):
            column = column_of_numbers(cells.name, cells.values, raw.weights)
        else:
            column = column_of_cells(cells, replace(raw.options, decimal=marks[cells.name]), raw.weights)
            if strays := cells.declared and column.states[len(cells.declared) :]:
                raw.doubts.append(f"“{cells.name}” does not declare {quoted(strays)}; added to its states.")
        columns.append(replace(column, excluded=raw.ignored.get(column.name, column.excluded)))
    data = Dataset(tuple(columns), raw.weights, target=tidy(raw.target) if tidy(raw.target) in marks else "")
    decimal = "," if "," in marks.values() else "."
    options = replace(raw.options, decimal=decimal, weight_column=weight_column)
    return Table(
        data, raw.kind, options, (*raw.doubts, *_doubts(columns, raw.options)), _notes(columns), raw.sheets
    )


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


def _doubts(columns: list[Column], options: ReadingOptions) -> Iterator[str]:
    merged, alike, unread, unclear = [], [], [], []
    for column in columns:
        for state, *others in column.spellings:
            if others := [other for other in others if tidy(other) != state]:
                merged.append(f"In “{column.name}”, {quoted([state, *others], 4)} are one state.")
        if odd := [mark for mark in column.gap_marks if mark not in options.missing_marks]:
            unread.append(f"In “{column.name}”, {quoted(odd)} was read as a gap.")
        if not column.excluded and (date := unclear_date(column.states)):
            unclear.append(
                f"In “{column.name}”, nothing shows whether “{date}” has the day or the month first, so such "
                "dates match only their own spelling. Write them as 2024-01-31."
            )
        keys = {} if column.excluded else {spelling_key(state): state for state in column.states}
        for key, state in keys.items():
            if (bare := key.rstrip(".,;:")) != key and bare in keys:
                alike.append(
                    f"In “{column.name}”, “{keys[bare]}” and “{state}” are two states. Is one a slip?"
                )
    for remarks in (merged, alike, unread, unclear):
        yield from remarks[:_MOST_REMARKS_OF_A_KIND]
        if more := len(remarks[_MOST_REMARKS_OF_A_KIND:]):
            yield f"There are {more:,} more of that kind."


def _notes(columns: list[Column]) -> tuple[str, ...]:
    notes = []
    for mark in sorted({mark for column in columns for mark in column.gap_marks}):
        where = listing((column.name for column in columns if mark in column.gap_marks), 4)
        notes.append(f"“{mark}” is a gap in {where}.")
    return tuple(notes)

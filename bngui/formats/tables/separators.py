"""Splitting the first lines of delimited text, and finding what separates its cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from bngui.core.errors import FormatError
from bngui.data.reading_options import SEPARATORS
from bngui.formats.tables.header import HEAD_ROWS
from bngui.formats.tables.raw import Row


def records(text: str, separator: str) -> Iterator[tuple[Row, int]]:
    """Each row, with the place in `text` at which it starts. A quoted cell may span lines."""
    end = 0

    def lines() -> Iterator[str]:
        nonlocal end
        for line in re.finditer(r"[^\n]*\n|[^\n]+", text):
            end = line.end()
            yield line[0]

    start = 0
    try:
        for row in csv.reader(lines(), delimiter=separator, skipinitialspace=True):
            yield row, start
            start = end
    except csv.Error:
        raise FormatError(
            f"a cell is longer than {csv.field_size_limit():,} characters. Is a closing quote missing?",
            line_at(text, start),
        ) from None


def line_at(text: str, place: int) -> int:
    return text.count("\n", 0, place) + 1


def find_separator(text: str) -> str:
    """The one that splits the most rows into the same number of cells."""
    lines = text[:400_000].split("\n")[:HEAD_ROWS]
    head = "\n".join(line[:50_000] for line in lines)
    if "," not in lines[0] and all(re.fullmatch(r"\s*(-?\d+(,\d+)?)?\s*", line) for line in lines[1:]):
        return (
            ";" if " " not in lines[0] and "\t" not in lines[0] and "|" not in lines[0] else _likeliest(head)
        )
    return _likeliest(head)


def _likeliest(head: str) -> str:
    shares = {separator: _regular_share(head, separator) for separator in SEPARATORS if separator in head}
    spaced = shares.pop(" ", 0) == 1  # words have blanks between them too, so blanks must fit every row
    best = max(shares, key=shares.__getitem__, default=",")
    return " " if spaced and shares.get(best, 0) < 0.5 else best


def _regular_share(head: str, separator: str) -> float:
    try:
        rows = [row for row, _ in islice(records(head, separator), HEAD_ROWS) if "".join(row).strip()]
    except FormatError:
        return 0
    lengths = Counter(len(row) - (separator == " " and not row[-1]) for row in rows)
    return max((count for length, count in lengths.items() if length > 1), default=0) / max(1, len(rows))

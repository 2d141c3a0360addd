"""The cases of delimited text, read by pandas as text or, where that is safe, as numbers."""

import io
import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from bngui.core.parallel import map_tasks
from bngui.core.progress import checkpoint
from bngui.data.cells import Cells, Numbers
from bngui.data.column import recode
from bngui.data.reading_options import ReadingOptions
from bngui.formats.tables.decimals import decimal_evidence
from bngui.formats.tables.grid import Columns
from bngui.formats.tables.header import HEAD_ROWS
from bngui.formats.tables.raw import Row, check_size

_LARGE_TEXT = 500_000
_BLOCK = 1 << 18
_SMALLEST_PART, _LARGEST_PART = 1 << 20, 1 << 23
_LINE_END = re.compile(b"\n")


class _Feed(io.RawIOBase):
    """Hands pandas one row and then the body, uncopied, and lets the job be cancelled meanwhile."""

    def __init__(self, top: bytes, body: memoryview) -> None:
        self._parts, self._size = [memoryview(top), body], len(body)

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1, /) -> bytes:
        checkpoint(1 - len(self._parts[1]) / (self._size or 1))
        place = 0 if self._parts[0] else 1
        chunk = self._parts[place][: size if size >= 0 else None]
        self._parts[place] = self._parts[place][len(chunk) :]
        return bytes(chunk)


def count_of(character: str, content: memoryview) -> int:
    array = np.frombuffer(content, np.uint8)
    blocks = (array[start : start + _BLOCK] for start in range(0, len(array), _BLOCK))
    return sum(int(np.count_nonzero(block == ord(character))) for block in blocks)


def parse_columns(
    body: memoryview, separator: str, cases: Sequence[Row], width: int, options: ReadingOptions
) -> Columns:
    """`cases` are the first rows of `body`, already split. They show what each column is likely to hold."""
    width = max(width, *map(len, cases))
    check_size(count_of("\n", body), width)
    samples = [{row[i] for row in cases if i < len(row)} for i in range(width)]
    varied = [i for i in range(width) if len(samples[i]) > HEAD_ROWS // 4]
    gaps = {"", *options.missing_marks}
    decimal = options.decimal or decimal_evidence([cell for i in varied for cell in sorted(samples[i])])

    def parse(numeric: set[int]) -> Columns:
        parts = map_tasks(partial(parse_part, numeric), _parts(body))
        return [_joined(pieces) for pieces in zip(*parts, strict=True)]

    def parse_part(numeric: set[int], part: memoryview) -> Columns:
        types = ["float64" if i in numeric else "object" if i in varied else "category" for i in range(width)]
        # A word at the top of a column keeps pandas from turning TRUE into True and 02 into 2.
        top = separator.join("0" if i in numeric else "word" for i in range(width)) + "\n"
        gaps_by_place: dict[Any, list[str]] = dict.fromkeys(numeric, sorted(gaps))
        frame = pd.read_csv(
            _Feed(top.encode(), part),
            sep=separator,
            header=None,
            dtype=dict(enumerate(types)),
            keep_default_na=False,
            na_filter=bool(numeric),
            na_values=gaps_by_place,
            decimal=decimal if decimal and numeric else ".",
            skipinitialspace=True,
            low_memory=len(part) > 2 * _LARGEST_PART,
        )
        return [_column(series) for _, series in frame.items()]

    # Making a string of each measurement takes ten times as long as reading it as a number.
    plain = re.compile(rf"-?\d+([{decimal}]\d+)?([eE][-+]?\d+)?" if decimal else r"-?\d+")
    numeric = {i for i in varied if len(body) > _LARGE_TEXT and all(map(plain.fullmatch, samples[i] - gaps))}
    try:
        return parse(numeric)
    except ValueError:  # a word among the numbers, further down
        return parse(set())


def _parts(body: memoryview) -> Iterator[memoryview]:
    """Stretches of whole lines, for several cores; just one if a quoted cell might span lines."""
    size = min(max(len(body) // 2, _SMALLEST_PART), _LARGEST_PART)
    if len(body) > size and not count_of('"', body):
        while line_end := _LINE_END.search(body, size):
            yield body[: line_end.end()]
            body = body[line_end.end() :]
    yield body


def _joined(pieces: Sequence[Cells | Numbers]) -> Cells | Numbers:
    if len(pieces) == 1:
        return pieces[0]
    if numbers := [piece.values for piece in pieces if isinstance(piece, Numbers)]:
        return Numbers("", np.concatenate(numbers))
    cells = [piece for piece in pieces if isinstance(piece, Cells)]
    together = Cells.of("", [text for piece in cells for text in piece.texts])
    places = np.split(together.codes, np.cumsum([len(piece.texts) for piece in cells]))
    codes = [recode(piece.codes, own, len(together.texts)) for piece, own in zip(cells, places, strict=False)]
    return Cells("", together.texts, np.concatenate(codes))


def _column(series: "pd.Series[Any]") -> Cells | Numbers:
    """The column below the row that was put on top."""
    checkpoint()
    if isinstance(series.array, pd.Categorical):
        return Cells("", series.array.categories.tolist(), series.array.codes[1:])
    if series.dtype == np.float64:
        return Numbers("", series.to_numpy()[1:])
    codes, texts = pd.factorize(series.to_numpy()[1:])
    return Cells("", texts.tolist(), codes)

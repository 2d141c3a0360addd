"""The cases of delimited text, read by pandas as text or, where that is safe, as numbers."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from bngui.core.arrays import Floats
from bngui.core.parallel import map_tasks
from bngui.core.progress import checkpoint
from bngui.data.column import recode
from bngui.data.decimals import decimal_evidence
from bngui.data.reading_options import ReadingOptions
from bngui.data.written import Cells, Numbers, Written
from bngui.formats.tables.grid import Columns
from bngui.formats.tables.header import HEAD_ROWS
from bngui.formats.tables.raw import Row, check_size

_LARGE_TEXT = 500_000
_BLOCK = 1 << 18
_SMALLEST_PART = 1 << 20
_LARGEST_PART = 1 << 23
_WHOLE = re.compile(r"-?(0|[1-9]\d{0,14})")
_LINE_END = re.compile(b"\n")


class _Feed(io.RawIOBase):
    """Hands pandas one row and then the body, uncopied, and lets the job be cancelled meanwhile."""

    def __init__(self, top: bytes, body: memoryview) -> None:
        self._parts = [memoryview(top), body]
        self._size = len(body)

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


@dataclass(frozen=True, eq=False)
class Body:
    """The rows of cases, which begin at `start` in `content`."""

    content: bytes
    start: int
    separator: str

    @property
    def view(self) -> memoryview:
        return memoryview(self.content)[self.start :]


def parse_columns(body: Body, cases: Sequence[Row], width: int, options: ReadingOptions) -> Columns:
    """`cases` are the first rows of `body`, already split. They show what each column is likely to hold."""
    width = max(width, *map(len, cases))
    check_size(count_of("\n", body.view), width)
    samples = [{row[i] for row in cases if i < len(row)} for i in range(width)]
    varied = [i for i in range(width) if len(samples[i]) > HEAD_ROWS // 4]
    texts = _Texts(body, ["object" if i in varied else "category" for i in range(width)])
    if len(body.view) <= _LARGE_TEXT:
        return texts.columns

    # Making a string of each measurement takes ten times as long as reading it as a number.
    gaps = {"", *options.missing_marks}
    shown = {i: options.decimal or decimal_evidence(sorted(samples[i])) for i in varied}
    decimal = next(filter(None, shown.values()), ".")
    whole = {i for i in varied if all(map(_WHOLE.fullmatch, samples[i] - gaps))}
    plain = re.compile(rf"-?(0|[1-9]\d{{0,14}})([{decimal}]\d+)?([eE][-+]?\d+)?")
    numeric = {i for i in varied if shown[i] == decimal and all(map(plain.fullmatch, samples[i] - gaps))}
    numeric -= whole
    # Further down, whole numbers may turn out to be codes.
    if whole and not _has_leading_zero(body):
        numeric |= whole
    types = ["float64" if i in numeric else kind for i, kind in enumerate(texts.types)]
    try:
        columns = _parsed(body, types, decimal, sorted(gaps))
    except ValueError:  # a word among the numbers, further down
        return texts.columns
    for place, column in enumerate(columns):
        if not isinstance(column, Numbers):
            continue
        if place in whole and _has_surprises(column.values):
            return texts.columns
        columns[place] = replace(column, written=Written(partial(texts.cells, place)), decimal=shown[place])
    return columns


@dataclass(frozen=True, eq=False)
class _Texts:
    """Every column as text, read when one is first wanted."""

    body: Body
    types: list[str]

    @cached_property
    def columns(self) -> Columns:
        return _parsed(self.body, self.types)

    def cells(self, place: int) -> Cells:
        cells = self.columns[place]
        assert isinstance(cells, Cells)
        return cells


def _has_surprises(whole: Floats) -> bool:
    """Whether whole numbers go on with long codes, or with "1.234", which may have a thousands mark."""
    return bool(((whole >= 1e15) | (whole > np.floor(whole))).any())


def _has_leading_zero(body: Body) -> bool:
    array = np.frombuffer(body.view, np.uint8)
    for start in range(0, len(array), _BLOCK):
        block = array[start : start + _BLOCK + 2]
        before = block[:-2]
        first = (before == ord(body.separator)) | (before == ord("\n")) | (before == ord('"'))
        digit_after = (block[2:] >= ord("0")) & (block[2:] <= ord("9"))
        if (first & (block[1:-1] == ord("0")) & digit_after).any():
            return True
    return False


def _parsed(body: Body, types: Sequence[str], decimal: str = ".", gaps: Sequence[str] = ()) -> Columns:
    numeric = [place for place, kind in enumerate(types) if kind == "float64"]
    # A word at the top of a column keeps pandas from turning TRUE into True and 02 into 2.
    top = body.separator.join("0" if kind == "float64" else "word" for kind in types) + "\n"
    gaps_by_place: dict[Any, list[str]] = {place: list(gaps) for place in numeric}

    def parse(part: memoryview) -> Columns:
        frame = pd.read_csv(
            _Feed(top.encode(), part),
            sep=body.separator,
            header=None,
            dtype=dict(enumerate(types)),
            keep_default_na=False,
            na_filter=bool(numeric),
            na_values=gaps_by_place,
            decimal=decimal if numeric else ".",
            skipinitialspace=True,
            low_memory=len(part) > 2 * _LARGEST_PART,
        )
        return [_column(series) for _, series in frame.items()]

    parts = map_tasks(parse, _parts(body.view))
    return [_joined(pieces) for pieces in zip(*parts, strict=True)]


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
    numbers = [piece.values for piece in pieces if isinstance(piece, Numbers)]
    if numbers:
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

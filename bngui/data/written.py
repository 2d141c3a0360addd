"""A column's cells as the user wrote them, which are kept beside what they were taken to mean."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from bngui.core.arrays import Bools, Floats, Ints
from bngui.core.intervals import number_text

MISSING = -1
_INVISIBLE = str.maketrans("\u00a0", " ", "\u200b\ufeff")


@dataclass(frozen=True, eq=False)
class Cells:
    """A column as written. Each distinct text is kept once, so it need be understood only once.

    Attributes
    ----------
    name
        The heading.
    texts
        The distinct texts.
    codes
        For each row, an index into `texts`, or `MISSING`.
    declared
        The states that the file lists, as ARFF does.
    nominal
        The file says that the cells are labels, even if they are digits.

    Examples
    --------
    >>> cells = Cells.of("smokes", ["yes", "no", "yes"])
    >>> cells.texts, cells.codes.tolist()
    (['yes', 'no'], [0, 1, 0])
    """

    name: str
    texts: Sequence[str]
    codes: Ints
    declared: tuple[str, ...] = ()
    nominal: bool = False

    @classmethod
    def of(cls, name: str, texts: Sequence[str]) -> Cells:
        places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
        return cls(name, list(places), np.fromiter(map(places.__getitem__, texts), np.int32, len(texts)))

    def __len__(self) -> int:
        return len(self.codes)

    def text(self, row: int) -> str:
        return self.texts[self.codes[row]] if self.codes[row] >= 0 else ""

    def blank(self) -> Bools:
        blank = np.array([*(not text.strip() for text in self.texts), True])
        return blank.take(self.codes) if blank[:-1].any() else self.codes < 0

    def take(self, rows: Ints) -> Cells:
        return replace(self, codes=self.codes[rows])

    def erased(self, rows: Bools) -> Cells:
        return replace(self, codes=np.where(rows, MISSING, self.codes))

    def counts(self) -> Ints:
        return np.bincount(np.add(self.codes, 1, dtype=np.intp), minlength=len(self.texts) + 1)[1:]


@dataclass(frozen=True, eq=False)
class Written:
    """Cells that are made only when they are wanted, which is mostly for an export.

    Making a text of each measurement takes ten times as long as reading it as a number, and the folds
    of a cross-validation never look at theirs. So `source` may be a function that gives the cells.
    """

    source: Cells | Callable[[], Cells]

    def cells(self) -> Cells:
        return self.source if isinstance(self.source, Cells) else self.source()

    def take(self, rows: Ints) -> Written:
        return Written(partial(self._taken, rows))

    def erased(self, rows: Bools) -> Written:
        return Written(partial(self._erased, rows))

    def _taken(self, rows: Ints) -> Cells:
        return self.cells().take(rows)

    def _erased(self, rows: Bools) -> Cells:
        return self.cells().erased(rows)


@dataclass(frozen=True, eq=False)
class Numbers:
    """A column that was read as numbers straight away, with NaN for a gap, and its `decimal` mark."""

    name: str
    values: Floats
    written: Written | None = None
    decimal: str | None = None

    def __len__(self) -> int:
        return len(self.values)

    def text(self, row: int) -> str:
        return "" if np.isnan(self.values[row]) else number_text(self.values[row])

    def blank(self) -> Bools:
        return np.isnan(self.values)

    def take(self, rows: Ints) -> Numbers:
        return replace(self, values=self.values[rows], written=self.written and self.written.take(rows))


def tidy(text: str) -> str:
    """Without the differences that cannot be seen: surrounding blanks, and two ways to store an accent."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(_INVISIBLE)
    return text.strip()

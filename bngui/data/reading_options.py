"""How a table's cells are read."""

import sys
from dataclasses import dataclass

from bngui.core.arguments import checked_fields
from bngui.core.errors import SettingError

MISSING_MARKS = ("?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "#N/A")
SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "space"}
WEIGHT_COLUMN = "row_weight"
"""The column in which a written table keeps its weights. It is taken for the weights without being named."""


def marks_in(text: str) -> tuple[str, ...]:
    """Missing-value marks as they are typed, with commas between them."""
    return tuple(dict.fromkeys(filter(None, map(str.strip, text.split(",")))))


@checked_fields
@dataclass(frozen=True)
class ReadingOptions:
    """Whatever is `None` is worked out from the table.

    `header_row` counts from 1, and 0 says that the table has no header. An empty cell is always a gap,
    and so is one of `missing_marks`. `weight_column` may be "" for none. With `match_case`, spellings
    that differ in case are different states.
    """

    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None
    missing_marks: tuple[str, ...] = MISSING_MARKS
    weight_column: str | None = None
    sheet: str | None = None
    match_case: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "missing_marks", tuple(self.missing_marks))
        separator = self.separator
        if separator is not None and (len(separator) != 1 or separator in '"\r\n' or not separator.isascii()):
            raise SettingError(f"A separator is one character, such as , or ; but {separator!r} was given.")
        if self.decimal not in (None, ".", ","):
            raise SettingError(f"The decimal mark is a point or a comma; it cannot be {self.decimal!r}.")
        if self.header_row is not None and not 0 <= self.header_row <= sys.maxsize:
            raise SettingError("The header row counts from 1. Give 0 for a table with no header.")

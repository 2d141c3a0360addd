"""Tables of cases: CSV and its kin, ARFF, Orange, Excel and ODS. Importing this loads no pandas."""

from __future__ import annotations

from dataclasses import fields
from typing import TYPE_CHECKING, Any

from bngui.core.errors import SettingError
from bngui.core.wording import no_such
from bngui.data.reading_options import ReadingOptions
from bngui.formats.files import FilePath
from bngui.formats.tables.kinds import READ_FILTERS, WRITE_FILTERS, is_table

if TYPE_CHECKING:
    from bngui.data.dataset import Dataset

__all__ = ["READ_FILTERS", "WRITE_FILTERS", "is_table", "read_data", "write_data"]


def read_data(path: FilePath, **options: Any) -> Dataset:
    """Read a table of cases from CSV, TSV, ARFF, Orange, Excel or ODS; text may be gzipped.

    Cells stay as written, and a column of many different numbers is cut into four intervals of equal
    frequency. Whatever was skipped, merged or assumed raises a `BnguiWarning` that names it. The options
    correct what would be worked out from the file: `separator`, `decimal`, `header_row` (from 1; 0 for
    none), `missing_marks`, `weight_column`, `sheet` and `match_case`.
    """
    from bngui.formats.tables.reading import read_table

    known = [field.name for field in fields(ReadingOptions)]
    for name in options.keys() - known:
        raise SettingError(no_such("option", name, known))
    table = read_table(path, ReadingOptions(**options))
    table.warn(path)
    return table.data


def write_data(data: Dataset, path: FilePath, *, intervals: bool = False) -> None:
    """Write CSV, TSV or ARFF, as the extension says, and gzipped if it ends in ".gz".

    A numeric column is written as its numbers, or with `intervals` as the names of its intervals.
    """
    from bngui.formats.tables.writing import write_table

    write_table(data, path, intervals)

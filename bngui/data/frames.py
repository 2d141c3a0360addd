"""Between a `Dataset`'s columns and pandas."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from bngui.core.arrays import Floats
from bngui.core.intervals import number_text
from bngui.data.cells import Cells, column_of_cells, column_of_numbers
from bngui.data.column import Column
from bngui.data.reading_options import ReadingOptions


def column_of_series(name: str, series: pd.Series[Any], weights: Floats | None) -> Column:
    """A categorical keeps its categories in their order. Only what pandas calls missing is a gap."""
    if series.dtype.kind in "iuf":
        return column_of_numbers(name, series.to_numpy(np.float64, copy=True, na_value=np.nan), weights)
    return column_of_cells(cells_of_series(name, series), ReadingOptions(missing_marks=()), weights)


def cells_of_series(name: str, series: pd.Series[Any]) -> Cells:
    if isinstance(series.dtype, pd.CategoricalDtype):
        texts = [_text(value) for value in series.cat.categories]
        declared = tuple(dict.fromkeys(filter(None, map(str.strip, texts))))
        return Cells(name, texts, np.array(series.cat.codes, dtype=np.int32), declared)
    codes, values = pd.factorize(series)
    return Cells(name, [_text(value) for value in values], codes)


def frame_of(columns: Sequence[Column]) -> pd.DataFrame:
    return pd.DataFrame(
        {column.name: pd.Categorical.from_codes(column.codes, pd.Index(column.states)) for column in columns}
    )


def _text(value: object) -> str:
    return number_text(value) if isinstance(value, float) else str(value)

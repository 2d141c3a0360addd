"""The user's choices for single columns and cells, applied to rows as they were read."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from bngui.algorithms.data.discretise import fit_cuts
from bngui.core.errors import DataError
from bngui.core.intervals import MAX_INTERVALS
from bngui.data.cells import column_of
from bngui.data.column import MISSING, Column
from bngui.data.dataset import Dataset
from bngui.data.decimals import decimal_evidence
from bngui.data.flags import MOST_STATES_TO_LEARN
from bngui.data.matching import as_written, match_names, one_state_a_number
from bngui.document.data_source import AS_STATES, BY_HAND, CellEdit, Coding

LEFT_OUT = "left out: by your choice"


def coded(data: Dataset, name: str, coding: Coding) -> Column:
    """The column `name`, cut and included or left out as `coding` says."""
    column = data.column(name)
    if coding.method == AS_STATES:
        column = column if column.numbers is None else one_state_a_number(column)
        column = replace(column, is_recoded=True)
        _check_state_count(column)
    elif coding.method:
        numbers = column.as_numbers()
        if numbers is None:
            raise DataError(f"“{name}” does not hold numbers, so it cannot be cut into intervals.")
        column = replace(column, numbers=numbers, is_recoded=True)
        if coding.method == BY_HAND:
            column = replace(column.cut_at(coding.cuts[: MAX_INTERVALS - 1], coding.closed), cuts_fixed=True)
        else:
            fitted = data.with_columns([column]).select(dict.fromkeys([name, coding.target or name]))
            target = coding.target if coding.target != name else None
            column = column.cut_at(
                fit_cuts(fitted, coding.method, intervals=coding.intervals, target=target)[name],
                coding.closed,
            )
    if coding.included:
        _check_state_count(column)
    if coding.included is not None:
        column = replace(column, excluded="" if coding.included else LEFT_OUT)
    return column


def edited(data: Dataset, edits: Iterable[CellEdit]) -> Dataset:
    """A new text becomes a new state. A numeric column takes numbers only."""
    by_column: dict[str, dict[int, str]] = {}
    for edit in edits:
        if not 0 <= edit.row < data.n_rows:
            raise DataError(f"Row {edit.row + 1:,} was edited, but there are only {data.n_rows:,} rows.")
        by_column.setdefault(edit.column, {})[edit.row] = edit.value.strip()
    return data.with_columns(_with_cells(data.column(name), cells) for name, cells in by_column.items())


def _with_cells(column: Column, cells: dict[int, str]) -> Column:
    if column.numbers is not None:
        numbers = column.numbers.copy()
        for row, text in cells.items():
            options = replace(column.options, decimal=decimal_evidence([text]) or column.options.decimal)
            numbers[row] = options.numbers_in([text])[0]
            if text and np.isnan(numbers[row]):
                raise DataError(f"“{column.name}” holds numbers, and “{text}” is not one.")
        return replace(column, numbers=numbers).cut_at(column.cuts)
    known = match_names(cells.values(), column.states)
    states = (*column.states, *dict.fromkeys(text for text in cells.values() if text and text not in known))
    codes = column.codes.astype(np.int32)
    codes[list(cells)] = [states.index(known.get(text, text)) if text else MISSING for text in cells.values()]
    changed = replace(column, states=states, codes=codes.astype(column.codes.dtype))
    if column.excluded:  # mending the one bad cell may make it usable
        return column_of(as_written(changed), column.options)
    return changed


def _check_state_count(column: Column) -> None:
    if len(column.states) > MOST_STATES_TO_LEARN:
        raise DataError(
            f"“{column.name}” has {len(column.states):,} different values, and a column can have at most "
            f"{MOST_STATES_TO_LEARN} states. Cut it into intervals, or leave it out."
        )

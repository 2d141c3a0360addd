"""Matching columns to nodes, and their values to states, by name."""

from __future__ import annotations

import re
import unicodedata
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from bngui.core.errors import BnguiWarning, DataError
from bngui.core.intervals import cuts_named, number_text
from bngui.core.numerals import read_number
from bngui.core.wording import listing
from bngui.data.column import MISSING, Column
from bngui.data.dates import read_dates


def spelling_key(text: str) -> str:
    """What is left of a name when case and surrounding blanks are forgiven."""
    return unicodedata.normalize("NFKC", " ".join(text.split())).casefold()


def _loose_key(text: str) -> str | float:
    # Network files often hold `chest_pain` for the column `Chest pain`, and `1` for the cell `1.0`.
    number = read_number(text)
    return re.sub(r"[ _]", "", spelling_key(text)) if number is None else number


def match_names(names: Iterable[str], known: Sequence[str]) -> dict[str, str]:
    """For each of `names`, the one of `known` that it means, where exactly one fits."""
    exact = set(known)
    found = {name: name if name in exact else None for name in names}
    for key in (spelling_key, _loose_key):
        if unmatched := [name for name, match in found.items() if match is None]:
            only: dict[str | float, str | None] = {}
            for name in known:
                only[key(name)] = None if key(name) in only else name
            found |= {name: only.get(key(name)) for name in unmatched}
    return {name: match for name, match in found.items() if match is not None}


def match_columns(columns: Sequence[Column], nodes: Sequence[str]) -> dict[str, Column]:
    """The column of each node that has one. An exact name wins over a forgiven one."""
    by_name = {column.name: column for column in columns}
    exact = set(nodes)
    spare = [name for name in by_name if name not in exact]
    forgiven = match_names((node for node in nodes if node not in by_name), spare)
    names = {node: forgiven.get(node, node) for node in nodes}
    return {node: by_name[name] for node, name in names.items() if name in by_name}


def place_values(column: Column, states: Sequence[str]) -> tuple[Column, list[str]]:
    """The column coded by `states`, and the values that occur in it but are none of them: those become gaps.

    Raw numbers fall into the intervals that `states` name, whatever the column's own cuts.
    """
    if column.states == tuple(states):
        return column, []
    if (cuts := cuts_named(states)) is not None and (numbers := column.as_numbers()) is not None:
        column = replace(column, numbers=numbers).cut_at(cuts)
    elif column.numbers is not None and any(read_number(state) is not None for state in states):
        column = one_state_a_number(column)
    matches = match_names(column.states, states)
    if days := {day: state for state, day in read_dates(states).items() if state not in column.states}:
        dates = read_dates(column.states).items()
        matches |= {value: days[day] for value, day in dates if day in days}
    index = {state: place for place, state in enumerate(states)}
    places = [index[matches[value]] if value in matches else MISSING for value in column.states]
    strays = [value for value in column.states if value not in matches]
    if strays:
        occurs = dict(zip(column.states, column.counts(), strict=True))
        strays = [value for value in strays if occurs[value]]
    return column.recoded(states, places), strays


def one_state_a_number(column: Column) -> Column:
    """A discretised column with each of its distinct numbers as a state."""
    assert column.numbers is not None
    gaps = np.isnan(column.numbers)
    values = np.unique(column.numbers[~gaps])
    codes = np.where(gaps, MISSING, np.searchsorted(values, column.numbers)).astype(np.int32)
    return replace(column, states=tuple(map(number_text, values)), codes=codes, numbers=None, cuts=())


def coded_as(column: Column, node: str, states: Sequence[str]) -> Column:
    """The column under the name and the states of a node, or an error that says why it does not fit."""
    for group in column.spellings:
        if len(distinct := [spelling for spelling in group if spelling in states]) > 1:
            raise DataError(
                f"{quoted(distinct)} are different states of {node}, but were read from the table as one. "
                "Read it with “Match case” (--match-case)."
            )
    for mark in set(column.gap_marks).intersection(states):
        warnings.warn(
            f"“{mark}” is a state of {node}, but was read from the table as a gap. "
            "To read it as the state, take it out of the missing-value marks (--missing-marks).",
            BnguiWarning,
            stacklevel=2,
        )
    coded, strays = place_values(column, states)
    if strays:
        raise DataError(
            f"Column “{column.name}” holds {quoted(strays)}, but the states of {node} are {quoted(states)}. "
            "Match them in the Data workspace, or correct the table or the node."
        )
    return coded if coded.name == node else replace(coded, name=node)


def quoted(texts: Iterable[str], most: int = 6) -> str:
    return listing((f"“{text}”" for text in texts), most)

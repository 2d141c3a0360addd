"""Discretising and the policy for gaps: learned from training rows, then applied to any rows."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from bngui.algorithms.data.discretise import apply_cuts, fit_cuts
from bngui.algorithms.data.impute import fit_central
from bngui.core.intervals import interval_codes
from bngui.data.dataset import Column, Dataset

GAP_STATE = "(missing)"


class Policy(NamedTuple):
    label: str
    brief: str
    statement: str


POLICIES = {
    "em": Policy("Sum out (EM)", "summed out", "gaps are summed out, and tables are learned by EM"),
    "central": Policy(
        "Fill with central values", "filled", "gaps are filled with the training rows' mode or median"
    ),
    "state": Policy("Make a state", "a state", "a gap is a state of its own"),
}


@dataclass(frozen=True)
class Preparation:
    """Each column's `states`, and the state that a gap in it becomes, if it does not stay a gap."""

    states: Mapping[str, tuple[str, ...]]
    gaps: Mapping[str, str]

    @classmethod
    def learn(cls, rows: Dataset, target: str, missing: str, discretiser: str) -> Preparation:
        if cuts := fit_cuts(rows, discretiser, target=target):
            rows = apply_cuts(rows, cuts)
        gaps = {}
        if missing == "state":
            gaps = {column.name: GAP_STATE for column in rows.columns if column.gap_count}
        elif missing == "central":
            gaps = {name: _state(rows.column(name), value) for name, value in fit_central(rows).items()}
        gaps.pop(target, None)
        return cls(rows.all_states, gaps)

    def apply(self, rows: Dataset) -> Dataset:
        """`rows` in the training columns and states. An absent column or a new value counts as a gap."""
        ready = {c.name: c for c in rows.columns if c.states == self.states.get(c.name) and not c.excluded}
        if others := {name: states for name, states in self.states.items() if name not in ready}:
            ready |= zip(others, rows.coded_like(others).columns, strict=True)
        columns = [_filled(ready[n], self.gaps[n]) if n in self.gaps else ready[n] for n in self.states]
        return Dataset(tuple(columns), rows.weights if columns else None)

    def only(self, names: tuple[str, ...]) -> Preparation:
        return Preparation(
            {name: self.states[name] for name in names},
            {name: self.gaps[name] for name in names if name in self.gaps},
        )


def _state(column: Column, value: str | float) -> str:
    return (
        value if isinstance(value, str) else column.states[interval_codes(np.array([value]), column.cuts)[0]]
    )


def _filled(column: Column, state: str) -> Column:
    states = tuple(dict.fromkeys((*column.states, state)))
    codes = np.where(column.codes < 0, states.index(state), column.codes)
    return replace(column, states=states, codes=codes, numbers=None, cuts=())

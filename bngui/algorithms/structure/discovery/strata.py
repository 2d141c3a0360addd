"""The table behind a test: x against y, once for each configuration of the conditioning set."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bngui.algorithms.statistics.information import mutual_information
from bngui.core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Strata:
    """`variables` are x, y and the conditioning set, with their `states`. Empty strata are left out.

    `cells` has axes (stratum, x, y), and `configurations` gives each stratum's states by index.
    """

    variables: tuple[str, ...]
    states: tuple[tuple[str, ...], ...]
    configurations: Ints
    cells: Floats
    are_counts: bool

    @classmethod
    def of_joint(
        cls, variables: Sequence[str], states: Mapping[str, tuple[str, ...]], joint: Floats
    ) -> Strata:
        """`joint` holds probabilities, with the axes of x and y last."""
        occupied = joint.sum(axis=(-2, -1)) > 0
        all_states = tuple(states[name] for name in variables)
        return cls(tuple(variables), all_states, np.argwhere(occupied), joint[occupied], are_counts=False)

    def label(self, stratum: int) -> str:
        conditions = zip(self.states[2:], self.configurations[stratum], strict=True)
        return ", ".join(states[state] for states, state in conditions)

    @cached_property
    def expected(self) -> Floats:
        """What `cells` would hold if x and y were independent in each stratum."""
        rows = self.cells.sum(axis=2, keepdims=True)
        columns = self.cells.sum(axis=1, keepdims=True)
        expected: Floats = rows / rows.sum(axis=1, keepdims=True) * columns
        return expected

    @property
    def mutual_information(self) -> float:
        """Between x and y given the conditioning set, in nats."""
        return mutual_information(self.cells)

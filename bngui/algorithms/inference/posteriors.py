"""Posteriors that know the names of their states, so that they can become a table."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from bngui.core.arrays import Floats
from bngui.core.errors import SettingError
from bngui.core.results import outline
from bngui.core.table import Field, Table, Tabular

States = Mapping[str, Sequence[str]]

NODE = Field("node", "Node", holds_nodes=True)
STATE = Field("state", "State")
PROBABILITY = Field("probability", "Probability", ".4g")

if TYPE_CHECKING:
    _Array = np.ndarray[Any, np.dtype[np.float64]]
else:
    _Array = np.ndarray


class Marginals(dict[str, Floats], Tabular):
    """A dict from each node to its probabilities. Its table has a row for each state of each node."""

    def __init__(
        self, posteriors: Mapping[str, Floats] | Iterable[tuple[str, Floats]], states: States
    ) -> None:
        super().__init__(posteriors)
        self._states = states

    def table(self) -> Table:
        rows = [
            (node, state, probability)
            for node, posterior in self.items()
            for state, probability in zip(self._states[node], posterior.tolist(), strict=True)
        ]
        return Table("Posteriors", [NODE, STATE, PROBABILITY], rows)

    def __repr__(self) -> str:
        return outline(self.table())

    def __str__(self) -> str:
        return repr(dict(self))


class Joint(_Array, Tabular):
    """An array with one axis for each node. Its table has a row for each cell.

    A slice, a transpose or the result of arithmetic has other axes or other numbers, and so has no table.
    """

    _axes: States | None = None

    @classmethod
    def over(cls, axes: States, values: Floats) -> Joint:
        joint = values.view(cls)
        joint._axes = axes
        return joint

    def table(self) -> Table:
        if self._axes is None:
            raise SettingError(
                "Only the array that joint() returned knows its nodes. Call to_frame() on that."
            )
        return joint_table(self._axes, self)

    def _repr_html_(self) -> str | None:  # type: ignore[override]
        return None if self._axes is None else super()._repr_html_()

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False, /) -> Any:
        return array[()] if return_scalar else np.asarray(array)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def joint_table(axes: States, values: Floats, title: str = "Joint posterior") -> Table:
    """A row for each combination of states."""
    cells = zip(itertools.product(*axes.values()), values.ravel().tolist(), strict=True)
    return Table(title, joint_fields(list(axes)), [(*states, probability) for states, probability in cells])


def joint_fields(nodes: Sequence[str]) -> list[Field]:
    """A column of states for each node, and one of probabilities, whose key is no node's name."""
    key = PROBABILITY.key
    while key in nodes:
        key += "_"
    return [*(Field(node, node) for node in nodes), Field(key, PROBABILITY.heading, PROBABILITY.format)]

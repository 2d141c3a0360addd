"""A table over several nodes with a row for each combination of their states."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView

from bngui.core.arrays import Floats
from bngui.figures.cells import Cell
from bngui.figures.overlay import Tone
from bngui.views.widgets.table import ResultTable

_NARROWEST = 52


class JointTable(ResultTable):
    """The states' columns share what room there is, so that the probability stays in sight after them."""

    def __init__(self) -> None:
        super().__init__()
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.horizontalHeader().setMinimumSectionSize(_NARROWEST)

    def show_joint(
        self, labels: Sequence[str], states: Sequence[Sequence[str]], values: Floats, title: str
    ) -> None:
        self.set_rows([*labels, title], _Rows(states, values))
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setSectionResizeMode(len(labels), QHeaderView.ResizeMode.Fixed)


class _Rows(Sequence[list[str | Cell]]):
    """Made only as they are shown."""

    def __init__(self, states: Sequence[Sequence[str]], values: Floats) -> None:
        self._states, self._values, self._largest = states, values, float(values.max()) or 1.0

    def __len__(self) -> int:
        return self._values.size

    def __getitem__(self, row: Any) -> Any:
        if row >= len(self):
            raise IndexError(row)
        cell = np.unravel_index(row, self._values.shape)
        value = float(self._values[cell])
        number = Cell(
            _decimal(value),
            Tone.ACCENT if value else Tone.MUTED,
            wash=value / self._largest,
            reason=f"{value:.10g}",
        )
        return [*(names[place] for names, place in zip(self._states, cell, strict=True)), number]


def _decimal(probability: float) -> str:
    return f"{probability:.4f}" if probability >= 0.0005 else f"{probability:.1e}" if probability else "0"

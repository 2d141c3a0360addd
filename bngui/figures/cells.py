"""The cells of a table of results, for the window and the command alike."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bngui.core.table import Cell as Cell

_NUMBER = re.compile(r"[-+−<>≈ ]*[\d∞–…][\d.,e+−± %×-]*")
_GROUPED = re.compile(r"[-+−]?\d+(,\d{3})*(\.\d+)?%?")


class Grid(NamedTuple):
    header: Sequence[str | Cell]
    rows: Sequence[Sequence[str | Cell]]

    def plain(self) -> list[list[str]]:
        """The header and the rows as text, with numbers as a spreadsheet reads them."""
        return [[_plain(str(cell)) for cell in cells] for cells in (self.header, *self.rows)]


def is_number(text: str) -> bool:
    """Whether a cell reads as a number, perhaps with a sign or a unit, and so stands to the right."""
    return bool(_NUMBER.fullmatch(text))


def _plain(text: str) -> str:
    return text.replace("−", "-").replace(",", "") if _GROUPED.fullmatch(text) else text

"""Telling a decimal comma from a thousands comma."""

from collections.abc import Sequence
from itertools import islice

from bngui.core.numerals import read_number
from bngui.data.cells import MOST_NUMBERS_AS_STATES, Cells
from bngui.formats.tables.raw import RawTable


def decimal_evidence(texts: Sequence[str]) -> str | None:
    """The mark under which more of `texts` are numbers. "1,234" is a number under either."""
    marked = islice((text for text in texts if "," in text or "." in text), 300)
    lead = sum((read_number(text) is not None) - (read_number(text, ",") is not None) for text in marked)
    return "." if lead > 0 else "," if lead < 0 else None


def decimal_marks(table: RawTable) -> list[str]:
    """Each column's mark: its own where it shows one, else the table's. A guess that matters is a doubt."""
    if table.options.decimal:
        return [table.options.decimal] * len(table.columns)
    own = [decimal_evidence(c.texts) if isinstance(c, Cells) else None for c in table.columns]
    shown = set(own) - {None}
    for place, column in enumerate(table.columns):
        if own[place] or not isinstance(column, Cells):
            continue
        example = next((text for text in column.texts[:1000] if _is_ambiguous(text)), None)
        if len(shown) == 1 or example is None:
            own[place] = "," if shown == {","} else "."
            continue
        separator = table.options.separator
        own[place] = mark = "," if "," in example and separator == ";" else "."
        if len(column.texts) > MOST_NUMBERS_AS_STATES and ("," in example or separator == ";"):
            table.doubts.append(
                f"“{example}” in column “{column.name}” was read as {read_number(example, mark):g}. If that "
                f"is wrong, set the decimal mark to “{'.,'.replace(mark, '')}” (--decimal)."
            )
    return [mark or "." for mark in own]


def _is_ambiguous(text: str) -> bool:
    if "," not in text and "." not in text:
        return False
    point, comma = read_number(text), read_number(text, ",")
    return point is not None and comma is not None and point != comma

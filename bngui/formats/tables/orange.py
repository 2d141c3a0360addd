"""Orange's headers: three rows (names, types, roles), or one row with flags before a "#"."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bngui.data.written import Cells, Numbers
from bngui.formats.tables.raw import RawTable, Row

_DISCRETE = ("d", "discrete", "categorical")
_TYPES = (*_DISCRETE, "c", "continuous", "n", "numeric", "s", "string", "text", "t", "time")
_ROLE = re.compile(r"class|meta|ignore|weight|[cmiw]|\S+=\S*")
_PREFIX = re.compile(r"([cmiw]?)([CDST]?)([cmiw]?)#(.+)")


def has_three_header_rows(head: Sequence[Row], suffix: str) -> bool:
    if len(head) < 3 or not all(_ROLE.fullmatch(word) for cell in head[2] for word in _words(cell)):
        return False
    types = [cell for cell in head[1] if cell]
    if not types or not all(kind in _TYPES or " " in kind for kind in types):
        return False
    # Single letters could be cases, so they need the extension or a role spelled out to vouch for them.
    return suffix == ".tab" or bool({"class", "meta", "discrete", "continuous"} & {*head[1], *head[2]})


def describe(
    table: RawTable, columns: Sequence[Cells | Numbers], types: Row, roles: Row
) -> list[Cells | Numbers]:
    table.kind = "Orange table"
    described = list(columns)
    for place, (column, kind, role) in enumerate(zip(columns, types, roles, strict=False)):
        flags = {word[0] for word in _words(role) if "=" not in word}
        if "c" in flags:
            table.target = column.name
        if "w" in flags and table.options.weight_column is None:
            table.options = replace(table.options, weight_column=column.name)
        if flags & {"m", "i"}:
            table.ignored[column.name] = "set aside: the file marks it as meta or ignored"
        if isinstance(column, Cells) and (kind in _DISCRETE or " " in kind):
            declared = tuple(dict.fromkeys(_words(kind))) if " " in kind else ()
            described[place] = replace(column, declared=declared, nominal=True)
    return described


def describe_by_prefix(table: RawTable, columns: Sequence[Cells | Numbers]) -> list[Cells | Numbers]:
    matches = [_PREFIX.fullmatch(column.name) for column in columns]
    if not any(matches):
        return list(columns)
    named = [replace(c, name=match[4]) if match else c for c, match in zip(columns, matches, strict=True)]
    types = ["d" if match and match[2] == "D" else "" for match in matches]
    return describe(table, named, types, [f"{match[1]} {match[3]}" if match else "" for match in matches])


def _words(cell: str) -> list[str]:
    """Split at blanks, except those after a backslash."""
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) +", cell) if word]

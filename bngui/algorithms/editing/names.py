"""Names for new nodes and states."""

import itertools
import string
from collections.abc import Container, Iterator


def node_names() -> Iterator[str]:
    """A, B, ... Z, A2, B2, ..."""
    for lap in itertools.count(1):
        for letter in string.ascii_uppercase:
            yield letter if lap == 1 else f"{letter}{lap}"


def unused_name(wish: str, taken: Container[str], joint: str = "_") -> str:
    """`wish`, or else `wish` with the first free number."""
    stem, _, number = wish.rpartition(joint)
    stem = stem if stem and number.isdecimal() else wish
    names = itertools.chain([wish], (f"{stem}{joint}{n}" for n in itertools.count(2)))
    return next(name for name in names if name not in taken)

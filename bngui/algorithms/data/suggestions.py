"""Guesses at how a table's names fit a network's. They are shown to the user, and never applied unasked."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from bngui.algorithms.data.profiles import Match
from bngui.core.network import Network
from bngui.core.progress import checkpoint
from bngui.data.dataset import Dataset
from bngui.data.matching import place_values, spelling_key
from bngui.data.renaming import Renaming

_ANSWERS = (
    {"yes", "y", "true", "t", "1", "present", "positive", "pos", "ja", "oui", "si", "sí"},
    {"no", "n", "false", "f", "0", "absent", "negative", "neg", "nein", "non"},
)
_MOST_NAMES_TO_COMPARE_LOOSELY = 500


class Suggestion(NamedTuple):
    """`column` probably belongs to `node`, and each of `values` probably means the state given there."""

    node: str
    column: str
    values: Mapping[str, str]

    @property
    def renaming(self) -> Renaming:
        return Renaming(self.column, self.node if self.node != self.column else "", self.values)


def suggestions(
    data: Dataset, network: Network, labels: Mapping[str, str], found: Sequence[Match]
) -> dict[str, Suggestion]:
    """By node: a spare column named much like it or its label, and states for values that lack one."""
    taken = {match.column for match in found}
    spare = [name for name in data.usable().names if name not in taken]
    hidden = {m.node: (m.node, labels.get(m.node, m.node)) for m in found if not m.column}
    columns = {node: column for column, node in _paired(spare, hidden, [_same, _abbreviates]).items()}
    suggested = {}
    for match in found:
        checkpoint()
        name = match.column if match.strays else columns.get(match.node)
        if not name:
            continue
        states = network.node(match.node).domain
        _, strays = place_values(data.column(name), states)
        spellings = {state: (state,) for state in states}
        values = _paired(strays, spellings, [_same, _same_answer, _is_initial])
        # For the node's own column any value is a help. One of a like name must fit in all its values.
        is_useful = bool(values) if match.column else len(values) == len(strays)
        if is_useful:
            suggested[match.node] = Suggestion(match.node, name, values)
    return suggested


def _paired(
    names: Sequence[str], known: Mapping[str, Iterable[str]], tests: Sequence[Callable[[str, str], bool]]
) -> dict[str, str]:
    """Each name with the key of `known` that it alone fits, under the strictest test that gives one."""
    left = {name: _bare_spelling(name) for name in names[:_MOST_NAMES_TO_COMPARE_LOOSELY]}
    free = {key: set(map(_bare_spelling, spellings)) for key, spellings in known.items()}
    pairs = {}
    for fits in tests:
        claims: dict[str, list[str]] = {}
        for name, bare in left.items():
            checkpoint()
            keys = [key for key, spellings in free.items() if any(fits(bare, each) for each in spellings)]
            if len(keys) == 1:
                claims.setdefault(keys[0], []).append(name)
        for key, (name, *rivals) in claims.items():
            if not rivals:
                pairs[name] = key
                del left[name], free[key]
    return pairs


def _bare_spelling(name: str) -> str:
    """Without case, blanks and the punctuation within words. That of “<5” or “-1.5” means something."""
    return re.sub(r"[\s_]|(?<=[^\W\d])[-.]", "", spelling_key(name))


def _same(one: str, other: str) -> bool:
    return one == other


def _same_answer(one: str, other: str) -> bool:
    return any({one, other} <= answers for answers in _ANSWERS)


def _abbreviates(one: str, other: str, least: int = 3) -> bool:
    short, long = sorted((one, other), key=len)
    return (
        len(short) >= least
        and long.startswith(short)
        and short[-1].isalpha()
        and long[len(short) :].isalpha()
    )


def _is_initial(one: str, other: str) -> bool:
    return _abbreviates(one, other, least=1)

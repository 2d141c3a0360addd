"""What each column holds, and how well the columns fit a network."""

from dataclasses import dataclass

import numpy as np

from bngui.core.network import Network
from bngui.core.progress import checkpoint
from bngui.data.dataset import Column, Dataset
from bngui.data.flags import MOST_STATES_TO_LEARN
from bngui.data.matching import match_columns, place_values

_OUTLINE_BARS = 16
_ROWS_FOR_AN_OUTLINE = 20_000


@dataclass(frozen=True)
class Profile:
    """`shares` has each state's share of the values, unless there are too many states to show.

    `outline` is the same, or for a numeric column a small histogram of its numbers.
    """

    shares: tuple[float, ...]
    outline: tuple[float, ...]
    gap_share: float


@dataclass(frozen=True)
class Match:
    """A node's column ("" if it has none), and the values in it that are no state of the node."""

    node: str
    column: str = ""
    strays: tuple[str, ...] = ()


def profile(column: Column, data: Dataset) -> Profile:
    checkpoint()
    counts = column.counts(data.weights)
    shares = (counts / (counts.sum() or 1)).tolist() if len(counts) <= MOST_STATES_TO_LEARN else []
    outline = shares
    if column.numbers is not None:
        some = column.numbers[:: 1 + data.n_rows // _ROWS_FOR_AN_OUTLINE]
        outline = np.histogram(some[~np.isnan(some)], _OUTLINE_BARS)[0].tolist()
    return Profile(tuple(shares), tuple(outline), column.gap_count / data.n_rows)


def matches(data: Dataset, network: Network) -> list[Match]:
    """For each node in turn, its column and what in that does not fit."""
    columns = match_columns(data.columns, network.nodes)
    found = []
    for node, states in network.all_states.items():
        checkpoint()
        column = columns.get(node)
        found.append(
            Match(node, column.name, tuple(place_values(column, states)[1])) if column else Match(node)
        )
    return found


def row_findings(data: Dataset, row: int, network: Network) -> dict[str, str]:
    """A row as evidence. A gap, and a value that its node lacks, leave the node unobserved."""
    case = data.take(np.array([row])).coded_like(network.all_states)
    return {column.name: column.states[column.codes[0]] for column in case.columns if column.codes[0] >= 0}

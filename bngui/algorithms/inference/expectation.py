"""What the E steps of all propagators share."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np

from bngui.algorithms.inference.flat import Structure, flat_cpts, structure_of
from bngui.core.arrays import Floats
from bngui.core.errors import SettingError
from bngui.core.network import Network
from bngui.core.parallel import map_tasks
from bngui.core.progress import checkpoint
from bngui.data.dataset import Codes

_Result = TypeVar("_Result")

Count = Callable[[Codes, Floats, Floats, int], Floats]
"""Given rows, their weights, flat counts to add to and the first row's number, returns log-probabilities."""


@dataclass(frozen=True)
class Expectation:
    """The result of an E step. `counts` are shaped as the CPTs.

    Rows of probability zero have no posterior: `impossible` is their weight, they add no counts, and they
    make the log-likelihood −∞.
    """

    counts: Mapping[str, Floats]
    log_likelihood: float
    impossible: float = 0.0


class PreparedRows:
    """Rows that are checked once, for any network with this graph and these states."""

    def __init__(self, network: Network, codes: Codes, weights: Floats | None = None) -> None:
        self._shape = (network.dag.parent_indices, network.cardinalities)
        if codes.ndim != 2 or len(codes) != len(network.nodes):
            raise SettingError("The codes need one row for each node. Take them from Dataset.codes_for.")
        highest = codes.max(axis=1, initial=-1)
        if (highest >= network.cardinalities).any():
            raise SettingError("A code is past its node's states. Take the codes from Dataset.codes_for.")
        self._codes = np.asarray(codes, dtype=np.int16)
        self._weights = np.broadcast_to(1.0 if weights is None else weights, codes.shape[1])
        self._always = codes.min(axis=1, initial=0) >= 0
        self._ever = np.flatnonzero(highest >= 0).tolist()

    def _numbers(self, network: Network) -> tuple[Structure, Floats]:
        if (network.dag.parent_indices, network.cardinalities) != self._shape:
            raise SettingError("These rows were prepared for a network with other arcs or states.")
        network.require_cpts()
        return structure_of(network), flat_cpts(network)

    @staticmethod
    def _add_up(network: Network, count: Count, pieces: list[tuple[Codes, Floats]], step: int) -> Expectation:
        structure = structure_of(network)
        total = np.zeros(structure.cpt_bounds[-1])
        log_likelihood = 0.0
        impossible = 0.0

        def perform(codes: Codes, weights: Floats, rows: slice) -> tuple[Floats, float, float]:
            counts = np.zeros(len(total))
            these = np.array(weights[rows], dtype=np.float64)
            log_p = count(np.ascontiguousarray(codes[:, rows]), these, counts, rows.start)
            possible = log_p > -np.inf
            return counts, float((log_p[possible] * these[possible]).sum()), float(these[~possible].sum())

        for codes, weights in pieces:
            for counts, more, lost in map_stretches(partial(perform, codes, weights), len(weights), step):
                total += counts
                log_likelihood += more
                impossible += lost
        return Expectation(
            structure.split_cpts(network, total), -np.inf if impossible else log_likelihood, impossible
        )


def map_stretches(perform: Callable[[slice], _Result], rows: int, step: int) -> Iterator[_Result]:
    """`perform` on `step` rows at a time, on every core, in order."""
    stretches = (slice(start, start + step) for start in range(0, rows, step))
    for result in map_tasks(perform, stretches) if rows > step else map(perform, stretches):
        checkpoint()
        yield result

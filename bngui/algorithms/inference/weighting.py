"""Likelihood weighting: sample the unobserved nodes, and weigh each sample by how well it fits the findings.

It needs almost no memory on any network, but unlikely findings leave a few samples with all the weight
(Fung and Chang, 1989; Shachter and Peot, 1989).
"""

import numpy as np

from bngui.algorithms.data.drawing import draw, stream_keys
from bngui.algorithms.inference.estimate import Estimate, marginals_from, tabled_part
from bngui.algorithms.inference.expectation import Expectation, PreparedRows, map_stretches
from bngui.algorithms.inference.findings import enter
from bngui.algorithms.inference.flat import Structure, structure_of
from bngui.core.arrays import Floats, Ints
from bngui.core.errors import EvidenceError, SettingError
from bngui.core.evidence import Findings
from bngui.core.network import Network
from bngui.core.seeds import spawn_seeds
from bngui.data.dataset import Codes

SAMPLES = 100_000
SAMPLES_PER_ROW = 100
_FEW_EFFECTIVE = 100
_CELLS_PER_TASK, _SAMPLES_PER_TASK = 4_000_000, 25_000


def sampled_estimate(
    network: Network, findings: Findings, seed: int | None = 0, samples: int = SAMPLES
) -> Estimate:
    if samples < 1:
        raise SettingError(f"The number of samples must be at least 1; it cannot be {samples}.")
    network = tabled_part(network, findings)
    structure, (base,) = structure_of(network), spawn_seeds(seed, 1)
    entered = enter(network, structure, findings)

    def batch(rows: slice) -> tuple[float, Floats, Floats]:
        codes = np.broadcast_to(entered.codes, (structure.size, min(rows.stop, samples) - rows.start))
        cells, log_weights = _sample(network, structure, codes, entered.soft, base + rows.start)
        weights, scale = _scaled(log_weights)
        counts = np.zeros(structure.cpt_bounds[-1])
        _count(structure, cells, weights, counts)
        return float(scale[0]), counts, np.array([weights.sum(), (weights**2).sum()])

    top, total, moments = -np.inf, np.zeros(structure.cpt_bounds[-1]), np.zeros(2)
    for scale, counts, more in map_stretches(batch, samples, _batch_size(structure)):
        if more[0]:
            old, new = np.exp(np.array([top, scale]) - max(top, scale))
            total, moments = old * total + new * counts, moments * [old, old**2] + more * [new, new**2]
            top = max(top, scale)
    if not moments[0]:
        raise EvidenceError(
            f"None of {samples:,} samples fits the findings, which are impossible or very unlikely. "
            "Retract one, or use exact inference."
        )
    effective = moments[0] ** 2 / moments[1]
    verdict = "Approximate" if effective >= _FEW_EFFECTIVE else "Approximate, and unreliable"
    caveat = f"{verdict}: {samples:,} weighted samples, worth {effective:,.0f} plain ones."
    log_p = float(top + np.log(moments[0] / samples)) + entered.log_scale
    return Estimate(marginals_from(network, structure, total), log_p, caveat)


class SampledRows(PreparedRows):
    """An approximate E step. Every step uses the same random numbers, so that EM can come to rest.

    A row that none of its samples fits is counted as impossible.
    """

    def __init__(
        self, network: Network, codes: Codes, weights: Floats | None = None, seed: int | None = 0
    ) -> None:
        super().__init__(network, codes, weights)
        (self._seed,) = spawn_seeds(seed, 1)

    def expected_counts(self, network: Network) -> Expectation:
        structure, _ = self._numbers(network)

        def count(codes: Codes, weights: Floats, counts: Floats, start: int) -> Floats:
            repeated = np.repeat(codes, SAMPLES_PER_ROW, axis=1)
            cells, log_weights = _sample(
                network, structure, repeated, structure.no_findings, self._seed + start
            )
            shares, scales = _scaled(log_weights.reshape(-1, SAMPLES_PER_ROW))
            sums = shares.sum(axis=1)
            _count(structure, cells, (shares * (weights / np.maximum(sums, 1))[:, None]).ravel(), counts)
            with np.errstate(divide="ignore"):
                return np.asarray(scales[:, 0] + np.log(sums / SAMPLES_PER_ROW))

        step = 1 + _batch_size(structure) // SAMPLES_PER_ROW
        return self._add_up(network, count, [(self._codes, self._weights)], step)


def _batch_size(structure: Structure) -> int:
    return min(_SAMPLES_PER_TASK, _CELLS_PER_TASK // max(1, structure.size))


def _sample(
    network: Network, structure: Structure, given: Ints, soft: Floats, seed: int
) -> tuple[Ints, Floats]:
    """A sample for each row of `given`: the cell that it meets in each CPT, and its log-weight."""
    codes, cells = np.empty(given.shape, dtype=np.int16), np.zeros(given.shape, dtype=np.int32)
    log_weights, keys = np.zeros(given.shape[1]), stream_keys(seed, structure.size)
    for node in network.dag.order_indices:
        table, parents, observed = network.cpt(network.nodes[node]), structure.parents[node], given[node] >= 0
        draw(table, codes, parents, keys[node], codes[node])
        codes[node] = np.where(observed, given[node], codes[node])
        for member in (*parents, node):
            cells[node] *= int(structure.states[member])
            cells[node] += codes[member]
        likelihoods = soft[structure.state_bounds[node] : structure.state_bounds[node + 1]]
        with np.errstate(divide="ignore"):
            if observed.any():
                log_weights += np.where(observed, np.log(table).take(cells[node]), 0.0)
            if likelihoods.min() < 1:
                log_weights += np.log(likelihoods).take(codes[node])
    return cells, log_weights


def _scaled(log_weights: Floats) -> tuple[Floats, Floats]:
    """Weights whose largest along the last axis is 1 (unless all are 0), and the logarithm of that unit."""
    scales = np.nan_to_num(log_weights.max(axis=-1, keepdims=True), neginf=0.0)
    return np.exp(log_weights - scales), scales


def _count(structure: Structure, cells: Ints, weights: Floats, counts: Floats) -> None:
    for met, start, end in zip(cells, structure.cpt_bounds, structure.cpt_bounds[1:], strict=False):
        counts[start:end] += np.bincount(met, weights, end - start)

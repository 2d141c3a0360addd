"""Expectation-maximisation (Dempster, Laird and Rubin, 1977): tables from data with gaps."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from bngui.algorithms.inference.expectation import Expectation
from bngui.algorithms.inference.propagators import propagator
from bngui.algorithms.inference.rows import Rows
from bngui.algorithms.parameters.counts import family_counts, pseudo_counts, refuse_near_names, to_learn_from
from bngui.algorithms.parameters.flat import FlatTables
from bngui.algorithms.parameters.settings import EmSettings
from bngui.algorithms.parameters.start import Coverage, blurred, first_tables
from bngui.core.arrays import Floats
from bngui.core.coercion import as_model
from bngui.core.dag import Dag
from bngui.core.errors import DataError
from bngui.core.kinds import Names, as_names
from bngui.core.network import Network
from bngui.core.run import Run
from bngui.core.seeds import spawn_seeds
from bngui.core.wording import counted, listing
from bngui.data.coercion import Data, as_dataset
from bngui.data.dataset import Dataset

_PATIENCE = 15  # the steps for which an approximate run may go on without a new highest objective


class Stop(StrEnum):
    COUNTED = "counted"
    CONVERGED = "converged"
    STALLED = "stalled"
    MAX_STEPS = "max-steps"


@dataclass(frozen=True, eq=False)
class EmStep:
    """One E step, which found the expected `counts` under the tables of `previous`, and one M step, which
    turned them into `network`.

    `log_likelihood` is that of `network`. `objective` adds the log-prior, and never falls if the E step is
    exact. `stop` is set on the last step.
    """

    number: int
    network: Network
    log_likelihood: float
    objective: float
    largest_change: float
    counts: Mapping[str, Floats]
    previous: Network
    previous_log_likelihood: float
    settings: EmSettings
    stop: Stop | None

    @property
    def is_final(self) -> bool:
        """Whether more steps would change nothing that matters."""
        return self.stop in (Stop.COUNTED, Stop.CONVERGED, Stop.STALLED)

    @property
    def reason(self) -> str:
        """Why the run ended here, as a sentence; empty if it goes on."""
        steps, tolerance = counted(self.number, "step"), self.settings.tolerance
        if self.stop is Stop.COUNTED:
            return "The data have no gaps, so one counting pass gave the answer."
        if self.stop is Stop.CONVERGED:
            return f"Converged after {steps}: no probability moved by as much as {tolerance:g}."
        if self.stop is Stop.STALLED:
            return (
                f"Stopped after {steps}: the last {_PATIENCE} brought no better fit, only the E step's noise."
            )
        if self.stop is Stop.MAX_STEPS:
            return (
                f"Stopped at the limit of {steps}, not yet converged: a probability still moved by "
                f"{self.largest_change:.2g}, and the tolerance is {tolerance:g}."
            )
        return ""


def em(
    network: Network | Dag,
    data: Data,
    *,
    seed: int | None = 0,
    max_steps: int = EmSettings.max_steps,
    tolerance: float = EmSettings.tolerance,
    pseudo_count: float = 0.0,
    prior_weight: float = 0.0,
    start: str = EmSettings.start,
    locked: Names = (),
    propagator: str = "junction-tree",
) -> Run[EmStep]:
    """Learn the tables of `network` from `data`, in which any cell may be a gap, by maximum likelihood.

    The E step spreads each row over the ways of filling its gaps, in proportion to their probability under
    the present tables, and adds up the expected counts. The M step divides each row of counts by its sum.
    Complete data need one step. A CPT row with no cases is uniform, and a table about which the data say
    nothing is kept. For tables that rule out no new case, see `fit`.

    Parameters
    ----------
    network
        The graph, with or without tables. A node with no column is hidden.
    data
        The cases. No row is dropped.
    seed
        Fixes a random start. EM climbs to a local maximum, so with hidden nodes try several.
    max_steps, tolerance
        The run ends when no probability moves by as much as `tolerance`, or else after `max_steps`.
    pseudo_count
        The cases added to every cell.
    prior_weight
        The number of cases that each row of the current tables is worth.
    start
        "random", "current" or "auto". The last is random, unless the current tables give a meaning to the
        states of a hidden node: a random start would find those states in any order.
    locked
        The nodes that keep their tables.
    propagator
        "junction-tree" is exact. "loopy" and "sampling" are approximate, and may never settle, so they
        also stop once the fit has ceased to improve.

    Returns
    -------
    Run
        One `EmStep` for each step. The last has the `.network`, and the `.reason` for stopping.
    """
    nodes = as_names(locked, "locked")
    settings = EmSettings(seed, max_steps, tolerance, pseudo_count, prior_weight, start, nodes, propagator)
    return run_em(as_model(network, "network"), as_dataset(data), settings)


def run_em(network: Network | Dag, data: Dataset, settings: EmSettings) -> Run[EmStep]:
    """`em`, with the keywords as one value."""
    climb = _Climb(to_learn_from(data, network, settings.locked), data, settings)
    return Run(climb.steps(), total=1 if climb.is_complete else settings.planned_steps)


class _Climb:
    def __init__(self, network: Network, data: Dataset, settings: EmSettings) -> None:
        network.require_cpts(network.dag.in_order(settings.locked))
        self.codes, self.weights = data.codes_for(network), data.weights
        if not data.total_weight:
            raise DataError("The data have no rows to learn from. Open or sample some first.")
        self.settings = settings
        self.is_complete = self.codes.min() >= 0
        self.flat = FlatTables(network)
        coverage = Coverage(network, self.codes, self.weights)
        refuse_near_names(network, coverage.hidden, data)
        self.kept = {*settings.locked, *coverage.uninformed}
        self.free = ~self.flat.mask(self.kept)
        with_prior = set(network.nodes) - self.kept if settings.has_prior else ()
        self.prior = self.flat.join({node: pseudo_counts(network, node, settings) for node in with_prior})
        # Not the seed itself, or a truth that was made at random with the same seed would be the start.
        start_seed, self.propagator_seed = spawn_seeds(settings.seed, 2)
        self.start = first_tables(network, coverage, settings, start_seed)

    def steps(self) -> Iterator[EmStep]:
        flat, settings = self.flat, self.settings
        expect = self._e_step()
        network, expected = self._with_every_row(self.start, expect)
        cells = flat.join(network.cpts)
        with_prior = np.flatnonzero(self.prior)
        best, best_number = -np.inf, 0
        for number in range(1, settings.max_steps + 1):
            previous, counts, before = network, expected.counts, expected.log_likelihood
            new_cells = np.where(self.free, flat.normalised(flat.join(counts) + self.prior), cells)
            change = float(np.abs(new_cells - cells).max())
            cells = new_cells
            # The next step's E pass, made now because it also gives this step's log-likelihood.
            network, expected = self._with_every_row(flat.network(cells), expect)
            fit = expected.log_likelihood
            objective = fit + _weighted_logs(self.prior[with_prior], cells[with_prior])
            if objective > best:
                best, best_number = objective, number
            stop = self._stop(number, change, number - best_number)
            yield EmStep(number, network, fit, objective, change, counts, previous, before, settings, stop)
            if stop:
                return

    def _stop(self, number: int, change: float, steps_since_best: int) -> Stop | None:
        if self.is_complete:
            return Stop.COUNTED
        if change < self.settings.tolerance:
            return Stop.CONVERGED
        if steps_since_best >= _PATIENCE and not propagator(self.settings.propagator).exact:
            return Stop.STALLED
        return Stop.MAX_STEPS if number == self.settings.max_steps else None

    def _e_step(self) -> Callable[[Network], Expectation]:
        if not self.is_complete:
            prepare = propagator(self.settings.propagator).prepare
            return prepare(self.start, self.codes, self.weights, self.propagator_seed).expected_counts
        counts = family_counts(self.start, self.codes, self.weights)
        seen = self.flat.join(counts)

        def expect(network: Network) -> Expectation:
            cells = self.flat.join(network.cpts)
            return Expectation(counts, _weighted_logs(seen, cells), float(seen[cells == 0].sum()))

        return expect

    def _with_every_row(
        self, network: Network, expect: Callable[[Network], Expectation]
    ) -> tuple[Network, Expectation]:
        """A zero never moves in EM, so tables that rule out a row would silently drop it. They are blurred.

        That can happen at the start, and after an approximate E step.
        """
        if not (expected := expect(network)).impossible:
            return network, expected
        tables = {node: t if node in self.kept else blurred(t) for node, t in network.cpts.items()}
        network = self.flat.network(self.flat.join(tables))
        if not (expected := expect(network)).impossible:
            return network, expected
        ruled_out = np.isinf(Rows(network, self.codes).log_likelihoods(network))
        rows = np.flatnonzero(ruled_out if self.weights is None else ruled_out & (self.weights > 0))
        if not rows.size:
            raise DataError(
                "The approximate E step found no way to complete some rows. Use the junction tree."
            )
        culprits = [node for node in self.settings.locked if not network.cpt(node).all()]
        raise DataError(
            f"Row {rows[0] + 1:,} of the data is impossible under the locked tables of {listing(culprits)}. "
            "Unlock them, or correct the row."
        )


def _weighted_logs(weights: Floats, probabilities: Floats) -> float:
    """The sum of weight × ln(probability), over the probabilities that are not 0."""
    return float((weights * np.log(np.where(probabilities > 0, probabilities, 1))).sum())

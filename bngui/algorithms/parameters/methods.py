"""EM beside the two short cuts that it replaces, so that their bias can be seen."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from bngui.algorithms.data.sampling import sample
from bngui.algorithms.parameters.counts import family_counts, pseudo_counts
from bngui.algorithms.parameters.em import EmStep, run_em
from bngui.algorithms.parameters.laboratory import Laboratory
from bngui.algorithms.parameters.tables import normalised
from bngui.core.arrays import Floats
from bngui.core.errors import SettingError
from bngui.core.network import Network
from bngui.data.forgetting import Forgetting, Way

EM, COMPLETE_CASES, AVAILABLE_CASES = METHODS = ("EM", "Complete cases", "Available cases")
_ROWS_TRIED = 2_000


@dataclass(frozen=True, eq=False)
class Estimate:
    """One method's tables, and the counts that they came from."""

    network: Network
    counts: Mapping[str, Floats]
    distance: float | None

    @property
    def cases(self) -> float:
        """The weight of the rows that a table used, on average."""
        return float(np.mean([table.sum() for table in self.counts.values()]))


@dataclass(frozen=True, eq=False)
class Comparison:
    """An estimate for each of `METHODS`, and the last step of EM."""

    laboratory: Laboratory
    estimates: Mapping[str, Estimate]
    last: EmStep


def compare_methods(lab: Laboratory) -> Comparison:
    """*Complete cases* keeps only the rows with no gap at all. *Available cases* keeps, for each table, the
    rows with no gap in that node and its parents. All three methods use the same prior and the same locks."""
    # The network's own tables are usually the truth, and starting there would flatter EM.
    settings = replace(lab.settings, start="random") if lab.settings.start == "auto" else lab.settings
    last, _ = lab.matched(run_em(lab.network, lab.data, settings).finish())
    estimates = {
        EM: Estimate(last.network, last.counts, lab.distance(last.network)),
        **dict(_short_cuts(lab)),
    }
    return Comparison(lab, estimates, last)


def telling_rule(truth: Network, node: str, way: Way) -> Forgetting:
    """A way of forgetting `node` that is strong enough to show what it does: it goes by a commonest state.

    The other column is a child if possible, since conditioning on a parent would not bias the node's table.
    """
    if way in (Way.RANDOM, Way.HIDDEN):
        return Forgetting(way, (node,), share=0.5)
    candidates = [node] if way is Way.BY_VALUE else [*truth.dag.children(node), *truth.dag.parents(node)]
    if not candidates:
        raise SettingError("This node has no neighbour for its gaps to depend on. Choose another node.")
    cause = candidates[0]
    commonest = sample(truth, _ROWS_TRIED).columns_for(truth)[cause].counts().argmax()
    return Forgetting(
        way, (node,), 0.8, "" if way is Way.BY_VALUE else cause, (truth.states(cause)[commonest],)
    )


def _short_cuts(lab: Laboratory) -> Iterator[tuple[str, Estimate]]:
    network, weights = lab.network, lab.data.weights
    codes = lab.data.codes_for(network)
    whole = codes.min(axis=0) >= 0
    kept = {
        COMPLETE_CASES: (codes[:, whole], None if weights is None else weights[whole]),
        AVAILABLE_CASES: (codes, weights),
    }
    free = [node for node in network.nodes if node not in lab.settings.locked]
    for method, rows in kept.items():
        counts = family_counts(network, *rows)
        fitted = network.with_cpts(
            {n: normalised(counts[n] + pseudo_counts(network, n, lab.settings)) for n in free}
        )
        yield method, Estimate(fitted, counts, lab.distance(fitted))

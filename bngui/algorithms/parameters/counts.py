"""Counting cases for each table, and the pseudo-counts that a prior adds."""

from collections.abc import Iterable

import numpy as np

from bngui.algorithms.parameters.settings import EmSettings
from bngui.algorithms.structure.counting import Counter
from bngui.core.arrays import Floats
from bngui.core.dag import Dag
from bngui.core.network import DEFAULT_STATES, Network
from bngui.core.progress import checkpoint
from bngui.data.dataset import Codes, Dataset
from bngui.data.matching import match_columns


def family_counts(
    network: Network, codes: Codes, weights: Floats | None, nodes: Iterable[str] | None = None
) -> dict[str, Floats]:
    """For each node, the weight of the rows in each cell of its table; rows with a gap there are skipped."""
    counter = Counter(codes, network.cardinalities, weights)
    counts = {}
    for node in network.nodes if nodes is None else nodes:
        checkpoint()
        counts[node] = counter.table(list(map(network.dag.index, network.dag.family(node))))
    return counts


def pseudo_counts(network: Network, node: str, settings: EmSettings) -> Floats:
    """`pseudo_count` in every cell, and `prior_weight` cases in every row, spread as its current CPT."""
    cells = np.full(network.table_shape(node), float(settings.pseudo_count))
    if settings.prior_weight and network.has_cpt(node):
        cells += settings.prior_weight * network.cpt(node)
    return cells


def with_states_of(data: Dataset, model: Network | Dag) -> Network:
    """`model`, in which each node that was never given states or numbers takes the states of its column."""
    network = Network(model) if isinstance(model, Dag) else model
    in_tables = {member for node in network.cpts for member in network.dag.family(node)}
    blank = [n for n in network.nodes if n not in in_tables and network.states(n) == DEFAULT_STATES]
    if not blank:
        return network
    columns = match_columns(data.columns, network.nodes)
    states = {node: columns[node].states for node in blank if node in columns and columns[node].states}
    if not isinstance(model, Dag):
        states = {n: s for n, s in states.items() if not {k.casefold() for k in s} <= set(DEFAULT_STATES)}
    return Network(network.dag, {**network.all_states, **states}, network.cpts) if states else network

"""Whatever the edits, a network's tables are those that its nodes say, and it is saved whole."""

import numpy as np
import pytest

from bngui import BnguiError, Dag, Document, Intervals, Network
from bngui.algorithms.editing import arcs
from bngui.algorithms.editing.bounds import as_intervals, with_bounds
from bngui.algorithms.parameters.gates import deterministic_gate, noisy_gate
from bngui.algorithms.parameters.tables import random_cpt
from bngui.formats.networks import native, xdsl


def edited(network, rng):
    node, other = map(str, rng.choice(network.nodes, 2, replace=False))
    states = [str(state) for state in rng.permutation(network.states(node))]
    intervals = network.intervals(node)
    cuts = sorted(rng.choice(9, rng.integers(1, 4), replace=False).tolist())
    fresh = f"new {rng.integers(10**6)}"
    edits = [
        lambda: arcs.with_arc(network, other, node),
        lambda: arcs.with_arc(network, node, other),
        lambda: arcs.without(network, arcs=network.dag.arcs[:1]),
        lambda: arcs.with_parent_order(network, node, network.dag.parents(node)[::-1]),
        lambda: network.renamed({node: fresh}, {node: {states[0]: fresh}}),
        lambda: network.with_cpts({node: noisy_gate(network, node)}),
        lambda: network.with_cpts({node: deterministic_gate(network, node, "sum")}),
        lambda: network.with_cpts({node: random_cpt(network, node, rng)}),
        lambda: network.with_domain(node, intervals.in_order(states) if intervals else [*states[:3], fresh]),
        lambda: network.with_domain(node, states[:2]),
        lambda: network.with_domain(
            node, *(with_bounds(intervals, cuts, "left") if intervals else as_intervals(network.states(node)))
        ),
    ]
    try:
        return edits[rng.integers(len(edits))]()
    except BnguiError:  # a cycle, or a gate with no parents
        return network


@pytest.mark.filterwarnings("ignore::bngui.core.errors.BnguiWarning")
@pytest.mark.parametrize("seed", range(10))
def test_random_edits(seed):
    rng = np.random.default_rng(seed)
    network = Network(Dag.parse("A -> B <- C -> D"), {"A": Intervals.cut_at([1, 2])})
    network = network.with_cpts({node: random_cpt(network, node, rng) for node in network.nodes})
    for _ in range(40):
        network = edited(network, rng)
        for node in map(network.node, network.nodes):
            table = network.cpt(node.name)
            assert table.shape == network.table_shape(node.name)
            assert table.sum(axis=-1) == pytest.approx(1)
            assert np.array_equal(table, node.gate.table() if node.gate else node.rule)
        assert native.read(native.write(Document(network=network))).network == network
        back = xdsl.read(xdsl.write(Document(network=network))).network
        assert list(map(back.node, network.nodes)) == list(map(network.node, network.nodes))

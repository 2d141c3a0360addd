"""The gates with which a node starts, before the user has said anything about its causes."""

import numpy as np

from bngui.core.cpt import normalised
from bngui.core.errors import NetworkError
from bngui.core.gates import Deterministic, Levels, NoisyMax, usual_levels
from bngui.core.network import Network

FIRST_STRENGTH = 0.8


def deterministic_gate(network: Network, node: str, function: str) -> Deterministic:
    """The gate by which the node is surely a function of its parents, such as their "or"."""
    return Deterministic.of(function, _parent_states(network, node), network.states(node))


def noisy_gate(network: Network, node: str) -> NoisyMax:
    """The node's noisy-MAX; or else a new one, in which every cause acts 8 times in 10 and nothing leaks.

    >>> from bngui import Dag
    >>> noisy_gate(Network(Dag.parse("A -> E <- B")), "E").table()[..., 1].round(2).tolist()
    [[0.0, 0.8], [0.8, 0.96]]
    """
    gate = network.node(node).gate
    if isinstance(gate, NoisyMax):
        return gate
    levels = usual_levels(network.states(node))
    off = np.equal(levels, 0).astype(np.float64)
    acting = (1 - FIRST_STRENGTH) * off + FIRST_STRENGTH * normalised(1 - off)
    causes = [
        np.array([acting if level else off for level in usual_levels(states)]).round(12)
        for states in _parent_states(network, node)
    ]
    return NoisyMax(causes, off, levels)


def with_levels(gate: NoisyMax, levels: Levels) -> NoisyMax:
    """The gate with the node's states ranked anew. Each cause reaches each level as often as it did.

    >>> with_levels(NoisyMax([[[1, 0], [0.2, 0.8]]], [0.9, 0.1]), (1, 0)).leak
    (0.1, 0.9)
    """
    places = [gate.levels.index(level) for level in levels]
    causes = [np.array(cause)[:, places] for cause in gate.causes]
    return NoisyMax(causes, np.array(gate.leak)[places], levels)


def _parent_states(network: Network, node: str) -> list[tuple[str, ...]]:
    if len(network.table_shape(node)) == 1:
        raise NetworkError(f"{node} has no parents for a gate to combine. Draw an arc into it first.")
    return [network.states(parent) for parent in network.dag.parents(node)]

"""Setting a node by intervention, which cuts it off from its causes."""

from collections.abc import Mapping
from dataclasses import replace

from bngui.core.coercion import as_network
from bngui.core.dag import Arc, Dag
from bngui.core.evidence import likelihoods
from bngui.core.kinds import as_mapping
from bngui.core.network import Network


def cut_arcs(dag: Dag, nodes: Mapping[str, object]) -> list[Arc]:
    return [(parent, node) for node in nodes for parent in dag.parents(node)]


def intervened(network: Network, settings: Mapping[str, str | float]) -> Network:
    """The network under do(node = state): each such node loses its parents and takes its state for certain.

    Seeing wet grass makes rain likelier; wetting the grass does not (Pearl, *Causality*, section 1.3).
    """
    network = as_network(network)
    settings = as_mapping(settings, "settings")
    if not settings:
        return network
    certain = [
        replace(network.node(node), rule=likelihoods(network, node, value))
        for node, value in settings.items()
    ]
    dag = network.dag.without_arcs(cut_arcs(network.dag, settings))
    return network.with_nodes(certain, dag)

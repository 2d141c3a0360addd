"""Setting a node by intervention, which cuts it off from its causes.

Seeing wet grass makes rain likelier; wetting the grass does not. An observation tells about a node's causes
as well as its effects. An intervention, written do(X = x), overrules the causes, so the arcs into X are cut
and only its effects respond. All other tables stay as they were.

This predicts what would really happen only if the arcs point from causes to effects, and no common cause has
been left out.

References
----------
Pearl, J. (2009). *Causality: Models, Reasoning, and Inference*, 2nd edition, section 1.3. Cambridge
University Press.
"""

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

    Parameters
    ----------
    network
        Its arcs are taken to be causal.
    settings
        By node, the state that it is forced into, or a number for a numeric node.

    Returns
    -------
    Network
        Any question put to it is answered under the intervention.

    Examples
    --------
    Half of the people smoke, and giving them all bronchitis does not change that:

    >>> forced = intervened(bngui.example("asia"), {"bronc": "yes"})
    >>> forced.dag.parents("bronc")
    ()
    >>> bngui.JunctionTree(forced).marginals()["smoke"].round(2).tolist()
    [0.5, 0.5]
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

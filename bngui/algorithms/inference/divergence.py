"""How far one network's distribution is from another's."""

from functools import lru_cache

import numpy as np

from bngui.algorithms.inference.junction_tree import JunctionTree
from bngui.core.arrays import Floats
from bngui.core.coercion import as_network
from bngui.core.errors import NetworkError
from bngui.core.network import Network
from bngui.core.wording import listing


def kl_divergence(true: Network, other: Network) -> float:
    """KL(true ‖ other) in nats: exact, and infinite if `other` rules out something that can happen.

    The graphs may differ; nodes and states are matched by name. Each family of `other` needs only its
    own joint in `true`, never the full joint.
    """
    true = as_network(true, "true")
    other = as_network(other, "other")
    true.require_cpts()
    other.require_cpts()
    ours, theirs = ({node: set(states) for node, states in net.all_states.items()} for net in (true, other))
    if differing := [node for node in {**ours, **theirs} if ours.get(node) != theirs.get(node)]:
        raise NetworkError(
            f"Networks are compared over the same nodes and states, but these differ in {listing(differing)}."
        )
    tree, families, total = _own_terms(true)
    for node in other.nodes:
        family, table = other.dag.family(node), other.cpt(node)
        for axis, member in enumerate(family):
            if true.states(member) != other.states(member):
                table = table.take([other.state_index(member, state) for state in true.states(member)], axis)
        total -= _expected_log(
            families[node] if family == true.dag.family(node) else tree.joint(family), table
        )
    return max(total, 0.0)


@lru_cache(maxsize=4)
def _own_terms(true: Network) -> tuple[JunctionTree, dict[str, Floats], float]:
    """What depends on the truth alone, which is compared with one network after another."""
    tree = JunctionTree(true)
    families = tree.family_posteriors()
    return tree, families, sum(_expected_log(families[node], true.cpt(node)) for node in true.nodes)


def _expected_log(joint: Floats, table: Floats) -> float:
    possible = joint > 0
    with np.errstate(divide="ignore"):
        return float((joint[possible] * np.log(table[possible])).sum())

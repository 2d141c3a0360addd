"""A node's Markov blanket."""

from bngui.core.coercion import as_dag
from bngui.core.dag import Dag
from bngui.core.network import Network


def markov_blanket(dag: Dag | Network, node: str) -> set[str]:
    """The node's parents, its children, and its children's other parents.

    Once these are observed, no other node tells anything more about `node`, and no smaller set does that.

    >>> sorted(markov_blanket(Dag.parse("A -> C <- B; C -> D"), "A"))
    ['B', 'C']
    """
    dag = as_dag(dag)
    here = dag.index(node)
    members = {*dag.parent_indices[here], *dag.child_indices[here]}
    for child in dag.child_indices[here]:
        members.update(dag.parent_indices[child])
    return {dag.nodes[member] for member in members if member != here}

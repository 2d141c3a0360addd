"""A node's Markov blanket: all that need be known to predict it.

Observing a node's parents blocks every path that comes down to it. Observing its children blocks the chains
through them, but each child is also a collider, which now lets its other parents through. Observing those
co-parents too shuts the node off from the rest of the graph. That is why a Gibbs sampler looks only at the
blanket, and why the blanket of a class is the ideal set of features.

References
----------
Pearl, J. (1988). *Probabilistic Reasoning in Intelligent Systems: Networks of Plausible Inference*. Morgan
Kaufmann.
"""

from bngui.core.coercion import as_dag
from bngui.core.dag import Dag
from bngui.core.network import Network


def markov_blanket(dag: Dag | Network, node: str) -> set[str]:
    """The node's parents, its children, and its children's other parents.

    Parameters
    ----------
    dag
        A graph, or a network.
    node
        The node to shield.

    Returns
    -------
    set of str
        The smallest set that d-separates `node` from all the others. It may hold latent nodes.

    Examples
    --------
    >>> sorted(markov_blanket(Dag.parse("A -> C <- B; C -> D"), "A"))
    ['B', 'C']

    References
    ----------
    Pearl, J. (1988). *Probabilistic Reasoning in Intelligent Systems: Networks of Plausible Inference*.
    Morgan Kaufmann.
    """
    dag = as_dag(dag)
    here = dag.index(node)
    members = {*dag.parent_indices[here], *dag.child_indices[here]}
    for child in dag.child_indices[here]:
        members.update(dag.parent_indices[child])
    return {dag.nodes[member] for member in members if member != here}

"""Networks made by chance."""

from collections import Counter
from itertools import islice

from bngui.algorithms.editing.names import node_names
from bngui.algorithms.parameters.tables import with_random_cpts
from bngui.core.dag import Dag
from bngui.core.errors import SettingError, TooLargeError
from bngui.core.kinds import as_whole
from bngui.core.limits import MAX_NETWORK_CELLS, MAX_NODES, MAX_STATES
from bngui.core.network import DEFAULT_STATES, Network
from bngui.core.seeds import generator, spawn_seeds


def random_dag(nodes: int, arcs: int, *, max_parents: int = 3, seed: int | None = None) -> Dag:
    """A graph with exactly so many nodes and arcs, connected if there are arcs enough."""
    if not 1 <= nodes <= MAX_NODES or max_parents < 0:
        raise SettingError(f"A random graph needs 1 to {MAX_NODES:,} nodes, and a parent limit of 0 or more.")
    room = [min(place, max_parents) for place in range(nodes)]
    if not 0 <= arcs <= sum(room):
        raise SettingError(
            f"{nodes} nodes with at most {max_parents} parents each "
            f"can have 0 to {sum(room):,} arcs, not {arcs:,}."
        )
    rng = generator(seed)
    names = list(islice(node_names(), nodes))
    order = [names[i] for i in rng.permutation(nodes)]
    # Each node gets a first parent before any gets a second, which joins them all.
    firsts = [place for place in range(nodes) if room[place]]
    others = [place for place in range(nodes) for _ in range(room[place] - 1)]
    rng.shuffle(firsts)
    rng.shuffle(others)
    counts = Counter([*firsts, *others][:arcs])
    pairs = [(order[i], order[j]) for j in sorted(counts) for i in rng.choice(j, counts[j], replace=False)]
    return Dag(names, pairs)


def random_network(
    nodes: int, arcs: int, *, states: int = 2, max_parents: int = 3, seed: int | None = None
) -> Network:
    """A random graph with `states` states a node, and each row of each CPT drawn uniformly."""
    nodes = as_whole(nodes, "nodes")
    arcs = as_whole(arcs, "arcs")
    states = as_whole(states, "states")
    max_parents = as_whole(max_parents, "max_parents")
    if not 1 <= states <= MAX_STATES:
        raise SettingError(f"A node can have 1 to {MAX_STATES:,} states, not {states:,}.")
    graph_seed, table_seed = spawn_seeds(seed, 2)
    dag = random_dag(nodes, arcs, max_parents=max_parents, seed=graph_seed)
    if sum(states ** len(dag.family(node)) for node in dag.nodes) > MAX_NETWORK_CELLS:
        raise TooLargeError(
            f"The tables would hold more than {MAX_NETWORK_CELLS:,} cells. Ask for fewer states or parents."
        )
    names = DEFAULT_STATES if states == 2 else tuple(f"s{k + 1}" for k in range(states))
    return with_random_cpts(Network(dag, dict.fromkeys(dag.nodes, names)), table_seed)

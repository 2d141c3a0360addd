"""d-separation: the verdict, which always comes from reachability and never from a list of paths."""

from collections.abc import Container, Iterable
from itertools import combinations

from bngui.core.coercion import as_dag
from bngui.core.dag import Dag
from bngui.core.errors import GraphError
from bngui.core.kinds import Names, as_names
from bngui.core.network import Network
from bngui.core.wording import listing

_OBSERVED, _X, _Y = -1, 1, 2


def d_separated(dag: Dag | Network, x: Names, y: Names, given: Names = ()) -> bool:
    """Whether the nodes `given` block every path between the nodes `x` and the nodes `y`.

    A path is blocked at a chain (→ B →) or a fork (← B →) whose middle node is observed, and at a collider
    (→ B ←) that is not observed and has no observed descendant. If `x` and `y` are d-separated, they are
    independent given `given` whatever the tables hold (Pearl, 1988).

    >>> dag = Dag.parse("A -> C <- B; C -> D")
    >>> d_separated(dag, {"A"}, {"B"}), d_separated(dag, {"A"}, {"B"}, given={"D"})
    (True, False)
    """
    dag = as_dag(dag)
    return separated_indices(dag, *role_indices(dag, x, y, given))


def separated_indices(dag: Dag, x: Iterable[int], y: Iterable[int], given: Iterable[int]) -> bool:
    """`d_separated` by position in `dag.nodes`, unchecked, for inner loops."""
    # Keep only the ancestors of the three sets and cut the arcs out of observed nodes; X and Y are then
    # separated exactly if they fall apart (Darwiche, 2009). One climb from each set finds those pieces.
    parents = dag.parent_indices
    climber = [0] * len(parents)
    starts = [[*x], [*y]]
    for node in starts[0]:
        climber[node] = _X
    for node in starts[1]:
        climber[node] = _Y
    for node in given:
        climber[node] = _OBSERVED
        starts.append([node])
    # A climb that meets an earlier one takes over its piece, whose last label points to itself.
    taken_by = [*range(len(starts) + 1)]
    holding_x, holding_y = _X, _Y
    for label, queue in enumerate(starts, _X):
        for node in queue:
            for parent in parents[node]:
                other = climber[parent]
                if not other:
                    climber[parent] = label
                    queue.append(parent)
                elif other != label and other != _OBSERVED:
                    while other != label:
                        taken_by[other], other = label, taken_by[other]
                        holding_x = label if other == holding_x else holding_x
                        holding_y = label if other == holding_y else holding_y
                    if holding_x == holding_y:
                        return False
    return True


def connected_nodes(dag: Dag, x: Iterable[str], given: Iterable[str] = ()) -> set[str]:
    """Every unobserved node outside `x` that an open path joins to `x`."""
    sources, observed = node_indices(dag, x), node_indices(dag, given)
    _require_disjoint(dag, {"X": sources, "the observed set": observed})
    return set(dag.names(reached_indices(dag, sources, observed) - sources - observed))


def reached_indices(dag: Dag, sources: Iterable[int], observed: Container[int]) -> set[int]:
    """Every node that the Bayes ball touches from `sources`, observed or not."""
    seen = {(node, False) for node in sources}
    queue = list(seen)
    for node, from_parent in queue:
        for move in ball_moves(dag, node, from_parent, node in observed):
            if move not in seen:
                seen.add(move)
                queue.append(move)
    return {node for node, _ in seen}


def ball_moves(dag: Dag, node: int, from_parent: bool, observed: bool) -> list[tuple[int, bool]]:
    """Where the Bayes ball goes on from `node`, and whether it then comes from a parent (Shachter, 1998)."""
    moves = [] if observed else [(child, True) for child in dag.child_indices[node]]
    if from_parent == observed:
        moves += [(parent, False) for parent in dag.parent_indices[node]]
    return moves


def node_indices(dag: Dag, nodes: Names, name: str = "nodes") -> set[int]:
    """The nodes by position. `name` is what an error calls the argument."""
    return set(map(dag.index, as_names(nodes, name)))


def role_indices(dag: Dag, x: Names, y: Names, given: Names = ()) -> tuple[set[int], set[int], set[int]]:
    """The three sets of a question by position, checked."""
    xs = node_indices(dag, x, "x")
    ys = node_indices(dag, y, "y")
    zs = node_indices(dag, given, "given")
    if not (xs and ys):
        raise GraphError(f"{'Y' if xs else 'X'} is empty. Put at least one node in each of X and Y.")
    if not (xs.isdisjoint(ys) and xs.isdisjoint(zs) and ys.isdisjoint(zs)):
        _require_disjoint(dag, {"X": xs, "Y": ys, "the observed set": zs})
    return xs, ys, zs


def _require_disjoint(dag: Dag, roles: dict[str, set[int]]) -> None:
    for (first, some), (second, others) in combinations(roles.items(), 2):
        if both := sorted(some & others):
            raise GraphError(
                f"{listing(dag.names(both))} {'is' if len(both) == 1 else 'are'} in both {first} and "
                f"{second}. The sets must not overlap: give each node one role."
            )

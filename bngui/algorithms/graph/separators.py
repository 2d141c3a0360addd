"""Sets of nodes that d-separate X from Y: all the minimal ones, and a smallest."""

from collections.abc import Iterable, Iterator, Sequence

from bngui.algorithms.graph.separation import node_indices, role_indices
from bngui.core.coercion import as_dag
from bngui.core.dag import Dag, reach
from bngui.core.kinds import Names
from bngui.core.network import Network
from bngui.core.progress import checkpoint
from bngui.core.results import ResultIterator
from bngui.core.table import Field, Table
from bngui.core.wording import set_text


def minimal_separators(
    dag: Dag | Network, x: Names, y: Names, *, hidden: Names = ()
) -> ResultIterator[set[str]]:
    """Lazily, each set that d-separates `x` from `y` and has no member to spare. None holds a `hidden` node.

    If no separator exists there is nothing to yield; if nothing need be observed, the empty set is yielded.
    Minimal does not mean smallest: see `smallest_separator`. The method is Takata's (2010), on the moral
    graph of the ancestors of `x` and `y`.

    >>> dag = Dag.parse("R -> P -> X; R -> Q -> X; R -> Y")
    >>> [sorted(nodes) for nodes in minimal_separators(dag, {"X"}, {"Y"})]
    [['P', 'Q'], ['R']]
    """
    return ResultIterator(_Cuts(as_dag(dag), x, y, hidden).minimal(), _sets_table)


def smallest_separator(dag: Dag | Network, x: Names, y: Names, *, hidden: Names = ()) -> set[str] | None:
    """A separator with the fewest nodes, found as a minimum cut; `None` if no separator exists."""
    return _Cuts(as_dag(dag), x, y, hidden).smallest()


def _sets_table(sets: Sequence[set[str]]) -> Table:
    rows = [(set_text(sorted(nodes)), len(nodes)) for nodes in sets]
    return Table("Minimal sets", [Field("nodes", "Nodes"), Field("size", "Size", ",")], rows)


class _Cuts:
    """Vertex cuts of the ancestral moral graph. A set of nodes is an integer with one bit for each."""

    def __init__(self, dag: Dag, x: Names, y: Names, hidden: Names) -> None:
        xs, ys, _ = role_indices(dag, x, y)
        self._dag, self._x, self._y = dag, _bits(xs), _bits(ys)
        self._uncuttable = _bits(node_indices(dag, hidden, "hidden")) | self._x | self._y
        self._uncuttable |= _bits(map(dag.index, dag.latent))
        self._around = dict.fromkeys(sorted(xs | ys | reach(dag.parent_indices, xs | ys)), 0)
        for node in self._around:
            family = (node, *dag.parent_indices[node])
            married = _bits(family)
            for member in family:
                self._around[member] |= married

    def minimal(self) -> Iterator[set[str]]:
        # Each node of the cut nearest to X's side either stays in the cut or joins that side.
        stack = [(self._x, 0)]
        while stack:
            checkpoint()
            side, staying = stack.pop()
            side, rim = self._spread(side, self._uncuttable)
            if side & self._y:
                continue
            cut = self._spread(self._y, ~rim)[1]
            if staying & ~cut:
                continue
            yield set(self._dag.names(_members(cut)))
            if cut != rim:
                side = self._spread(side, ~cut)[0]
            for node in _members(cut & ~staying):
                stack.append((side | 1 << node, staying))
                staying |= 1 << node

    def smallest(self) -> set[str] | None:
        if next(self.minimal(), None) is None:
            return None
        import networkx as nx

        # A node is a pipe from 2i to 2i + 1 that carries one unit; an edge has no limit.
        pipes: nx.DiGraph[int] = nx.DiGraph()
        source, sink = -1, -2
        pipes.add_edges_from((source, 2 * node) for node in _members(self._x))
        pipes.add_edges_from((2 * node + 1, sink) for node in _members(self._y))
        for node, around in self._around.items():
            checkpoint()
            pipes.add_edge(
                2 * node, 2 * node + 1, **({} if self._uncuttable >> node & 1 else {"capacity": 1})
            )
            pipes.add_edges_from((2 * node + 1, 2 * other) for other in _members(around) if other != node)
        near, far = nx.minimum_cut(pipes, source, sink, flow_func=nx.flow.edmonds_karp)[1]
        return {self._dag.nodes[node] for node in self._around if 2 * node in near and 2 * node + 1 in far}

    def _spread(self, start: int, through: int) -> tuple[int, int]:
        """The nodes reached from `start` by way of `through`, and their other neighbours."""
        inside, fresh, touched = start, start, 0
        while fresh:
            for node in _members(fresh):
                touched |= self._around[node]
            fresh = touched & through & ~inside
            inside |= fresh
        return inside, touched & ~inside


def _bits(nodes: Iterable[int]) -> int:
    return sum([1 << node for node in nodes])


def _members(bits: int) -> Iterator[int]:
    while bits:
        node = bits.bit_length() - 1
        bits ^= 1 << node
        yield node

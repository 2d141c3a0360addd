"""The facts of order 0 and 1 from which the separator rules reason."""

from collections import defaultdict

from bngui.algorithms.graph.separation import connected_nodes
from bngui.algorithms.structure.discovery.masks import mask_of
from bngui.core.dag import Dag

NOTHING = -1


class Known:
    """What has been established so far. A pair that was never tested is in neither set."""

    def __init__(self) -> None:
        self._independent: defaultdict[tuple[int, int], int] = defaultdict(int)
        self._dependent: defaultdict[tuple[int, int], int] = defaultdict(int)

    def learn(self, independent: bool, x: int, y: int, given: int = NOTHING) -> None:
        facts = self._independent if independent else self._dependent
        facts[x, given] |= 1 << y
        facts[y, given] |= 1 << x

    def independent(self, of: int, given: int = NOTHING) -> int:
        """The mask of the variables that are known to be independent of `of`."""
        return self._independent.get((of, given), 0)

    def dependent(self, on: int, given: int = NOTHING) -> int:
        return self._dependent.get((on, given), 0)


class KnownFromGraph(Known):
    """Every fact about the nodes `names` of a graph, each worked out when a rule first asks for it."""

    def __init__(self, dag: Dag, names: tuple[str, ...]) -> None:
        super().__init__()
        self._dag = dag
        self._names = names

    def independent(self, of: int, given: int = NOTHING) -> int:
        others = (1 << len(self._names)) - 1 & ~mask_of({of, given} - {NOTHING})
        return others & ~self.dependent(of, given)

    def dependent(self, on: int, given: int = NOTHING) -> int:
        if (on, given) not in self._dependent:
            observed = [] if given == NOTHING else [self._names[given]]
            reached = connected_nodes(self._dag, [self._names[on]], observed)
            self._dependent[on, given] = mask_of(i for i, name in enumerate(self._names) if name in reached)
        return self._dependent[on, given]

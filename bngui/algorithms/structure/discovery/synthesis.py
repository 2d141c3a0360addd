"""Synthesis: a graph that fits a list of facts, or the facts that contradict each other.

Adding an arc can only turn an independence into a dependence. So the search adds arcs, strikes out those
that would break a stated independence, and gives up on a branch when even all the remaining arcs together
could not make a stated dependence. Of the graphs that fit, it prefers the one with the most arcs: what was
not said to be independent is dependent, wherever it can be.
"""

from collections.abc import Iterator, Sequence

from bngui.algorithms.structure.discovery.axioms import Fact, fact_about, refutes
from bngui.algorithms.structure.discovery.masks import lowest, mask_of, variables_in
from bngui.algorithms.structure.discovery.oracle import GraphOracle, Grounds, Query
from bngui.algorithms.structure.discovery.statement import Facts, Statement, parse_facts
from bngui.core.dag import Dag, reach
from bngui.core.errors import GraphError, TooLargeError
from bngui.core.progress import checkpoint

MAX_FACT_VARIABLES = 20
_EFFORT_TO_DECIDE = 3_000_000
_EFFORT_TO_IMPROVE = 100_000

Arcs = list[int]
"""For each variable, the mask of its children."""


class ContradictionError(GraphError):
    """No graph fits `facts`, which are as few as could be found and stand on `lines`."""

    def __init__(self, facts: Sequence[Statement], lines: Sequence[int]) -> None:
        self.facts = tuple(facts)
        self.lines = tuple(lines)
        named = "; ".join(f"{fact} (line {line})" for fact, line in zip(facts, lines, strict=True))
        super().__init__(
            f"These facts contradict each other, as no graph over the variables has them all: {named}. "
            "Drop or change one of them, or name a further variable that may be a common cause."
        )


class FactsOracle(GraphOracle):
    """Typed facts (see `parse_facts`). Whatever they leave open is answered from a graph that fits them."""

    def __init__(self, text: str) -> None:
        facts = parse_facts(text)
        super().__init__(synthesise(facts))
        self._lines = {
            (frozenset((fact.x, fact.y)), fact.given): line
            for fact, line in zip(facts.statements, facts.lines, strict=True)
        }

    def grounds(self, query: Query) -> Grounds:
        x, y, given, _ = self.statement(query, True)
        if line := self._lines.get((frozenset((x, y)), given)):
            return Grounds(f"This is stated on line {line}.")
        return Grounds("This is not stated. It holds in the fullest graph found to fit the stated facts.")


def synthesise(facts: Facts) -> Dag:
    """A graph whose d-separations agree with every fact. If there is none, raise `ContradictionError`."""
    names = sorted(facts.variables)
    if len(names) > MAX_FACT_VARIABLES:
        raise TooLargeError(f"The facts name {len(names)} variables; the limit is {MAX_FACT_VARIABLES}.")
    search = _Search(names)
    arcs = search.fit(facts.statements, fullest=True)
    if arcs is None:
        core = search.core([], list(facts.statements))
        raise ContradictionError(core, [facts.lines[facts.statements.index(fact)] for fact in core])
    return Dag(
        facts.variables, [(names[a], names[b]) for a, row in enumerate(arcs) for b in variables_in(row)]
    )


class _Walks:
    """Where open walks lead among `arcs`. These may hold both directions of an edge, so this is no `Dag`."""

    def __init__(self, arcs: Arcs) -> None:
        self.children = arcs
        self.parents = _reversed(arcs)
        self._ends: dict[tuple[int, int], tuple[int, int]] = {}

    @property
    def effort(self) -> int:
        return len(self._ends) + len(self.children)

    def ends(self, start: int, given: int) -> tuple[int, int]:
        """The nodes that a walk from `start` could leave for a child, and those for a parent."""
        if (start, given) not in self._ends:
            down = up = new_down = new_up = 1 << start
            while new_down or new_up:
                falling = _union(self.children, new_down)
                rising = _union(self.parents, new_up) & ~given
                new_down = (falling & ~given | rising) & ~down
                new_up = (falling & given | rising) & ~up
                down = down | new_down
                up = up | new_up
            self._ends[start, given] = down, up
        return self._ends[start, given]

    def connect(self, fact: Fact) -> bool:
        return bool(self.ends(fact.x, fact.given)[0] >> fact.y & 1)

    def bridges(self, fact: Fact) -> Iterator[tuple[int, int]]:
        """Masks of tails and heads: any arc between them would connect the pair."""
        (x_down, x_up) = self.ends(fact.x, fact.given)
        (y_down, y_up) = self.ends(fact.y, fact.given)
        yield from ((x_down, y_up), (y_down, x_up))


class _Search:
    def __init__(self, names: Sequence[str]) -> None:
        self._index = {name: i for i, name in enumerate(names)}
        self._effort = 0

    def core(self, kept: list[Statement], rest: list[Statement]) -> list[Statement]:
        """A least part of `rest` that, with `kept`, fits no graph; found by halving (QuickXplain)."""
        if kept and self._is_contradictory(kept):
            return []
        if len(rest) == 1:
            return rest
        first = rest[: len(rest) // 2]
        second = rest[len(rest) // 2 :]
        needed = self.core(kept + first, second)
        return self.core(kept + needed, first) + needed

    def _is_contradictory(self, statements: Sequence[Statement]) -> bool:
        """When in doubt, no: the core is then larger than it need be, but still a contradiction."""
        self._effort = _EFFORT_TO_DECIDE - _EFFORT_TO_IMPROVE
        try:
            return self.fit(statements) is None
        except TooLargeError:
            return False

    def fit(self, statements: Sequence[Statement], fullest: bool = False) -> Arcs | None:
        facts: dict[bool, list[Fact]] = {True: [], False: []}
        for x, y, given, independent in sorted(statements):
            facts[independent].append(
                fact_about(self._index[x], self._index[y], mask_of(self._index[g] for g in given))
            )
        size = len(self._index)
        if refutes(facts[True], facts[False], size):
            return None
        stack = [([0] * size, [(1 << size) - 1 - (1 << a) for a in range(size)])]
        best = None
        most = -1
        enough = _EFFORT_TO_DECIDE
        while stack and self._effort < enough:
            checkpoint()
            arcs, allowed = stack.pop()
            walks = _Walks(arcs)
            unmet = self._narrow(walks, allowed, facts[True], facts[False])
            self._effort += walks.effort
            if unmet is None or _count(arcs) + _pair_count(allowed) <= most:
                continue
            if not unmet and _count(arcs) > most:
                if not fullest:
                    return arcs
                best = arcs
                most = _count(arcs)
                enough = self._effort + _EFFORT_TO_IMPROVE
            if any(allowed):
                stack += _branches(arcs, allowed, *_next_arc(walks, allowed, unmet))
        if best is None and stack:
            raise TooLargeError(
                "The facts leave too many graphs to try: none was found to fit, and none is ruled out. "
                "State more independences, or use fewer variables."
            )
        return best

    def _narrow(
        self, walks: _Walks, allowed: Arcs, apart: list[Fact], joined: list[Fact]
    ) -> list[Fact] | None:
        """Strike hopeless arcs from `allowed`. Give the dependences yet to make, or `None` if hopeless."""
        for fact in apart:
            if walks.connect(fact):
                return None
            for tails, heads in walks.bridges(fact):
                for tail in variables_in(tails):
                    allowed[tail] &= ~heads
        unmet = [fact for fact in joined if not walks.connect(fact)]
        if not unmet:
            return unmet
        utmost = _Walks([have | may for have, may in zip(walks.children, allowed, strict=True)])
        possible = all(map(utmost.connect, unmet))
        self._effort += utmost.effort
        return unmet if possible else None


def _next_arc(walks: _Walks, allowed: Arcs, unmet: list[Fact]) -> tuple[int, int]:
    """Best is an arc that makes a missing dependence, then one that starts to, then one with no rival."""
    everything = (1 << len(allowed)) - 1
    wishes: list[tuple[int, int]] = []
    if unmet:
        fact = min(unmet, key=lambda fact: fact.given.bit_count())
        wishes = [(1 << fact.x, 1 << fact.y), (1 << fact.y, 1 << fact.x), *walks.bridges(fact)]
        down, up = walks.ends(fact.x, fact.given)
        wishes += [(down, ~down), (~up & everything, up), (everything, up), (down, everything)]
    for tails, heads in wishes:
        for tail in variables_in(tails):
            if allowed[tail] & heads:
                return tail, lowest(allowed[tail] & heads)
    one_way = [row & ~back for row, back in zip(allowed, _reversed(allowed), strict=True)]
    return next((tail, lowest(row)) for rows in (one_way, allowed) for tail, row in enumerate(rows) if row)


def _branches(arcs: Arcs, allowed: Arcs, tail: int, head: int) -> list[tuple[Arcs, Arcs]]:
    """Without the arc, and with it."""
    without = list(allowed)
    without[tail] &= ~(1 << head)
    grown = list(arcs)
    left = list(without)
    grown[tail] |= 1 << head
    above = mask_of(reach([variables_in(row) for row in _reversed(arcs)], [tail]) | {tail})
    for below in reach([variables_in(row) for row in arcs], [head]) | {head}:
        left[below] &= ~above
    return [(arcs, without), (grown, left)]


def _union(rows: Arcs, mask: int) -> int:
    union = 0
    for variable in variables_in(mask):
        union |= rows[variable]
    return union


def _reversed(arcs: Arcs) -> Arcs:
    return [sum((row >> head & 1) << tail for tail, row in enumerate(arcs)) for head in range(len(arcs))]


def _count(arcs: Arcs) -> int:
    return sum(map(int.bit_count, arcs))


def _pair_count(arcs: Arcs) -> int:
    return _count([row | back for row, back in zip(arcs, _reversed(arcs), strict=True)]) // 2

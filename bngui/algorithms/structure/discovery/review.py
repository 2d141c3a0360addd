"""A finished search beside the truth: its wrong edges, and the test to which each can be traced."""

from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from bngui.algorithms.graph.equivalence import cpdag, differing_pairs
from bngui.algorithms.graph.hidden import inseparable_pairs
from bngui.algorithms.graph.meek import meek_closure
from bngui.algorithms.graph.separators import smallest_separator
from bngui.algorithms.structure.discovery.discovery import Discovery
from bngui.algorithms.structure.discovery.log import Arrow, Conflict, Log, Pair, Skip
from bngui.algorithms.structure.discovery.oracle import Query
from bngui.core.dag import Arc, Dag
from bngui.core.mixed_graph import MixedGraph
from bngui.core.progress import checkpoint
from bngui.document.constraints import Constraints


class Fault(StrEnum):
    """The kinds of `Differences`."""

    MISSING = "missing"
    EXTRA = "extra"
    REVERSED = "reversed"
    UNSETTLED = "unsettled"


class Cause(NamedTuple):
    """`position` is the moment of the search to look at."""

    text: str
    position: int


def is_wrong(log: Log, query: Query) -> bool:
    """Whether a test's verdict differs from d-separation in the true graph, if there is one."""
    return log.oracle.truly_separated(query) not in (None, log.answers[query] > log.alpha)


def faults(found: Discovery, truth: Dag) -> dict[Arc, Fault]:
    """By pair, in alphabetical order. With hidden nodes, only the skeleton is judged."""
    hidden = found.log.oracle.hidden
    inseparable = inseparable_pairs(truth, hidden) if hidden else ()
    links = [*truth.arcs, *((pair.a, pair.b) for pair in inseparable)]
    true = {(min(link), max(link)) for link in links if set(link).isdisjoint(hidden)}
    learned = set(found.skeleton)
    wrong = dict.fromkeys(sorted(true - learned), Fault.MISSING)
    wrong |= dict.fromkeys(sorted(learned - true), Fault.EXTRA)
    for pair in () if hidden else sorted(differing_pairs(found.graph, _true_class(truth, found.constraints))):
        turned = any(arc in found.arrows and not truth.has_arc(*arc) for arc in (pair, pair[::-1]))
        wrong.setdefault(pair, Fault.REVERSED if turned else Fault.UNSETTLED)
    return wrong


def _true_class(truth: Dag, constraints: Constraints) -> MixedGraph:
    """The best that tests and correct background knowledge can give."""
    pattern = cpdag(truth)
    known = tuple(arc for arc in pattern.undirected if constraints.objection(*arc[::-1]))
    rest = tuple(arc for arc in pattern.undirected if arc not in known)
    return meek_closure(MixedGraph(truth.nodes, pattern.directed + known, rest))


class Review:
    """Traces the `faults` of a finished search."""

    def __init__(self, found: Discovery, truth: Dag) -> None:
        self._found = found
        self._log = found.log
        self._truth = truth
        self._index = {name: i for i, name in enumerate(found.log.oracle.names)}
        self.faults = faults(found, truth)

    def cause(self, edge: Arc) -> Cause:
        checkpoint()
        if self.faults[edge] is Fault.MISSING:
            return self._removal(self._pair(*edge))
        if self.faults[edge] is Fault.EXTRA:
            return self._wrong_test(self._pair(*edge)) or self._untried(edge)
        return self._misdirection(edge)

    @cached_property
    def _places(self) -> dict[tuple[int, ...], list[int]]:
        """Where the log speaks of each pair, or of one variable."""
        places = defaultdict(list)
        for place, event in enumerate(self._log.events[: self._found.position]):
            if isinstance(event, tuple | Skip):
                places[event.about if isinstance(event, Skip) else event[:2]].append(place)
            elif isinstance(event, Arrow | Conflict):
                places[self._pair(*(event.arc if isinstance(event, Arrow) else event.edge))].append(place)
        return places

    def _pair(self, a: str, b: str) -> Pair:
        return self._index[min(a, b)], self._index[max(a, b)]

    def _removal(self, pair: Pair) -> Cause:
        position = self._log.removals[pair] + 1
        if pair not in self._log.separators:
            return Cause("Background knowledge forbids it.", position)
        return self._blame(self._log.separators[pair], position)

    def _blame(self, query: Query, position: int) -> Cause:
        trial = self._found.trial(query)
        fact = self._log.oracle.fact(query, trial.independent)
        return Cause(
            f"A test wrongly found {fact}." if trial.testable else f"{fact} was not testable.", position
        )

    def _wrong_test(self, pair: Pair) -> Cause | None:
        for place in self._places[pair]:
            if isinstance(query := self._log.events[place], tuple) and is_wrong(self._log, query):
                return self._blame(query, place + 1)
        return None

    def _untried(self, edge: Arc) -> Cause:
        """Every test of the pair was right, so a true separator was kept from it."""
        oracle = self._log.oracle
        pair = self._pair(*edge)
        needed = smallest_separator(self._truth, edge[:1], edge[1:], hidden=oracle.hidden) or set()
        untried = f"The separator {oracle.braced(sorted(needed))} was never tried"
        for place, skip in self._skips(pair):
            for inference in skip.inferences:
                if (z := oracle.names[inference.binding["z"]]) in needed:
                    why = f"the rule “{inference.rule.title}” set {oracle.label(z)} aside"
                    return Cause(f"{untried}: {why}.", place + 1)
        for end in edge:
            for z in sorted(needed):
                if self.faults.get((min(end, z), max(end, z))) is Fault.MISSING:
                    lost = self._removal(self._pair(end, z))
                    why = f"the edge {oracle.joined((end, z))} was lost"
                    return Cause(f"{untried}, as {why}. {lost.text}", lost.position)
        return Cause(f"{untried}.", max(self._places[pair], default=self._found.position - 1) + 1)

    def _skips(self, pair: Pair) -> Iterator[tuple[int, Skip]]:
        for place in (*self._places[pair], *self._places[pair[:1]], *self._places[pair[1:]]):
            if isinstance(event := self._log.events[place], Skip):
                yield place, event

    def _misdirection(self, edge: Arc) -> Cause:
        found = self._found
        position = max(self._places[self._pair(*edge)], default=found.position - 1) + 1
        arrow = found.arrows.get(edge) or found.arrows.get(edge[::-1])
        # A collider is gained or lost by what the tests said of the two ends of its triple.
        ends = [arrow.triple[::2]] if arrow and arrow.triple else []
        for a, b in () if arrow else (edge, edge[::-1]):
            ends += [(a, c) for link in found.skeleton if b in link for c in link if c not in edge]
        for a, c in ends:
            if self._pair(a, c) in self._log.removals and (cause := self._wrong_test(self._pair(a, c))):
                return cause
        if arrow:
            return Cause(f"{arrow.rule} built on another wrong edge: {arrow.reason}.", position)
        if edge in found.conflicts:
            return Cause(f"It is a conflict: {found.conflicts[edge]}.", position)
        return Cause("The collider that would direct it is lost to another wrong edge.", position)

"""The first stage: remove each edge whose ends some set of neighbours separates.

Sets are tried by growing size. Neighbours and facts are frozen while one size is tried, so that no removal
depends on the order of the pairs (PC-stable: Colombo and Maathuis, 2014). Every proper subset of a separator
was tried before it or ruled out, which makes it locally minimal.

References
----------
D. Colombo and M. H. Maathuis (2014). Order-independent constraint-based causal structure learning.
*Journal of Machine Learning Research* 15, 3921–3962.
"""

import math
import sys
from collections.abc import Collection, Iterator
from itertools import chain, combinations, count, islice

from bngui.algorithms.structure.discovery.known import Known
from bngui.algorithms.structure.discovery.log import Drop, Log, Pair, Skip, Stage
from bngui.algorithms.structure.discovery.masks import mask_of, variables_in
from bngui.algorithms.structure.discovery.oracle import NOT_TESTABLE, Query
from bngui.algorithms.structure.discovery.rules import Effect, Inference, Rule, apply, exclusions
from bngui.core.progress import checkpoint

Sets = Iterator[tuple[int, ...]]

_MOST_RANKED = 200
_MARGINAL_BATCH = 20_000
_PAIRS_TOGETHER = 300


class Skeleton:
    """`kept` edges are never tested, and `banned` ones go whether or not a separator is found."""

    def __init__(self, log: Log, kept: Collection[Pair], banned: Collection[Pair]) -> None:
        self.log = log
        size = len(log.oracle.names)
        self.neighbours = [(1 << size) - 1 - (1 << x) for x in range(size)]
        self._open = [pair for pair in combinations(range(size), 2) if pair not in kept]
        self._banned = banned
        self._known = Known()
        self._rules: dict[Effect, list[Rule]] = {}
        self._ranks_sets = not log.oracle.is_exact and any(r.effect is Effect.NO_PIVOT for r in log.rules)
        self._no_parents = [0] * size
        self._no_members: dict[Pair, int] = {}
        self._no_pivots: dict[Pair, int] = {}
        for x, y in banned:
            self._bar(x, y)

    def search(self, max_order: int | None) -> Iterator[None]:
        """Pause after each order."""
        self._test_marginally()
        yield
        for order in count(1) if max_order is None else range(1, max_order + 1):
            self._open = [pair for pair in self._open if pair not in self.log.removals]
            if not any(self._has_sets(pair, order) for pair in self._open):
                break
            self.log.begin(Stage.SKELETON, f"Order {order}", order)
            if order == 2:
                self._gather_facts()
            self._test_conditionally(order, self._reason(order))
            yield
        for pair in sorted(self._banned):
            if pair not in self.log.removals:
                self.log.events.append(Drop(pair))
                self._remove(pair)

    def pools(self, pair: Pair) -> tuple[int, int]:
        """The candidates for a separator on either side."""
        x, y = pair
        out = self._no_members.get(pair, 0) | 1 << x | 1 << y
        near = self.neighbours
        barred = self._no_parents
        return near[x] & ~(out | barred[x]), near[y] & ~(out | barred[y])

    def queries(self, pair: Pair, order: int) -> Iterator[Query]:
        """Each candidate set of one size, once."""
        first, second = self.pools(pair)
        if order == 1:
            singles = chain(variables_in(first), variables_in(second & ~first))
            sets: Sets = zip(singles)
        else:
            tried = set(variables_in(first))
            others = (s for s in combinations(variables_in(second), order) if not tried.issuperset(s))
            sets = chain(combinations(sorted(tried), order), others if second & ~first else ())
        if pair in self._no_pivots:
            idle = set(variables_in(self._no_pivots[pair]))
            sets = (given for given in sets if not idle.issuperset(given))
        if self._ranks_sets and order > 1:
            sets = self._likeliest_first(pair, sets, first | second)
        return map(pair.__add__, sets)

    def _likeliest_first(self, pair: Pair, sets: Sets, pool: int) -> Sets:
        """The best pivots are those that came nearest to separating the pair alone."""
        p_values = {z: self.log.answers.get((*pair, z), 0.0) for z in variables_in(pool)}
        cost = {z: -math.log(p_value + sys.float_info.min) for z, p_value in p_values.items()}
        return chain(
            sorted(islice(sets, _MOST_RANKED), key=lambda given: sum(map(cost.__getitem__, given))), sets
        )

    def _has_sets(self, pair: Pair, order: int) -> bool:
        return max(map(int.bit_count, self.pools(pair))) >= order

    def _test_marginally(self) -> None:
        log = self.log
        log.begin(Stage.SKELETON, "Order 0", 0)
        for pairs in _batches(self._open, _MARGINAL_BATCH):
            queries: list[Query] = list(pairs)
            for pair, answer in zip(pairs, log.run(queries), strict=True):
                log.events.append(pair)
                if answer > log.alpha:
                    log.separators[pair] = pair
                    self._remove(pair)
            self._learn(queries)

    def _test_conditionally(self, order: int, skips: dict[Pair, Skip]) -> None:
        log = self.log
        asked: dict[Pair, list[Query]] = {}
        for pairs in _batches(self._open, _PAIRS_TOGETHER):
            asked |= self._try_sets(pairs, order)
        for pair, done in asked.items():
            checkpoint()
            if pair in skips:
                log.events.append(skips[pair])
            log.events += done
            if done and log.answers[done[-1]] > log.alpha:
                log.separators[pair] = done[-1]
                self._remove(pair)
            if order == 1:
                self._learn(done)

    def _try_sets(self, pairs: list[Pair], order: int) -> dict[Pair, list[Query]]:
        """The pairs advance together, one set each: the oracle gets a batch, and no pair a needless test."""
        asked: dict[Pair, list[Query]] = {pair: [] for pair in pairs}
        live = [(self.queries(pair, order), done) for pair, done in asked.items()]
        while live:
            going = []
            wave = []
            for plan in live:
                if query := next(plan[0], None):
                    going.append(plan)
                    wave.append(query)
                    plan[1].append(query)
            answers = self.log.run(wave)
            live = [plan for plan, answer in zip(going, answers, strict=True) if answer <= self.log.alpha]
        return asked

    def _gather_facts(self) -> None:
        """Ask z ⊥ y | x wherever z is a candidate: a test of order 1 may spare many of a higher order."""
        if not any(rule.is_first_order for rule in self.log.rules):
            return
        # An exact oracle gains nothing from the lower order alone, so it is asked only if tests can be saved.
        least = 4 if self.log.oracle.is_exact else 2
        for pairs in _batches(self._open, _PAIRS_TOGETHER):
            wanted: list[Query] = []
            for pair in pairs:
                for (x, y), pool in zip((pair, pair[::-1]), self.pools(pair), strict=True):
                    if pool.bit_count() >= least:
                        wanted += [(min(y, z), max(y, z), x) for z in variables_in(pool)]
            self._learn(self.log.ensure(wanted))

    def _learn(self, queries: list[Query]) -> None:
        for query in queries if self.log.rules else ():
            if (answer := self.log.answers[query]) != NOT_TESTABLE:
                self._known.learn(answer > self.log.alpha, *query)

    def _reason(self, order: int) -> dict[Pair, Skip]:
        """Apply the rules that begin at this order, and at order 2, when there are new facts, all so far."""
        due = [rule for rule in self.log.rules if order in (rule.from_order, max(rule.from_order, 2))]
        if not (due := [rule for rule in due if order > 1 or not rule.is_first_order]):
            return {}
        self._rules = {effect: [rule for rule in due if rule.effect is effect] for effect in Effect}
        inferences = {pair: self._rule_out_arc(pair) for pair in self._open}
        for x in range(len(self.neighbours)):
            self._rule_out_parents(x)
        for pair, found in inferences.items():
            checkpoint()
            for effect, masks in ((Effect.NO_MEMBER, self._no_members), (Effect.NO_PIVOT, self._no_pivots)):
                first, second = self.pools(pair)
                candidates = (first | second) & ~masks.get(pair, 0)
                if excluded := exclusions(self._rules[effect], self._known, *pair, candidates):
                    masks[pair] = masks.get(pair, 0) | mask_of(excluded)
                    found += excluded.values()
        return {pair: Skip(pair, tuple(found)) for pair, found in inferences.items() if found}

    def _rule_out_arc(self, pair: Pair) -> list[Inference]:
        # The pair stays under test: orientation needs its separator, and having none betrays a hidden cause.
        checkpoint()
        x, y = pair
        settled = self._no_parents[x] >> y & self._no_parents[y] >> x & 1
        if settled or not (inference := apply(self._rules[Effect.NO_ARC], self._known, x, y, x)):
            return []
        self._bar(x, y)
        return [inference]

    def _rule_out_parents(self, x: int) -> None:
        checkpoint()
        found = {
            z: Inference(rule, {"x": x, "z": z, **rest})
            for rule in self._rules[Effect.NO_PARENT]
            for z in variables_in(self.neighbours[x] & ~self._no_parents[x])
            if (rest := rule.find(self._known, x, x, z)) is not None
        }
        if found:
            self._no_parents[x] |= mask_of(found)
            self.log.events.append(Skip((x,), tuple(found.values())))

    def _bar(self, x: int, y: int) -> None:
        self._no_parents[x] |= 1 << y
        self._no_parents[y] |= 1 << x

    def _remove(self, pair: Pair) -> None:
        """Because of the event just logged."""
        x, y = pair
        self.neighbours[x] ^= 1 << y
        self.neighbours[y] ^= 1 << x
        self.log.removals[pair] = len(self.log.events) - 1


def _batches(pairs: list[Pair], size: int) -> Iterator[list[Pair]]:
    for first in range(0, len(pairs), size):
        checkpoint(first / len(pairs))
        yield pairs[first : first + size]

"""Refuting facts by the axioms that every d-separation obeys, which is far quicker than trying graphs."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bngui.core.progress import checkpoint

_MOST_DERIVED = 3_000


class Fact(NamedTuple):
    """About the variables x < y, given a mask of others."""

    x: int
    y: int
    given: int


def fact_about(a: int, b: int, given: int) -> Fact:
    return Fact(min(a, b), max(a, b), given)


def refutes(apart: Iterable[Fact], joined: Iterable[Fact], size: int) -> bool:
    """Whether the independences `apart` imply that one of the dependences `joined` is false.

    `False` proves nothing: no finite set of axioms is complete, and the derivation is cut short.
    """
    known = set(apart)
    denied = set(joined)
    queue = sorted(known)
    for fact in queue if denied else ():
        checkpoint()
        if not denied.isdisjoint(known) or len(queue) > _MOST_DERIVED + len(denied):
            break
        fresh = sorted(set(_consequences(fact, known, denied, size)) - known)
        known.update(fresh)
        queue += fresh
    return not denied.isdisjoint(known)


def _consequences(fact: Fact, known: set[Fact], denied: set[Fact], size: int) -> Iterator[Fact]:
    for a, b in ((fact.x, fact.y), (fact.y, fact.x)):
        for c in set(range(size)) - {a, b}:
            rest = fact.given & ~(1 << c)
            from_b = fact_about(a, b, rest), fact_about(a, b, rest | 1 << c)
            from_c = fact_about(a, c, rest), fact_about(a, c, rest | 1 << b)
            # Contraction, composition and intersection: each way, a is independent of b and c together.
            if not known.isdisjoint(from_c):
                yield from from_b + from_c
            # Weak transitivity: if c depended on both, observing it would change something.
            if from_c[0] in denied and known.issuperset(from_b):
                yield fact_about(b, c, rest)

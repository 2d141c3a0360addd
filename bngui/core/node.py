"""One variable of a network: its kind, the values that it takes, and the rule for its probabilities."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Literal

import numpy as np

from bngui.core.arrays import Floats
from bngui.core.cpt import Sources
from bngui.core.errors import NetworkError, TooLargeError
from bngui.core.gates import Gate
from bngui.core.intervals import Bounds, Intervals
from bngui.core.limits import MAX_STATES
from bngui.core.wording import listing

DEFAULT_STATES: tuple[str, ...] = ("no", "yes")

Kind = Literal["chance"]
Domain = tuple[str, ...] | Intervals
"""Named states, or named intervals. Either is a sequence of the states' names."""
Rule = Floats | Gate | None
"""A table with axes ``(*parents, node)``, a gate as the user gave it, or none yet."""


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Node:
    """A variable of a network, as `Network.node` gives it and `Network.with_nodes` takes it.

    Parameters
    ----------
    name
        What files and data columns call it.
    domain
        The names of its states, or its `Intervals`.
    rule
        How its probabilities follow from its parents: a table, a gate, or `None` while that is not known.
    kind
        "chance": a random variable.
    latent
        Whether the graph marks it as never observed.

    Examples
    --------
    >>> bmi = Node("BMI", Intervals.cut_at([25, 30], ["normal", "overweight", "obese"], closed="left"))
    >>> bmi.kind, bmi.states, bmi.latent
    ('chance', ('normal', 'overweight', 'obese'), False)
    >>> bmi.intervals.state_of(30)
    'obese'
    """

    name: str
    domain: Domain
    rule: Rule
    kind: Kind
    latent: bool

    def __init__(
        self,
        name: str,
        domain: Sequence[str] = DEFAULT_STATES,
        rule: Rule = None,
        kind: Kind = "chance",
        latent: bool = False,
    ) -> None:
        if kind != "chance":
            raise NetworkError(f"The kind of {name} must be “chance”, not {kind!r}.")
        # The instance is frozen, so its fields are set through its dictionary.
        vars(self).update(name=name, domain=checked_domain(name, domain), rule=rule, kind=kind, latent=latent)

    @property
    def states(self) -> tuple[str, ...]:
        """The names of its states, or of its intervals."""
        return self.domain if isinstance(self.domain, tuple) else self.domain.states

    @property
    def intervals(self) -> Intervals | None:
        """Its domain, if it is numeric."""
        return None if isinstance(self.domain, tuple) else self.domain

    @property
    def gate(self) -> Gate | None:
        """Its rule, if that is a gate."""
        return self.rule if isinstance(self.rule, Gate) else None

    def with_rule(self, rule: Rule, latent: bool = False) -> Node:
        """The node with another rule and mark. Its domain is not checked again, which keeps edits quick."""
        node = Node.__new__(Node)
        vars(node).update(vars(self), rule=rule, latent=latent)
        return node

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Node):
            return NotImplemented
        return all(_same(getattr(self, part.name), getattr(other, part.name)) for part in fields(self))

    def __hash__(self) -> int:
        return hash((self.name, self.domain))

    def __repr__(self) -> str:
        kind = f"latent {self.kind}" if self.latent else self.kind
        domain = f"{'intervals' if self.intervals else 'states'} {listing(self.states)}"
        rule = self.gate.title if self.gate else "no table" if self.rule is None else "a table"
        return f"<Node {self.name}: {kind}, {domain}, {rule}>"


def _same(one: object, other: object) -> bool:
    if isinstance(one, np.ndarray) or isinstance(other, np.ndarray):
        return np.array_equal(np.asarray(one), np.asarray(other))
    return one == other


def checked_domain(node: str, names: Sequence[str]) -> Domain:
    """`names` as a domain, or an error that says what is wrong with them."""
    if names is DEFAULT_STATES:
        return DEFAULT_STATES
    states = tuple(names) if isinstance(names, Iterable) else ()
    if len(states) > MAX_STATES:
        raise TooLargeError(f"{node} has {len(states):,} states; the limit is {MAX_STATES:,}.")
    if isinstance(names, str) or not states or not all(isinstance(state, str) and state for state in states):
        shown = list(states) if isinstance(names, Intervals) else names
        raise NetworkError(f"The states of {node} must be a list of one or more names, but are {shown!r}.")
    if len(set(states)) < len(states):
        twice = next(state for state in states if states.count(state) > 1)
        raise NetworkError(f"{node} has two states called “{twice}”. Give each a name of its own.")
    return names if isinstance(names, Intervals) else states


def renamed_domain(domain: Domain, names: Mapping[str, str]) -> Domain:
    """The same states or intervals; `names` maps old names to new ones."""
    if isinstance(domain, Intervals):
        return domain.renamed(names)
    return tuple(names.get(state, state) for state in domain)


def sources_of(old: Domain, new: Domain, renamed: Mapping[str, str]) -> Sources:
    """For each state of `new`, the places of the states of `old` that it stands for.

    A state stands for the one of its name. An interval with no namesake on the other side is paired with
    those that it overlaps.

    >>> sources_of(Intervals.cut_at([10, 20]), Intervals.cut_at([5, 10]), {})
    [[0], [0], [1, 2]]
    """
    old_places = {renamed.get(state, state): place for place, state in enumerate(old)}
    sources = [[old_places[state]] if state in old_places else [] for state in new]
    if isinstance(old, Intervals) and isinstance(new, Intervals):
        unclaimed = set(range(len(old))).difference(*sources)
        for olds, bounds in zip(sources, new.bounds, strict=True):
            candidates = sorted(unclaimed) if olds else range(len(old))
            olds += [place for place in candidates if _overlap(old.bounds[place], bounds)]
    return sources


def _overlap(one: Bounds | None, other: Bounds | None) -> bool:
    if one is None or other is None:
        return False
    return one == other or (one[0] < other[1] and other[0] < one[1])

"""The separator rules: what facts of order 0 and 1 say about separators of any size.

A separator of x and y is *locally minimal* if it stops separating when any one member is dropped. Two
separable nodes always have one, so a search may skip every node that is in none. The names of the rules are
O. S. Balabanov's; the statements are a reconstruction, which the tests check by brute force.

Below, ``a ⊥ b | c`` is "independent given c", ``a ~ b | c`` is "dependent", and letters are distinct nodes.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import NamedTuple

from bngui.algorithms.structure.discovery.known import Known
from bngui.algorithms.structure.discovery.masks import lowest, variables_in
from bngui.algorithms.structure.discovery.statement import Statement
from bngui.core.errors import SettingError
from bngui.core.wording import no_such

Binding = dict[str, int]
"""The variable for which each letter of a rule stands."""


class Effect(Enum):
    NO_MEMBER = "z is in no locally minimal separator of x and y"
    NO_PIVOT = "z is tried only beside a pivot: a node that depends on x and y, and on each given the other"
    NO_PARENT = "z is no parent of x, and x is always separated by its parents alone"
    NO_ARC = "no arc joins x and y"


@dataclass(frozen=True)
class Rule:
    """`find(known, x, y, z)` binds any further letters, or gives `None` if the premises are not known."""

    name: str
    title: str
    premises: tuple[str, ...]
    conclusion: str
    effect: Effect
    find: Callable[[Known, int, int, int], Binding | None]
    from_order: int = 1

    @property
    def statement(self) -> str:
        conclusion = self.conclusion.format(x="x", y="y", z="z")
        return f"If {' and '.join(self.premises)}, then {conclusion}."

    @property
    def is_first_order(self) -> bool:
        return any("|" in premise for premise in self.premises)

    @property
    def assumes_nothing_hidden(self) -> bool:
        """A hidden common cause can join two nodes that no arc joins, and then parents do not suffice."""
        return self.effect in (Effect.NO_PARENT, Effect.NO_ARC)


class Inference(NamedTuple):
    """One use of a rule."""

    rule: Rule
    binding: Binding

    def facts(self, names: Sequence[str]) -> tuple[Statement, ...]:
        facts = []
        for premise in self.rule.premises:
            a, sign, b, *given = premise.replace("|", "").split()
            x, y, *rest = (names[self.binding[letter]] for letter in (a, b, *given))
            facts.append(Statement(x, y, tuple(rest), sign == "⊥"))
        return tuple(facts)

    def reason(self, names: Sequence[str]) -> str:
        conclusion = self.rule.conclusion.format(**{k: names[v] for k, v in self.binding.items()})
        return f"{self.rule.title}: {'; '.join(map(str, self.facts(names)))}. So {conclusion}."


def _witnesses(**masks: int) -> Binding | None:
    """One variable from each mask, all different."""
    binding: Binding = {}
    taken = 0
    for letter, mask in sorted(masks.items(), key=lambda item: item[1].bit_count()):
        if not mask & ~taken:
            return None
        binding[letter] = lowest(mask & ~taken)
        taken |= 1 << binding[letter]
    return binding


def _placed_aside(known: Known, x: int, y: int, z: int) -> Binding | None:
    return {} if known.independent(y, x) >> z & 1 else None


def _actively_placed_aside(known: Known, x: int, y: int, z: int) -> Binding | None:
    return {} if (known.independent(y, x) & known.dependent(y)) >> z & 1 else None


def _isolates_placed_aside(known: Known, x: int, y: int, z: int) -> Binding | None:
    w = known.independent(y, x) & known.dependent(x) & known.independent(x, z)
    return _witnesses(w=w) if w else None


def _has_alien_gene(known: Known, x: int, y: int, z: int) -> Binding | None:
    w = known.dependent(z) & known.independent(x) & known.independent(y)
    return _witnesses(w=w) if w else None


def _isolates_half_aliens(known: Known, x: int, y: int, z: int) -> Binding | None:
    genes = known.dependent(z) & ~(1 << x | 1 << y)
    q, w = genes & known.independent(x), genes & known.independent(y)
    return _witnesses(q=q, w=w) if q and w else None


def _is_no_pivot(known: Known, x: int, y: int, z: int) -> Binding | None:
    return {} if known.independent(y) >> z & 1 else None


def _is_provoked_by_one_end(known: Known, x: int, y: int, z: int) -> Binding | None:
    return {} if (known.independent(y) & known.dependent(y, x)) >> z & 1 else None


def _has_instruments(known: Known, x: int, y: int, _: int) -> Binding | None:
    q, w = known.dependent(x) & known.independent(y), known.dependent(y) & known.independent(x)
    return _witnesses(q=q, w=w) if q and w else None


def _commutes(known: Known, x: int, y: int, _: int) -> Binding | None:
    q, w = known.independent(y) & known.dependent(y, x), known.independent(x) & known.dependent(x, y)
    return _witnesses(q=q, w=w) if q and w else None


def _closes_triple(known: Known, x: int, _: int, z: int) -> Binding | None:
    y = known.independent(x) & known.dependent(z)
    return _witnesses(y=y) if y and known.dependent(x) >> z & 1 else None


def _provokes(known: Known, x: int, _: int, z: int) -> Binding | None:
    y = known.independent(x) & known.dependent(z) & known.dependent(x, z)
    return _witnesses(y=y) if y and known.dependent(x) >> z & 1 else None


_IN_NONE = "{z} is in no locally minimal separator of {x} and {y}"
_NO_PATH = "no directed path joins {x} and {y}, and so no arc"

ACTIVE_PLACING_ASIDE = Rule(
    "active-placing-aside",
    "Active placing aside",
    ("z ⊥ y | x", "z ~ y"),
    _IN_NONE,
    Effect.NO_MEMBER,
    _actively_placed_aside,
)
PLACING_ASIDE = Rule(
    "placing-aside", "Placing aside", ("z ⊥ y | x",), _IN_NONE, Effect.NO_MEMBER, _placed_aside
)
ISOLATOR = Rule(
    "isolator",
    "Isolator under placing aside",
    ("w ⊥ y | x", "w ~ x", "w ⊥ x | z"),
    _IN_NONE,
    Effect.NO_MEMBER,
    _isolates_placed_aside,
)
ALIEN_GENE = Rule(
    "alien-gene", "Alien gene", ("w ~ z", "w ⊥ x", "w ⊥ y"), _IN_NONE, Effect.NO_MEMBER, _has_alien_gene
)
HALF_ALIEN_GENES = Rule(
    "half-alien-genes",
    "Isolator of half-alien genes",
    ("q ~ z", "q ⊥ x", "w ~ z", "w ⊥ y"),
    "{z} is an ancestor of neither {x} nor {y}, and in no locally minimal separator of them",
    Effect.NO_MEMBER,
    _isolates_half_aliens,
)
PIVOT = Rule(
    "pivot",
    "Mandatory potential pivot",
    ("z ⊥ y",),
    "{z} is no pivot for {x} and {y}, and helps to separate them only beside one",
    Effect.NO_PIVOT,
    _is_no_pivot,
)
QUASI_INSTRUMENTS = Rule(
    "quasi-instruments",
    "Quasi-instrumental pair",
    ("q ~ x", "q ⊥ y", "w ~ y", "w ⊥ x"),
    _NO_PATH,
    Effect.NO_ARC,
    _has_instruments,
)
MUTUAL_COMMUTATION = Rule(
    "mutual-commutation",
    "Mutual commutation",
    ("q ⊥ y", "q ~ y | x", "w ⊥ x", "w ~ x | y"),
    _NO_PATH,
    Effect.NO_ARC,
    _commutes,
)
NON_TRANSITIVE_TRIPLE = Rule(
    "non-transitive-triple",
    "Non-transitive triple",
    ("x ⊥ y", "x ~ z", "y ~ z"),
    "{z} provokes a dependence between {x} and {y}, and is an ancestor of neither",
    Effect.NO_PARENT,
    _closes_triple,
)

RULES = (
    ACTIVE_PLACING_ASIDE,
    PLACING_ASIDE,
    ISOLATOR,
    ALIEN_GENE,
    HALF_ALIEN_GENES,
    PIVOT,
    replace(PIVOT, premises=PLACING_ASIDE.premises, find=_placed_aside),
    QUASI_INSTRUMENTS,
    MUTUAL_COMMUTATION,
    NON_TRANSITIVE_TRIPLE,
)
"""In the order in which they are tried. The pivot rule has two forms, which are switched together."""

RULE_NAMES = tuple(dict.fromkeys(rule.name for rule in RULES))

# On data, a weak dependence passes for none. These forms wait until a test has also shown the dependence that
# a true marginal independence would provoke. Effects that cancel still fool the second, which costs true
# separators of two nodes more often than it saves tests.
_GUARDED = {
    PIVOT: replace(PIVOT, premises=("z ⊥ y", "z ~ y | x"), find=_is_provoked_by_one_end),
    NON_TRANSITIVE_TRIPLE: replace(
        NON_TRANSITIVE_TRIPLE,
        premises=(*NON_TRANSITIVE_TRIPLE.premises, "x ~ y | z"),
        find=_provokes,
        from_order=3,
    ),
}


def guarded(rules: Iterable[Rule]) -> tuple[Rule, ...]:
    """`rules` in the form that suits an oracle which can err."""
    return tuple(_GUARDED.get(rule, rule) for rule in rules)


def default_names(exact: bool, hidden: bool = False) -> tuple[str, ...]:
    """An exact oracle gets every rule that is sound for it. Data get those that save tests without adding
    errors to the skeleton, which the benchmark measures."""
    if not exact:
        return "active-placing-aside", "placing-aside", "pivot", "mutual-commutation", "non-transitive-triple"
    return tuple(dict.fromkeys(rule.name for rule in RULES if not (hidden and rule.assumes_nothing_hidden)))


def named_rules(names: Iterable[str]) -> tuple[Rule, ...]:
    wanted = {names} if isinstance(names, str) else set(names)
    if unknown := sorted(wanted.difference(RULE_NAMES), key=str):
        raise SettingError(no_such("separator rule", unknown[0], RULE_NAMES))
    return tuple(rule for rule in RULES if rule.name in wanted)


def apply(rules: Sequence[Rule], known: Known, x: int, y: int, z: int) -> Inference | None:
    """The first of `rules` that fits, with x and y either way round."""
    for rule in rules:
        for a, b in ((x, y), (y, x)):
            if (rest := rule.find(known, a, b, z)) is not None:
                return Inference(rule, {"x": a, "y": b, "z": z, **rest})
    return None


def exclusions(rules: Sequence[Rule], known: Known, x: int, y: int, candidates: int) -> dict[int, Inference]:
    """Those of the mask `candidates` about which one of `rules` has something to say."""
    found = ((z, apply(rules, known, x, y, z)) for z in (variables_in(candidates) if rules else ()))
    return {z: inference for z, inference in found if inference}

"""Each rule against brute force: its premises by networkx, its conclusion over every subset."""

from functools import cache
from itertools import combinations, permutations

import networkx as nx
import pytest

from bngui import Dag, SettingError
from bngui.algorithms.structure.discovery.known import KnownFromGraph
from bngui.algorithms.structure.discovery.rules import RULES, Effect, Inference, apply, guarded, named_rules
from tests.support import some_dag

FORMS = list(dict.fromkeys((*RULES, *guarded(RULES))))


class Brute:
    def __init__(self, dag):
        self.dag, self.graph = dag, dag.to_networkx()
        self.apart = cache(lambda x, y, *given: nx.is_d_separator(self.graph, {x}, {y}, set(given)))
        self.separators = cache(self._locally_minimal)

    def _locally_minimal(self, x, y):
        others = [node for node in self.dag.nodes if node not in (x, y)]
        sets = (s for size in range(len(others) + 1) for s in combinations(others, size))
        return [
            s
            for s in sets
            if self.apart(x, y, *s) and not any(self.apart(x, y, *less) for less in _dropping_one(s))
        ]

    def holds(self, fact):
        return self.apart(fact.x, fact.y, *fact.given) == fact.independent


def _dropping_one(members):
    return combinations(members, len(members) - 1) if members else ()


@pytest.fixture(scope="module")
def graphs():
    return [Brute(some_dag(seed, 6, (0.3, 0.45, 0.6)[seed % 3])) for seed in range(36)]


@pytest.mark.parametrize("rule", FORMS, ids=lambda rule: f"{rule.name}: {', '.join(rule.premises)}")
def test_a_rule_fires_exactly_on_its_premises_and_its_conclusion_holds(rule, graphs):
    free = sorted({c for premise in rule.premises for c in premise if c in "qw"})
    fired = 0
    for brute in graphs:
        names = brute.dag.nodes
        known = KnownFromGraph(brute.dag, names)
        for x, y, z in permutations(range(len(names)), 3):
            rest = rule.find(known, x, y, z)
            if rest is None:
                taken = (x, y) if rule.effect is Effect.NO_ARC else (x, y, z)
                for witnesses in permutations(set(range(len(names))) - set(taken), len(free)):
                    binding = {"x": x, "y": y, "z": z, **dict(zip(free, witnesses, strict=True))}
                    assert not all(map(brute.holds, Inference(rule, binding).facts(names)))
                continue
            fired += 1
            inference = Inference(rule, {"x": x, "y": y, "z": z, **rest})
            assert all(map(brute.holds, inference.facts(names)))
            _check_conclusion(brute, rule, known, inference.binding)
    assert fired > 10


def _check_conclusion(brute, rule, known, binding):
    names = brute.dag.nodes
    x, y, z = (names[binding[letter]] for letter in "xyz")
    if rule.effect is Effect.NO_MEMBER:
        assert not any(z in separator for separator in brute.separators(x, y))
    elif rule.effect is Effect.NO_ARC:
        assert not nx.has_path(brute.graph, x, y) and not nx.has_path(brute.graph, y, x)
    elif rule.effect is Effect.NO_PARENT:
        assert not brute.apart(x, y, z)
    else:
        pivot_rule, ends = named_rules(["pivot"]), (binding["x"], binding["y"])
        for separator in filter(None, brute.separators(x, y)):
            assert not all(apply(pivot_rule, known, *ends, names.index(member)) for member in separator)
    if "ancestor of neither" in rule.conclusion:
        assert z not in brute.dag.ancestors([x, y])


def test_an_inference_names_its_rule_and_its_facts():
    dag = Dag.parse("Z -> X -> Y")
    found = apply(named_rules("placing-aside"), KnownFromGraph(dag, dag.nodes), 2, 1, 0)
    assert found.reason(dag.nodes) == (
        "Placing aside: Z ⊥ Y | X. So Z is in no locally minimal separator of X and Y."
    )


def test_an_unknown_rule_is_refused_with_a_suggestion():
    with pytest.raises(SettingError, match="Did you mean “pivot”"):
        named_rules(["pivots"])

from itertools import combinations, product

import numpy as np
import pytest

import bngui
from bngui import Dag, FormatError, pc
from bngui.algorithms.graph.equivalence import structural_hamming_distance
from bngui.algorithms.structure.discovery.statement import Statement, parse_facts
from bngui.algorithms.structure.discovery.synthesis import ContradictionError, synthesise
from tests.support import some_dag


def questions(nodes):
    for x, y in combinations(nodes, 2):
        others = [node for node in nodes if node not in (x, y)]
        yield from ((x, y, given) for size in range(len(others) + 1) for given in combinations(others, size))


def facts_of(dag):
    return [Statement(x, y, z, bngui.d_separated(dag, {x}, {y}, z)) for x, y, z in questions(dag.nodes)]


def typed(nodes, facts):
    return "\n".join([", ".join(nodes), *map(str, facts)])


@pytest.fixture(scope="module")
def every_dag():
    found = {}
    for ways in product((0, 1, -1), repeat=6):
        try:
            dag = Dag("ABCD", [p[::way] for p, way in zip(combinations("ABCD", 2), ways, strict=True) if way])
        except bngui.CycleError:
            continue
        found[dag] = set(facts_of(dag))
    return found


def test_synthesis_agrees_with_trying_every_graph(every_dag):
    rng, asked, contradictions = np.random.default_rng(0), list(questions("ABCD")), 0
    for _ in range(150):
        chosen = rng.choice(len(asked), rng.integers(1, 10), replace=False)
        facts = {Statement(*asked[i], bool(rng.random() < 0.5)) for i in chosen}
        fitting = [dag for dag, true in every_dag.items() if facts <= true]
        try:
            found = pc(typed("ABCD", sorted(facts))).finish().dag
        except ContradictionError as error:
            contradictions += 1
            core = set(error.facts)
            assert core <= facts and not any(core <= true for true in every_dag.values())
            assert all(any(core - {fact} <= true for true in every_dag.values()) for fact in core)
        else:
            assert facts <= set(facts_of(found))
            assert len(found.arcs) == max(len(dag.arcs) for dag in fitting)
    assert 20 < contradictions < 130


@pytest.mark.parametrize("seed", range(6))
def test_the_independencies_of_a_graph_give_its_class_back(seed):
    dag = some_dag(seed, 7, 0.35)
    text = typed(dag.nodes, [fact for fact in facts_of(dag) if fact.independent])
    assert structural_hamming_distance(synthesise(parse_facts(text)), dag) == 0


def test_the_axioms_never_refute_the_facts_of_a_graph():
    for seed in range(30):
        dag = some_dag(seed, 5, 0.4)
        true = facts_of(dag)[seed % 3 :: 3]
        assert set(true) <= set(facts_of(synthesise(parse_facts(typed(dag.nodes, true)))))


def test_a_contradiction_names_only_the_facts_involved():
    with pytest.raises(ContradictionError, match=r"A ~ B \| C \(line 4\)") as caught:
        pc("A ⊥ B\nD ~ A\nA ⊥ C\nA ~ B | C\nE, F, G, H, I, J, K, L")
    assert caught.value.lines == (1, 3, 4)


@pytest.mark.parametrize(
    "text",
    [
        "A ⊥ B | C, D; A ~ C",
        "\ufeffA_||_B|D C\r\n\r\nA !_||_ C  # typed in plain text\r\n",
        "(A ⫫ B | {C, D})\nA ⊥̸ C | ∅",
        "A independent of B given C and D\nA dep C",
        '"A" ⊥⊥ “B” ∣ C,D;;A\u00a0~\tC',
    ],
)
def test_facts_may_be_typed_in_many_ways(text):
    assert parse_facts(text).statements == (Statement("A", "B", ("C", "D")), Statement("A", "C", (), False))


def test_a_list_stands_for_every_pair_and_a_lone_name_is_a_variable():
    facts = parse_facts('Größe ⊥ B, "wet grass"\nE')
    assert facts.variables == ("Größe", "B", "wet grass", "E") and len(facts.statements) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A ⊥ B\nA ⊥", "line 2: “⊥” needs a variable"),
        ("A ⊥ B | A", "only one place"),
        ("A ~ B, C", "two single variables"),
        ("\n\nA -> B", "line 3: expected a fact"),
        ("A is unrelated to B", "line 1: .*no ⊥ or ~"),
    ],
)
def test_a_malformed_fact_is_refused_with_its_line(text, message):
    with pytest.raises(FormatError, match=message):
        parse_facts(text)


def test_too_many_variables_are_refused():
    with pytest.raises(bngui.TooLargeError, match="limit is 20"):
        pc(",".join(f"V{i}" for i in range(21)))

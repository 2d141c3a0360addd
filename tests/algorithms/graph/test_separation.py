import pytest

from bngui import Dag, GraphError, markov_blanket
from bngui.algorithms.graph.separation import connected_nodes, d_separated
from tests.algorithms.graph import brute
from tests.support import some_dag


def test_verdicts_match_networkx():
    verdicts = []
    for seed in range(1500):
        dag = some_dag(seed, 5 + seed % 9, 0.22)
        x, y, given = brute.some_roles(dag, seed)
        verdicts.append(brute.separated(dag, x, y, given))
        assert d_separated(dag, x, y, given) == verdicts[-1]
        assert connected_nodes(dag, x, given).isdisjoint(y) == verdicts[-1]
    assert 0.2 < sum(verdicts) / len(verdicts) < 0.8


@pytest.mark.parametrize(("given", "verdict"), [("", True), ("C", False), ("D", False), ("E", False)])
def test_a_colliders_descendant_opens_it(given, verdict):
    assert d_separated(Dag.parse("X -> C <- Y; C -> D -> E"), {"X"}, {"Y"}, set(given)) == verdict


@pytest.mark.parametrize(
    ("roles", "message"),
    [
        (({"A"}, {"A"}, ()), "A is in both X and Y"),
        (({"A"}, {"B"}, {"B"}), "B is in both Y and the observed set"),
        (({"A"}, (), ()), "Y is empty"),
        (("AB", {"C"}, ()), "no node “AB”"),
        (({"A"}, {"b"}, ()), "Did you mean “B”"),
    ],
)
def test_a_malformed_question_is_explained(roles, message):
    with pytest.raises(GraphError, match=message):
        d_separated(Dag.parse("A -> C <- B"), *roles)


def test_the_blanket_is_the_smallest_set_that_shields_a_node():
    for seed in range(30):
        dag = some_dag(seed)
        others = set(dag.nodes) - {"N0"}
        shields = [z for z in brute.subsets(others) if brute.separated(dag, {"N0"}, others - z, z)]
        assert markov_blanket(dag, "N0") == shields[0]

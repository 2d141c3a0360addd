import json
import math
from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose

import bngui
from bngui import Dag, JunctionTree, Network
from bngui.algorithms.inference import junction_tree, splitting
from bngui.algorithms.inference.divergence import kl_divergence
from bngui.algorithms.inference.interventions import intervened
from tests.algorithms.inference.brute import grid, posterior, some_findings, weighted_joint
from tests.support import full_joint, some_network

COPY = [[1, 0], [0, 1]]
REPOSITORY = "alarm andes asia barley cancer child diabetes earthquake hailfinder hepar2 insurance link"
REPOSITORY += " mildew munin munin1 pathfinder pigs sachs survey water win95pts"


def linked(arcs, cpts, states=None):
    return Network(Dag(cpts, arcs), states, cpts)


def naive_bayes(children):
    tables = {f"F{i}": table for i, table in enumerate(children)}
    return linked([("C", name) for name in tables], {"C": [0.5, 0.5], **tables})


@pytest.mark.parametrize("split", [False, True])
@pytest.mark.parametrize("seed", range(25))
def test_every_question_matches_brute_force(seed, split, monkeypatch):
    if split:
        monkeypatch.setattr(junction_tree, "_SMALL_TREE_CELLS", 0)
        monkeypatch.setattr(splitting, "_PLANNING_CELLS_PER_NODE", 0)
    network = some_network(seed, size=1 + seed % 9, density=0.2 + seed % 4 / 6, most_states=4)
    findings, tree = some_findings(network, seed) if seed % 5 else {}, JunctionTree(network)
    marginals, families = tree.marginals(findings), tree.family_posteriors(findings)
    for node in network.nodes:
        assert_allclose(marginals[node], posterior(network, [node], findings))
        assert_allclose(tree.marginals(findings, [node])[node], marginals[node])
        assert_allclose(families[node], posterior(network, network.dag.family(node), findings))
    some = network.nodes[::-3]
    assert_allclose(tree.joint(some, findings), posterior(network, some, findings))
    joint = weighted_joint(network, findings)
    assert tree.log_probability(findings) == pytest.approx(math.log(joint.sum()))
    best = tree.most_probable(findings)
    assert best.probability == pytest.approx(joint.max())
    assert joint[tuple(network.state_index(*pair) for pair in best.states.items())] == joint.max()


def test_cliques_larger_than_the_index_map():
    network = some_network(3, size=12, density=0.8)
    findings = {"N3": (0.2, 0.5, 0.1)[: len(network.states("N3"))]}
    for node, values in JunctionTree(network).marginals(findings).items():
        assert_allclose(values, posterior(network, [node], findings))


@pytest.mark.parametrize("name", REPOSITORY.split())
def test_repository_priors(shared, name):
    expected = json.loads((shared / "corpus/expected.json").read_bytes())[f"bnrepo/{name}.bif.gz"]
    marginals = JunctionTree(bngui.read_network(shared / f"corpus/bnrepo/{name}.bif.gz")).marginals()
    assert len(marginals) == expected["nodes"]
    for node, values in expected["marginals"].items():
        assert_allclose(marginals[node], values, atol=1e-4)


def test_labels_are_not_indices():
    network = linked([("X", "Y")], {"X": [0.5, 0.5], "Y": COPY}, {"X": ["1", "2"], "Y": ["1", "2"]})
    assert list(JunctionTree(network).marginals({"X": "2"})["Y"]) == [0, 1]


def test_impossible_evidence_names_only_the_conflict():
    others = {f"N{i}": [0.5, 0.5] for i in range(9)}
    tree = JunctionTree(linked([("A", "B")], {"A": [0.5, 0.5], "B": COPY, **others}))
    findings = {"A": "no", **dict.fromkeys(others, "yes"), "B": (0, 1)}
    assert tree.log_probability(findings) == -math.inf
    for ask in (tree.marginals, tree.most_probable, lambda found: tree.joint(["N1"], found)):
        with pytest.raises(bngui.ImpossibleEvidenceError, match="A = no and B ≠ no cannot hold") as caught:
            ask(findings)
        assert caught.value.conflict == ("A", "B")


@pytest.mark.parametrize("count", [200, 1_500])
def test_no_underflow_however_far_the_evidence_leans_on_the_way(count):
    towards, against = [[0.98, 0.02], [0.99, 0.01]], [[0.99, 0.01], [0.98, 0.02]]
    network = naive_bayes([towards] * (count + 1) + [against] * count)
    findings, tree = dict.fromkeys(network.nodes[1:], "yes"), JunctionTree(network)
    assert_allclose(tree.marginals(findings)["C"], [2 / 3, 1 / 3])
    assert tree.log_probability(findings) == pytest.approx(count * math.log(0.0002) + math.log(0.015))
    assert tree.most_probable(findings).states["C"] == "no"


def test_equal_factors_both_count():
    test = [[0.8, 0.2], [0.1, 0.9]]
    tree = JunctionTree(naive_bayes([test, test]).with_cpts({"C": [0.9, 0.1]}))
    assert tree.marginals({"F0": "yes", "F1": "yes"})["C"][1] == pytest.approx(0.6923, abs=1e-4)


def test_explanation_is_not_taken_node_by_node():
    network = linked([("A", "B")], {"A": [0.4, 0.6], "B": [[0.95, 0.05], [0.55, 0.45]]})
    best = JunctionTree(network).most_probable()
    assert (best.states, best.probability) == ({"A": "no", "B": "no"}, pytest.approx(0.38))


def test_lone_and_single_state_nodes():
    cpts = {"A": [1], "B": [[0.3, 0.7]], "C": [0.2, 0.8]}
    tree = JunctionTree(linked([("A", "B")], cpts, {"A": ["only"]}))
    assert_allclose(np.concatenate(list(tree.marginals({"A": [0.5]}).values())), [1, 0.3, 0.7, 0.2, 0.8])
    assert tree.most_probable().states == {"A": "only", "B": "yes", "C": "yes"}
    assert JunctionTree(Network(Dag())).marginals() == {}


def test_a_chain_of_two_thousand():
    names = [f"N{i}" for i in range(2_000)]
    cpts = {name: [[0.999, 0.001], [0.001, 0.999]] for name in names} | {"N0": [0.5, 0.5]}
    tree = JunctionTree(linked(pairwise(names), cpts))
    assert tree.marginals({"N1999": "yes"})["N0"][1] == pytest.approx((1 + 0.998**1999) / 2)


def test_nodes_without_tables_are_left_out():
    tree = JunctionTree(
        Network(Dag.parse("A -> B -> C; A -> D"), cpts={"A": [0.1, 0.9], "C": COPY, "D": COPY})
    )
    assert {node: list(p) for node, p in tree.marginals({"D": "no"}).items()} == {"A": [1, 0], "D": [1, 0]}
    with pytest.raises(bngui.NetworkError, match="B has no table yet"):
        tree.marginals({"C": "no"})
    with pytest.raises(bngui.NetworkError, match="A and B have no table yet"):
        JunctionTree(Network(Dag.parse("A -> B"))).marginals()


@pytest.mark.parametrize("side", [26, 45])
def test_too_large_is_refused_while_small_questions_are_answered(side):
    tree = JunctionTree(grid(side))
    with pytest.raises(bngui.TooLargeError, match="Use sampling"):
        tree.marginals()
    assert_allclose(tree.marginals({"N3_3": "no"}, ["N2_5"])["N2_5"], [0.5, 0.5])


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda tree: tree.marginals({"N9": "s0"}), "no node “N9”"),
        (lambda tree: tree.marginals({"N0": "s9"}), "no state of N0"),
        (lambda tree: tree.marginals({"N0": 1}), "Name one of its states"),
        (lambda tree: tree.joint(["N0", "N0"]), "each node once"),
    ],
)
def test_mistakes_are_named(ask, message):
    with pytest.raises(bngui.BnguiError, match=message):
        ask(JunctionTree(some_network(0)))


def test_an_intervention_tells_nothing_about_causes():
    network = linked([("A", "B"), ("B", "C")], {"A": [0.3, 0.7], "B": COPY, "C": COPY})
    marginals = JunctionTree(intervened(network, {"B": "no"})).marginals()
    assert_allclose([marginals["A"], marginals["C"]], [[0.3, 0.7], [1, 0]])


@pytest.mark.parametrize("seed", range(5))
def test_divergence_matches_brute_force(seed):
    true, other = some_network(seed, most_states=2), some_network(seed + 9, most_states=2)
    p, q = full_joint(true), full_joint(other)
    assert kl_divergence(true, other) == pytest.approx((p * np.log(p / q)).sum())
    assert kl_divergence(true, true) == pytest.approx(0)


def test_divergence_matches_states_by_name():
    true = linked([], {"A": [0.2, 0.8]})
    assert kl_divergence(true, linked([], {"A": [0.8, 0.2]}, {"A": ["yes", "no"]})) == pytest.approx(0)
    assert kl_divergence(true, linked([], {"A": [0, 1]})) == math.inf
    with pytest.raises(bngui.NetworkError, match="differ in A and B"):
        kl_divergence(true, linked([], {"B": [0, 1]}))

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import logsumexp

import bngui
from bngui import Dag, Network
from bngui.algorithms.inference.propagators import PROPAGATORS, estimate
from bngui.algorithms.parameters.tables import with_random_cpts
from tests.algorithms.inference.brute import grid, some_codes, some_findings
from tests.support import some_network

COPY = np.eye(2)


def polytree(seed):
    dag = Dag.parse("A -> C <- B; C -> D -> F <- E; C -> G; H")
    return with_random_cpts(Network(dag, {"C": ["a", "b", "c"], "E": ["a", "b", "c"]}), seed=seed)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(("method", "tolerance"), [("loopy", 1e-6), ("sampling", 0.03), ("weighting", 0.03)])
def test_approximations_agree_with_the_tree_where_they_should(method, tolerance, seed):
    network = polytree(seed) if method == "loopy" else some_network(seed)
    findings = some_findings(network, seed)
    exact, rough = estimate(network, findings), estimate(network, findings, method)
    assert max(rough.errors(exact).values()) < tolerance
    assert rough.log_probability == pytest.approx(exact.log_probability, abs=tolerance)
    assert rough.caveat.startswith("Approximate")
    assert not exact.caveat


@pytest.mark.parametrize(("method", "tolerance"), [("loopy", 1e-6), ("sampling", 0.03)])
def test_approximate_e_steps(method, tolerance):
    network = polytree(1)
    codes, weights = some_codes(network, 2, 600), np.linspace(0, 2 / 600, 600)
    exact, rough = (
        PROPAGATORS[name].prepare(network, codes, weights, 0).expected_counts(network)
        for name in ("junction-tree", method)
    )
    assert rough.log_likelihood == pytest.approx(exact.log_likelihood, rel=tolerance)
    for node in network.nodes:
        assert_allclose(rough.counts[node], exact.counts[node], atol=tolerance)


def test_loopy_propagation_is_wrong_on_a_loop_and_says_so():
    xor = [[[1, 0], [0, 1]], [[0, 1], [1, 0]]]
    network = Network(
        Dag.parse("A -> B -> D; A -> C -> D"), cpts={"A": [0.5, 0.5], "B": COPY, "C": COPY, "D": xor}
    )
    exact, loopy = estimate(network), estimate(network, method="loopy")
    assert (exact.marginals["D"][1], loopy.marginals["D"][1]) == (0, pytest.approx(0.5))
    assert "Approximate" in loopy.caveat
    assert next(iter(loopy.errors(exact).items())) == ("D", pytest.approx(0.5))


@pytest.mark.parametrize("method", PROPAGATORS)
def test_every_propagator_on_awkward_networks(method):
    network = Network(Dag.parse("A -> B -> C -> D"), cpts={"A": [0.5, 0.5], "B": COPY, "C": COPY})
    assert_allclose(list(estimate(network, {"C": (0, 1)}, method).marginals.values()), [[0, 1]] * 3)
    with pytest.raises(bngui.EvidenceError, match="Retract one"):
        estimate(network, {"A": "no", "C": "yes"}, method)
    with pytest.raises(bngui.NetworkError, match="D has no table"):
        estimate(network, {"D": "no"}, method)
    assert not estimate(Network(Dag()), method=method).marginals


@pytest.mark.parametrize("method", ["loopy", "sampling"])
def test_approximations_reach_what_the_tree_cannot(method):
    assert_allclose(estimate(grid(26), method=method).marginals["N25_25"], 0.5, atol=0.01)


def test_sampling_repeats_with_its_seed():
    first, again, other = (estimate(polytree(0), method="sampling", seed=seed) for seed in (1, 1, 2))
    assert max(first.errors(again).values()) == 0 < max(first.errors(other).values())


def rare_disease(prevalence):
    test = [[1 - 1e-5, 1e-5], [0.02, 0.98]]
    tables = {"Ill": [1 - prevalence, prevalence], "Carrier": COPY, "First": test, "Second": test}
    return Network(Dag.parse("Ill -> Carrier -> First; Carrier -> Second"), cpts=tables)


@pytest.mark.parametrize("prevalence", [1e-7, 1e-10])
@pytest.mark.parametrize("second", ["yes", (1e-6, 1)])
def test_sampling_finds_a_rare_cause_and_likelihood_weighting_admits_that_it_does_not(prevalence, second):
    network, findings = rare_disease(prevalence), {"First": "yes", "Second": second}
    exact, sampled = estimate(network, findings), estimate(network, findings, "sampling")
    assert max(sampled.errors(exact).values()) < 0.01
    assert sampled.log_probability == pytest.approx(exact.log_probability, abs=0.02)
    assert "unreliable" not in sampled.caveat
    assert "unreliable" in estimate(network, findings, "weighting").caveat
    assert "unreliable" not in estimate(network, {"First": "no"}, "weighting").caveat


def with_tiny_entries(network, seed):
    rng = np.random.default_rng(seed)
    tables = {}
    for node, table in network.cpts.items():
        faint = table * 10.0 ** -rng.choice([0, 0, 160, 300], table.shape)
        tables[node] = faint / faint.sum(axis=-1, keepdims=True)
    return network.with_cpts(tables)


def in_logarithms(network, findings):
    """ln P(findings) and the posteriors, from every configuration."""
    shape = network.cardinalities
    places = dict(zip(network.nodes, np.indices(shape), strict=True))
    logs = np.zeros(shape)
    for node, table in network.cpts.items():
        logs += np.log(table[tuple(places[member] for member in network.dag.family(node))])
    for node, state in findings.items():
        logs[places[node] != network.state_index(node, state)] = -np.inf
    log_p = logsumexp(logs)
    return log_p, {n: np.bincount(places[n].ravel(), np.exp(logs - log_p).ravel()) for n in network.nodes}


@pytest.mark.parametrize("seed", range(40))
def test_loopy_propagation_with_entries_near_the_smallest_float(seed):
    network, findings = with_tiny_entries(polytree(seed), seed), {"F": "yes", "G": "no", "B": "yes"}
    log_p, marginals = in_logarithms(network, findings)
    found = estimate(network, findings, "loopy")
    assert found.log_probability == pytest.approx(log_p, abs=1e-6)
    for node in network.nodes:
        assert_allclose(found.marginals[node], marginals[node], atol=1e-6)

    looped = with_tiny_entries(with_random_cpts(some_network(seed, density=0.7), seed), seed)
    found = estimate(looped, {node: looped.states(node)[0] for node in looped.nodes[-3:]}, "loopy")
    assert np.isfinite(found.log_probability)
    assert_allclose([p.sum() for p in found.marginals.values()], 1)

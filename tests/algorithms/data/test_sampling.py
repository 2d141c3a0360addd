import numpy as np
import pytest
from scipy.stats import chisquare

import bngui
from bngui.data.forgetting import Forgetting, Way
from tests.support import full_joint, some_network


def assert_drawn_from(data, joint):
    expected = joint.ravel() / joint.sum() * data.n_rows
    seen = np.bincount(np.ravel_multi_index(tuple(data.codes), joint.shape), minlength=joint.size)
    assert not seen[expected == 0].any()
    common = expected >= 5
    rare = [[part[~common].sum()] if expected[~common].any() else [] for part in (seen, expected)]
    assert chisquare([*seen[common], *rare[0]], [*expected[common], *rare[1]]).pvalue > 1e-4


@pytest.mark.parametrize("seed", range(6))
def test_cases_follow_the_joint(seed):
    network = some_network(seed, size=4, density=0.7, most_states=2 + seed)
    assert_drawn_from(bngui.sample(network, 50_000, seed=seed), full_joint(network))


@pytest.mark.parametrize("seed", range(4))
def test_cases_follow_the_posterior(seed):
    network = some_network(seed, size=5, density=0.5)
    soft = np.linspace(0.2, 3, len(network.states("N3")))
    joint = full_joint(network) * soft[:, None]
    joint[:, 1:] = 0
    assert_drawn_from(bngui.sample(network, 20_001, seed=seed, given={"N1": "s0", "N3": soft}), joint)


def test_an_intervention_leaves_the_causes_alone():
    asia = bngui.example("asia")
    seen, done = (bngui.sample(asia, 20_000, seed=1, **{how: {"lung": "yes"}}) for how in ("given", "do"))
    smokers = [(data.to_frame().smoke == "yes").mean() for data in (seen, done)]
    assert smokers == pytest.approx([10 / 11, 0.5], abs=0.015)
    assert (done.to_frame().either == "yes").all()
    assert done.truth.dag.parents("lung") == ()
    with pytest.raises(bngui.ImpossibleEvidenceError):
        bngui.sample(asia, 5, given={"lung": "yes", "either": "no"})


def test_a_seed_repeats_and_more_rows_keep_the_first():
    network = some_network(1)
    small, large, other = (
        bngui.sample(network, n, missing=0.3, seed=s) for n, s in [(50, 1), (3000, 1), (50, 2)]
    )
    assert np.array_equal(small.codes, large.codes[:, :50])
    assert not np.array_equal(small.codes, other.codes)
    assert np.array_equal(large.complete.codes, bngui.sample(network, 3000, seed=1).codes)
    assert large.truth is network


def test_the_ways_of_forgetting():
    rules = [
        Forgetting(Way.RANDOM, ("asia", "smoke"), 0.3),
        Forgetting(Way.BY_OTHER, ("dysp",), 0.6, "smoke", ("yes",)),
        Forgetting(Way.BY_VALUE, ("bronc",), 0.8, states=("yes",)),
        Forgetting(Way.HIDDEN, ("lung",)),
    ]
    data = bngui.sample(bngui.example("asia"), 40_000, seed=1, forgetting=rules)
    gaps, truth = data.to_frame().isna(), data.complete.to_frame()
    assert gaps.smoke.groupby(truth.smoke).mean().tolist() == pytest.approx([0.3, 0.3], abs=0.015)
    assert (gaps.smoke & gaps.asia).mean() == pytest.approx(0.09, abs=0.01)
    assert gaps.dysp.groupby(truth.smoke).mean().to_dict() == pytest.approx({"yes": 0.6, "no": 0}, abs=0.015)
    assert gaps.bronc.groupby(truth.bronc).mean().to_dict() == pytest.approx({"yes": 0.8, "no": 0}, abs=0.015)
    assert "lung" in truth and "lung" not in gaps
    assert not gaps.xray.any()


@pytest.mark.parametrize("bad", [{"rows": 0}, {"rows": 2.5}, {"rows": 10**12}, {"missing": 30}, {"seed": -1}])
def test_bad_requests(bad):
    with pytest.raises(bngui.BnguiError):
        bngui.sample(some_network(0), **{"rows": 10} | bad)

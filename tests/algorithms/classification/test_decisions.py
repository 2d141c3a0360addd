import itertools
import math

import numpy as np
import pytest

import bngui
from bngui.algorithms.classification import node_decision
from bngui.algorithms.classification.experiment import Experiment
from bngui.algorithms.classification.explanation import explain
from bngui.algorithms.classification.node_decision import decide, risk
from bngui.algorithms.classification.settings import StudySettings
from bngui.document.study import Costs, Study
from tests.support import full_joint, some_network

MISSES = {"1": {"2": 50.0}, "2": {"1": 100.0}}


def two_classes(prior):
    cpts = {"Class": prior, "Sign": [[0.7, 0.3], [0.5, 0.5]]}
    return bngui.Network(bngui.Dag.parse("Class -> Sign"), {"Class": ["1", "2"]}, cpts)


@pytest.mark.parametrize(("own", "priors"), [([0.8, 0.2], {}), ([0.1, 0.9], {"1": 8, "2": 2})])
def test_the_worked_decision(own, priors):
    decision = decide(two_classes(own), "Class", bngui.Evidence({"Sign": "yes"}), Costs(MISSES, priors))
    assert decision.expected_losses * (0.24 + 0.1) == pytest.approx([10, 12])
    assert decision.best == 0


def test_an_intervention_says_nothing_of_its_causes():
    decision = decide(
        two_classes([0.8, 0.2]), "Class", bngui.Evidence(interventions={"Sign": "yes"}), Costs()
    )
    assert decision.posterior == pytest.approx([0.8, 0.2])


@pytest.mark.parametrize("seed", range(4))
def test_the_risk_is_that_of_the_best_rule_by_brute_force(seed, monkeypatch):
    network = some_network(seed, size=4, density=0.8)
    states = network.states("N0")
    losses = np.random.default_rng(seed).uniform(1, 9, (len(states),) * 2) * (1 - np.eye(len(states)))
    costs = Costs(
        {true: dict(zip(states, row, strict=True)) for true, row in zip(states, losses, strict=True)}
    )
    joint = full_joint(network)
    seen = joint.sum(axis=(2, 3))
    rules = itertools.product(range(len(states)), repeat=seen.shape[1])
    assert risk(network, "N0", ["N1"], costs).expected_cost == pytest.approx(
        min((seen * losses[:, rule]).sum() for rule in rules)
    )
    exact = risk(network, "N0", None, Costs())
    assert exact == pytest.approx((1 - joint.max(axis=0).sum(),) * 2 + (True,))
    monkeypatch.setattr(node_decision, "MOST_EXACT_CELLS", 0)
    assert risk(network, "N0", None, Costs()) == pytest.approx((*exact[:2], False), abs=0.01)


def test_a_prior_for_an_impossible_state_is_refused():
    with pytest.raises(bngui.SettingError, match="rules out Class = 2"):
        decide(two_classes([1, 0]), "Class", bngui.Evidence(), Costs(priors={"1": 1, "2": 1}))


def test_costs_change_the_decisions_and_leave_the_accuracy(mixed):
    plain = bngui.cross_validate(mixed, "kind", ["tan"]).finish()["tan"]
    assert plain.expected_cost == pytest.approx(plain.error_rate) == pytest.approx(1 - plain.accuracy)
    wary = plain.under(Costs({"flu": {"cold": 20, "well": 20}}))
    losses = np.array([[0, 1, 1], [20, 0, 20], [1, 1, 0]])
    assert wary.sensitivity[1] > plain.sensitivity[1]
    assert wary.expected_cost == pytest.approx(losses[wary.truth, wary.decisions].mean())
    assert wary.expected_cost < losses[plain.truth, plain.decisions].mean()
    assert wary.accuracy == plain.accuracy
    shifted = plain.under(Costs(priors={"cold": 1, "flu": 1, "well": 8}))
    assert shifted.sensitivity[2] > plain.sensitivity[2]
    assert shifted.error_rate == pytest.approx((1 - shifted.sensitivity) @ [0.1, 0.1, 0.8])


def test_the_weights_of_naive_bayes_add_up_to_the_change_in_log_odds(mixed):
    experiment = Experiment(mixed, StudySettings("kind", ("naive-bayes",)))
    result = experiment.run().finish()["naive-bayes"]
    model = experiment.model(experiment.cells[0], result.fold_of(30))
    why = explain(model, mixed, result.rows[30], Costs())
    assert why.posterior == pytest.approx(result.posteriors[30])
    chosen, rival = map(model.classes.index, (why.chosen, why.rival))
    change = math.log(why.posterior[chosen] / why.posterior[rival] * model.prior[rival] / model.prior[chosen])
    assert sum(weight.log_ratio for weight in why.weights) == pytest.approx(change)
    assert bngui.JunctionTree(model.network).marginals(why.evidence.findings)["kind"] == pytest.approx(
        why.posterior
    )


def test_costs_follow_renames_and_are_checked():
    document = bngui.Document(
        network=two_classes([0.8, 0.2]), study=Study("Class").with_costs("Class", Costs(MISSES))
    )
    renamed = bngui.Network(bngui.Dag.parse("Kind -> Sign"), {"Kind": ["one", "2"]})
    study = document.with_network(renamed, {"Class": "Kind"}, {"Class": {"1": "one"}}).study
    assert (study.target, study.costs_of("Kind").loss("2", "one")) == ("Kind", 100)
    for bad in ({"losses": {"a": {"b": math.nan}}}, {"priors": {"a": -1}}, {"priors": {"a": 0}}):
        with pytest.raises(bngui.SettingError):
            Costs(**bad)

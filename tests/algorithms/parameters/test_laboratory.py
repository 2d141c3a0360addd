import numpy as np
import pytest

import bngui
from bngui import Dag, Network
from bngui.algorithms.parameters.completions import completions
from bngui.algorithms.parameters.experiment import missing_share_experiment
from bngui.algorithms.parameters.laboratory import Laboratory, Phase
from bngui.algorithms.parameters.methods import METHODS, compare_methods
from bngui.algorithms.parameters.restarts import run_restarts
from bngui.algorithms.parameters.settings import EmSettings
from bngui.algorithms.parameters.tables import uniform_cpt
from bngui.algorithms.parameters.truth import Truth, with_states_matched
from bngui.data.forgetting import Forgetting, Way
from tests.support import full_joint, some_network

CLUE = [[0.9, 0.1], [0.15, 0.85]]
MIXTURE = Network(Dag.parse("H -> {A B C}"), cpts={"H": [0.3, 0.7], "A": CLUE, "B": CLUE, "C": CLUE})
PAIR = Network(Dag.parse("A -> B"), cpts={"A": [0.5, 0.5], "B": CLUE})


def hidden_sample():
    return bngui.sample(MIXTURE, 3000, seed=1).select("ABC")


def test_half_steps_alternate_and_only_m_moves_the_tables():
    lab = Laboratory(PAIR, bngui.sample(PAIR, 200, missing=0.3, seed=1), EmSettings(max_steps=2))
    start, e1, m1, e2, m2 = halves = list(lab.half_steps())
    assert [half.phase for half in halves] == [Phase.START, Phase.E, Phase.M, Phase.E, Phase.M]
    assert start.network == e1.network != m1.network == e2.network != m2.network
    assert [half.point.number for half in halves] == [0, 0, 1, 1, 2]
    assert max(m2.moves.values()) == m2.step.largest_change
    assert m2.point.distance < start.point.distance
    assert m2.point.curve() == (start.point, m1.point, m2.point)


def test_hidden_states_are_matched_to_the_truth_whichever_way_em_names_them():
    def worst(settings):
        restarts = run_restarts(MIXTURE, hidden_sample(), settings, 8).finish().restarts
        return max(restart.curve[-1].distance for restart in restarts)

    assert worst(EmSettings()) < 0.03
    assert worst(EmSettings(match_states=False)) > 0.5


@pytest.mark.parametrize("seed", range(4))
def test_a_random_start_keeps_the_meaning_of_hidden_states(seed):
    """The network's own tables say which state is which; only if it has none does the truth."""
    swapped = with_states_matched(MIXTURE, {"H": np.array([1, 0])})
    data = hidden_sample()
    for model, rows, first in [
        (MIXTURE, data.to_frame(), 0.3),
        (swapped, data, 0.7),
        (MIXTURE.with_cpts(dict.fromkeys(MIXTURE.nodes)), data, 0.3),
    ]:
        last = bngui.em(model, rows, start="random", seed=seed).finish()
        assert last.network.cpt("H")[0] == pytest.approx(first, abs=0.05)
        assert last.counts["H"][0] == pytest.approx(3000 * last.network.cpt("H")[0])


@pytest.mark.parametrize("seed", range(8))
def test_matching_undoes_any_relabelling(seed):
    truth, rng = some_network(seed, most_states=4), np.random.default_rng(seed)
    hidden = [node for node in truth.nodes if truth.dag.children(node)][:2]
    shuffled = with_states_matched(truth, {n: rng.permutation(len(truth.states(n))) for n in hidden})
    assert with_states_matched(shuffled, Truth(truth, truth).matching(shuffled, hidden)) == truth


def test_a_lock_pins_the_names_of_hidden_states():
    swapped = with_states_matched(MIXTURE, {"H": np.array([1, 0])})
    last = Laboratory(swapped, hidden_sample(), EmSettings(locked=("A",))).half_steps().finish()
    assert last.network.cpt("A").tolist() == swapped.cpt("A").tolist()


def test_the_truth_of_another_graph_is_its_conditional_in_the_true_distribution():
    other = Network(Dag.parse("B -> A; New -> C"), {"A": ("yes", "no")})
    joint = full_joint(PAIR)
    truth = Truth(PAIR, other)
    assert set(truth.tables) == {"A", "B"}
    assert truth.tables["A"] == pytest.approx((joint / joint.sum(axis=0)).T[:, ::-1])


def test_cautions_name_a_symmetric_start_and_a_node_that_the_data_say_nothing_about():
    blank = Network(Dag.parse("H -> {A B C}; A -> Leaf"))
    even = blank.with_cpts({node: uniform_cpt(blank, node) for node in blank.nodes})
    lab = Laboratory(even, hidden_sample(), EmSettings(start="current"))
    silent, stuck = lab.cautions(lab.half_steps().finish().step)
    assert "Leaf" in silent
    assert "children of H" in stuck


@pytest.mark.parametrize("seed", range(8))
def test_completions_are_the_likeliest_by_brute_force(seed):
    network = some_network(seed)
    found = completions(network, {"N0": "s1", "N3": "s0"}, most=7)
    posterior = full_joint(network)[1, :, :, 0]
    posterior = posterior / posterior.sum()
    assert [c.probability for c in found.likeliest] == pytest.approx(np.sort(posterior, None)[::-1][:7])
    for completion in found.likeliest:
        place = tuple(network.state_index(gap, completion.states[gap]) for gap in found.gaps)
        assert posterior[place] == pytest.approx(completion.probability)
    assert found.total == posterior.size


def test_impossible_completions_are_left_out():
    found = completions(PAIR.with_cpts({"B": np.eye(2)}), {})
    assert [set(completion.states.values()) for completion in found.likeliest] in (
        [{"no"}, {"yes"}],
        [{"yes"}, {"no"}],
    )
    assert found.rest == pytest.approx(0)


def test_only_em_is_unbiased_when_forgetting_depends_on_another_column():
    rule = Forgetting(Way.BY_OTHER, ("A",), 0.8, cause="B", states=("yes",))
    data = bngui.sample(PAIR, 20_000, seed=1, forgetting=[rule])
    em, complete, available = map(
        compare_methods(Laboratory(PAIR, data, EmSettings())).estimates.get, METHODS
    )
    assert em.distance < 0.02
    assert min(complete.distance, available.distance) > 0.1
    assert em.cases == pytest.approx(20_000)


def test_with_a_hidden_node_there_are_no_complete_cases():
    estimates = compare_methods(Laboratory(MIXTURE, hidden_sample(), EmSettings())).estimates
    assert estimates["Complete cases"].cases == 0


def test_more_gaps_take_more_steps():
    def run():
        return (
            missing_share_experiment(PAIR, EmSettings(), rows=300, seeds=3, shares=(0, 0.2, 0.7))
            .finish()
            .done
        )

    trials = run()
    none, few, many = (np.mean([t.steps for t in trials if t.share == share]) for share in (0, 0.2, 0.7))
    assert none == 1 < few < many
    assert trials == run()

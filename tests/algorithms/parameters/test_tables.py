import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bngui import Dag, Network, NetworkError, TooLargeError
from bngui.algorithms.parameters.gates import deterministic_gate, noisy_gate
from bngui.algorithms.parameters.tables import sharpened, uniform_cpt, with_cell, with_cells, with_random_cpts
from bngui.algorithms.parameters.typed_numbers import parse_probability
from bngui.core.gates import FUNCTIONS

CAUSES = Dag.parse("A -> E <- B")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.3", 0.3),
        ("30%", 0.3),
        ("1/3", 1 / 3),
        ("0,3", 0.3),
        (" ,5 ", 0.5),
        ("12,5\u00a0%", 0.125),
        ("1E-3", 1e-3),
    ],
)
def test_typed_probabilities(text, value):
    assert parse_probability(text) == pytest.approx(value)


@pytest.mark.parametrize("text", ["", "x", "-0.1", "1/0", "nan", "1e999", "3/2", "0.3.1", "1,000.5"])
def test_what_is_no_probability_is_refused(text):
    with pytest.raises(NetworkError, match="probability"):
        parse_probability(text)


def test_a_bare_percentage_gets_a_hint():
    with pytest.raises(NetworkError, match="Did you mean 30%"):
        parse_probability("30")


@given(st.lists(st.integers(0, 9), min_size=2, max_size=5).filter(any), st.floats(0, 1))
def test_setting_a_cell_keeps_the_sum_and_the_other_ratios(weights, value):
    row = np.array(weights) / sum(weights)
    new = with_cell(row, 0, value)
    assert new[0] == value
    assert new.sum() == pytest.approx(1)
    assert new[1:] * row[1:].sum() == pytest.approx(row[1:] * (1 - value))


def test_entries_that_cannot_share_a_row_are_refused():
    with pytest.raises(NetworkError, match=r"sum to 1\.3"):
        with_cells(np.full(3, 1 / 3), {0: 0.7, 1: 0.6})


def test_random_tables_touch_only_the_chosen_nodes():
    network = with_random_cpts(Network(CAUSES), 1, ["E"])
    assert list(network.cpts) == ["E"]
    assert network == with_random_cpts(Network(CAUSES), 1, ["E"])
    assert sharpened(network.cpt("E")).argmax(-1).tolist() == network.cpt("E").argmax(-1).tolist()


def test_a_huge_table_is_refused_with_its_size():
    parents = [f"P{i}" for i in range(20)]
    dag = Dag([*parents, "X"], [(parent, "X") for parent in parents])
    with pytest.raises(TooLargeError, match="6,973,568,802 cells"):
        uniform_cpt(Network(dag, dict.fromkeys(parents, ("a", "b", "c"))), "X")


@pytest.mark.parametrize("states", [("no", "yes"), ("yes", "no")])
def test_rules_read_yes_as_on_in_either_order(states):
    network = Network(CAUSES, dict.fromkeys("ABE", states))
    yes, no = states.index("yes"), states.index("no")
    tables = {name: deterministic_gate(network, "E", name).table()[..., yes] for name in FUNCTIONS}
    outcomes = {name: [t[no, no], t[no, yes], t[yes, yes]] for name, t in tables.items()}
    assert outcomes == {
        "or": [0, 1, 1],
        "and": [0, 0, 1],
        "xor": [0, 1, 0],
        "sum": [0, 1, 1],
        "majority": [0, 0, 1],
    }


def test_a_new_gate_starts_with_causes_that_act():
    network = Network(CAUSES, {"A": ("yes", "no")})
    assert noisy_gate(network, "E").table()[..., 1].ravel() == pytest.approx([0.8, 0.96, 0, 0.8])

import math

import numpy as np
import pandas as pd
import pytest

from bngui import Dag, Document, Evidence, EvidenceError, Intervals, JunctionTree, Network, NetworkError
from bngui.algorithms.editing.bounds import with_bounds
from bngui.core.intervals import spelled_intervals
from bngui.core.moments import assumption, moments

AGES = Intervals.cut_at([40, 60], ["young", "middle", "old"], low=0)
NETWORK = Network(
    Dag.parse("age -> ill"), {"age": AGES}, {"age": [0.5, 0.3, 0.2], "ill": [[1, 0], [0.8, 0.2], [0.4, 0.6]]}
)


@pytest.mark.parametrize("closed", ["right", "left"])
def test_numbers_fall_where_pandas_puts_them_in_any_order_of_the_states(closed):
    numbers = np.append(np.arange(-3, 8, 0.5), np.nan)
    intervals = Intervals.cut_at([-1, 2, 5], list("abcd"), closed=closed).in_order(list("cadb"))
    expected = pd.cut(numbers, [-np.inf, -1, 2, 5, np.inf], labels=list("abcd"), right=closed == "right")
    assert intervals.codes(numbers).tolist() == expected.reorder_categories(list("cadb")).codes.tolist()


@pytest.mark.parametrize("closed", ["right", "left"])
def test_the_outermost_bounds_are_held_and_a_point_is_a_state(closed):
    intervals = Intervals.cut_at([0, 5, 5], closed=closed, low=0, high=9)
    assert list(map(intervals.state_of, [-1, 0, 1, 5, 9, 10])) == [None, "0", "0 to 5", "5", "5 to 9", None]
    assert list(map(intervals.range_text, intervals)) == ["= 0", "> 0, < 5", "= 5", "> 5, ≤ 9"]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Intervals.cut_at([2, 1]), "must rise"),
        (lambda: Intervals.cut_at([math.nan]), "must rise"),
        (lambda: Intervals.cut_at(["x"]), "list of numbers"),
        (lambda: Intervals.cut_at([1], ["one"]), "2 intervals, but 1 names"),
        (lambda: Intervals.cut_at([1], closed="both"), "closed on"),
        (lambda: Intervals(["a", "b"], [(0, 1), (2, 3)]), "must begin where"),
        (lambda: NETWORK.renamed({}, {"age": {"old": "young"}}), "two states"),
    ],
)
def test_refusals(make, cause):
    with pytest.raises(NetworkError, match=cause):
        make()


@pytest.mark.parametrize("states", [["<= 1", ">= 1"], ["1 to 2", "2 to 3"], ["<= 1"], ["< 1", ">= 1", "x"]])
def test_names_that_leave_a_doubt_spell_no_intervals(states):
    assert spelled_intervals(states) is None


def test_moments_are_those_of_even_draws_within_the_intervals():
    draws = np.concatenate(
        [np.linspace(0, 40, 50_000), np.linspace(40, 60, 30_000), np.linspace(60, 80, 20_000)]
    )
    assert moments(AGES, NETWORK.cpt("age")) == pytest.approx((draws.mean(), draws.std()), rel=1e-4)
    assert "“old” is taken to end at 80" in assumption(AGES)


@pytest.mark.parametrize("weight", [1.0, 500.0])
def test_intervals_do_not_keep_the_value_of_one_person(weight):
    incomes = np.array([*range(21_300, 41_300, 1000), 987_654.0])
    intervals = Intervals.cut_at([1e5]).describing(incomes, np.full(21, weight))
    assert intervals.data_range == (0, 1e6)
    assert intervals.data_moments == (pytest.approx((30_800, incomes[:-1].std())), None)
    assert moments(intervals, np.array([0, 1.0])).mean == 550_000
    assert Intervals.cut_at([1e5]).describing(incomes[-1:]).data_range is None


@pytest.mark.parametrize(
    ("numbers", "expected"),
    [([-0.27, 0.29], (-0.3, 0.3)), ([1961, 2003], (1960, 2005)), ([1.3e-300, 7.7e-300], (1e-300, 8e-300))],
)
def test_the_range_of_the_data_is_rounded_outward(numbers, expected):
    assert Intervals.cut_at([0]).describing(np.array(numbers, dtype=float)).data_range == expected


def test_the_mean_outlives_a_change_of_the_closed_side_or_of_the_range():
    numbers = np.repeat([20.0, 24, 27, 31, 33], 10)
    intervals = Intervals.cut_at([25, 30]).describing(numbers)
    shares = np.array([0.4, 0.2, 0.4])
    for closed, low, high in [("left", -np.inf, np.inf), ("right", 0, 100)]:
        edited, _ = with_bounds(intervals, [25, 30], closed, low, high)
        assert moments(edited, shares) == pytest.approx((27, numbers.std()))
    narrowed, _ = with_bounds(intervals, [25, 30], "right", 23, 100)
    assert narrowed.data_moments == (None, (27, 0), (32, 1))


def test_intervals_from_data_give_back_the_moments_of_a_skewed_column():
    rng = np.random.default_rng(1)
    numbers = rng.lognormal(10, 1, 1000)
    weights = rng.integers(0, 4, 1000)
    intervals = Intervals.cut_at([1e4, 3e4]).describing(numbers, weights.astype(float))
    rows = np.repeat(numbers, weights)
    shares = np.bincount(intervals.codes(rows)) / len(rows)
    assert moments(intervals, shares) == pytest.approx((rows.mean(), rows.std()))
    moved, _ = with_bounds(intervals, [1e4, 4e4], "right")
    assert moments(moved, np.array([0, 0, 1.0])).mean == pytest.approx((4e4 + intervals.data_range[1]) / 2)
    assert moved.data_moments[0] == intervals.data_moments[0]


def test_two_open_intervals_have_no_mean():
    assert moments(Intervals.cut_at([140]), np.array([0.5, 0.5])) is None


def test_splitting_an_interval_changes_no_other_probability_and_joining_adds_up():
    split = NETWORK.with_domain("age", *with_bounds(AGES, [20, 40, 60], "right", low=0))
    assert split.cpt("age").tolist() == [0.25, 0.25, 0.3, 0.2]
    assert JunctionTree(split).marginals()["ill"] == pytest.approx(JunctionTree(NETWORK).marginals()["ill"])
    joined = NETWORK.with_domain("age", *with_bounds(AGES, [40], "right", low=0))
    assert joined.states("age") == ("young", "> 40")
    assert joined.cpt("age").tolist() == [0.5, 0.5]


def test_a_number_is_a_finding_and_finds_its_interval_again():
    assert JunctionTree(NETWORK).marginals({"age": np.int64(60)})["ill"][1] == pytest.approx(0.2)
    document = Document(network=NETWORK, evidence=Evidence({"age": 60.0}))
    turned = document.with_network(NETWORK.with_domain("age", *with_bounds(AGES, [40, 60], "left")))
    assert JunctionTree(turned.network).marginals(turned.evidence.findings)["ill"][1] == pytest.approx(0.6)
    assert document.with_network(NETWORK.with_domain("age", AGES.states)).evidence.findings == {
        "age": "middle"
    }
    narrowed = NETWORK.with_domain("age", *with_bounds(AGES, [20, 30], "right", high=50))
    assert not document.with_network(narrowed).evidence


@pytest.mark.parametrize(
    ("findings", "cause"),
    [
        ({"age": -1}, "outside"),
        ({"age": math.nan}, "finite"),
        ({"ill": 1}, "no intervals"),
        ({"age": True}, "cannot"),
    ],
)
def test_numbers_that_are_no_finding(findings, cause):
    with pytest.raises(EvidenceError, match=cause):
        JunctionTree(NETWORK).marginals(findings)

import numpy as np
import pytest

import bngui
from bngui import Dag
from tests.algorithms.parameters.test_em import binary_rows


def test_half_a_case_is_added_to_each_cell():
    network = bngui.fit(Dag.parse("A -> B"), binary_rows("AB", ["00"] * 3))
    assert network.cpt("B") == pytest.approx(np.array([[3.5 / 4, 0.5 / 4], [0.5, 0.5]]))


def test_with_gaps_it_is_where_smoothed_em_ends_whatever_the_seed():
    asia = bngui.example("asia")
    data = bngui.sample(asia, 300, missing=0.3, seed=1)
    network = bngui.fit(asia, data)
    assert network == bngui.fit(asia, data, seed=7)
    assert next(bngui.em(network, data, start="current", pseudo_count=0.5)).largest_change < 1e-4


@pytest.mark.parametrize("missing", [0, 0.2])
def test_every_learner_hands_over_the_same_tables(missing):
    data = bngui.sample(bngui.example("sprinkler"), 300, missing=missing, seed=1)
    results = (
        bngui.learn_structure(data, "hill-climbing").finish(),
        bngui.pc(data).finish(),
        bngui.compare(data, ["bic"]).finish().results["bic"],
    )
    for result in results:
        assert result.network == bngui.fit(result.dag, data)
        assert all(table.all() for table in result.network.cpts.values())

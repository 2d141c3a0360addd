import csv
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import bngui

STATES = [
    "(0,5]",
    ">= 7.5",
    'a"b',
    "x;y",
    "it's",
    "=1+1",
    "@SUM(A1)",
    "'=x",
    "-3",
    "-a",
    "+",
    "a\nb",
    "b\\",
    "50%",
]
NODES = ["Größe", "高", "0", "=cmd", "<b>", "a, b"]


@pytest.fixture
def network():
    even = np.full(len(STATES), 1 / len(STATES))
    return bngui.Network(bngui.Dag(NODES), dict.fromkeys(NODES, STATES), dict.fromkeys(NODES, even))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["x.csv", "x.tsv", "x.arff", "x.csv.gz"])
def test_awkward_names_gaps_and_weights_read_back(tmp_path, network, name):
    plain = bngui.sample(network, 300, missing=0.6, seed=1)
    assert (plain.codes < 0).all(axis=0).any(), "a row of nothing but gaps must survive too"
    for data in (plain, replace(plain, weights=np.arange(300) / 7)):
        bngui.write_data(data, tmp_path / name)
        back = bngui.read_data(tmp_path / name)
        assert back.names == data.names
        assert np.array_equal(back.codes_for(network), data.codes)
        assert np.array_equal(back.weights, data.weights)


def test_no_cell_runs_as_a_formula(tmp_path, network):
    bngui.write_data(bngui.sample(network, 300, seed=1), tmp_path / "x.csv")
    with (tmp_path / "x.csv").open(encoding="utf-8-sig", newline="") as file:
        written = {cell for row in csv.reader(file) for cell in row}
    assert {cell for cell in written if cell[0] in "=+-@"} == {"-3", "+"}


@pytest.mark.parametrize("name", ["x.csv", "x.arff"])
def test_numbers_or_their_intervals(tmp_path, name):
    data = bngui.Dataset.from_frame(
        pd.DataFrame({"x": np.random.default_rng(0).normal(size=50), "y": ["a", "b"] * 25})
    )
    bngui.write_data(data, tmp_path / name)
    assert np.array_equal(bngui.read_data(tmp_path / name).column("x").numbers, data.column("x").numbers)
    bngui.write_data(data, tmp_path / name, intervals=True)
    back = bngui.read_data(tmp_path / name).column("x")
    assert (back.states, back.numbers) == (data.column("x").states, None)


def test_states_that_csv_cannot_keep_apart_are_never_merged_silently(tmp_path):
    genes = bngui.Network(bngui.Dag(["G"]), {"G": ["AA", "Aa", "aa"]}, {"G": [0.25, 0.5, 0.25]})
    data = bngui.sample(genes, 50, seed=1)
    with pytest.warns(bngui.BnguiWarning, match="only in case"):
        bngui.write_data(data, tmp_path / "x.csv")
    with pytest.warns(bngui.BnguiWarning, match="one state"):
        assert np.array_equal(bngui.read_data(tmp_path / "x.csv").codes_for(genes), data.codes)
    assert np.array_equal(bngui.read_data(tmp_path / "x.csv", match_case=True).codes_for(genes), data.codes)
    bngui.write_data(data, tmp_path / "x.arff")
    assert np.array_equal(bngui.read_data(tmp_path / "x.arff").codes_for(genes), data.codes)

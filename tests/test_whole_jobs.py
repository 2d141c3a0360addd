"""Faults that other tools have had, where the whole way from a file to a result matters."""

from itertools import pairwise, permutations

import pytest
from numpy.testing import assert_allclose

import bngui
from bngui import Dag, Network
from bngui.editing.opening import open_for_drawing
from bngui.formats.networks import parse_document

WITH_TABLES = [".bngui", ".bif", ".xmlbif", ".net", ".xdsl"]


def test_labelled_rows_of_a_bif_table_may_come_in_any_order():
    head = """network n { }
        variable A { type discrete [2] { a0, a1 }; }
        variable B { type discrete [3] { b0, b1, b2 }; }
        variable C { type discrete [2] { c0, c1 }; }
        probability (A) { table 0.25, 0.75; }
        probability (B) { table 0.5, 0.3, 0.2; }
        probability (C | A, B) {"""
    rows = [f"(a{k // 3}, b{k % 3}) 0.{k + 1}, 0.{9 - k};" for k in range(6)]
    for order in list(permutations(rows))[::53]:
        network = parse_document(head + "\n".join(order) + "}").network
        assert_allclose(bngui.JunctionTree(network).marginals()["C"], [0.395, 0.605])


@pytest.mark.parametrize("suffix", WITH_TABLES)
def test_a_lone_node_survives_learning_saving_and_inference(tmp_path, suffix):
    cpts = {"A": [0.5, 0.5], "B": [[0.9, 0.1], [0.1, 0.9]], "C": [0.2, 0.8]}
    data = bngui.sample(Network(Dag.parse("A -> B; C"), cpts=cpts), 2000, seed=1)
    dag = bngui.learn_structure(data, "add-edges").finish().dag
    assert [set(arc) for arc in dag.arcs] == [{"A", "B"}]
    bngui.write_network(bngui.em(dag, data).finish().network, tmp_path / f"n{suffix}")
    tree = bngui.JunctionTree(bngui.read_network(tmp_path / f"n{suffix}"))
    assert_allclose(tree.marginals({"A": "yes"})["C"], [0.2, 0.8], atol=0.03)


@pytest.mark.parametrize("suffix", WITH_TABLES)
def test_a_chain_of_two_thousand_opens_is_laid_out_and_propagates(tmp_path, suffix):
    names = [f"N{i}" for i in range(2000)]
    cpts = {name: [[1, 0], [0, 1]] for name in names} | {"N0": [0.5, 0.5]}
    bngui.write_network(Network(Dag(names, pairwise(names)), cpts=cpts), tmp_path / f"n{suffix}")
    document = open_for_drawing(tmp_path / f"n{suffix}")
    assert len(set(document.drawing.positions.values())) == 2000
    assert_allclose(bngui.JunctionTree(document.network).marginals({"N1999": "yes"})["N0"], [0, 1])

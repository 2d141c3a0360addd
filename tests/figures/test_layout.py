from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

import bngui
from bngui import Dag, Document, Network
from bngui.algorithms.editing.random_networks import random_dag
from bngui.core.mixed_graph import MixedGraph
from bngui.core.tone import Tone
from bngui.document.drawing import Drawing
from bngui.figures.figure import Figure
from bngui.figures.overlay import Bars, EdgeMark, Overlay
from bngui.figures.placing.geometry import Box, crowding, node_boxes, route_edges
from bngui.figures.placing.imported_places import with_imported_places
from bngui.figures.placing.layout import laid_out, placed
from bngui.figures.placing.shapes import card_shape, pill_shape
from bngui.figures.placing.tiling import tiled


def cards(dag, drawing):
    overlay = Overlay(bars=dict.fromkeys(dag.nodes, Bars(("a", "b"))))
    return node_boxes(Figure(MixedGraph.of(dag), drawing, overlay))


@pytest.mark.parametrize("seed", range(10))
def test_parents_lie_above_children_no_cards_overlap_and_arcs_avoid_them(seed):
    dag = random_dag(25, 18 + 2 * seed, seed=seed)
    drawing = laid_out(MixedGraph.of(dag))
    boxes = cards(dag, drawing)
    assert drawing == laid_out(MixedGraph.of(dag))
    assert all(drawing.positions[tail][1] < drawing.positions[head][1] for tail, head in dag.arcs)
    assert crowding(boxes.values()) == 0
    through = {
        ends
        for ends, route in route_edges(boxes, dag.arcs).items()
        for a, b in pairwise(route)
        for point in np.linspace(a, b, 30)
        for node, box in boxes.items()
        if node not in ends and box.distance(point) < -1
    }
    assert len(through) <= 1


def test_crowding_counts_the_overlapping_pairs():
    rng = np.random.default_rng(0)
    boxes = [Box(tuple(rng.uniform(0, 900, 2)), card_shape("A", 2)) for _ in range(60)]
    width, height = boxes[0].shape.width, boxes[0].shape.height
    gaps = np.abs(np.array([b.centre for b in boxes])[:, None] - [b.centre for b in boxes])
    assert crowding(boxes, gap=0) == (((gaps < (width, height)).all(axis=2)).sum() - 60) / 2


def test_a_long_chain_a_cycle_and_a_self_loop_are_laid_out():
    names = [f"N{i}" for i in range(2000)]
    assert len(set(laid_out(MixedGraph.of(Dag(names, pairwise(names)))).positions.values())) == 2000
    odd = MixedGraph(("A", "B", "C"), (("A", "B"), ("B", "C"), ("C", "A"), ("A", "A")), (("B", "A"),))
    assert len(set(laid_out(odd).positions.values())) == 3


def test_a_new_node_goes_below_its_parent_and_moves_nothing():
    dag, old = Dag.parse("A -> B; A -> C"), Drawing({"A": (0, 0), "B": (0, 130)})
    drawing = placed(MixedGraph.of(dag), old)
    assert drawing.positions == {**old.positions, "C": (200, 130)}


@pytest.mark.parametrize("scale", [1e-3, 1, 1e5, 0])
def test_another_programs_positions_are_rescaled_or_replaced(scale):
    network = Network(Dag.parse("A -> C <- B"))
    saved = Drawing({"A": (-scale, 0), "B": (scale, 0), "C": (0, -scale)})
    drawing = with_imported_places(Document(network=network, drawing=saved)).drawing
    assert crowding(cards(network.dag, drawing).values()) == 0
    assert np.ptp(list(drawing.positions.values())) < 700
    assert (drawing.positions["C"][1] < drawing.positions["A"][1]) == bool(scale)


def test_one_close_pair_does_not_inflate_an_imported_drawing():
    saved = {f"N{i}": (i % 5 * 100.0, i // 5 * 100.0) for i in range(25)} | {"close": (205.0, 203.0)}
    network = Network(Dag(saved, ()))
    drawing = with_imported_places(Document(network=network, drawing=Drawing(saved))).drawing
    assert crowding(cards(network.dag, drawing).values()) == 0
    assert drawing.positions["N4"][1] == drawing.positions["N0"][1]
    assert drawing.positions["N4"][0] - drawing.positions["N0"][0] < 4 * 1.5 * card_shape("N0", 2).width


@pytest.mark.parametrize("towards", [(500, 0), (300, 170), (-40, -900), (-77, 38)])
@pytest.mark.parametrize("shape", [card_shape("Smoker", 3), pill_shape("A"), pill_shape("Lung cancer")])
def test_an_arc_ends_on_the_outline(shape, towards):
    box = Box((5, 7), shape)
    assert box.distance(box.rim(towards, gap=2)) == pytest.approx(2)


def test_tiles_keep_their_own_marks_and_do_not_overlap():
    document = bngui.read_document("example:sprinkler")
    dag = document.network.dag
    plain = Figure(MixedGraph.of(dag), document.drawing, caption="plain")
    marked = replace(plain, overlay=Overlay(edges={dag.arcs[0]: EdgeMark(Tone.BAD)}), caption="marked")
    whole = tiled([plain, marked, plain, plain, plain])
    assert len(whole.graph.nodes) == 5 * len(dag.nodes)
    assert [edge.mark.tone for edge in whole.edges()].count(Tone.BAD) == 1
    assert [note.text for note in whole.drawing.annotations][:2] == ["plain", "marked"]
    assert crowding(node_boxes(whole).values()) == 0

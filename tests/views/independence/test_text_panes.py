from dataclasses import replace

import pytest

from bngui import Document
from bngui.document.question import Question

PAGE = "Independence/Ask"


@pytest.fixture
def pane(ui):
    page = ui.open("example:three-connections", PAGE)
    ui.keys("Ctrl+T")
    return page.text_pane


def retype(ui, pane, text):
    pane.text.setFocus()
    pane.text.selectAll()
    for line in text.split("\n"):
        ui.type(line)
        ui.keys("Return")
    ui.until(lambda: not pane.is_waiting)
    ui.settle()


def test_typing_draws_the_graph_and_is_one_undo_step(ui):
    page = ui.start_with(Document(), PAGE)
    ui.press("Type")
    retype(ui, page.text_pane, "X -> Z")
    retype(ui, page.text_pane, "X -> Z <- Y  # a collider")
    assert page.canvas.figure.graph.directed == (("X", "Z"), ("Y", "Z"))
    assert page.text_pane.text.toPlainText().startswith("X -> Z <- Y  # a collider")
    ui.choose("Undo: Type the graph")
    assert (ui.document, page.text_pane.text.toPlainText()) == (Document(), "")


def test_the_text_follows_the_canvas(ui, pane):
    ui.click(ui.page.canvas, ui.page.canvas.place_of("D"))
    ui.keys("Del")
    assert pane.text.toPlainText() == "A -> B\nA -> C\nE\nF"


def test_retyping_the_graph_loses_no_table(ui, pane):
    before, text = ui.document, pane.text.toPlainText()
    retype(ui, pane, "A")
    assert ui.document.network.nodes == ("A",)
    retype(ui, pane, text)
    assert ui.document == before


@pytest.mark.parametrize(
    ("text", "message", "lines"),
    [
        ("A -> B\nB -> -> C", "line 2", ["B -> -> C"]),
        ("A -> B\nC\nB -> A", "is a cycle", ["A -> B", "B -> A"]),
    ],
)
def test_an_error_is_shown_in_place_and_changes_nothing(ui, pane, text, message, lines):
    before = ui.document
    pane.text.setPlainText(text)
    ui.until(lambda: pane.error.text)
    assert message in pane.error.text
    assert [mark.cursor.selectedText() for mark in pane.text.extraSelections()] == lines
    assert ui.document is before
    ui.bench.edit("Ask", replace(before, question=Question(x=("E",))))
    assert pane.text.toPlainText() == text


def test_the_second_graph_is_typed_over_the_same_nodes(ui, pane):
    ui.bench.edit("Ask", replace(ui.document, question=Question("comparison")))
    second = ui.page.inspector.second_graph
    retype(ui, second, "A -> Q")
    assert "no node “Q”" in second.error.text
    retype(ui, second, "A -> B")
    assert (ui.document.question.second_graph, ui.page.banner.verdict) == ((("A", "B"),), "Not an I-map")
    ui.choose("Copy this graph to the second")
    assert ui.page.banner.verdict == "Equivalent"


def test_pointing_at_a_node_gives_it_the_keys(ui, pane):
    canvas = ui.page.canvas
    ui.hover(canvas, canvas.place_of("D"))
    ui.keys("X")
    assert "D" in ui.document.question.x

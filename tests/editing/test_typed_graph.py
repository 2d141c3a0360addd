from dataclasses import replace

import numpy as np
import pytest

from bngui import Dag, Document, Network
from bngui.document.question import Question
from bngui.editing.typed_graph import graph_text, read_typed, says_the_same, with_typed
from bngui.formats.examples import example_document
from tests.support import some_dag


def test_text_reads_back_as_the_same_graph():
    odd = ["two words", 'a"b', "高", "dag", "<b>", "0", "x;y"]
    for seed in range(30):
        dag = some_dag(seed, 7, seed / 30).renamed({f"N{i}": name for i, name in enumerate(odd)})
        document = Document(network=Network(dag.with_latent(["高"])))
        typed = read_typed(graph_text(document.network.dag))
        assert says_the_same(typed, document)
        assert with_typed(document, typed).network == document.network


def test_arcs_are_strung_into_trails():
    assert graph_text(Dag.parse("A -> B; C -> B; D")) == "A -> B <- C\nD"


def test_a_retyped_name_is_a_rename():
    before = example_document("three-connections")
    after = with_typed(before, read_typed(graph_text(before.network.dag).replace("D", "Wet")))
    assert np.array_equal(after.network.cpt("Wet"), before.network.cpt("D"))
    assert after.drawing.positions["Wet"] == before.drawing.positions["D"]


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("A -> B; C", {}),
        ("A -> B; C [exposure]", {"x": ("C",)}),
        ("A <-> B; C", {}),
    ],
)
def test_text_sets_only_the_roles_that_it_mentions(text, changes):
    before = Document(network=Network(Dag.parse("A; B; C")), question=Question(x=("A",), y=("B",)))
    assert with_typed(before, read_typed(text)).question == replace(before.question, **changes)


def test_pasted_dagitty_code_keeps_its_arrangement():
    code = 'dag {\nbb="0,0,1,1"\nA [pos="0.9,0.9"]\nB [pos="0.1,0.1"]\nA -> B\n}'
    places = with_typed(Document(), read_typed(code)).drawing.positions
    assert places["A"] > places["B"]
    assert places["A"][1] > places["B"][1]


def test_another_graph_on_the_same_names_is_laid_out_afresh_but_a_variant_is_not():
    chain = with_typed(Document(), read_typed("A -> B -> C"))
    assert with_typed(chain, read_typed("A <- B -> C")).drawing == chain.drawing
    places = with_typed(chain, read_typed("A -> C <- B")).drawing.positions
    assert places["A"][1] == places["B"][1] < places["C"][1]

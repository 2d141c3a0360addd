import networkx as nx
import pytest

from bngui import CycleError, Dag, FormatError, GraphError
from bngui.formats.graph_text import parse_graph_text, quote_name
from tests.support import some_dag


def test_parents_keep_the_order_of_the_arcs():
    dag = Dag.parse("Z -> C <- A; C -> {D E}\nF")
    assert dag.nodes == ("Z", "C", "A", "D", "E", "F")
    assert dag.parents("C") == ("Z", "A")
    assert dag.children("C") == ("D", "E")


@pytest.mark.parametrize("seed", range(20))
def test_order_and_reach_match_networkx(seed):
    dag = some_dag(seed, size=9)
    graph = dag.to_networkx()
    assert all(dag.order.index(tail) < dag.order.index(head) for tail, head in dag.arcs)
    for node in dag.nodes:
        assert dag.ancestors([node]) == nx.ancestors(graph, node)
        assert dag.descendants([node]) == nx.descendants(graph, node)


def test_a_cycle_is_named():
    with pytest.raises(CycleError) as closing:
        Dag.parse("A -> B -> C").with_arc("C", "A")
    assert closing.value.cycle == ("C", "A", "B", "C")
    with pytest.raises(CycleError, match="B → C → D → B"):
        Dag.parse("A -> B -> C -> D -> B")
    with pytest.raises(CycleError, match="A → A"):
        Dag.parse("A -> A")


def test_an_unknown_node_gets_a_suggestion():
    with pytest.raises(GraphError, match="Did you mean “Smoker”"):
        Dag.parse("Smoker -> Cancer").parents("smoker")


@pytest.mark.parametrize("name", ['a"b', "x;y", "高", "0", "dag", "a\\b", "$x_1$", ">= 7.5"])
def test_any_name_can_be_written_as_text(name):
    assert Dag.parse(f"{quote_name(name)} -> B").arcs == ((name, "B"),)


def test_attributes_and_confounding():
    parsed = parse_graph_text('dag { bb="0,0,1,1" A [exposure,pos="1,-2"] A <-> B [beta=-0.3] }')
    assert parsed.nodes == {"A": {"exposure": "true", "pos": "1,-2"}, "B": {}}
    assert parsed.dag() == Dag(["A", "B", "U_A_B"], [("U_A_B", "A"), ("U_A_B", "B")], ["U_A_B"])


@pytest.mark.parametrize(
    ("text", "message"),
    [("A -> B\nB ->", "line 2: expected a node"), ("A -- B", "undirected"), ("{" * 500, "nested")],
)
def test_bad_text_names_the_cause(text, message):
    with pytest.raises(FormatError, match=message):
        Dag.parse(text)


def test_latent_marks_are_read_and_survive_every_edit():
    dag = Dag.parse("U [latent]; U -> A; A <-> B")
    assert dag.latent == ("U", "U_A_B")
    for edited in (dag.with_node("C"), dag.with_arc("A", "B"), dag.without_arcs(dag.arcs)):
        assert edited.latent == dag.latent
    assert dag.subgraph(["U", "A"]).latent == ("U",)
    assert dag.renamed({"U": "V"}).latent == ("V", "U_A_B")
    assert dag.with_latent(["B"]).latent == ("B",)
    assert dag.with_latent([]) != dag
    assert eval(repr(dag)) == dag
    with pytest.raises(GraphError, match="Z"):
        dag.with_latent(["Z"])


def test_a_graph_comes_back_from_networkx_with_its_marks_and_its_order_of_parents():
    dag = Dag("ABC", [("B", "C"), ("A", "C")], latent=["A"])
    assert Dag.from_networkx(dag.to_networkx()) == dag
    with pytest.raises(GraphError, match="DiGraph"):
        Dag.from_networkx(dag.to_networkx().to_undirected())

"""The questions of the graph as an analysis: by keywords, in the command, in a report and as Python."""

import json
from dataclasses import replace

import pytest

import bngui
from bngui.analyses.independence.ask import Ask
from bngui.analyses.independence.registry import KINDS
from bngui.analyses.inputs import Inputs
from bngui.analyses.script import Script
from bngui.document.drawing import Drawing
from bngui.document.question import Question

NET = "example:three-connections"
CONFOUNDED = bngui.Dag.parse("X <- C -> Y; X -> M -> Y; X -> K <- Y")


def ask(source, **settings):
    return bngui.analyse("independence", source, **settings).finish()


def run_script(dag, **question):
    inputs = Inputs(bngui.Document(network=bngui.Network(dag), question=Question(**question)))
    script = Script(inputs).text([Ask.of(inputs.document)])
    names = {}
    exec(script, names)
    return script, names["result"]


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_is_reached_by_keywords_and_by_the_command(kind, command):
    roles = {role: {"x": "B", "y": "C", "hidden": "F"}[role] for role in KINDS[kind].needs}
    result = ask(NET, kind=kind, **roles)
    assert result.step.asked.question.kind == kind
    assert result.method.endswith(".") and "<img" in result._repr_html_()
    flags = [word for role, node in roles.items() for word in (f"--{role}", node)]
    status, printed, error = command("analyse", "independence", NET, "--kind", kind, *flags, "--json")
    assert status == 0, error
    assert json.loads(printed)["verdict"] == result.verdict


def test_a_question_that_is_spelt_out_takes_nothing_from_the_file():
    document = replace(bngui.read_document(NET), question=Question(x=("B",), y=("C",), given=("A",)))
    assert ask(document).step.verdict == "d-separated"
    assert ask(document, x="B", y="C").step.verdict == "d-connected"
    assert ask(document, given=[]).step.verdict == "d-connected"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"kind": "separators", "x": "X"}, "needs --y"),
        ({"kind": "blankit", "x": "X"}, "blanket"),
        ({"x": "X", "y": "Q"}, "Q"),
        ({"kind": "separators", "x": "X", "y": "Y", "given": "Y"}, "overlap"),
        ({"kind": "imap", "ordering": ["Q"]}, "Q"),
        ({"kind": "comparison", "second_graph": "X -> Q"}, "Q"),
        ({"kind": "comparison", "second_graph": 3}, "graph"),
    ],
)
def test_a_mistake_is_named(settings, message):
    with pytest.raises(bngui.BnguiError, match=message):
        ask(CONFOUNDED, **settings)


@pytest.mark.parametrize("second", ["C -> B -> A", [("C", "B"), ("B", "A")], bngui.Dag.parse("C -> B -> A")])
def test_a_second_graph_may_be_text_or_arcs_or_a_graph(second):
    assert (
        ask(bngui.Dag.parse("A -> B -> C"), kind="comparison", second_graph=second).step.verdict
        == "Equivalent"
    )
    assert (
        ask(bngui.Dag.parse("A -> B <- C"), kind="comparison", second_graph=second).step.verdict
        != "Equivalent"
    )


def test_a_vast_list_is_cut_and_says_so():
    nodes = [f"N{number}" for number in range(30)]
    complete = bngui.Dag(nodes, [(a, b) for place, a in enumerate(nodes) for b in nodes[place + 1 :]])
    table = ask(complete, x="N0", y="N29").table()
    assert len(table.rows) == 20 and "first 20" in table.note
    assert not ask(CONFOUNDED, x="X", y="Y", limit=3).table().note


def test_people_read_labels_and_programs_names():
    network = bngui.Network(bngui.Dag.parse("A -> B -> C"))
    table = ask(bngui.Document(network=network, drawing=Drawing(labels={"B": "Bee"})), x="A", y="C").table()
    assert table.records()[0]["item"] == "A → B → C"
    assert table.shown_row(0)[1].text == "A → Bee → C"


def test_the_numbers_are_the_posteriors():
    asia = bngui.example("asia")
    rows = ask(asia, x="tub", y="lung", given="xray").table("In the numbers").records()
    assert len(rows) == 8
    for row in rows:
        findings = dict(row[key].split(" = ") for key in ("given", "y"))
        state = row["x"].removeprefix("tub = ")
        assert row["after"] == pytest.approx(bngui.query(asia, findings)["tub"][state])
        assert row["before"] == pytest.approx(bngui.query(asia, {"xray": findings["xray"]})["tub"][state])
    assert ask(asia, kind="factorisation").to_frame()["parameters"].sum() == 18


def test_only_a_posed_question_is_in_the_report(command, tmp_path):
    document = bngui.Document(network=bngui.Network(CONFOUNDED))
    assert not Ask.is_in(document)
    assert not Ask.is_in(replace(document, question=Question("separators", ("X",))))
    bngui.write_document(
        replace(document, question=Question("adjustment", ("X",), ("Y",))), tmp_path / "q.bngui"
    )
    assert command("run", tmp_path / "q.bngui", "-o", tmp_path / "q.html")[0] == 0
    page = (tmp_path / "q.html").read_text("utf-8")
    assert "1 adjustment set" in page and "{C}" in page and "Adjust for C." in page


def test_a_saved_document_holds_the_question_and_the_hidden_nodes(command, tmp_path):
    words = ("--kind", "separators", "--x", "B", "--y", "C", "--hidden", "A", "-o", tmp_path / "q.bngui")
    assert command("analyse", "independence", NET, *words)[0] == 0
    document = bngui.read_document(tmp_path / "q.bngui")
    assert document.question == Question("separators", ("B",), ("C",))
    assert document.network.dag.latent == ("A",)


PAIR = {"x": ("C",), "y": ("M",)}
EFFECT = {"kind": "adjustment", "x": ("X",), "y": ("Y",)}


@pytest.mark.parametrize(
    ("question", "call", "expected"),
    [
        ({**PAIR, "given": ("X",)}, "paths", True),
        ({**PAIR, "given": ("X", "K"), "method": "ball"}, "bayes_ball", False),
        ({**PAIR, "method": "moral"}, "d_separated", False),
        ({**PAIR, "kind": "separators"}, "minimal_separators", {"X"}),
        ({**EFFECT, "given": ("C",)}, "BackDoor", True),
        ({**EFFECT, "given": ("C", "M")}, "BackDoor", False),
        ({"kind": "blanket", "x": ("M",)}, "markov_blanket", {"X", "Y", "C"}),
        ({"kind": "imap"}, "minimal_imap", bngui.minimal_imap(CONFOUNDED, CONFOUNDED.order)),
        ({"kind": "comparison"}, "imap_witness", (None, None)),
    ],
)
def test_the_script_makes_the_specific_call(question, call, expected):
    script, result = run_script(CONFOUNDED, **question)
    assert f"bngui.{call}(" in script
    assert result == expected


def test_the_script_of_a_whole_graph_gives_a_graph():
    dag = bngui.Dag.parse("D <- A -> C <- B")
    _, moral = run_script(dag, kind="moral")
    assert {frozenset(edge) for edge in moral.undirected} == set(map(frozenset, ["AD", "AC", "BC", "AB"]))
    _, pattern = run_script(dag, kind="equivalence")
    assert set(pattern.directed) == {("A", "C"), ("B", "C")}


def test_the_script_of_another_kind_asks_the_same():
    _, result = run_script(CONFOUNDED, kind="ancestry", x=("M",))
    assert result.verdict == "2 ancestors, 2 descendants"

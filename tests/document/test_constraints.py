import pytest

from bngui import Constraints, CycleError, Dag, Document, Network, SettingError


def test_allowed_arcs_follow_every_kind_of_knowledge():
    knowledge = Constraints([("A", "B")], [("A", "C")], [["C"], ["D"]])
    nodes = "ABCD"
    allowed = knowledge.allowed(nodes)
    barred = {a + b for i, a in enumerate(nodes) for j, b in enumerate(nodes) if a != b and not allowed[i, j]}
    assert barred == {"BA", "AC", "DC"}
    assert barred == {a + b for a in nodes for b in nodes if knowledge.objection(a, b)}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"required": [("A", "B")], "forbidden": [("A", "B")]}, "it is forbidden"),
        ({"required": [("A", "B")], "tiers": [["B"], ["A"]]}, "later tier"),
        ({"required": [("A", "C"), ("B", "C")], "max_parents": 1}, "2 required parents"),
        ({"tiers": [["A"], ["A"]]}, "two tiers"),
        ({"tiers": ["AB"]}, "list of names"),
        ({"forbidden": ("AB", "CD")}, "pair"),
        ({"max_parents": -1}, "parent limit"),
    ],
)
def test_contradictions_are_refused(options, words):
    with pytest.raises(SettingError, match=words):
        Constraints(**options)


def test_required_arcs_may_not_form_a_cycle():
    with pytest.raises(CycleError):
        Constraints([("A", "B"), ("B", "C"), ("C", "A")])


def test_requiring_an_arc_replaces_forbidding_it():
    assert Constraints().forbidding(("A", "B")).requiring(("A", "B")) == Constraints([("A", "B")])


def test_renames_and_removals_carry_through_but_columns_stay():
    knowledge = Constraints([("A", "B"), ("B", "C")], [("A", "Age")], [["A", "C"]])
    document = Document(network=Network(Dag("ABC")), constraints=knowledge)
    edited = document.with_network(Network(Dag("ZB")), {"A": "Z"})
    assert edited.constraints == Constraints([("Z", "B")], [("Z", "Age")], [["Z"]])

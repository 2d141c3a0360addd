import numpy as np
import pytest

from bngui import Dag, Document, Evidence, Network, NetworkError, TooLargeError
from bngui.document.drawing import Drawing
from bngui.document.question import Question

ABC = {"B": ["a", "b", "c"]}


def test_rounded_rows_load_and_wrong_rows_are_named():
    dag = Dag.parse("A -> B")
    assert Network(dag, ABC, {"B": [[0.3333] * 3] * 2}).cpt("B") == pytest.approx(np.full((2, 3), 1 / 3))
    with pytest.raises(NetworkError, match=r"table of B, the row for A = yes sums to 0\.9"):
        Network(dag, ABC, {"B": [[0.3333] * 3, [0.3] * 3]})


@pytest.mark.parametrize("row", [[np.nan, 1], [-0.5, 1.5], [np.inf, -np.inf], [1], "ab"])
def test_what_is_no_distribution_is_refused(row):
    with pytest.raises(NetworkError, match="table of A"):
        Network(Dag(["A"]), cpts={"A": row})


def test_a_huge_table_is_refused_with_its_size():
    parents = [f"P{i}" for i in range(20)]
    network = Network(Dag([*parents, "C"], [(p, "C") for p in parents]), dict.fromkeys(parents, ABC["B"]))
    assert network.parameter_count("C") == 3**20
    with pytest.raises(TooLargeError, match="6,973,568,802 cells"):
        network.cpt("C")


def test_an_edit_shares_untouched_tables_and_none_is_writable():
    before = Network(Dag(["A", "B"]), cpts={"A": [0.4, 0.6], "B": [0.5, 0.5]})
    after = before.with_cpts({"B": [1, 0]})
    assert after.cpt("A") is before.cpt("A")
    assert after != before
    assert not after.cpt("B").flags.writeable


def test_renames_and_removals_carry_through_the_document():
    document = Document(
        network=Network(Dag.parse("A -> B; C"), ABC),
        drawing=Drawing({"A": (0, 0), "B": (1, 1), "C": (2, 2)}),
        evidence=Evidence({"A": "yes", "B": (0.1, 0.2, 0.3)}, {"C": "no"}),
        question=Question(x=("A",), y=("C",)),
    )
    edited = Network(Dag.parse("Z -> B"), {"Z": ["no", "sure"], "B": ["c", "a"]})
    after = document.with_network(edited, nodes={"A": "Z"}, states={"A": {"yes": "sure"}})
    assert after.drawing.positions == {"Z": (0, 0), "B": (1, 1)}
    assert after.evidence == Evidence({"Z": "sure", "B": (0.3, 0.1)})
    assert after.question == Question(x=("Z",))

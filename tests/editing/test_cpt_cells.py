import numpy as np
import pytest

from bngui import Dag, Network, NetworkError
from bngui.algorithms.parameters.tables import with_random_cpts
from bngui.editing.cpt_cells import NotNormalisedError, copied, pasted

STATES = {"Z": ("0", "1"), "A": ("=1+1", 'a"b', "x\ty"), "C": ("0", "1", "2")}
BLANK = Network(Dag("ZAC", [("Z", "C"), ("A", "C")]), STATES)
SOURCE, TARGET = with_random_cpts(BLANK, 1), with_random_cpts(BLANK, 2)
ROWS = np.arange(6)


@pytest.mark.parametrize("point", ".,")
@pytest.mark.parametrize("labelled", [False, True])
def test_what_is_copied_pastes_back(labelled, point):
    text = copied(SOURCE, "C", ROWS, range(3), labelled, point)
    assert pasted(TARGET, "C", text.replace("\n", "\r\n"), ROWS, 0) == pytest.approx(SOURCE.cpt("C"))
    assert "\t=1+1" not in text


def test_labelled_cells_go_where_their_labels_say():
    text = copied(SOURCE, "C", ROWS[::-1], [2, 0, 1], True, ".")
    assert pasted(TARGET, "C", text, ROWS[3:], 1) == pytest.approx(SOURCE.cpt("C"))


def test_a_table_with_its_states_down_the_side_is_turned():
    text = "\n".join("\t".join(map(str, line)) for line in SOURCE.cpt("C").reshape(6, 3).T)
    assert pasted(TARGET, "C", text, ROWS, 0) == pytest.approx(SOURCE.cpt("C"))


def test_one_cell_fills_the_selected_rows_and_the_rest_adjusts():
    table = pasted(TARGET, "C", "25%\n", ROWS[1:], 1, fill=2).reshape(6, 3)
    assert np.flatnonzero(table[:, 1] == 0.25).tolist() == [1, 2]
    assert table.sum(axis=1) == pytest.approx(1)


def test_counts_are_normalised_only_on_request():
    with pytest.raises(NotNormalisedError, match="row 1 sums to 4"):
        pasted(TARGET, "C", "2\t1\t1", ROWS, 0)
    assert pasted(TARGET, "C", "2\t1\t1", ROWS, 0, normalise=True)[0, 0].tolist() == [0.5, 0.25, 0.25]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no block of cells"),
        ("0.1\t0.2\n0.3", "no block of cells"),
        ("much", "not a probability"),
        ("0.1\n" * 7, "room for 6 rows"),
        ("0\tnobody\t1\t0\t0", "states of A"),
        ("0\t=1+1\t1\t0\t0\n" * 2, "twice"),
    ],
)
def test_what_does_not_fit_is_refused(text, cause):
    with pytest.raises(NetworkError, match=cause):
        pasted(TARGET, "C", text, ROWS, 0)


def _copy_and_paste(network, source, target):
    rows = np.arange(network.cpt(source).size // len(network.states(source)))
    text = copied(network, source, rows, range(len(network.states(source))), True, ".")
    return pasted(network, target, text, rows, 0)


@pytest.mark.parametrize(
    ("graph", "source", "target"),
    [
        ("R0 -> R1 -> R2", "R1", "R2"),
        ("R0 -> R2; R1 -> R2; R1 -> R3; R2 -> R3", "R2", "R3"),
        ("A -> B; A -> C", "B", "C"),
        ("A; B", "A", "B"),
    ],
)
@pytest.mark.parametrize("state", ["s{place}", "{node}_{place}", "={node}{place}"])
def test_a_whole_table_pastes_into_another_of_the_same_shape(graph, source, target, state):
    dag = Dag.parse(graph)
    states = {node: [state.format(node=node, place=place) for place in range(3)] for node in dag.nodes}
    rng = np.random.default_rng(1)
    cpts = {node: rng.dirichlet([1, 1, 1], size=(3,) * len(dag.parents(node))) for node in dag.nodes}
    network = Network(dag, states, cpts)
    assert _copy_and_paste(network, source, target) == pytest.approx(network.cpt(source))


def test_another_nodes_table_is_matched_by_name_where_the_names_agree():
    states = {"A": ("0", "1"), "B": ("no", "yes"), "C": ("1", "0"), "D": ("yes", "no")}
    cpts = {"B": [[0.9, 0.1], [0.3, 0.7]], "D": [[0.5, 0.5], [0.5, 0.5]]}
    network = Network(Dag.parse("A -> B; C -> D"), states, cpts)
    assert _copy_and_paste(network, "B", "D") == pytest.approx(np.array([[0.7, 0.3], [0.1, 0.9]]))


def test_a_table_of_another_shape_is_refused():
    cpts = {"B": [[0.9, 0.1], [0.3, 0.7]], "D": [[0.5, 0.5]] * 3}
    network = Network(Dag.parse("A -> B; C -> D"), {"C": ("x", "y", "z")}, cpts)
    with pytest.raises(NetworkError, match="states of C"):
        _copy_and_paste(network, "B", "D")

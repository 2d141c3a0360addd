import itertools
import warnings
from dataclasses import replace

import pytest
from numpy.testing import assert_allclose

from bngui import (
    BnguiWarning,
    Dag,
    Document,
    FormatError,
    Network,
    read_document,
    read_network,
    write_document,
    write_network,
)
from bngui.document.drawing import COLOURS, Drawing
from bngui.document.question import Question
from bngui.formats.examples import example_document
from tests.support import some_network

pytestmark = pytest.mark.filterwarnings("ignore::bngui.core.errors.BnguiWarning")

WITH_TABLES = ["bif", "xmlbif", "net", "xdsl"]
NODES = [
    "Größe",
    "高",
    "0",
    "table",
    "node",
    "data",
    "$x_1$",
    "<b>",
    "x 1",
    "x_1",
    'a"b',
    "c\\",
    "1e5",
    "a\nb",
]
STATES = ["(0,5]", ">= 7.5", "< 7.5", 'a"b', "x;y", "default", "-1", "1", "1.5", "a\\n", " a", "50%", "//"]


def awkward_network():
    blank = Network(Dag(NODES, itertools.pairwise(NODES)), {NODES[0]: STATES})
    tables = {node: [[0.2, 0.8], [0.7, 0.3]] for node in NODES}
    tables[NODES[0]], tables[NODES[1]] = [1 / 13] * 13, [[i / 13, 1 - i / 13] for i in range(13)]
    return blank.with_cpts(tables)


def awkward_document():
    text = 'Größe; "so" {big} <&> 5% \\ // no\nmore = less'
    drawing = Drawing({NODES[0]: (-5.5, 3), NODES[1]: (9, -80)}, {NODES[1]: text}, {NODES[2]: text})
    return Document(title=text, description=text, network=awkward_network(), drawing=drawing)


@pytest.mark.parametrize("suffix", [*WITH_TABLES, "bngui", "bif.gz"])
@pytest.mark.parametrize("seed", range(3))
def test_round_trip_is_exact_and_silent(tmp_path, suffix, seed):
    network = some_network(seed)
    with warnings.catch_warnings(action="error"):
        write_network(network, tmp_path / f"a.{suffix}")
        back = read_network(tmp_path / f"a.{suffix}")
    assert Network(network.dag, back.all_states, back.cpts) == network
    assert all(back.dag.parents(node) == network.dag.parents(node) for node in network.nodes)


@pytest.mark.parametrize("suffix", [*WITH_TABLES, "dagitty", "dot"])
def test_awkward_names_survive_or_are_listed(tmp_path, suffix):
    document = awkward_document()
    with pytest.warns(BnguiWarning) as said:
        write_document(document, tmp_path / f"a.{suffix}")
    message = " ".join(str(warning.message) for warning in said)
    back = read_network(tmp_path / f"a.{suffix}")
    assert back.dag.parent_indices == document.network.dag.parent_indices
    pairs = list(zip(NODES, back.nodes, strict=True))
    if suffix in WITH_TABLES:
        assert back == document.network
    assert all(old == new or f"{old} → {new}" in message for old, new in pairs)
    if suffix in ("dagitty", "dot"):
        assert set(NODES[:11]) - set(back.nodes) == ({"node"} if suffix == "dagitty" else set())


@pytest.mark.parametrize("suffix", [*WITH_TABLES, "dot"])
def test_drawing_survives(tmp_path, suffix):
    asia = example_document("asia")
    asia = replace(asia, drawing=replace(asia.drawing, notes={"tub": "Rare, here."}))
    write_document(asia, tmp_path / f"a.{suffix}")
    back = read_document(tmp_path / f"a.{suffix}")
    assert (back.title, back.drawing.labels, back.drawing.notes) == (
        asia.title,
        asia.drawing.labels,
        asia.drawing.notes,
    )
    left, top = back.drawing.positions["asia"]
    assert {
        node: (x - left, y - top) for node, (x, y) in back.drawing.positions.items()
    } == asia.drawing.positions


@pytest.mark.parametrize("suffix", ["xdsl", "dot"])
def test_colours_survive(tmp_path, suffix):
    colours = {colour: colour for colour in COLOURS}
    write_document(
        Document(network=Network(Dag(COLOURS)), drawing=Drawing(colours=colours)), tmp_path / f"a.{suffix}"
    )
    assert read_document(tmp_path / f"a.{suffix}").drawing.colours == colours


def test_dagitty_keeps_roles_and_says_what_it_drops(tmp_path):
    question = Question(x=("tub",), y=("smoke",), given=("dysp",))
    with pytest.warns(BnguiWarning, match="DAGitty cannot hold the probabilities, state names, labels"):
        write_document(replace(example_document("asia"), question=question), tmp_path / "a.dagitty")
    assert read_document(tmp_path / "a.dagitty").question == question


@pytest.mark.parametrize("suffix", ["bif", "xmlbif", "net", "bngui", "dagitty", "dot"])
def test_a_graph_alone_gets_no_tables_however_wide(tmp_path, suffix):
    network = Network(Dag.parse("{" + " ".join(f"P{i}" for i in range(40)) + "} -> B; C"))
    write_network(network, tmp_path / f"a.{suffix}")
    assert read_network(tmp_path / f"a.{suffix}") == network


def test_unknown_extension(tmp_path):
    with pytest.raises(FormatError, match=r"\.xdsl"):
        write_network(some_network(0), tmp_path / "a.dne")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", ["bif", "bifxml", "net"])
@pytest.mark.parametrize("document", [Document(network=some_network(1, density=0.7)), awkward_document()])
def test_pyagrum_reads_the_same_tables(tmp_path, suffix, document):
    pyagrum = pytest.importorskip("pyagrum")
    write_document(document, tmp_path / f"a.{suffix}")
    ours = document.network
    theirs = pyagrum.loadBN(str(tmp_path / f"a.{suffix}"))
    names = {node: theirs.variable(place).name() for place, node in enumerate(ours.nodes)}
    for node in ours.nodes:
        table = theirs.cpt(names[node]).reorganize([names[each] for each in reversed(ours.dag.family(node))])
        assert_allclose(table.toarray(), ours.cpt(node), atol=1e-6)


@pytest.mark.filterwarnings("ignore")
def test_pgmpy_reads_the_same_tables(tmp_path):
    readers = pytest.importorskip("pgmpy.readwrite")
    network = some_network(1, density=0.7)
    write_network(network, tmp_path / "a.xdsl")
    theirs = readers.XDSLReader(str(tmp_path / "a.xdsl")).get_model()
    for node in network.nodes:
        table = theirs.get_cpds(node)
        assert table.variables == [node, *network.dag.parents(node)]
        assert_allclose(table.get_values().T.ravel(), network.cpt(node).ravel())

import json

import pytest

import bngui


@pytest.fixture
def cases(tmp_path):
    bngui.write_data(bngui.sample(bngui.example("sprinkler"), 3000, seed=1), tmp_path / "cases.csv")
    return tmp_path / "cases.csv"


def test_the_written_network_is_the_librarys_graph_with_fitted_tables(command, cases, tmp_path):
    output = tmp_path / "learned.bif"
    status, text, _ = command("learn", cases, "--search", "add-edges", "--score", "k2", "-o", output)
    last = bngui.learn_structure(bngui.read_data(cases), "add-edges", "k2").finish()
    network = bngui.read_network(output)
    assert status == 0
    assert f"{last.score:,.2f}" in text
    assert set(network.dag.arcs) == set(last.dag.arcs)
    assert set(network.cpts) == set(network.nodes)


@pytest.mark.parametrize(
    "how", [(), ("--search", "pc"), ("--bootstrap", 5), ("--score", "bde:5", "--prior", "example:sprinkler")]
)
def test_the_true_class_is_found(command, cases, how):
    _, text, _ = command("learn", cases, *how, "--truth", "example:sprinkler", "--json")
    assert json.loads(text)["against_truth"]["shd"] == 0
    assert "distance 0" in command("learn", cases, *how, "--truth", "example:sprinkler")[1]


def test_constraints_reach_the_search(command, cases):
    a, b, c, d = bngui.example("sprinkler").dag.order
    _, text, _ = command(
        "learn", cases, "--require", d, a, "--tier", f"{c},{d}", "--tier", b, "--max-parents", 1, "--json"
    )
    arcs = json.loads(text)["arcs"]
    assert [d, a] in arcs
    assert [b, d] not in arcs
    assert len({head for _, head in arcs}) == len(arcs)


def test_gaps_are_mentioned(command, tmp_path):
    bngui.write_data(bngui.sample(bngui.example("sprinkler"), 300, missing=0.2), tmp_path / "gaps.csv")
    assert "kept every row" in command("learn", tmp_path / "gaps.csv")[1]


@pytest.mark.parametrize("mistake", [("--score", "bde"), ("--search", "taboo"), ("--forbid", "X", "Y")])
def test_a_mistake_is_one_line(command, cases, mistake):
    status, text, error = command("learn", cases, *mistake)
    assert (status, text, error.count("\n")) == (2, "", 1)


@pytest.mark.parametrize(
    "options", [("--alpha", "0.05"), ("--no-rules",), ("--search", "pc", "--score", "k2")]
)
def test_an_option_of_the_other_method_is_refused_and_not_ignored(command, cases, options):
    status, _, error = command("learn", cases, *options)
    assert status == 2
    assert "not for" in error


@pytest.mark.parametrize(
    "options", [("--bootstrap", str(10**30)), ("--threshold", "nan"), ("--pseudo-count", "-1")]
)
def test_an_impossible_number_is_refused_before_the_search(command, cases, options):
    status, printed, _ = command("learn", cases, *options)
    assert (status, printed) == (2, "")


@pytest.fixture
def chain(tmp_path):
    strong = [[0.9, 0.1], [0.1, 0.9]]
    network = bngui.Network(bngui.Dag.parse("A -> B -> C"), cpts={"A": [0.5, 0.5], "B": strong, "C": strong})
    bngui.write_data(bngui.sample(network, 500, seed=1), tmp_path / "chain.csv")
    return tmp_path / "chain.csv"


@pytest.mark.parametrize("knowledge", [("--require", "A", "B"), ("--tier", "A", "--tier", "B,C")])
def test_a_given_arc_is_called_given_and_compels_the_next(command, chain, knowledge):
    rows = [line.split() for line in command("learn", chain, *knowledge)[1].splitlines()]
    assert ["A", "→", "B", "given"] in rows
    assert ["B", "→", "C", "compelled"] in rows


@pytest.mark.parametrize("graph", ["X -> Y -> Z", "A -> B -> See"])
def test_a_truth_with_other_names_is_refused(command, chain, tmp_path, graph):
    bngui.write_network(bngui.Network(bngui.Dag.parse(graph)), tmp_path / "truth.bngui")
    status, out, error = command("learn", chain, "--truth", tmp_path / "truth.bngui")
    assert (status, out) == (2, "")
    assert "the same names" in error


@pytest.mark.parametrize("how", [(), ("--search", "pc"), ("--bootstrap", 3)])
def test_the_written_network_rules_nothing_out(command, tmp_path, how):
    bngui.write_data(bngui.sample(bngui.example("asia"), 300, seed=1), tmp_path / "rows.csv")
    command("learn", tmp_path / "rows.csv", *how, "-o", tmp_path / "learned.bif")
    assert all(table.all() for table in bngui.read_network(tmp_path / "learned.bif").cpts.values())

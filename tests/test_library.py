"""The library as a newcomer meets it: by its public names, and with ordinary mistakes."""

import inspect
import pickle
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest

import bngui
from bngui import BnguiError, SettingError, cli
from bngui.algorithms.data import sampling

NET = bngui.example("asia")


@pytest.fixture(scope="module")
def data():
    return bngui.sample(NET, 50, seed=1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda data: bngui.score(NET, "cases.csv"), r"“data” must be a Dataset.*'cases.csv'.*read_data"),
        (lambda data: bngui.em(NET, "cases.csv"), r"“data” must be a Dataset.*read_data"),
        (lambda data: bngui.em(data, NET), r"“network” must be a Dag or a Network, but is a Dataset"),
        (lambda data: bngui.fit("asia.bif", data), r"“model” must be a Dag or a Network"),
        (lambda data: bngui.learn_structure(np.zeros((3, 3))), r"a Dataset or a DataFrame"),
        (lambda data: bngui.compare(data, truth=NET.dag), r"“truth” must be a Network"),
        (lambda data: bngui.cross_validate(data, "smoke", test="b.csv"), r"“test” must be a Dataset"),
        (lambda data: bngui.pc(Path("a.csv")), r"“source” must be a Dataset, a DataFrame, a Dag"),
        (lambda data: bngui.sample(Path("alarm.bif"), 10), r"must be a Network.*read_network"),
        (lambda data: bngui.sample(bngui.Document(network=NET), 10), r"Pass its \.network"),
        (lambda data: bngui.sample(NET.dag, 10), r"is a Dag\. Give it states and tables"),
        (lambda data: bngui.d_separated("A -> B", {"A"}, {"B"}), r"Dag\.parse"),
        (lambda data: bngui.paths(NET.dag, [0], [1]), r"“x” must be a name, or a list or set of names"),
        (lambda data: bngui.write_network(bngui.em(NET, data), "a.bif"), r"\.finish\(\)"),
        (lambda data: bngui.write_network("a.bif", NET), r"“network” must be a Network"),
        (lambda data: bngui.sample(NET, 2.5), r"“rows” must be a whole number, but is 2\.5"),
        (lambda data: bngui.sample(NET, 10, missing="30%"), r"“missing” must be a number"),
        (lambda data: bngui.estimate(NET, ["xray"]), r"“findings” must be a dict"),
    ],
)
def test_a_wrong_kind_of_argument_is_named_with_the_way_out(data, call, message):
    with pytest.raises(SettingError, match=message):
        call(data)


def calls(data, folder):
    """For each function, arguments that it accepts."""
    question = {"dag": NET.dag, "x": {"asia"}, "y": {"smoke"}}
    asked = {"network": NET, "target": "lung", "findings": {"xray": "yes"}}
    bngui.write_network(NET, folder / "a.bif")
    bngui.write_data(data, folder / "a.csv")
    return {
        **dict.fromkeys(["d_separated", "paths", "bayes_ball"], question),
        **dict.fromkeys(["minimal_separators", "smallest_separator"], question),
        **{name: {"dag": NET.dag} for name in ["cpdag", "moral_graph"]},
        **dict.fromkeys(["effects", "informants", "working"], asked),
        **{name: {"network": NET} for name in ["estimate", "pass_messages"]},
        **{name: {"path": folder / "a.bif"} for name in ["read_network", "read_document"]},
        "cross_validate": {"data": data, "classifiers": ["naive-bayes"], "folds": 2},
        "compare": {"data": data, "scores": ["k2"]},
        "example": {"name": "asia"},
        "imap_witness": {"candidate": NET.dag, "dag": NET.dag},
        "intervened": {"network": NET, "settings": {"lung": "yes"}},
        "kl_divergence": {"true": NET, "other": NET},
        "markov_blanket": {"dag": NET.dag, "node": "lung"},
        "minimal_imap": {"dag": NET.dag, "ordering": NET.nodes},
        "random_network": {"nodes": 3, "arcs": 2},
        "read_data": {"path": folder / "a.csv"},
        "sample": {"network": NET, "rows": 5},
        "score": {"dag": NET.dag, "data": data},
        "sensitivities": {**asked, "state": "yes"},
        "shd": {"dag": NET.dag, "other": NET.dag},
        "write_data": {"data": data, "path": folder / "b.csv"},
        "write_document": {"document": bngui.Document(network=NET), "path": folder / "b.bngui"},
        "write_network": {"network": NET, "path": folder / "b.bif"},
    }


def test_nonsense_in_any_parameter_is_a_bngui_error_and_a_value_error(data, tmp_path):
    faults = []
    for name, arguments in calls(data, tmp_path).items():
        function = getattr(bngui, name)
        function(**arguments)
        for parameter in inspect.signature(function).parameters.values():
            if parameter.kind is parameter.VAR_KEYWORD:
                continue
            try:
                function(**arguments | {parameter.name: object()})
                faults.append((name, parameter.name, "accepted"))
            except Exception as error:
                if not (isinstance(error, BnguiError) and isinstance(error, ValueError)):
                    faults.append((name, parameter.name, error))
    assert not faults


def test_a_public_function_is_the_real_one():
    assert bngui.sample is sampling.sample


def test_the_version_is_that_of_the_project():
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]
    assert bngui.__version__ == project["version"]


def test_a_network_stands_for_its_graph_and_a_name_for_its_set():
    assert bngui.d_separated(NET, "tub", "smoke")
    assert not bngui.d_separated(NET, "tub", "smoke", given="xray")
    assert bngui.cpdag(NET) == bngui.cpdag(NET.dag)
    assert bngui.smallest_separator(NET, "asia", "xray", hidden="tub") == {"either"}
    assert bngui.BackDoor(NET, "lung", "dysp").is_closed_by("smoke")
    assert not bngui.BackDoor(NET, "lung", "dysp").is_closed_by(["smoke", "xray"])
    assert list(bngui.JunctionTree(NET).marginals(nodes="lung")) == ["lung"]
    assert NET.dag.ancestors("tub") == {"asia"}
    assert bngui.sample(NET, 1e2, forgetting=bngui.Forgetting("hidden", "lung")).codes.shape == (7, 100)


def test_a_frame_stands_for_a_dataset(data, tmp_path):
    assert bngui.score(NET, data.to_frame()) == bngui.score(NET.dag, data)
    bngui.write_data(data.to_frame(), tmp_path / "frame.csv")
    bngui.write_data(data, tmp_path / "data.csv")
    assert (tmp_path / "frame.csv").read_text("utf-8") == (tmp_path / "data.csv").read_text("utf-8")


@pytest.mark.parametrize(
    "learn",
    [
        lambda data: bngui.em(NET, data, max_steps=3).finish().network,
        lambda data: bngui.fit(NET.dag, data),
        lambda data: bngui.learn_structure(data, "hill-climbing", start=NET).finish().dag,
        lambda data: bngui.compare(data, "k2", truth=NET).finish().results["k2"].dag,
        lambda data: bngui.pc(data).finish().graph,
        lambda data: bngui.independence_test(data, "lung", "bronc", "smoke").to_frame().p_value[0],
        lambda data: bngui.cross_validate(data, "smoke", "tan", test=data).finish()["tan"].accuracy,
    ],
)
def test_learning_from_a_frame_is_learning_from_its_dataset(learn):
    data = bngui.sample(NET, 300, missing=0.05, seed=1)
    assert learn(data.to_frame()) == learn(data)


def test_shd_compares_classes_over_the_same_nodes():
    chain = bngui.Dag.parse("A -> B -> C")
    assert bngui.shd(chain, bngui.Dag.parse("A <- B -> C")) == 0
    assert bngui.shd(bngui.cpdag(chain), bngui.Network(bngui.Dag.parse("A -> B <- C"))) == 2
    assert bngui.shd(chain, bngui.Dag.parse("A -> B; C")) == 1
    with pytest.raises(bngui.GraphError, match="differ in C and c"):
        bngui.shd(chain, bngui.Dag.parse("A -> B -> c"))


def test_numpy_numbers_generators_and_any_collection_are_welcome():
    assert bngui.sample(NET, np.int64(3), missing=0, seed=np.uint8(1)).n_rows == 3
    assert not bngui.d_separated(NET.dag, (n for n in ["asia"]), np.array(["smoke"]), {"xray": 1}.keys())


@pytest.mark.parametrize("value", [-1, float("nan"), float("inf")])
@pytest.mark.parametrize(
    "call",
    [
        lambda data, value: bngui.sample(NET, value),
        lambda data, value: bngui.sample(NET, 5, missing=value),
        lambda data, value: bngui.em(NET, data, seed=value),
        lambda data, value: bngui.em(NET, data, pseudo_count=value),
        lambda data, value: bngui.score(NET.dag, data, f"bdeu:{value}"),
        lambda data, value: bngui.pc(data, alpha=value),
        lambda data, value: bngui.cross_validate(data, "smoke", folds=value),
    ],
)
def test_senseless_numbers_are_refused(data, call, value):
    with pytest.raises(BnguiError):
        call(data, value)


def test_a_function_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(bngui.sample)) is bngui.sample


def test_no_public_name_loads_qt():
    code = "import sys; from bngui import *; sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bngui.Dag("A -> B"), r"Dag\.parse"),
        (lambda: bngui.Dag(["A", "B"], ["A -> B"]), "list of pairs"),
        (lambda: bngui.Dag.parse(Path("graph.txt")), "must be a string"),
        (lambda: bngui.Network("A -> B"), "must be a Dag"),
        (lambda: bngui.Network(NET.dag, ["no", "yes"]), "must be a dict"),
        (lambda: bngui.Network(NET.dag, {"tub": 2}), "list of one or more names"),
        (lambda: NET.cpt(["tub"]), "no node"),
        (lambda: bngui.JunctionTree("alarm.bif"), "read_network"),
        (lambda: bngui.JunctionTree(NET).marginals("xray=yes"), "must be a dict"),
        (lambda: bngui.Dataset.from_frame([["a"]]), "must be a DataFrame"),
        (lambda: bngui.read_data("a.csv", seperator=";"), "Did you mean “separator”"),
        (lambda: bngui.read_data("a.csv", header_row="1"), "whole number"),
        (lambda: bngui.read_data("a.csv", header_row=10**19), "header row"),
        (lambda: bngui.Constraints(required="A -> B"), "pair"),
        (lambda: bngui.Forgetting(share="30%"), "must be a number"),
        (lambda: bngui.Costs([[0, 1], [5, 0]]), "must be a dict"),
    ],
)
def test_constructors_and_methods_name_mistakes_too(call, message):
    with pytest.raises(BnguiError, match=message):
        call()


def test_the_reference_page_lists_every_public_name_and_subcommand():
    page = (Path(__file__).parents[1] / "docs/command-and-library.md").read_text("utf-8")
    first_cells = " ".join(re.findall(r"^\| (`.*?) \|", page, re.MULTILINE))
    assert {*re.findall(r"`(\w+)`", first_cells), "BnguiError", "BnguiWarning"} == set(bngui.__all__)
    assert sorted(re.findall(r"`bngui (\w+)", first_cells)) == cli.bngui.list_commands(None)


@pytest.mark.parametrize("error", [bngui.CycleError(["A", "B", "A"]), bngui.FormatError("bad", 3, "a.bif")])
def test_an_error_comes_back_whole_from_another_process(error):
    copy = pickle.loads(pickle.dumps(error))
    assert (str(copy), vars(copy)) == (str(error), vars(error))

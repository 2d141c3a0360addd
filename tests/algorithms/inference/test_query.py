import json

import pytest
from click.testing import CliRunner

import bngui
from bngui import Dag, Intervals, Network
from bngui.cli.commands.query import command

NETWORK = Network(
    Dag.parse("age -> smoke -> ill <- age"),
    {"age": Intervals.cut_at([60], ["young", "old"], closed="left", low=20, high=80)},
    {
        "age": [0.75, 0.25],
        "smoke": [[0.5, 0.5], [0.9, 0.1]],
        "ill": [[[0.9, 0.1], [0.6, 0.4]], [[0.7, 0.3], [0.2, 0.8]]],
    },
)


def test_seeing_and_doing_against_sums_by_hand():
    seen = bngui.query(NETWORK, {"smoke": "yes"})
    assert seen["age"].to_dict() == pytest.approx({"young": 0.9375, "old": 0.0625})
    assert seen.mean("age") == pytest.approx(0.9375 * 40 + 0.0625 * 70)
    done = bngui.query(NETWORK, do={"smoke": "yes"})
    assert done["ill"]["yes"] == pytest.approx(0.75 * 0.3 + 0.25 * 0.8)
    assert done.sd("age") ** 2 == pytest.approx(0.75 * 1600 / 12 + 0.25 * 400 / 12 + 0.75 * 0.25 * 900)
    assert done.is_exact
    assert done.to_frame().set_index(["node", "state"]).probability["ill", "yes"] == done["ill"]["yes"]


@pytest.mark.parametrize("method", ["junction-tree", "loopy", "sampling"])
def test_a_number_is_its_interval_and_its_own_mean(method):
    answer = bngui.query(NETWORK, {"age": 60}, do={"smoke": "no"}, nodes=["ill", "age"], method=method)
    assert list(answer) == ["ill", "age"]
    assert answer["ill"]["yes"] == pytest.approx(0.4, abs=0.01)
    assert (answer.mean("age"), answer.sd("age")) == (60, 0)
    assert bngui.query(NETWORK, do={"age": 59.5}, method=method).mean("age") == 59.5
    assert not bngui.query(NETWORK, method="sampling").is_exact


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda: bngui.query(NETWORK).mean("ill"), "no mean"),
        (lambda: bngui.query(NETWORK)["lung"], "no node"),
        (lambda: bngui.query(NETWORK, nodes=["age"])["ill"], "did not ask"),
        (lambda: bngui.query(NETWORK.with_cpts({"ill": None}))["ill"], "no table"),
        (lambda: bngui.query(NETWORK, {"age": 30}, do={"age": 30}), "nothing to observe"),
        (lambda: bngui.query(NETWORK, do={"smoke": [1, 1]}), "one state"),
        (lambda: bngui.query(NETWORK, {"age": 10**400}), "finite"),
    ],
)
def test_refusals(ask, cause):
    with pytest.raises(bngui.BnguiError, match=cause):
        ask()


def test_the_command_takes_a_number_and_prints_the_mean(tmp_path):
    bngui.write_network(NETWORK, path := str(tmp_path / "a.bngui"))

    def run(*words):
        return CliRunner().invoke(command, [path, *words], catch_exceptions=False).output

    answer = json.loads(run("--evidence", "age=60", "--do", "smoke=no", "--json"))
    assert answer["posteriors"]["ill"]["yes"] == pytest.approx(0.4)
    assert "47.5 ± 16.6" in run()
    assert "spread evenly" in run()
    working = run("--evidence", "age=60", "--working", "ill")
    assert "age = 60 (old)" in working
    assert "Sum over smoke." in working
    assert [each.node for each in bngui.informants(NETWORK, "ill", {"age": 60})] == ["smoke"]


@pytest.mark.parametrize(
    "question",
    [["--method", "sampling", "--json"], ["--matters", "ill=yes"], ["--working", "ill"], ["--most-probable"]],
)
def test_every_question_takes_a_number_as_it_takes_its_state(tmp_path, question):
    bngui.write_network(NETWORK, path := str(tmp_path / "a.bngui"))

    def run(finding):
        text = (
            CliRunner()
            .invoke(command, [path, "--evidence", finding, *question], catch_exceptions=False)
            .output
        )
        return json.loads(text)["posteriors"] if "--json" in question else text.replace("70 (old)", "old")

    assert run("age=70") == run("age=old")

import base64
import json
import re
import shutil
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from defusedxml import ElementTree

import bngui
from bngui.document.document import Document
from bngui.document.study import Study, Trained

ODD = "<script>x</script>"


@pytest.fixture
def table(tmp_path):
    """Synthetic cases with an identifier, a number, an unknown class and a class named like markup."""
    rng = np.random.default_rng(0)
    ill = np.arange(90) % 3 == 0
    frame = pd.DataFrame(
        {
            "id": [f"secret{i}" for i in range(90)],
            "heat": rng.normal(37 + 2 * ill, 0.7).round(1),
            "cough": np.where(rng.random(90) < 0.2 + 0.6 * ill, "yes", "no"),
            "state": np.where(ill, ODD, "well"),
        }
    )
    frame.loc[1, "state"] = None
    frame.to_csv(tmp_path / "cases.csv", index=False)
    return tmp_path / "cases.csv"


def test_defaults_print_the_grid_the_policy_and_what_was_left_out(command, table):
    status, out, err = command("classify", table)
    assert status == 0
    assert all(
        text in out for text in ("state: 89 cases", "GBN3", "summed out", "No clear winner", "Sensitivity")
    )
    assert "1 row with no known state" in err
    assert "Left out: id" in err


def test_json_equals_the_library(command, table):
    options = (
        "--classifiers",
        "tan",
        "majority",
        "--subset",
        "Heat=heat",
        "Both=heat,cough",
        "--folds",
        5,
        "--seed",
        3,
    )
    answer = json.loads(
        command("classify", table, "--target", "state", *options, "--missing", "central", "--json")[1]
    )
    subsets = {"Heat": ["heat"], "Both": ["heat", "cough"]}
    data = bngui.read_data(table)
    results = bngui.cross_validate(
        data, "state", ["tan", "majority"], folds=5, seed=3, subsets=subsets, missing="central"
    )
    for name, result in results.finish().items():
        assert answer["models"][name]["log_loss"] == pytest.approx(result.log_loss)
        assert answer["models"][name]["confusion"] == result.confusion.tolist()


def test_a_saved_model_holds_no_rows_and_predicts_as_the_study_did(command, table, tmp_path):
    new, first, second, saved = (tmp_path / name for name in ("new.csv", "1.csv", "2.csv", "model.bngui"))
    new.write_text("name,cough,heat\nAda,yes,39.5\nBo,no,36.4\nCy,,\n")
    options = ("--model", "naive-bayes", "--loss", f"{ODD}=10", "--save", saved)
    assert command("classify", table, *options, "--predict", new, "-o", first)[0] == 0
    assert not re.search("secret|cases.csv", saved.read_text())
    assert command("predict", saved, new, "-o", second)[0] == 0
    predicted = pd.read_csv(first)
    assert predicted.equals(pd.read_csv(second))
    assert predicted["name"].tolist() == ["Ada", "Bo", "Cy"]
    assert predicted["Predicted state"].tolist() == [ODD, "well", ODD]
    assert predicted["P(well)"][2] == pytest.approx(60 / 91) == predicted["Expected cost"][2]


def test_predict_says_what_it_took_for_gaps(command, tmp_path):
    (tmp_path / "new.csv").write_text("xray,smoke\nyes,yes\nblurred,no\n")
    status, out, err = command("predict", "example:asia", tmp_path / "new.csv", "--target", "lung", "--json")
    expected = bngui.JunctionTree(bngui.example("asia")).marginals({"smoke": "no"})["lung"]
    assert (status, json.loads(out)["probabilities"][1]) == (0, pytest.approx(expected))
    assert "“blurred”" in err


def test_the_report_is_self_contained_and_keeps_text_as_text(command, table, tmp_path, qapp):
    assert (
        command("classify", table, "--classifiers", "majority", "tan", "--report", tmp_path / "r.html")[0]
        == 0
    )
    page, tags = (tmp_path / "r.html").read_text(encoding="utf-8"), []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(page)
    assert not {"script", "link", "a"} & {tag for tag, _ in tags}
    images = [
        attributes["src"].removeprefix("data:image/svg+xml;base64,")
        for tag, attributes in tags
        if tag == "img"
    ]
    assert [ElementTree.fromstring(base64.b64decode(image)).tag[-3:] for image in images] == ["svg"] * 5
    assert all(text in page for text in ("&lt;script&gt;", "TAN wins", "Nadeau", "Supervised MDL"))
    assert "secret" not in page


def test_a_test_table_and_ones_own_network(command, table, tmp_path):
    (tmp_path / "own.txt").write_text("dag { state -> heat }")
    test = shutil.copy(table, tmp_path / "test.csv")
    answer = json.loads(
        command("classify", table, "--test", test, "--network", tmp_path / "own.txt", "--json")[1]
    )
    assert "tested on 89 others" in answer["method"]
    assert answer["models"]["drawn"]["accuracy"] > 0.85


def test_vertigo_is_marked_as_invented_and_brings_its_study(command):
    document = bngui.read_document("example:vertigo")
    assert "not for medical use" in document.description
    assert (len(document.network.nodes), len(document.network.states("Diagnosis"))) == (41, 6)
    assert [len(subset.features) for subset in document.study.subsets.values()] == [0, 9, 5]
    answer = json.loads(command("classify", "example:vertigo", "--classifiers", "naive-bayes", "--json")[1])
    assert [np.sum(model["confusion"]) for model in answer["models"].values()] == [815] * 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--target", "stat"], "Did you mean “state”"),
        (["--loss", "wel=3"], "Did you mean “well”"),
        (["--loss", "well:il=3"], "no class “il”"),
        (["--loss", "well"], "must end with = and a number"),
        (["--prior", "well=0.3"], "Every class needs a prior"),
        (["--model", "tna"], "no model"),
        (["--predict", "x.csv"], "go together"),
        (["--folds", "1"], "number of folds"),
    ],
)
def test_a_mistake_is_one_line(command, table, options, message):
    status, out, err = command("classify", table, *options)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_a_saved_model_keeps_its_central_values_and_marks_of_gaps(command, table, tmp_path):
    new, model = tmp_path / "new.csv", tmp_path / "model.bngui"
    new.write_text("heat,cough\n999,yes\n,yes\n41,yes\n37,\n")
    training = (
        "classify",
        table,
        "--classifiers",
        "naive-bayes",
        "--missing",
        "central",
        "--missing-marks",
        "999",
    )
    command(*training, "--save", model, "--predict", new, "-o", tmp_path / "tested.csv")
    command("predict", model, new, "-o", tmp_path / "saved.csv")
    assert (tmp_path / "saved.csv").read_text() == (tmp_path / "tested.csv").read_text()
    marked, empty, feverish, _ = pd.read_csv(tmp_path / "saved.csv")["P(well)"]
    assert marked == empty > feverish
    assert "values that fill gaps" in command(*training, "--save", tmp_path / "model.xdsl")[2]


def test_a_network_is_a_trained_classifier_through_renames_but_not_with_other_arcs():
    network = bngui.Network(bngui.Dag(["C", "F"], [("C", "F")]), {"C": ("a", "b"), "F": ("x", "y")})
    renamed = bngui.Network(bngui.Dag(["C", "G"], [("C", "G")]), {"C": ("a", "b"), "G": ("z", "y")})
    document = Document(network=network, study=Study(trained=Trained("C", ("F",), {"F": "x"})))
    after = document.with_network(renamed, {"F": "G"}, {"F": {"x": "z"}})
    assert after.study.trained == Trained("C", ("G",), {"G": "z"})
    assert document.with_network(bngui.Network(bngui.Dag(["C", "F"]))).study.trained is None


def test_few_folds_come_with_a_caution(command, table):
    assert "can tell little apart" in command("classify", table, "--classifiers", "tan", "--folds", 2)[2]

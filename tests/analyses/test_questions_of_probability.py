"""The questions of probability as analyses: at the library's door, the command's, and in the report."""

import json
from dataclasses import replace

import pytest

import bngui
from bngui import Dag, Document, Evidence, Network
from bngui.analyses.inputs import Inputs
from bngui.analyses.running import analyses_in
from bngui.analyses.script import Script
from bngui.document.inquiry import Inquiry
from bngui.editing.documents import save_document

# P(rain, wet) = 0.2 × 0.9 = 0.18, and P(no rain, wet) = 0.8 × 0.15 = 0.12.
GARDEN = Network(
    Dag.parse("rain -> wet -> slip"),
    dict.fromkeys(["rain", "wet", "slip"], ("yes", "no")),
    {"rain": [0.2, 0.8], "wet": [[0.9, 0.1], [0.15, 0.85]], "slip": [[0.5, 0.5], [0, 1]]},
)
WET = Document(network=GARDEN, evidence=Evidence({"wet": "yes"}))


def ask(name, document=WET, **settings):
    return bngui.analyse(name, document, **settings).finish()


def test_a_document_with_evidence_reports_its_posteriors(command, tmp_path):
    save_document(WET, tmp_path / "wet.bngui")
    status, printed, _ = command("run", tmp_path / "wet.bngui", "-o", tmp_path / "wet.html")
    assert status == 0
    assert "given wet = yes. P(evidence) = 0.3." in printed
    assert ">0.6</td>" in (tmp_path / "wet.html").read_text("utf-8")


@pytest.mark.parametrize(
    "document",
    [
        Document(network=GARDEN),
        replace(WET, network=GARDEN.with_cpts(dict.fromkeys(GARDEN.nodes))),
        Document(network=GARDEN, inquiry=Inquiry("joint")),
        Document(network=GARDEN, inquiry=Inquiry("effects")),
    ],
)
def test_the_report_has_no_question_with_nothing_to_ask(document):
    assert analyses_in(document) == []


def test_typed_evidence_overrules_the_documents_and_query_reads_only_the_network(command, tmp_path):
    path = tmp_path / "wet.bngui"
    save_document(WET, path)

    def rain(*words):
        return json.loads(command(*words, "--json")[1])["posteriors"]["rain"]["yes"]

    assert rain("analyse", "posteriors", path) == pytest.approx(0.6)
    assert rain("analyse", "posteriors", path, "--do", "wet=yes") == pytest.approx(0.2)
    assert rain("query", path) == pytest.approx(0.2)
    command("analyse", "informants", path, "--evidence", "rain=no", "-o", tmp_path / "kept.bngui")
    kept = bngui.open_document(tmp_path / "kept.bngui")
    assert kept.evidence == Evidence({"rain": "no"})
    assert ask("informants", kept).analysis.target == "wet"


def test_seeing_tells_of_causes_and_doing_does_not():
    first = ask("seeing-or-doing", Document(network=GARDEN), target="wet").to_frame().iloc[0]
    assert list(first) == ["rain", "yes", pytest.approx(0.2), pytest.approx(0.6)]


def test_a_saved_case_is_compared_by_its_name():
    document = replace(WET, cases={"none": Evidence({"rain": "no"})})
    table = ask("cases", document, second="case:none").to_frame().set_index(["node", "state"])
    assert list(table.loc["slip", "yes"]) == pytest.approx([0.5, 0.075])


def test_a_finding_that_lacks_a_table_is_set_aside_if_saved_and_refused_if_typed(command, tmp_path):
    evidence = Evidence({"wet": "yes", "slip": "no"})
    document = Document(network=GARDEN.with_cpts({"slip": None}), evidence=evidence)
    result = ask("posteriors", document)
    assert "Not using the finding on slip" in result.reasons[0]
    names = {}
    exec(Script(Inputs(document)).text([result.analysis]), names)
    assert names["result"]["rain"]["yes"] == pytest.approx(0.6)
    save_document(document, tmp_path / "part.bngui")
    assert command("query", tmp_path / "part.bngui", "--evidence", "slip=no")[0] == 2


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("posteriors", {"evidence": Evidence({"rian": "yes"})}, "rian"),
        ("posteriors", {"evidence": {"rain": "yes"}}, "Evidence"),
        ("effects", {"target": "rain", "state": "maybe"}, "maybe"),
        ("decision", {"target": "snow"}, "snow"),
        ("joint", {}, "Name them"),
        ("cases", {"first": "case:gone"}, "gone"),
        ("sensitivities", {"spread": 1}, "between 0 and 1"),
    ],
)
def test_a_mistake_is_named(name, settings, message):
    with pytest.raises(bngui.BnguiError, match=message):
        ask(name, **settings)

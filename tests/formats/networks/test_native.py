import json
from dataclasses import replace

import pytest

from bngui import BnguiWarning, Document, Evidence, FormatError
from bngui.document.drawing import Annotation
from bngui.formats.examples import example_document
from bngui.formats.networks import native


def edited(**parts):
    return json.dumps(json.loads(native.write(example_document("sprinkler"))) | parts)


def test_round_trip():
    document = example_document("asia")
    drawing = replace(
        document.drawing,
        notes={"tub": 'a,"b"\n高'},
        colours={"tub": "red"},
        annotations=(Annotation("x", (1, 2)),),
    )
    evidence = Evidence({"xray": "yes", "dysp": (1 / 3, 1e-300)}, {"smoke": "no"})
    network = document.network.with_cpts({"tub": None})
    document = replace(document, network=network, drawing=drawing, evidence=evidence, cases={"one": evidence})
    assert native.decode(native.encode(document)) == document
    assert native.decode(native.encode(Document())) == Document()


def test_a_row_is_one_line():
    assert "\n        [0.99, 0.01],\n" in native.write(example_document("sprinkler"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (edited(version=native.VERSION + 1, network="something new"), "newer bngui"),
        (edited(version=None), "lacks its version"),
        ('{"name": "other"}', "not a bngui document"),
        (edited()[:-30], "cut short"),
        ('{\n"format":\n bngui}', "line 3"),
        (edited(title=3), "title"),
        (edited(drawing={"positions": {"Snow": [0, 0]}}), "no node “Snow”"),
        (edited(drawing={"positions": {"Rain": [1e300, 0]}}), "position of “Rain”"),
        (edited(drawing={"positions": {"Rain": [None, 0]}}), "positions"),
        (edited(drawing={"colours": {"Rain": "pink"}}), "no colour"),
        (edited(evidence={"findings": {"Rain": "maybe"}}), "no state"),
        (edited(cases={"a": {"findings": {"Rain": [1, 0, 0]}}}), "2 likelihoods"),
        (edited(question={"x": ["Snow"]}), "no node “Snow”"),
        (edited(network=[{"name": "A", "table": [[0.5, 0.4]]}], drawing={}), "sums to 0.9"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(FormatError, match=cause):
        native.read(text)


def test_unknown_fields_are_named():
    with pytest.warns(BnguiWarning, match="“author” and “drawing.zoom”"):
        native.read(edited(author="me", drawing={"zoom": 2}))


@pytest.mark.parametrize(
    "folder", ["//server/share/", "\\\\server\\share\\", "\\\\?\\UNC\\server\\", "/\\server\\"]
)
def test_a_table_on_another_machine_is_not_looked_for_there(folder):
    with pytest.warns(BnguiWarning, match="another machine"):
        document = native.read(
            edited(data={"path": folder + "a.csv"}, study={"test_table": folder + "b.csv"})
        )
    assert (document.data.path, document.study.test_table) == ("a.csv", "b.csv")


def test_a_file_cut_short_anywhere_says_so():
    content = native.encode(replace(example_document("medical-test"), title="Größe 高"))
    for length in range(1, len(content) - 1):
        with pytest.raises(FormatError, match="cut short"):
            native.decode(content[:length])


def test_a_name_that_is_no_text_is_named():
    document = Document(title=b"caf\xe9".decode(errors="surrogateescape"))
    with pytest.raises(FormatError, match="not valid text"):
        native.encode(document)


def test_a_repeated_constraint_counts_once():
    document = native.read(edited(constraints={"required": [["Cloudy", "Rain"]] * 2}))
    assert document.constraints.required == (("Cloudy", "Rain"),)

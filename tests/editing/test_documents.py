from dataclasses import replace

import numpy as np
import pytest

import bngui
from bngui.analyses.rows import TableMovedError, load, with_rows_embedded
from bngui.data.forgetting import Forgetting, Way
from bngui.data.renaming import Renaming
from bngui.document.data_source import BY_HAND, CellEdit, Coding, DataSource, Imputation, Recipe
from bngui.editing.documents import open_document, save_document

TEXT = "age,ill\n" + "".join(f"{20 + 2 * i},{'secret' if i % 3 else 'no'}\n" for i in range(20))


@pytest.fixture
def table(tmp_path):
    (tmp_path / "work" / "tables").mkdir(parents=True)
    path = tmp_path / "work" / "tables" / "cases.csv"
    path.write_text(TEXT)
    return path


def test_a_document_holds_a_relative_path_and_no_rows(tmp_path, table):
    document = open_document(table)
    assert document.network.nodes == ()
    document = replace(document, data=document.data.with_coding("age", Coding(BY_HAND, cuts=(30.0,))))
    save_document(document, tmp_path / "work" / "study.bngui")
    saved = (tmp_path / "work" / "study.bngui").read_text("utf-8")
    assert '"tables/cases.csv"' in saved
    assert "secret" not in saved
    (tmp_path / "work").rename(tmp_path / "moved")
    data = load(open_document(tmp_path / "moved" / "study.bngui").data).data
    assert data.column("age").counts().tolist() == [6, 14]


def test_a_document_opens_without_its_table_unless_the_rows_are_embedded(tmp_path, table):
    document = open_document(table)
    save_document(document, tmp_path / "linked.bngui")
    save_document(replace(document, data=with_rows_embedded(document.data)), tmp_path / "whole.bngui")
    table.unlink()
    linked = open_document(tmp_path / "linked.bngui")
    with pytest.raises(TableMovedError, match=r"cases\.csv"):
        load(linked.data)
    assert load(open_document(tmp_path / "whole.bngui").data).data.n_rows == 20


def test_a_recipe_gives_the_library_sample_and_keeps_its_truth(tmp_path):
    asia = bngui.example("asia")
    rule = Forgetting(Way.BY_VALUE, ("smoke",), 0.5, states=("yes",))
    document = bngui.Document(network=asia, data=DataSource(Recipe(asia, 200, 0.2, 7), forgetting=(rule,)))
    learned = bngui.Network(bngui.Dag(asia.nodes), asia.all_states)
    save_document(document.with_network(learned), tmp_path / "x.bngui")
    data = load(open_document(tmp_path / "x.bngui").data).data
    assert np.array_equal(data.codes, bngui.sample(asia, 200, missing=0.2, seed=7, forgetting=[rule]).codes)
    assert data.truth == asia


def test_a_rename_carries_through_the_rows_the_rules_and_the_truth():
    asia = bngui.example("asia")
    rule = Forgetting(Way.BY_OTHER, ("dysp",), 0.5, "smoke", ("yes",))
    source = DataSource(Recipe(asia, 200), forgetting=(rule,), imputation=Imputation("likeliest", asia))
    renamed = Renaming("smoke", "Smoker", {"yes": "daily"}).of_network(asia)
    document = bngui.Document(network=asia, data=source)
    loaded = load(document.with_network(renamed, {"smoke": "Smoker"}, {"smoke": {"yes": "daily"}}).data)
    assert loaded.problems == ()
    assert loaded.data.truth == renamed
    assert loaded.first_names["Smoker"] == "smoke"
    assert np.array_equal(loaded.data.codes_for(renamed), load(source).data.codes)
    assert not loaded.unfilled.is_complete


def test_edits_merges_and_choices_that_no_longer_fit():
    source = DataSource(
        embedded=TEXT,
        edits=(CellEdit(0, "ill", "maybe"), CellEdit(1, "age", "")),
        codings={"gone": Coding("width")},
        renamings=(Renaming("ill", values={"maybe": "secret", "no": ""}),),
    )
    loaded = load(source)
    assert loaded.data.column("ill").counts().tolist() == [14]
    assert loaded.data.column("age").gap_count == 1
    assert "“gone” was skipped" in loaded.problems[0]

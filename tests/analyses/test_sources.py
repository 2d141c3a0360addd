"""What an analysis may be given, and what it can do without."""

from dataclasses import replace

import pytest

import bngui
from bngui.document.data_source import DataSource

ROWS = bngui.sample(bngui.example("sprinkler"), 100, seed=1)


def test_a_frame_may_stand_where_the_path_of_a_table_may():
    frame = ROWS.to_frame()
    named = bngui.analyse("bootstrap", data=frame, resamples=3).finish()
    assert bngui.analyse("bootstrap", frame, resamples=3).finish().to_frame().equals(named.to_frame())
    with pytest.raises(bngui.BnguiError, match="a path or a DataFrame"):
        bngui.analyse("bootstrap", 7)


def test_a_test_table_may_be_a_path_object(tmp_path):
    table = tmp_path / "test.csv"
    bngui.write_data(bngui.sample(bngui.example("sprinkler"), 30, seed=2), table)
    result = bngui.analyse("classify", ROWS, classifiers=["naive-bayes"], test_table=table).finish()
    assert result.step["naive-bayes"].confusion.sum() == 30


def test_the_method_gives_each_classifier_a_line():
    result = bngui.analyse("classify", ROWS, classifiers=["majority", "tan"], folds=2).finish()
    assert [line.split(".")[0] for line in result.method.splitlines()[1:3]] == ["Majority", "TAN"]


def test_an_experiment_does_not_miss_the_documents_table(tmp_path):
    document = replace(bngui.open_document("example:asia"), data=DataSource(path=str(tmp_path / "gone.csv")))
    result = bngui.analyse("criteria-experiment", document, seeds=1).finish()
    assert result.verdict == bngui.analyse("criteria-experiment", seeds=1).finish().verdict

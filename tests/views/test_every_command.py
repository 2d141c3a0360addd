"""A command that is on offer must work, whatever the document lacks."""

import pytest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog

import bngui
from bngui.document.data_source import DataSource, Recipe
from bngui.views.widgets.actions import offered_actions
from tests.views.monkey import PAGES

DOCUMENTS = {
    "empty": lambda: bngui.Document(),
    "a graph alone": lambda: bngui.Document(network=bngui.Network(bngui.Dag.parse("A -> B"))),
    "a table that has moved": lambda: bngui.Document(data=DataSource(path="moved.csv")),
    "one column": lambda: bngui.Document(data=DataSource(embedded="A\nx\ny\nx\n")),
    "one row": lambda: bngui.Document(data=DataSource(Recipe(bngui.example("medical-test"), rows=1))),
}


@pytest.mark.parametrize("state", DOCUMENTS)
def test_no_enabled_command_raises(ui, monkeypatch, state):
    for dialog in (QDialog, QFileDialog):
        monkeypatch.setattr(dialog, "exec", lambda _: 0)
    monkeypatch.setattr(ui.bench, "open", lambda _: None)
    document, tried = DOCUMENTS[state](), 0
    for key in PAGES:
        for action in offered_actions(ui.start_with(document, key)):
            if ui.document != document or not action.parent().isVisible():
                ui.start_with(document, key)
            if action.isEnabled() and action.text() and not action.text().startswith("Test:"):
                action.trigger()
                tried += 1
                ui.settle()
                for widget in QApplication.topLevelWidgets():
                    if widget is not ui.window and widget.isVisible():
                        widget.close()
    assert tried > 100

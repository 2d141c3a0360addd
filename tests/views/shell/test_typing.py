"""What is typed, with no Enter, is in the document before any command reads it."""

import threading

import pytest
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QPlainTextEdit, QTabWidget, QWidget

import bngui
from bngui.document.data_source import DataSource, Recipe
from bngui.editing.documents import open_document
from bngui.views.widgets.exporting import export
from tests.views.driver import Driver, answer_with
from tests.views.monkey import PAGES


def type_a_probability(ui):
    page = ui.go("Network")
    ui.click(page.canvas, page.canvas.place_of("smoke"))
    grid = page.cpt.view.grid
    ui.click(grid, grid.visualRect(grid.model().index(0, 0)).center())
    ui.type("0")
    ui.type(".25")
    return lambda document: document.network.cpt("smoke")[0] == 0.25


def type_a_label(ui):
    page = ui.go("Network")
    ui.click(page.canvas, page.canvas.place_of("smoke"))
    ui.keys("Alt+2")
    page.node.label.setFocus()
    page.node.label.selectAll()
    ui.type("Pipe")
    return lambda document: document.drawing.label("smoke") == "Pipe"


def type_a_state(ui):
    page = ui.go("Network")
    ui.click(page.canvas, page.canvas.place_of("smoke"))
    ui.keys("Alt+2")
    states = page.node.states.list
    ui.click(states, states.visualItemRect(states.item(0)).center())
    states.editItem(states.item(0))
    ui.type("daily")
    return lambda document: document.network.states("smoke")[0] == "daily"


def type_on_the_canvas(ui):
    ui.go("Network").canvas.setFocus()
    ui.keys("N")
    ui.type("cough")
    return lambda document: "cough" in document.network.nodes


def type_the_graph(ui):
    page = ui.go("Independence/Ask")
    ui.keys("Ctrl+T")
    page.text_pane.text.setFocus()
    ui.type("cough -> dysp; ")
    return lambda document: ("cough", "dysp") in document.network.dag.arcs


TYPISTS = [type_a_probability, type_a_label, type_a_state, type_on_the_canvas, type_the_graph]


@pytest.fixture
def file(ui, tmp_path):
    ui.open("example:asia")
    ui.choose("Save", tmp_path / "mine.bngui")
    return tmp_path / "mine.bngui"


@pytest.mark.parametrize("typist", TYPISTS)
def test_save_writes_what_is_being_typed_and_the_keyboard_stays_near(ui, file, typist):
    arrived = typist(ui)
    ui.keys("Ctrl+S")
    assert arrived(open_document(file))
    assert not ui.bench.model.has_unsaved_work
    assert ui.page.isAncestorOf(QApplication.focusWidget())


@pytest.mark.parametrize("typist", TYPISTS)
def test_closing_asks_about_what_is_being_typed(ui, file, typist):
    arrived = typist(ui)
    answer_with("Save")
    ui.window.close()
    ui.until(lambda: not ui.window.isVisible(), seconds=20)
    assert arrived(open_document(file))


def test_closing_a_window_that_is_not_the_active_one_asks_too(ui, file):
    arrived = type_on_the_canvas(ui)
    Driver()
    answer_with("Save")
    ui.window.close()
    ui.until(lambda: not ui.window.isVisible(), seconds=20)
    assert arrived(open_document(file))


def test_an_export_a_presentation_and_another_page_have_it_too(ui, file, tmp_path):
    arrived = type_a_probability(ui)
    ui.choose("Export network", tmp_path / "out.bif")
    assert arrived(open_document(tmp_path / "out.bif"))
    arrived = type_the_graph(ui)
    ui.keys("Ctrl+1")
    assert arrived(ui.document)
    arrived = type_a_label(ui)
    ui.keys("F5")
    ui.until(lambda: ui.window.teaching.presenter.bench.document.network.nodes)
    assert arrived(ui.window.teaching.presenter.bench.document)


def test_opening_another_document_asks_about_it(ui, file):
    arrived = type_a_label(ui)
    answer_with("Save")
    ui.bench.open("example:sprinkler")
    ui.until(lambda: "Rain" in ui.document.network.nodes, seconds=20)
    assert arrived(open_document(file))


def test_a_cell_of_a_table_on_disk_is_saved_although_a_worker_has_to_fetch_the_rows(ui, tmp_path):
    (tmp_path / "pets.csv").write_text("pet,size\ncat,small\ndog,large\n")
    view = ui.open(tmp_path / "pets.csv", "Data/Table").view
    ui.choose("Save", tmp_path / "pets.bngui")
    view.setFocus()
    view.edit(view.model().index(0, 0))
    ui.type("dog")
    ui.keys("Ctrl+S")
    assert [edit.value for edit in open_document(tmp_path / "pets.bngui").data.edits] == ["dog"]


def test_quitting_right_after_saving_asks_nothing(ui, file):
    arrived = type_a_label(ui)
    ui.window.files.save.trigger()
    ui.window.close()
    ui.until(lambda: not ui.window.isVisible(), seconds=20)
    assert arrived(open_document(file))


def mistype_a_probability(ui):
    type_a_probability(ui)
    ui.type("x")


def mistype_the_graph(ui):
    page = ui.go("Independence/Ask")
    if not page.text_pane.isVisible():
        ui.keys("Ctrl+T")
    page.text_pane.text.setFocus()
    ui.type("cough -> -> ")


@pytest.mark.parametrize("command", ["Ctrl+Q", "Ctrl+W", "Ctrl+N"])
@pytest.mark.parametrize("typist", [mistype_a_probability, mistype_the_graph])
def test_refused_text_is_given_up_only_after_a_question(ui, file, typist, command):
    def is_kept():
        return ui.window.isVisible() and "smoke" in ui.document.network.nodes

    typist(ui)
    answer_with("Go back")
    ui.keys(command)
    ui.settle()
    assert is_kept()
    ui.window.activateWindow()
    ui.until(ui.window.isActiveWindow, seconds=20)
    typist(ui)
    answer_with("Discard it")
    ui.keys(command)
    ui.until(lambda: not is_kept(), seconds=20)


def test_closing_asks_about_an_unfinished_export(ui, file, tmp_path):
    go_on = threading.Event()
    ui.files.append(tmp_path / "slow.csv")
    export(
        ui.bench,
        ui.window,
        "Export",
        "slow",
        {"CSV": ["*.csv"]},
        lambda path: go_on.wait(20) and path.touch(),
    )
    answer_with("Wait")
    assert not ui.window.close()
    go_on.set()
    ui.settle()
    assert (tmp_path / "slow.csv").exists()
    assert ui.window.close()


def fields_of(page):
    """Every field that takes typing, on every tab of the page."""
    tabs = [(tabs, place) for tabs in page.findChildren(QTabWidget) for place in range(tabs.count())]
    for turn in [None, *tabs]:
        if turn:
            turn[0].setCurrentIndex(turn[1])
        for field in page.findChildren(QWidget):
            if not isinstance(field, QLineEdit | QPlainTextEdit | QAbstractSpinBox):
                continue
            in_spin_box = isinstance(field.parent(), QAbstractSpinBox)
            if field.isVisible() and field.isEnabled() and not field.isReadOnly() and not in_spin_box:
                yield field


def test_no_field_on_any_page_holds_anything_back_from_save(ui, tmp_path):
    network = bngui.example("sprinkler")
    ui.start_with(bngui.Document(network=network, data=DataSource(Recipe(network, 40))))
    ui.choose("Add as scene")
    ui.choose("Save", tmp_path / "mine.bngui")
    edits = 0
    for key in PAGES:
        page = ui.go(key)
        ui.bench.selection.select(ui.document.network.nodes[:1])
        for field in fields_of(page):
            before = ui.document
            field.setFocus()
            field.selectAll()
            ui.type("3")
            ui.keys("Ctrl+S")
            field.clearFocus()
            ui.settle()
            assert not ui.bench.model.has_unsaved_work, (key, field)
            edits += ui.document != before
    assert edits >= 5

from dataclasses import replace

from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QMessageBox

import bngui
from bngui.document.question import Question

SCENES = "Independence/Scenes"


def titles(ui):
    return [scene.title for scene in ui.document.lesson.scenes]


def two_scenes(ui):
    page = ui.open("example:asia", "Network")
    ui.click(page.canvas, page.canvas.place_of("xray", "yes"))
    ui.keys("Ctrl+Shift+A")
    ui.go("Independence/Ask")
    ui.bench.edit("Ask", replace(ui.document, question=Question(x=("asia",), y=("smoke",))))
    ui.keys("Ctrl+Shift+A")
    return ui.go(SCENES)


def test_a_scene_keeps_what_was_in_sight_and_is_saved(ui, tmp_path):
    page = two_scenes(ui)
    first, second = ui.document.lesson.scenes
    assert (first.view.subject, first.evidence.findings) == ("probabilities", {"xray": "yes"})
    assert second.view.subject == "answer" and page.view.slide.headline == "d-separated"
    ui.click(page.form.texts["caption"])
    ui.type("<b>Why?</b>")
    ui.settle()
    assert page.view.slide.caption == "<b>Why?</b>"
    ui.choose("Save as", tmp_path / "mine.bngui")
    assert bngui.read_document(tmp_path / "mine.bngui").lesson == ui.document.lesson
    ui.choose("Undo: Change the scene's caption")
    assert ui.document.lesson.scenes[1] == second


def test_a_scene_keeps_the_zoom(ui):
    page = ui.open("example:asia", "Independence/Ask")
    page.canvas.zoom_by(2.5)
    ui.keys("Ctrl+Shift+A")
    centre, page = page.canvas.centre, ui.go(SCENES)
    assert (page.view.canvas.centre - centre).manhattanLength() < 6
    ui.click(page.form.zoomed)
    assert ui.document.lesson.scenes[0].view.area is None


def test_scenes_are_moved_copied_and_deleted(ui):
    page = ui.open("example:lesson", SCENES)
    first, second, third, *_ = before = titles(ui)
    page.list.setFocus()
    ui.keys("Down", "Alt+Down")
    assert titles(ui)[:3] == [first, third, second] and page.list.currentRow() == 2
    ui.keys("Ctrl+D")
    assert titles(ui)[2:4] == [second, second]
    ui.keys("Del", "Del")
    assert len(titles(ui)) == len(before) - 1
    ui.keys(*["Ctrl+Z"] * 4)
    assert titles(ui) == before


def test_editing_a_scene_loses_neither_its_words_nor_the_open_graph(ui):
    page = ui.open("example:lesson", SCENES)
    mine = bngui.example("sprinkler")
    ui.bench.edit("Draw", ui.document.with_network(mine))
    page.list.setCurrentRow(1)
    ui.press("Edit graph")
    assert ui.document.network.nodes == ("Smoking", "Tar", "Cancer")
    assert ui.document.lesson.scenes[-1].network == mine
    ui.hover(ui.page.canvas, ui.page.canvas.place_of("Tar"))
    ui.keys("Z", "Ctrl+Shift+U")
    scene = ui.document.lesson.scenes[1]
    assert (scene.title, scene.question.given) == ("Chain", ("Tar",))


def test_scenes_export_in_one_size_and_replace_nothing_unasked(ui, tmp_path):
    two_scenes(ui)
    (tmp_path / "s-02.png").write_text("mine")
    ui.choose("Export all scenes", tmp_path / "s.png")
    assert (tmp_path / "s-02.png").read_text("utf-8") == "mine"
    ui.click(ui.window.findChild(QMessageBox).button(QMessageBox.StandardButton.Yes))
    assert {QImage(str(tmp_path / f"s-0{n}.png")).size().toTuple() for n in (1, 2)} == {(2048, 1536)}


def test_a_slide_goes_to_the_clipboard_and_its_picture_to_tikz(ui, tmp_path):
    two_scenes(ui)
    ui.choose("Copy this slide")
    assert QGuiApplication.clipboard().image().width() == 2048
    ui.choose("Export picture", tmp_path / "one.tex")
    assert "blocked path" in (tmp_path / "one.tex").read_text(encoding="utf-8")


def test_naming_the_nodes_of_the_next_graph_leaves_earlier_scenes_alone(ui):
    page = ui.start_with(bngui.Document(network=bngui.Network(bngui.Dag.parse("A -> B"))), "Independence/Ask")
    ui.press("Add as scene")
    page.canvas.setFocus()
    ui.keys("Ctrl+A", "Del")
    ui.double_click(page.canvas, QPoint(100, 100))
    ui.type("Smoking")
    ui.keys("Return")
    assert ui.document.network.nodes == ("Smoking",)
    assert ui.document.lesson.scenes[0].network.nodes == ("A", "B")


def test_updating_a_scene_shows_its_new_question(ui):
    page = ui.open("example:lesson", SCENES)
    ui.press("Edit graph")
    ui.bench.edit("Ask", replace(ui.document, question=Question(x=("A",), y=("C",), method="ball")))
    ui.keys("Ctrl+Shift+U")
    ui.go(SCENES)
    assert page.view.slide.headline == "d-connected" and page.form.steps.isChecked()

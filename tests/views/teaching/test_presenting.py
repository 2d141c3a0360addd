import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest

from bngui.document.lesson import Lesson


class Lecturer:
    def __init__(self, ui):
        self.ui = ui
        ui.keys("F5")
        self.window = ui.window.teaching.presenter
        self.lecture, self.canvas = self.window.lecture, self.window.canvas
        assert QTest.qWaitForWindowActive(self.window)
        self.keys()

    @property
    def slide(self):
        return self.window.view.slide

    def keys(self, *chords):
        for chord in chords:
            QTest.keySequence(self.canvas, QKeySequence(chord))
            self.ui.until(lambda: self.window.bench.jobs.idle)
        self.ui.until(lambda: self.window.bench.jobs.idle)

    def go(self, title):
        self.lecture.enter([scene.title for scene in self.lecture.scenes].index(title))
        self.keys()

    def click(self, node, state=None):
        self.ui.click(self.canvas, self.canvas.place_of(node, state))
        self.keys()


@pytest.fixture
def lecturer(ui):
    ui.open("example:lesson")
    return Lecturer(ui)


def test_a_clicker_plays_the_whole_lesson_with_every_graph_in_sight(lecturer):
    titles, places = [], {}
    while True:
        canvas, slide = lecturer.canvas, lecturer.slide
        titles.append(slide.title)
        assert canvas.figure.overlay.nodes == slide.figure.overlay.nodes
        assert canvas.visible_area.contains(canvas.figure_scene.itemsBoundingRect().adjusted(4, 4, -4, -4))
        font = min(box.shape.font for box in canvas.figure_scene.boxes.values())
        assert font * canvas.zoom / canvas.magnification >= 18, slide.title
        place = canvas.place_of(slide.figure.graph.nodes[0])
        assert (places.setdefault(slide.title, place) - place).manhattanLength() <= 2, "the graph jumped"
        if lecturer.lecture.at_end:
            break
        lecturer.keys("PgDown")
    assert list(dict.fromkeys(titles)) == [scene.title for scene in lecturer.lecture.scenes]


def test_the_answer_is_hidden_until_revealed_and_going_back_retraces(lecturer):
    lecturer.go("Collider")
    assert lecturer.slide.headline.endswith("?") and not lecturer.canvas.figure.overlay.edges
    lecturer.keys("Right")
    assert lecturer.slide.headline == "d-separated"
    lecturer.keys("Space", "Left")
    assert (lecturer.slide.title, lecturer.slide.stage) == ("Collider", "answer")


def test_clicks_faster_than_the_slides_all_count(lecturer):
    for _ in range(5):
        QTest.keyClick(lecturer.canvas, Qt.Key.Key_PageDown)
    lecturer.keys()
    assert (lecturer.lecture.place, lecturer.lecture.click) == (2, 1)


def test_improvising_changes_the_verdict_and_one_key_returns(lecturer, ui):
    before = ui.document
    lecturer.go("Collider")
    lecturer.click("Alarm")
    assert lecturer.slide.stage == "question" and "given Alarm" in lecturer.slide.headline
    lecturer.keys("Right")
    assert (
        lecturer.slide.headline == "d-connected"
        and "blocks the path by itself" not in lecturer.slide.lines[0].text
    )
    lecturer.click("Alarm")
    lecturer.canvas.editor.add_arc("Burglary", "Earthquake")
    lecturer.keys()
    assert lecturer.slide.headline == "d-connected"
    lecturer.keys("P", "Right")
    assert lecturer.slide.headline == "d-separated" and len(lecturer.canvas.figure.graph.directed) == 2
    assert ui.document is before


def test_a_click_on_a_bar_observes_it(lecturer):
    lecturer.go("Explaining away")
    lecturer.keys("E")
    lecturer.click("Earthquake", "no")
    assert lecturer.canvas.figure.overlay.bars["Burglary"].values[0] == pytest.approx(0.826, abs=1e-3)
    assert "from 51.7% to 82.6%" in lecturer.slide.lines[0].text


def test_a_click_on_the_last_scene_while_the_next_is_prepared_is_ignored(lecturer):
    lecturer.go("Explaining away")
    place = lecturer.canvas.place_of("Earthquake", "no")
    lecturer.lecture.enter(1)
    QTest.mouseClick(lecturer.canvas.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert not lecturer.lecture.improvising


def test_other_methods_and_views_are_a_key_away(lecturer):
    lecturer.go("Collider")
    lecturer.keys("M", "Right")
    assert lecturer.slide.headline == "Start at Burglary"
    lecturer.keys("V")
    assert lecturer.canvas.figure.overlay.bars


def test_escape_first_uncovers_and_then_ends_at_the_current_scene(lecturer, ui):
    lecturer.keys("Shift+Right", "B")
    assert lecturer.window.blank.isVisible()
    lecturer.keys("Esc")
    assert not lecturer.window.blank.isVisible()
    QTest.keyClick(lecturer.canvas, Qt.Key.Key_Escape)
    assert ui.window.teaching.presenter is None
    assert ui.go("Independence/Scenes").form.title.text() == "Chain"


def test_two_graphs_side_by_side_can_be_presented(ui):
    ui.open("example:lesson")
    scene = ui.document.lesson.scenes[1]
    scene = replace(scene, question=replace(scene.question, kind="imap"))
    ui.bench.edit("", replace(ui.document, lesson=Lesson((scene,))))
    lecturer = Lecturer(ui)
    lecturer.keys("Right")
    assert len(lecturer.canvas.figure.graph.nodes) == 6
    lecturer.click(lecturer.canvas.figure.graph.nodes[-1])
    assert not lecturer.lecture.improvising


def test_with_no_scenes_the_open_graph_is_presented_and_with_no_graph_nothing(ui):
    ui.keys("F5")
    assert "no graph" in ui.notice and ui.window.teaching.presenter is None
    ui.open("example:asia", "Network")
    assert Lecturer(ui).canvas.figure.overlay.bars


def test_two_quick_clicks_observe_and_release(lecturer):
    lecturer.go("Collider")
    lecturer.click("Alarm")
    viewport, place = lecturer.canvas.viewport(), lecturer.canvas.place_of("Alarm")
    QTest.mouseDClick(viewport, Qt.MouseButton.LeftButton, pos=place)
    QTest.mouseRelease(viewport, Qt.MouseButton.LeftButton, pos=place)
    assert not lecturer.lecture.improvising


def test_the_slides_go_to_a_second_screen_and_the_notes_stay_on_the_first(tmp_path):
    screens = [
        {"name": "laptop", "x": 0, "y": 0, "width": 1440, "height": 900},
        {"name": "projector", "x": 1440, "y": 0, "width": 1024, "height": 768},
    ]
    (tmp_path / "screens.json").write_text(json.dumps({"screens": screens}))
    paths = os.pathsep.join([str(Path(__file__).parents[3]), *sys.path])
    seen = subprocess.run(
        [sys.executable, "-m", "tests.views.teaching.two_screens"],
        cwd=tmp_path,
        env={**os.environ, "QT_QPA_PLATFORM": "offscreen:configfile=screens.json", "PYTHONPATH": paths},
        capture_output=True,
        text=True,
    )
    assert seen.stdout.splitlines() == ["projector 1024x768", "Chain", "Minutes 4"], seen.stderr

"""The words of the current scene, and what it shows."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from bngui.analyses.independence.numbers import has_numbers
from bngui.document.lesson import Scene
from bngui.models.lesson_model import LessonModel
from bngui.models.row_table import tip
from bngui.views.widgets.boxes import STRETCH, column, form, row
from bngui.views.widgets.fields import Segments, TextArea

_SUBJECTS = {
    "answer": ("Question", "The scene's question of the graph, and then its answer"),
    "probabilities": ("Probabilities", "Every node's probabilities, before and after the last finding"),
    "graph": ("Graph", "The graph alone"),
}


def _switch(text: str, meaning: str) -> QCheckBox:
    box = QCheckBox(text)
    box.setToolTip(tip(meaning))
    return box


class SceneForm(QWidget):
    def __init__(self, lesson: LessonModel) -> None:
        super().__init__()
        self._lesson = lesson
        self.title = QLineEdit(placeholderText="The heading of the slide")
        self.texts = {
            "caption": TextArea("Shown from the start", 2),
            "conclusion": TextArea("Shown with the answer, instead of bngui's own words", 2),
            "notes": TextArea("Notes for you, which the audience never sees", 4),
        }
        self.subject = Segments(_SUBJECTS)
        self.steps = _switch("Steps", "Also click through each path, step or finding")
        self.numbers = _switch("Numbers", "Set P(X | Z) and P(X | Y, Z) beside the verdict")
        self.zoomed = _switch("Zoomed in", "The scene keeps the part that was in sight; untick to show all")
        words = form(
            ("Title", self.title),
            ("Caption", self.texts["caption"]),
            ("Conclusion", self.texts["conclusion"]),
        )
        switches = row(self.steps, self.numbers, self.zoomed, STRETCH, spacing=12)
        view = column(row(self.subject, STRETCH), switches, self.texts["notes"], STRETCH, spacing=6)
        self.texts["notes"].setAccessibleName("Notes")
        self.texts["notes"].setToolTip(tip("Your notes stay on this screen while a second one presents"))
        self.setLayout(row((words, 4), (view, 3), spacing=14, margin=12))
        self.title.textEdited.connect(lambda text: self._reword("title", text))
        for part, area in self.texts.items():
            area.changed.connect(partial(self._reword_from, part))
        self.subject.changed.connect(lambda subject: self._set_view(subject=subject))
        self.steps.clicked.connect(lambda on: self._set_view(steps=on))
        self.numbers.clicked.connect(lambda on: self._set_view(numbers=on))
        self.zoomed.clicked.connect(lambda: self._set_view(area=None))

    def show_scene(self, scene: Scene) -> None:
        if self.title.text() != scene.title:
            self.title.setText(scene.title)
            self.title.setCursorPosition(0)
        for part, area in self.texts.items():
            area.set_value(getattr(scene, part))
        view = scene.view
        numbered = view.subject == "answer" and has_numbers(scene.network, scene.question)
        self.subject.set_value(view.subject)
        self.steps.setChecked(view.steps)
        self.steps.setEnabled(view.subject != "graph")
        self.numbers.setChecked(view.numbers and numbered)
        self.numbers.setEnabled(numbered)
        self.zoomed.setChecked(view.area is not None)
        self.zoomed.setVisible(view.area is not None)

    def _reword_from(self, part: str) -> None:
        self._reword(part, self.texts[part].value)

    def _reword(self, part: str, text: Any) -> None:
        if (scene := self._lesson.scene) is not None:
            self._lesson.change(f"Change the scene's {part}", replace(scene, **{part: text}), typing=True)

    def _set_view(self, **changes: Any) -> None:
        if (scene := self._lesson.scene) is not None:
            self._lesson.change(
                "Change the scene's view", replace(scene, view=replace(scene.view, **changes))
            )

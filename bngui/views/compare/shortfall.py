"""The warning that a comparison measures the search as much as the criteria."""

from bngui.algorithms.structure.comparison.contest import STRONGEST
from bngui.figures.overlay import Tone
from bngui.models.compare_model import CompareModel
from bngui.views.widgets.messages import Note


class ShortfallNote(Note):
    def __init__(self, model: CompareModel) -> None:
        super().__init__()
        self._model = model

    def warn(self, text: str) -> None:
        offer = "" if self._model.choices.search == STRONGEST else "Use the strongest search"
        self.say(text, Tone.WARN, offer, lambda: self._model.choose(search=STRONGEST))

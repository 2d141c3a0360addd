"""The reasons of a comparison, with the warning that it measures the search as much as the criteria."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from bngui.algorithms.structure.comparison.contest import STRONGEST
from bngui.analyses.comparison.words import ADVICE
from bngui.core.tone import Tone
from bngui.models.analysis_model import AnalysisModel, State
from bngui.views.widgets.boxes import column
from bngui.views.widgets.messages import Note
from bngui.views.widgets.text import label


class Findings(QWidget):
    """Outdated findings are greyed and not removed, so that nothing blinks while a slider moves."""

    def __init__(self, model: AnalysisModel[Any, Any]) -> None:
        super().__init__()
        self._model = model
        self.shortfall = Note()
        self.reasons = label()
        self.reasons.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setLayout(column(self.shortfall, self.reasons))
        model.changed.connect(self._follow)

    def say(self, reasons: Sequence[str], shortfall: str) -> None:
        """`shortfall` is the one of the `reasons` that blames the search, if one does."""
        model = self._model
        offer = "" if model.analysis.search == STRONGEST else "Use the strongest search"
        warning = shortfall.removesuffix(ADVICE)  # the button says that
        self.shortfall.say(warning, Tone.WARN, offer, lambda: model.choose(search=STRONGEST))
        self.reasons.setText("\n\n".join(reason for reason in reasons if reason != shortfall))

    def _follow(self) -> None:
        state = self._model.state
        self.setEnabled(state in (State.DONE, State.STOPPED))
        if self._model.result is None or state in (State.NO_ROWS, State.FAILED):
            self.say((), "")

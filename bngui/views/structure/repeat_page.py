"""A page that runs the search many times, and shows the result as it grows."""

from dataclasses import replace
from typing import Generic, TypeVar

from PySide6.QtWidgets import QWidget

from bngui.algorithms.structure.settings import SearchSettings
from bngui.core.run import Run
from bngui.data.dataset import Dataset
from bngui.figures.overlay import Tone
from bngui.models.workbench import Workbench
from bngui.views.structure.learning_page import LearningPage
from bngui.views.widgets.actions import add_action, button
from bngui.views.widgets.boxes import STRETCH, column, form, frame, scrolling
from bngui.views.widgets.exporting import export_table
from bngui.views.widgets.fields import NumberField
from bngui.views.widgets.messages import Hint, Note
from bngui.views.widgets.table import ResultTable
from bngui.views.widgets.text import label

_Result = TypeVar("_Result")


class RepeatPage(LearningPage, Generic[_Result]):
    """`result` belongs to the present rows. If the settings have changed since, a note says so."""

    def __init__(self, bench: Workbench, noun: str, count: int, title: str, purpose: str) -> None:
        super().__init__(bench, purpose)
        self._noun, self._title, self._purpose = noun, title, purpose
        self._slot = bench.jobs.slot(f"Searching with many {noun}", self)
        self._slot.cancelled.connect(self.invalidate)
        self._inputs: tuple[Dataset, SearchSettings] | None = None
        self._error: Exception | None = None
        self._done = self._wanted = 0
        self.result: _Result | None = None
        self.table = ResultTable()
        self.count = NumberField(count, 2, 10_000, tip="How many times to search")
        self.count.changed.connect(self.refresh)
        self.run = add_action(self, "Run", self.start, keys="F9", icon="play", menu="Run")
        self.export = add_action(
            self, "Export the table…", lambda: export_table(bench, self.table, noun), icon="table-arrow-right"
        )
        self.hint = Hint("dice-multiple-outline", title, purpose, self.run)
        self.note = Note()
        self.form.hide_seed()

    def arrange_around(self, tools: QWidget, panes: QWidget) -> None:
        self.content = frame(column(tools, self.note, (panes, 1), spacing=0))
        count = form((self._noun.capitalize(), self.count))
        inspector = scrolling(
            self.form, count, button(self.run, "primary"), label(self._purpose, "small"), STRETCH
        )
        self.arrange(self.stack, inspector, top=self.data_bar)

    def repeat(self, data: Dataset, settings: SearchSettings, count: int) -> Run[_Result]:
        """Called on a worker."""
        raise NotImplementedError

    def show_result(self) -> None:
        raise NotImplementedError

    def _settings(self) -> SearchSettings:
        # The page makes its own seeds, so looking at one of them in Search leaves its result valid.
        return replace(self.options.settings(), seed=1)

    def start(self) -> None:
        if (data := self.options.data) is None:
            return
        settings, count = self._settings(), self.count.whole
        self._inputs, self._done, self._wanted = (data, settings), 0, count
        self._error = self.result = None
        self._slot.stream(
            lambda: self.repeat(data, settings, count), self._receive, self.invalidate, self._fail
        )
        self.refresh()

    def refresh(self) -> None:
        self.options.lay_out()
        data = self.options.data
        if self._inputs is not None and self._inputs[0] is not data:
            self._slot.cancel()
            self._inputs = self.result = self._error = None
        stale = self._inputs is not None and self._inputs[1] != self._settings()
        self.run.setText(f"Run {self.count.whole:,} {self._noun}")
        self.run.setEnabled(data is not None)
        self.export.setEnabled(self.result is not None)
        if stale:
            self.note.say("Out of date: the settings have changed.", Tone.WARN, "Run again", self.start)
        elif self._done < self._wanted and not self._slot.running:
            self.note.say(f"Stopped after {self._done:,} of {self._wanted:,} {self._noun}.", Tone.WARN)
        else:
            self.note.say("")
        self.hint.say("Searching…" if self._slot.running else self._title, self._purpose)
        self.show_result()
        ready = self.result is not None and self.options.drawing is not None
        self.show_content(self.content if ready else self.hint, None if stale else self._error)

    def _receive(self, results: list[_Result]) -> None:
        self.result = results[-1]
        self._done += len(results)
        self.invalidate()

    def _fail(self, error: Exception) -> None:
        self._error, self.result = error, None
        self.invalidate()

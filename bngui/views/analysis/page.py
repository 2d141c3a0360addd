"""The page of an analysis: the answer in a sentence, then one large picture, with the reasons beside it."""

from typing import Any, Generic

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from bngui.analyses.registry import analysis_named
from bngui.analyses.result import Result
from bngui.core.run import Step
from bngui.models.analysis_model import AnalysisModel, Kind, State
from bngui.models.workbench import Workbench
from bngui.views.analysis.form import SettingsForm
from bngui.views.analysis.result_view import ResultView
from bngui.views.analysis.tools import AnalysisTools
from bngui.views.data.data_bar import DataBar
from bngui.views.data.no_rows import NoRows
from bngui.views.page import Page
from bngui.views.widgets.actions import add_action, button
from bngui.views.widgets.boxes import STRETCH, Item, bar, column, frame, scrolling
from bngui.views.widgets.messages import Hint, Stack
from bngui.views.widgets.text import label
from bngui.views.widgets.transport import Transport


class AnalysisPage(Page, Generic[Kind, Step]):
    """A subclass builds its content, calls `arrange_around`, and draws in `show_result`.

    The page itself shows what is lacking, what failed and what is out of date, and has the verdict, Run,
    Export and Use this network in the same places as every other. `rows` and `missing` are what it
    suggests for a first sample, and `example` for a first network.
    """

    def __init__(
        self,
        bench: Workbench,
        model: AnalysisModel[Kind, Step],
        rows: int = 1000,
        missing: float = 0.0,
        example: str = "asia",
    ) -> None:
        super().__init__(bench)
        kind = model.kind
        self.model = model
        model.stepper.announces_errors = False
        self.tools = AnalysisTools(self, model)
        self.verdict = label(role="heading")
        self.reasons = label()
        for words in (self.verdict, self.reasons):
            words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.hint = Hint("play-circle-outline", kind.title, kind.purpose, *filter(None, [self.tools.run]))
        self.failure = Hint("alert-circle-outline", "There is no result")
        self.no_network = Hint("graph-outline", "No network yet", kind.purpose, *self._first_steps(example))
        self.stack = Stack(self.hint, self.failure, self.no_network)
        self.data_bar = DataBar(bench, rows, missing) if "rows" in kind().needs_now() else None
        self.no_rows = NoRows(self.data_bar, kind.purpose, example) if self.data_bar else None
        if self.no_rows is not None:
            self.stack.addWidget(self.no_rows)
        self.content = frame()
        self.stack.addWidget(self.content)
        self.follow(model.data.changed)

    def arrange_around(
        self,
        content: QWidget,
        *settings: Item,
        tools: tuple[Item, ...] = (),
        exports: tuple[QAction, ...] = (),
        transport: Transport | None = None,
        inspector: QWidget | None = None,
    ) -> None:
        """`settings` fill the inspector, `tools` stand beside the verdict, and `exports` join Export.

        A hand-made `inspector` replaces the usual one, and shows the settings and the reasons itself.
        """
        shared = self.tools
        buttons = [*tools, shared.export_button(*exports)]
        if shared.adopt is not None:
            buttons.append(button(shared.adopt))
        shared.note.spread()
        self.content.setLayout(column(bar((self.verdict, 1), *buttons), shared.note, (content, 1), spacing=0))
        run = [button(shared.run, "primary")] if shared.run is not None else []
        if transport is None and self.model.kind.pace == "stepped":
            transport = Transport(self.model.stepper)
        self.transport = transport
        inspector = inspector or scrolling(*settings, *run, self.reasons, STRETCH)
        self.arrange(self.stack, inspector, top=self.data_bar, bottom=transport)
        self.model.changed.connect(self._show)

    def show_result(self, result: Result[Step]) -> None:
        """Draw the content. It is called on every change, so skip what is unchanged."""
        raise NotImplementedError

    def refresh(self) -> None:
        self.model.follow()

    def _show(self) -> None:
        if not self.isVisible():
            self.invalidate()
            return
        model = self.model
        state = model.state
        result = model.result
        shown: QWidget = self.content
        if state is State.NO_ROWS and self.no_rows is not None:
            shown = self.no_rows
        elif state is State.NO_NETWORK:
            shown = self.no_network
        elif state is State.FAILED:
            self.failure.text.setText(str(model.error))
            shown = self.failure
        elif result is None:
            self._say_why_empty(state)
            shown = self.hint
        else:
            self.verdict.setText(result.verdict)
            self.stack.setCurrentWidget(shown)  # first, or each canvas would be fitted to two sizes in turn
            self.show_result(result)
        self.reasons.setText("\n\n".join(result.reasons) if result and shown is self.content else "")
        self.stack.setCurrentWidget(shown)

    def _say_why_empty(self, state: State) -> None:
        kind = self.model.kind
        titles = {
            State.RUNNING: "Working…",
            State.STOPPED: "Stopped before the first result",
            State.STALE: "The saved result is from other settings or rows",
        }
        self.hint.say(titles.get(state, kind.title), kind.purpose)

    def _first_steps(self, example: str) -> list[QAction]:
        if "network" not in self.model.kind.needs:
            return []
        draw = add_action(self, "Draw a network", lambda: self.bench.show_page("Network"))
        if "rows" in self.model.kind.needs:
            return [add_action(self, "Learn the arcs", lambda: self.bench.show_page("Structure")), draw]
        return [self.example_action(example), draw]


class PlainAnalysisPage(AnalysisPage[Any, Any]):
    """The page of the analysis called `name`, made from its declarations alone."""

    def __init__(self, bench: Workbench, name: str) -> None:
        super().__init__(bench, AnalysisModel(bench, analysis_named(name)))
        self.form = SettingsForm(self.model)
        self.view = ResultView(bench)
        self.arrange_around(self.view, self.form)

    def show_result(self, result: Result[Any]) -> None:
        self.view.show_result(result)

"""The page that compares classifiers."""

from PySide6.QtWidgets import QPushButton

from bngui.algorithms.classification.experiment import Results
from bngui.analyses.classification import tables, wording
from bngui.analyses.classification.classify import RANKINGS, Classify
from bngui.analyses.result import Result
from bngui.core.tone import Tone
from bngui.core.wording import counted
from bngui.models.row_table import tip
from bngui.models.study_model import StudyModel
from bngui.models.workbench import Workbench
from bngui.views.analysis.page import AnalysisPage
from bngui.views.classify.details import MODEL_PAGE, Details
from bngui.views.classify.grid import Grid
from bngui.views.classify.setup_panel import SetupPanel
from bngui.views.classify.study_costs import StudyCosts
from bngui.views.theme import icon
from bngui.views.widgets.actions import add_action, button
from bngui.views.widgets.boxes import STRETCH, Disclosure, column, frame, row
from bngui.views.widgets.fields import Choice
from bngui.views.widgets.text import OneLine, label


class StudyPage(AnalysisPage[Classify, Results]):
    model: StudyModel

    def __init__(self, bench: Workbench) -> None:
        model = bench.shared(StudyModel)
        super().__init__(bench, model, example="vertigo")
        self.grid = Grid()
        self.grid.chosen.connect(model.show_model)
        self.grid.activated.connect(lambda: bench.show_page(MODEL_PAGE))
        self.details = Details(bench)
        self.first_costs = StudyCosts(bench, snug=True)
        costs = Disclosure("Costs of mistakes, and class priors", self.first_costs)
        costs.centre()
        self.hint.add(costs)
        self.measure = Choice(RANKINGS, "The measure that the grid shows large, and ranks by")
        self.measure.setAccessibleName("Rank by")
        self.measure.setMinimumWidth(self.measure.sizeHint().width())
        self.measure.changed.connect(lambda measure: model.choose(measure=measure))
        self.method = OneLine(role="small")
        self._marks = label(tables.MARKS, "small", wrap=False)
        self.cautions = QPushButton()
        self.cautions.setIcon(icon("alert-outline", Tone.WARN))
        self.cautions.clicked.connect(self.details.show_method)
        ranking = row(
            label("Rank by", "muted", wrap=False), self.measure, self._marks, STRETCH, self.cautions
        )
        results = column(ranking, self.grid, self.method, (self.details, 1), spacing=5, margin=8)

        assert self.tools.run is not None
        self.stop_action = add_action(self, "Stop the study", model.stop, icon="stop", menu="Run")
        self.run_button = button(self.tools.run, "primary")
        self.stop_button = button(self.stop_action, text="Stop")
        self.setup = SetupPanel(bench)
        # The set-up is taller than a small screen, so Run stands outside what scrolls.
        buttons = row((self.run_button, 1), (self.stop_button, 1), margin=10)
        inspector = frame(column((self.setup, 1), buttons, spacing=0), "panel")
        self.arrange_around(frame(results, "panel"), inspector=inspector)
        model.changed.connect(self._show_running)
        self._show_running()

    def show_result(self, result: Result[Results]) -> None:
        outcome = self.model.outcome
        assert outcome is not None
        # The click is in the settings at once, and in the result only a moment later.
        chosen = outcome.experiment.cell_named(self.model.analysis.model) or outcome.cell
        self.grid.show_outcome(outcome, chosen, self.model.stale)
        self.measure.set_value(outcome.measure)
        self.method.setText(wording.short_method(outcome.experiment))
        self._marks.setVisible(outcome.comparison is not None)
        self.cautions.setText(counted(len(result.reasons), "caution"))
        self.cautions.setToolTip(tip("\n".join(result.reasons)))
        self.cautions.setVisible(bool(result.reasons))

    def _show_running(self) -> None:
        running = self.model.running
        self.stop_action.setEnabled(running)
        self.stop_button.setVisible(running)
        self.run_button.setVisible(not running)

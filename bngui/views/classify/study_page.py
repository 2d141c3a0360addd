"""The page that compares classifiers."""

from pathlib import Path

from PySide6.QtWidgets import QPushButton

from bngui.algorithms.classification.evaluation import MEASURES
from bngui.analyses.classification import tables, wording
from bngui.analyses.classification.charts import CURVES_SIZE, comparison_chart, comparison_size, curves_chart
from bngui.analyses.classification.report import write_report
from bngui.core.wording import counted
from bngui.figures.overlay import Tone
from bngui.models.row_table import tip
from bngui.models.study_model import StudyModel
from bngui.models.workbench import Workbench
from bngui.views.classify.details import MODEL_PAGE, Details
from bngui.views.classify.grid import Grid
from bngui.views.classify.setup_panel import SetupPanel
from bngui.views.data.data_bar import DataBar
from bngui.views.data.no_rows import NoRows
from bngui.views.page import Page
from bngui.views.theme import icon
from bngui.views.widgets.actions import add_action, button, export_button
from bngui.views.widgets.boxes import STRETCH, bar, column, frame, row
from bngui.views.widgets.exporting import export, export_chart, export_grid
from bngui.views.widgets.fields import Choice
from bngui.views.widgets.messages import Hint, Note, Stack
from bngui.views.widgets.text import OneLine, label


class StudyPage(Page):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.model = model = bench.shared(StudyModel)
        self.follow(model.changed)
        self.run_action = add_action(self, "Run the study", model.run, keys="F9", icon="play", menu="Run")
        self.stop_action = add_action(self, "Stop the study", model.stop, icon="stop", menu="Run")
        self.exports = [
            add_action(
                self,
                "Export the report…",
                self._export_report,
                keys="Ctrl+Shift+E",
                menu="File",
                tip="One HTML file with the figures and the method",
            ),
            add_action(self, "Export the results as CSV…", self._export_results, menu="File"),
            add_action(self, "Export the comparison as a figure…", self._export_comparison, menu="File"),
            add_action(self, "Export the ROC and calibration curves…", self._export_curves, menu="File"),
        ]
        self.target = Choice(tip="The column to predict")
        self.target.setMaximumWidth(190)
        self.target.changed.connect(lambda name: model.edit(f"Classify {name}", target=name))
        self.measure = Choice(
            {key: (m.label, m.meaning.capitalize()) for key, m in MEASURES.items()},
            "The measure that the grid shows large, and ranks by",
        )
        self.measure.setMinimumWidth(self.measure.sizeHint().width())
        self.measure.changed.connect(model.rank_by)
        self.run_button, self.stop_button = (
            button(self.run_action, "primary", "Run"),
            button(self.stop_action, text="Stop"),
        )
        tools = bar(
            label("Class", "muted", wrap=False),
            self.target,
            self.run_button,
            self.stop_button,
            STRETCH,
            label("Rank by", "muted", wrap=False),
            self.measure,
            export_button(*self.exports),
        )

        self.data_bar, self.setup, self.grid = DataBar(bench), SetupPanel(bench), Grid()
        self.grid.chosen.connect(model.choose)
        self.grid.activated.connect(lambda: bench.show_page(MODEL_PAGE))
        self.verdict, self.method = Note(), OneLine(role="small")
        self._waiting = Hint("target", "")
        self.details = Details(bench, self._waiting)
        self._marks = label(tables.MARKS, "small", wrap=False)
        self.cautions = QPushButton()
        self.cautions.setIcon(icon("alert-outline", Tone.WARN))
        self.cautions.clicked.connect(self.details.show_method)
        lines = row((self.method, 1), self._marks)
        self.verdict.row.addWidget(self.cautions)
        results = column(self.grid, lines, self.verdict, (self.details, 1), spacing=5, margin=8)
        self._work = frame(column(tools, (results, 1), spacing=0), "panel")
        self._hint = NoRows(self.data_bar, "Compare classifiers, and decide under unequal costs.", "vertigo")
        self._stack = Stack(self._hint, self._work)
        self.arrange(self._stack, self.setup, top=self.data_bar)

    def refresh(self) -> None:
        model, rows, outcome = self.model, self.model.rows, self.model.outcome
        self._stack.setCurrentWidget(self._hint if rows is None and outcome is None else self._work)
        self.run_action.setEnabled(rows is not None)
        self.stop_action.setEnabled(model.running)
        self.run_button.setVisible(not model.running)
        self.stop_button.setVisible(model.running)
        for action in self.exports:
            action.setEnabled(model.comparison is not None)
        study, stale, name_of = model.study, model.stale, self.bench.document.drawing.label
        self.target.set_options({name: name_of(name) for name in rows.names} if rows else {})
        self.target.set_value(study.target)
        self.measure.set_value(model.measure)
        if rows or outcome:
            self.grid.show_study(
                outcome.experiment.study if outcome else study, outcome, model.measure, model.cell, stale
            )
        self.method.setText(outcome.short_method if outcome else "")
        self._marks.setVisible(model.comparison is not None)
        self.method.setVisible(outcome is not None)
        cautions = outcome.cautions if outcome else []
        self.cautions.setText(counted(len(cautions), "caution"))
        self.cautions.setToolTip(tip("\n".join(cautions)))
        self.cautions.setVisible(bool(cautions))
        if model.running:
            self._waiting.say("Learning…", "The paired test follows the last fold.")
        else:
            self._waiting.say(
                "Press Run",
                f"Each classifier will predict {name_of(study.target)} for rows that it has not seen.",
            )
        self._say_verdict(stale)

    def _say_verdict(self, stale: bool) -> None:
        model, outcome, comparison = self.model, self.model.outcome, self.model.comparison
        if outcome is None:
            self.verdict.say("")
        elif stale and not model.running:
            self.verdict.say(
                "The rows or the set-up have changed since these results. Run the study again.", Tone.WARN
            )
        elif comparison is None or stale:
            folds = f"{0 if stale else outcome.results.folds_done} of {outcome.experiment.fold_count} folds"
            self.verdict.say(
                f"Testing: {folds} done."
                if model.running
                else f"Stopped after {folds}, so there is no verdict."
            )
        else:
            text = wording.verdict(outcome.experiment, comparison, outcome.results.cells[comparison.leader])
            self.verdict.say(text, Tone.GOOD if comparison.winner else Tone.ACCENT)

    def _export_report(self) -> None:
        if outcome := self.model.outcome:
            measure, source, about = (
                self.model.measure,
                self.model.source.title,
                self.bench.document.description,
            )

            def write(path: Path) -> None:
                write_report(outcome.results, measure, source, about, path)

            export(self.bench, self, "Export the report", "report.html", {"HTML": ["*.html"]}, write)

    def _export_results(self) -> None:
        if outcome := self.model.outcome:
            export_grid(
                self.bench, self, tables.results_table(outcome.results, self.model.comparison), "results.csv"
            )

    def _export_comparison(self) -> None:
        if (outcome := self.model.outcome) and (comparison := self.model.comparison):
            chart = comparison_chart(comparison, outcome.experiment.label)
            export_chart(self.bench, self, chart, "comparison.pdf", comparison_size(comparison))

    def _export_curves(self) -> None:
        if (outcome := self.model.outcome) and (cell := self.model.cell):
            export_chart(
                self.bench, self, curves_chart(outcome.results.cells[cell]), "curves.pdf", CURVES_SIZE
            )

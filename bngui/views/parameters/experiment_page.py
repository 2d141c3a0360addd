"""The one-click experiment: steps to converge and final error, against the missing share."""

from bngui.algorithms.parameters.experiment import SHARES, Trial, missing_share_experiment
from bngui.algorithms.parameters.settings import EmSettings
from bngui.analyses.parameters.comparisons import experiment_chart
from bngui.analyses.parameters.grids import experiment_grid
from bngui.analyses.parameters.tables import trial_rows
from bngui.core.errors import BnguiError
from bngui.core.network import Network
from bngui.core.wording import counted
from bngui.figures.overlay import Tone
from bngui.models.parameter_choices import ParameterChoices
from bngui.models.workbench import Workbench
from bngui.views.page import Page
from bngui.views.parameters.common import document_name, export_figure, export_rows
from bngui.views.parameters.settings_form import SettingsForm
from bngui.views.widgets.actions import add_action, button, export_button
from bngui.views.widgets.boxes import STRETCH, Disclosure, column, form, frame, row, scrolling, split
from bngui.views.widgets.fields import NumberField
from bngui.views.widgets.messages import Hint, Note, Stack
from bngui.views.widgets.plot import Plot
from bngui.views.widgets.table import ResultTable
from bngui.views.widgets.text import OneLine, label

_QUESTION = "What do gaps cost?"
_INVITATION = (
    "The more cells are missing, the more steps EM takes, and the further from the truth it ends. "
    "Run the experiment (F9) to see by how much."
)
_PLAN = (
    f"Sample from the network, forget from none to {SHARES[-1]:.0%} of the cells at random, and learn "
    "the tables back. Each seed gives another sample and another start."
)


class ExperimentPage(Page):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.choices, self._slot = bench.shared(ParameterChoices), bench.jobs.slot("The experiment", self)
        self.trials: list[Trial] = []
        self._ran_with: object = None
        self._provenance = ""
        self.rows = NumberField(1000, 10, 1_000_000, step=500, tip="The rows of each sample")
        self.seeds = NumberField(5, 1, 100, tip="The samples at each missing share")
        self.run = add_action(
            self, "Run the experiment", self._run, keys="F9", icon="flask-outline", menu="Run"
        )
        self.exports = [
            add_action(
                self,
                "Export the figure…",
                lambda: export_figure(self, self.plot.chart, "missing-share", self._provenance, height=400),
            ),
            add_action(
                self,
                "Export the trials…",
                lambda: export_rows(self, trial_rows(self.trials), "missing-share", self._provenance),
            ),
        ]
        self.plot, self.table, self.note = Plot(bench, "Running…"), ResultTable(), Note()
        self.invitation = Hint("flask-outline", _QUESTION, _INVITATION)
        self.no_truth = Hint(
            "flask-outline",
            _QUESTION,
            "The experiment samples from a network that has all its CPTs.",
            self.example_action("asia"),
        )
        heading = label("Mean steps, and each method's mean distance to the truth", "heading")
        means = frame(column(heading, (self.table, 1), spacing=6, margin=10), "panel")
        self.content = split((self.plot, 4), (means, 3), vertical=True)
        self.stack = Stack(self.invitation, self.no_truth, self.content)
        inspector = scrolling(
            row((OneLine("The missing share", "title"), 1), export_button(*self.exports)),
            label(_PLAN, "muted"),
            form(("Rows", self.rows), ("Seeds", self.seeds)),
            row(button(self.run, "primary"), STRETCH),
            self.note,
            Disclosure("EM settings", SettingsForm(bench)),
            STRETCH,
        )
        self.arrange(self.stack, inspector)
        bench.model.replaced.connect(self._forget)
        for signal in (self.choices.changed, self.rows.changed, self.seeds.changed, self._slot.cancelled):
            self.follow(signal)

    def _wanted(self) -> tuple[Network, EmSettings, int, int]:
        return self.bench.document.network, self.choices.settings, self.rows.whole, self.seeds.whole

    def refresh(self) -> None:
        network = self.bench.document.network
        possible = 0 < len(network.nodes) == len(network.cpts)
        self.run.setEnabled(possible)
        for action in self.exports:
            action.setEnabled(bool(self.trials))
        started = self.trials or self._slot.running
        self.stack.setCurrentWidget(
            self.content if started else self.invitation if possible else self.no_truth
        )
        cut_short = sum(not trial.converged for trial in self.trials)
        if self.trials and self._ran_with != self._wanted():
            self.note.say("The network or a setting has changed since this run.", Tone.WARN)
        elif self.trials and not self._slot.running and len(self.trials) < self.seeds.whole * len(SHARES):
            self.note.say(
                f"The experiment was stopped after {counted(len(self.trials), 'trial')}.", Tone.WARN
            )
        elif cut_short:
            self.note.say(
                f"{counted(cut_short, 'run')} reached the limit of steps, so the means understate the "
                "steps to converge. Raise “Most steps”."
            )
        else:
            self.note.say("")

    def _run(self) -> None:
        network, settings, rows, seeds = self._wanted()
        self._forget()
        self._ran_with = self._wanted()
        self._provenance = (
            f"{document_name(self.bench)}: {rows:,} rows, "
            f"{counted(seeds, 'seed')} from {settings.seed} on, "
            f"missing completely at random. EM: {settings}."
        )
        self._slot.stream(
            lambda: missing_share_experiment(network, settings, rows, seeds),
            self._add,
            self.invalidate,
            self._fail,
        )
        self.invalidate()

    def _fail(self, error: BnguiError) -> None:
        self.bench.report(error)
        self.invalidate()

    def _forget(self) -> None:
        self._slot.cancel()
        self.trials = []
        self._add([])

    def _add(self, more: list[Trial]) -> None:
        self.trials = [*self.trials, *more]
        self.plot.show_chart(experiment_chart(self.trials) if self.trials else None)
        self.table.set_rows(*experiment_grid(self.trials))
        self.invalidate()

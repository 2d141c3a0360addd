"""The settings of EM, which all pages of the workspace share."""

from PySide6.QtWidgets import QCheckBox

from bngui.algorithms.inference.propagators import E_STEPS, PROPAGATORS
from bngui.algorithms.parameters.settings import STARTS
from bngui.core.wording import listing
from bngui.models.parameter_choices import ParameterChoices
from bngui.models.row_table import tip
from bngui.models.workbench import Workbench
from bngui.views.page import Panel
from bngui.views.widgets.actions import add_action, button
from bngui.views.widgets.boxes import column, form, row
from bngui.views.widgets.fields import Choice, NumberField, seed_field
from bngui.views.widgets.text import OneLine


class SettingsForm(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.choices = choices = bench.shared(ParameterChoices)
        self.start = Choice(
            STARTS, "Where EM begins. Automatic is random, but takes the current tables if a node is hidden"
        )
        # The names leave out "(approximate)", for lack of room; a note beside the result says it.
        self.propagator = Choice(
            {
                name: (each.label.partition(" (")[0], each.summary)
                for name, each in PROPAGATORS.items()
                if name in E_STEPS
            }
        )
        self.numbers = {
            "seed": seed_field(),
            "max_steps": NumberField(100, 1, 100_000, step=10, tip="Stop after this many steps"),
            "tolerance": NumberField(
                0, 0, 1, decimals=10, step=1e-4, tip="Stop when no probability moves by this much"
            ),
            "pseudo_count": NumberField(
                0, 0, 1e9, decimals=4, step=0.5, tip="Imaginary cases added to every cell"
            ),
            "prior_weight": NumberField(
                0, 0, 1e12, decimals=2, step=10, tip="The cases that each row of the current tables is worth"
            ),
        }
        self.locked = OneLine()
        self.unlock = add_action(
            self, "Unlock all nodes", lambda: choices.choose(locked=()), icon="lock-open-outline"
        )
        self.match = QCheckBox("Match hidden states to the truth")
        self.match.setToolTip(
            tip("Data cannot tell a hidden node's states apart, so EM finds them in any order")
        )
        fields = form(
            ("Start from", self.start),
            ("Seed", self.numbers["seed"]),
            ("Most steps", self.numbers["max_steps"]),
            ("Tolerance", self.numbers["tolerance"]),
            ("Pseudo-count", self.numbers["pseudo_count"]),
            ("Prior weight", self.numbers["prior_weight"]),
            ("E step", self.propagator),
            ("Locked", row((self.locked, 1), button(self.unlock, "icon"))),
        )
        self.setLayout(column(fields, self.match))
        for name, field in self.numbers.items():
            field.setMinimumWidth(90)
            field.changed.connect(lambda name=name: self._typed(name))
        self.start.changed.connect(lambda start: choices.choose(start=start))
        self.propagator.changed.connect(lambda name: choices.choose(propagator=name))
        self.match.clicked.connect(choices.set_match)
        self.follow(choices.changed)

    def refresh(self) -> None:
        settings = self.choices.settings
        for name, field in self.numbers.items():
            field.set_value(getattr(settings, name))
        self.start.set_value(settings.start)
        self.propagator.set_value(settings.propagator)
        self.locked.setText(listing(map(self.bench.document.drawing.label, settings.locked)) or "No node")
        self.unlock.setEnabled(bool(settings.locked))
        self.match.setChecked(self.choices.match)

    def _typed(self, name: str) -> None:
        field = self.numbers[name]
        self.choices.choose(**{name: field.value() if field.decimals() else field.whole})

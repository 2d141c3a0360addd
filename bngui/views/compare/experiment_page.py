"""The four observations, each one click away."""

from functools import partial

from PySide6.QtWidgets import QButtonGroup, QSizePolicy, QToolButton

from bngui.algorithms.structure.comparison.experiments import EXPERIMENTS, GRAPH, SETTING
from bngui.document.drawing import Drawing
from bngui.figures.overlay import Tone
from bngui.models.workbench import Workbench
from bngui.views.compare.sweep_view import SweepView
from bngui.views.page import Page
from bngui.views.widgets.actions import add_action
from bngui.views.widgets.boxes import STRETCH, Disclosure, column, form, scrolling
from bngui.views.widgets.fields import NumberField, seed_field
from bngui.views.widgets.messages import Hint, Note
from bngui.views.widgets.text import label

_PLACES = {"A": (0, 0), "B": (130, -60), "C": (130, 60), "D": (260, 0), "E": (390, 0), "F": (500, 0)}


class ExperimentPage(Page):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._key = ""
        first = add_action(self, "Run the first experiment", lambda: next(iter(self.cards.values())).click())
        first.setProperty("menu", None)  # each experiment has its own entry
        purpose = "Each is put to the test on random networks, so no data or network is needed."
        self.view = SweepView(bench, Hint("flask-outline", "Four claims about the criteria", purpose, first))
        self.finding, self._reason = Note(), label()
        self.repeats, self.seed = (
            NumberField(40, 1, 1000, tip="How many random networks to try"),
            seed_field(),
        )
        self.cards: dict[str, QToolButton] = {}
        group = QButtonGroup(self)
        for key, experiment in EXPERIMENTS.items():
            card = self.cards[key] = QToolButton()
            card.setCheckable(True)
            card.setAccessibleName(experiment.claim)
            card.setProperty("role", "tile")
            card.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            card.setFixedHeight(50)
            words = column(label(experiment.claim, "heading"))
            words.setContentsMargins(12, 2, 12, 2)
            card.setLayout(words)
            card.clicked.connect(partial(self._run, key))
            group.addButton(card)
            add_action(self, f"Test: {experiment.claim}", card.click, menu="Run")
        settings = Disclosure(
            "How it is measured",
            label(SETTING, "muted"),
            form(("Seeds", self.repeats), ("First seed", self.seed)),
        )
        cards = column(*self.cards.values(), spacing=6)
        self.arrange(self.view, scrolling(cards, self.finding, self._reason, settings, STRETCH))
        self.follow(self.view.advanced)
        for field in (self.repeats, self.seed):
            field.changed.connect(self._run_again)

    def refresh(self) -> None:
        sweep = self.view.sweep
        tone = Tone.ACCENT if self.view.slot.running or self.view.stopped else Tone.GOOD
        self.finding.say(EXPERIMENTS[self._key].finding(sweep) if sweep else "", tone)

    def _run_again(self) -> None:
        if self._key:
            self._run(self._key)

    def _run(self, key: str) -> None:
        self._key, experiment = key, EXPERIMENTS[key]
        self._reason.setText(experiment.reason)
        self.view.start(
            partial(experiment.run, self.repeats.whole, self.seed.whole), GRAPH, partial(Drawing, _PLACES)
        )
        self.view.show_measure(experiment.measure)

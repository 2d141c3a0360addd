"""The choices for a search by tests: its source, its significance level and its rules."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFrame

from bngui.algorithms.structure.discovery.data_oracle import STATISTICS
from bngui.algorithms.structure.discovery.pc import DEFAULT_ALPHA, Source
from bngui.algorithms.structure.discovery.rules import RULE_NAMES, default_names, guarded, named_rules
from bngui.document.document import Document
from bngui.figures.overlay import Tone
from bngui.models.discovery_model import Inputs
from bngui.models.row_table import tip
from bngui.views.widgets.actions import add_action, button
from bngui.views.widgets.boxes import STRETCH, Disclosure, column, form, row
from bngui.views.widgets.fields import Choice, NumberField, Segments, SliderField
from bngui.views.widgets.messages import Note

SOURCES = {
    "data": ("Tests on data", "G² or χ² on the rows"),
    "graph": ("d-separation in the graph", "A perfect oracle; nodes may be hidden"),
    "distribution": ("The exact distribution", "The network’s own numbers, as if there were endless data"),
    "facts": ("Typed facts", "Find a model that fits your statements, or those that contradict each other"),
}
_METHODS = {
    "rules": ("With rules", "The separator rules skip candidates that cannot be needed"),
    "plain": ("PC-stable", "The baseline: try every set of neighbours"),
}
_NO_LIMIT = -1


class Settings(QFrame):
    """The main fields. `more` holds the rest, and is placed by the page."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.source = Choice(SOURCES, tip="Who answers the questions of independence")
        self.method = Segments(_METHODS)
        level = "A pair is independent if its p-value is above this. A higher level keeps more edges"
        self.alpha = SliderField(
            NumberField(DEFAULT_ALPHA, 1e-6, 0.5, decimals=6, step=0.005, tip=level), True
        )
        self.statistic = Segments(STATISTICS)
        self.max_order = NumberField(_NO_LIMIT, _NO_LIMIT, 99, tip="The size of the largest conditioning set")
        self.max_order.setSpecialValueText("No limit")
        self._form = form(("Source", self.source), ("Search", self.method), ("Significance", self.alpha))
        self._rest = form(("Statistic", self.statistic), ("Largest order", self.max_order))
        self.setLayout(self._form)

        self._own_rules: dict[bool, tuple[str, ...]] = {}
        self._hidden = False
        self.switches = {name: QCheckBox(named_rules(name)[0].title) for name in RULE_NAMES}
        self.caution = Note()
        self.reset = add_action(self, "Use the default rules", self._reset_rules)
        rules = column(*self.switches.values(), spacing=4)
        self.more = Disclosure(
            "Rules and options", rules, self.caution, row(button(self.reset), STRETCH), self._rest
        )

        for key, (title, hint) in SOURCES.items():
            add_action(self, f"Source: {title}", partial(self.choose_source, key), tip=hint)
        for key, (title, hint) in _METHODS.items():
            add_action(self, f"Search: {title}", self.method.buttons[key].click, tip=hint)
        for switch in self.switches.values():
            switch.clicked.connect(self._switch_rules)
        for field in (self.source, self.method, self.alpha, self.statistic, self.max_order):
            field.changed.connect(self.changed)

    @property
    def exact(self) -> bool:
        return self.source.value != "data"

    @property
    def can_hide(self) -> bool:
        return self.source.value in ("graph", "distribution")

    @property
    def rules(self) -> tuple[str, ...]:
        return self._own_rules.get(self.exact, default_names(self.exact, self._hidden))

    def choose_source(self, key: str) -> None:
        self.source.set_value(key)
        self.changed.emit()

    def follow(self, document: Document) -> None:
        """Show the fields and the rules that belong to the source."""
        self._hidden = self.can_hide and bool(document.network.dag.latent)
        self._form.setRowVisible(self.alpha, not self.exact)
        self._rest.setRowVisible(self.statistic, not self.exact)
        for name, switch in self.switches.items():
            forms = named_rules(name) if self.exact else guarded(named_rules(name))
            switch.setToolTip(tip("\n".join(rule.statement for rule in forms)))
            switch.setChecked(name in self.rules)
            switch.setEnabled(self.method.value == "rules")
        self.reset.setEnabled(self.exact in self._own_rules)
        risky = self.method.value == "rules" and set(self.rules) - set(
            default_names(self.exact, self._hidden)
        )
        risk = "assumes that nothing is hidden" if self.exact else "mistakes a weak dependence for none"
        self.caution.say(
            f"A rule that you switched on {risk}, and may add wrong edges." if risky else "", Tone.WARN
        )

    def inputs(self, source: Source, document: Document) -> Inputs:
        return Inputs(
            source,
            self.rules,
            self.method.value == "rules",
            self.alpha.value,
            self.statistic.value,
            document.network.dag.latent if self.can_hide else (),
            document.constraints,
            None if self.max_order.whole == _NO_LIMIT else self.max_order.whole,
            {} if self.source.value == "facts" else document.drawing.labels,
        )

    def _switch_rules(self) -> None:
        self._own_rules[self.exact] = tuple(name for name, on in self.switches.items() if on.isChecked())
        self.changed.emit()

    def _reset_rules(self) -> None:
        self._own_rules.pop(self.exact, None)
        self.changed.emit()

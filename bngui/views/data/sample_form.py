"""The settings of a sample."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from bngui.algorithms.inference.findings import describe_all
from bngui.core.evidence import Evidence
from bngui.core.network import Network
from bngui.core.options import options_of
from bngui.core.wording import shortened
from bngui.document.data_source import Recipe, SampleSettings
from bngui.models.data_model import DataModel
from bngui.models.workbench import Workbench
from bngui.views.widgets.actions import add_action, button
from bngui.views.widgets.boxes import column, form
from bngui.views.widgets.declared import whole_field
from bngui.views.widgets.fields import Choice, NumberField
from bngui.views.widgets.text import label


class SampleForm(QWidget):
    """`rows` and `missing` are what it suggests until the document has a sample."""

    drawn = Signal()

    def __init__(
        self, bench: Workbench, rows: int = SampleSettings.rows, missing: float = SampleSettings.missing
    ) -> None:
        super().__init__()
        self._bench = bench
        self._data = bench.shared(DataModel)
        self._shown: Recipe | None = None
        options = options_of(SampleSettings)
        self.rows = whole_field(options["rows"], step=1000)
        self.rows.set_value(rows)
        share = options["missing"]
        self.missing = NumberField(
            100 * missing, 100 * share.low, 100 * share.high, decimals=1, step=5, suffix="%", tip=share.help
        )
        self.seed = whole_field(options["seed"])
        self.origin = Choice(
            {
                "document": ("This network", "It becomes the truth with which results are compared"),
                "truth": ("The earlier truth", "The network that generated the present sample"),
            }
        )
        self.conditional = QCheckBox("Given the evidence")
        self._evidence = label("", "small")
        self._form = form(
            ("From", self.origin), ("Rows", self.rows), ("Missing", self.missing), ("Seed", self.seed)
        )
        action = add_action(self, "Draw the sample", self.draw, icon="dice-multiple-outline")
        action.setProperty("menu", None)
        self.button = button(action, "primary")
        self.setLayout(column(self._form, column(self.conditional, self._evidence, spacing=2), self.button))

    def refresh(self) -> None:
        document = self._bench.document
        recipe = self._data.source.sample
        truth = self._data.truth
        if recipe is not None and recipe != self._shown:
            self.rows.set_value(recipe.rows)
            self.missing.set_value(100 * recipe.missing)
            self.seed.set_value(recipe.seed)
            self.conditional.setChecked(bool(recipe.evidence))
        self._shown = recipe
        # Hiding a node changes no probability.
        differs = truth is not None and _all_visible(truth) != _all_visible(document.network)
        self._form.setRowVisible(self.origin, differs)
        if not differs:
            self.origin.set_value("document")
        self.conditional.setEnabled(bool(document.evidence))
        if not document.evidence:
            self.conditional.setChecked(False)
        known = ", ".join(describe_all(document.network, document.evidence))
        known = shortened(known, 120)
        self._evidence.setText(known or "Observe or set nodes in Network to draw only such cases.")

    def draw(self) -> None:
        for field in (self.rows, self.missing, self.seed):
            field.interpretText()
        evidence = self._bench.document.evidence if self.conditional.isChecked() else Evidence()
        network = self._data.truth if self.origin.value == "truth" else None
        self.drawn.emit()
        self._data.sample(
            self.rows.whole, round(self.missing.value() / 100, 3), self.seed.whole, evidence, network
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.draw()
        else:
            super().keyPressEvent(event)


def _all_visible(network: Network) -> Network:
    return network.with_graph(network.dag.with_latent(())) if network.dag.latent else network

"""Giving a node a noisy-OR or noisy-MAX table, by the strength of each cause."""

import numpy as np
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from bngui.algorithms.parameters.gates import NoisyGate, levels, nearest_gate
from bngui.core.arrays import Floats
from bngui.core.dag import Dag
from bngui.core.errors import BnguiError
from bngui.core.network import Network
from bngui.document.document import Document
from bngui.document.drawing import Drawing
from bngui.figures.network.cpt import CptContent
from bngui.figures.overlay import Tone
from bngui.views.cpt.grid import CptGrid
from bngui.views.widgets.boxes import STRETCH, column, form, row
from bngui.views.widgets.fields import Choice
from bngui.views.widgets.messages import Note
from bngui.views.widgets.text import label

_MOST_CELLS_PREVIEWED = 100_000


class GateDialog(QDialog):
    """The gate's parameters are rows of probabilities too, so they are edited as a small CPT."""

    def __init__(self, parent: QWidget, document: Document, node: str) -> None:
        network, title = document.network, document.drawing.label(node)
        self.gate = nearest_gate(network, node)
        states = network.states(node)
        super().__init__(parent)
        self.setWindowTitle(f"Noisy-{'OR' if len(states) == 2 else 'MAX'} for {title}")
        self._network, self._node, self._drawing = network, node, document.drawing
        self.strengths, self.preview, self.note = CptGrid(editable=True), CptGrid(editable=False), Note()
        self.direction = Choice({"first": states[0], "last": states[-1]}, "The state when no cause acts")
        self.direction.set_value("last" if levels(states)[0] else "first")
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        words = label(
            f"Each cause acts on its own, and {title} takes the strongest effect that any of them produces. "
            "The leak stands for all the causes that the network leaves out. Type a number or drag a bar.",
            "muted",
        )
        panes = row(
            (column(label("What each cause does alone", "heading"), (self.strengths, 1000), STRETCH), 1),
            (column(label("The table that follows", "heading"), (self.preview, 1000), STRETCH), 1),
            spacing=20,
        )
        self.setLayout(
            column(
                words,
                form(("With no cause it is", row(self.direction, STRETCH))),
                (panes, 1),
                self.note,
                buttons,
                margin=16,
            )
        )
        self.resize(760, 460)
        self.strengths.cpt.edited.connect(self._take)
        self.strengths.cpt.refused.connect(self._refuse)
        self.direction.changed.connect(self._turn)
        self._show()

    def _take(self, rows: Floats) -> None:
        *causes, leak = np.split(rows, np.cumsum([len(cause) for cause in self.gate.causes]))
        self.gate = NoisyGate(tuple(causes), leak[0], self.gate.order)
        self._show()

    def _refuse(self, error: BnguiError) -> None:
        self.note.say(str(error), Tone.BAD)

    def _turn(self) -> None:
        self.gate = nearest_gate(self._network, self._node, self.gate.order[::-1])
        self._show()

    def _show(self) -> None:
        network, node, gate = self._network, self._node, self.gate
        parents, title = network.dag.parents(node), self._drawing.label
        causes = [f"{title(parent)} = {state}" for parent in parents for state in network.states(parent)]
        states = {"Cause": (*causes, "Leak"), "Effect": network.states(node)}
        rows = np.vstack([*gate.causes, gate.leak])
        parameters = Network.trusted(Dag(states, [("Cause", "Effect")]), states, {"Effect": rows})
        self.strengths.cpt.show(
            CptContent(parameters, "Effect", drawing=Drawing(labels={"Effect": title(node)}))
        )
        small = np.prod(network.table_shape(node)) <= _MOST_CELLS_PREVIEWED
        if small:
            self.preview.cpt.show(
                CptContent(network.with_cpts({node: gate.cpt()}), node, drawing=self._drawing)
            )
        self.note.say("" if small else "The table is too large to preview; it is built when you accept.")

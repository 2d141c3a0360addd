"""The settings of EM, for any analysis that runs it."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtWidgets import QFrame

from bngui.algorithms.parameters.settings import EmSettings
from bngui.core.options import options_of
from bngui.core.wording import listing
from bngui.models.analysis_model import AnalysisModel
from bngui.views.analysis.form import SettingsForm, bind
from bngui.views.widgets.actions import add_action, button
from bngui.views.widgets.boxes import row
from bngui.views.widgets.picker import pick
from bngui.views.widgets.text import OneLine

Model = AnalysisModel[Any, Any]


def em_form(model: Model) -> SettingsForm:
    return SettingsForm(model, list(options_of(EmSettings)), custom={"locked": _LockedField(model)})


def toggle_lock(model: Model, node: str) -> None:
    """Lock the node's table, or unlock it."""
    locked = {node} ^ set(model.analysis.locked)
    text = "Lock a table" if node in locked else "Unlock a table"
    model.choose(text, locked=model.bench.document.network.dag.in_order(locked))


class _LockedField(QFrame):
    """Names the locked nodes, with buttons to lock another and to unlock them all."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self.names = OneLine()
        self.lock = add_action(self, "Lock a node…", self._offer, icon="lock-plus-outline")
        self.unlock = add_action(
            self,
            "Unlock all nodes",
            lambda: model.choose("Unlock all nodes", locked=()),
            icon="lock-open-outline",
        )
        self.setLayout(
            row((self.names, 1), button(self.lock, "icon"), button(self.unlock, "icon"), spacing=2)
        )
        bind(model, "locked", self._show)

    def _show(self, locked: Sequence[str]) -> None:
        document = self._model.bench.document
        self.names.setText(listing(map(document.drawing.label, locked)) or "No node")
        self.lock.setEnabled(len(locked) < len(document.network.cpts))
        self.unlock.setEnabled(bool(locked))

    def _offer(self) -> None:
        document = self._model.bench.document
        free = [node for node in document.network.cpts if node not in self._model.analysis.locked]
        texts = {node: document.drawing.label(node) for node in free}
        pick(self, "Lock which node?", texts, self._lock)

    def _lock(self, node: str) -> None:
        if self._model.bench.document.network.has_cpt(node):  # the list may outlive the node
            toggle_lock(self._model, node)

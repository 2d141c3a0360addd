"""The ordering for a minimal I-map, as a list to drag."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from bngui.analyses.independence.imaps import full_ordering
from bngui.models.workbench import Workbench
from bngui.views.independence.roles import edit_question
from bngui.views.page import Panel
from bngui.views.theme import icon
from bngui.views.widgets.actions import add_action, button
from bngui.views.widgets.boxes import STRETCH, column, row
from bngui.views.widgets.text import label


class OrderingEditor(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.nodes = QListWidget()
        self.nodes.setUniformItemSizes(True)
        self.nodes.setAccessibleName("The ordering")
        self.nodes.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.nodes.model().rowsMoved.connect(lambda: self._set(self._listed()))
        self.earlier = add_action(
            self, "Move earlier", lambda: self._move(-1), keys="Alt+Up", icon="arrow-up"
        )
        self.later = add_action(self, "Move later", lambda: self._move(1), keys="Alt+Down", icon="arrow-down")
        self.reverse = add_action(
            self, "Reverse the ordering", lambda: self._set(self._listed()[::-1]), icon="swap-vertical"
        )
        self.reset = add_action(self, "Put causes first", lambda: self._set(()), icon="restore")
        tools = [button(action, "icon") for action in (self.earlier, self.later, self.reverse, self.reset)]
        title = label("Drag to reorder", "heading", wrap=False)
        self.setLayout(column(row(title, STRETCH, *tools, spacing=1), self.nodes, spacing=4))
        self._shown: list[tuple[str, str]] = []

    def refresh(self) -> None:
        document = self.bench.document
        ordering = full_ordering(document.network.dag, document.question)
        wanted = [(node, document.drawing.label(node)) for node in ordering]
        if sorted(wanted) == sorted(self._shown) and list(ordering) == self._listed():
            return
        self._shown, current = wanted, self.nodes.currentItem()
        chosen = current.data(Qt.ItemDataRole.UserRole) if current else None
        self.nodes.clear()
        handle = icon("drag-horizontal-variant")
        for node, text in wanted:
            QListWidgetItem(handle, text, self.nodes).setData(Qt.ItemDataRole.UserRole, node)
        self.nodes.setCurrentRow(ordering.index(chosen) if chosen in ordering else 0)
        self.nodes.setFixedHeight(8 + max(self.nodes.sizeHintForRow(0), 20) * min(max(len(wanted), 2), 9))

    def _listed(self) -> list[str]:
        return [self.nodes.item(place).data(Qt.ItemDataRole.UserRole) for place in range(self.nodes.count())]

    def _move(self, by: int) -> None:
        ordering = self._listed()
        place = self.nodes.currentRow()
        if place >= 0 and 0 <= place + by < len(ordering):
            ordering.insert(place + by, ordering.pop(place))
            self._set(ordering)

    def _set(self, ordering: Sequence[str]) -> None:
        edit_question(self.bench, "Reorder", replace(self.bench.document.question, ordering=tuple(ordering)))

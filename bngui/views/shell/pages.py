"""The stack of pages, each made when it is first wanted, and the tabs of the current workspace."""

import importlib

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QTabBar, QWidget

from bngui.models.workbench import Workbench
from bngui.views.page import Page, PageEntry
from bngui.views.workspaces import WORKSPACES, Workspace


class Pages(QStackedWidget):
    """`workspace` is `None` while the gallery shows."""

    switched = Signal()

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._bench = bench
        self._made: dict[PageEntry, Page] = {}
        self._last_tab: dict[str, int] = {}
        self.workspace: Workspace | None = None
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False)
        self.tabs.currentChanged.connect(self._show_tab)

    def show_other(self, widget: QWidget) -> None:
        self._set_tabs(None)
        self.addWidget(widget)
        self.setCurrentWidget(widget)
        self.switched.emit()

    def show_page(self, key: str) -> None:
        """`key` is a workspace's title, perhaps followed by a slash and a page's."""
        title, _, page = key.partition("/")
        workspace = next(each for each in WORKSPACES if each.title == title)
        self._set_tabs(workspace)
        titles = [entry.title for entry in workspace.pages]
        self._show_tab(titles.index(page) if page else self._last_tab.get(title, 0))

    def turn(self, by: int) -> None:
        if self.tabs.count():
            self._show_tab((self.tabs.currentIndex() + by) % self.tabs.count())

    def _set_tabs(self, workspace: Workspace | None) -> None:
        self.workspace = workspace
        with QSignalBlocker(self.tabs):
            while self.tabs.count():
                self.tabs.removeTab(0)
            for entry in workspace.pages if workspace else ():
                self.tabs.setTabToolTip(self.tabs.addTab(entry.title), entry.tip)

    def _show_tab(self, tab: int) -> None:
        assert self.workspace is not None
        self._last_tab[self.workspace.title] = tab
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex(tab)
        entry = self.workspace.pages[tab]
        if entry not in self._made:
            module, _, name = entry.location.partition(":")
            self._made[entry] = getattr(importlib.import_module(module), name)(self._bench, *entry.arguments)
            self.addWidget(self._made[entry])
        self.setCurrentWidget(self._made[entry])
        self.switched.emit()

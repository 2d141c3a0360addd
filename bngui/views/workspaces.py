"""The rail's workspaces. Each package of views lists its own pages, as `PAGES`."""

from dataclasses import dataclass

from bngui.analyses.registry import ANALYSES
from bngui.views import (
    classify,
    compare,
    data,
    discovery,
    independence,
    network,
    parameters,
    structure,
    teaching,
)
from bngui.views import inference as questions
from bngui.views.page import PageEntry


@dataclass(frozen=True)
class Workspace:
    title: str
    icon: str
    tip: str
    own_pages: tuple[PageEntry, ...]

    @property
    def pages(self) -> tuple[PageEntry, ...]:
        """Its hand-made pages, and then those of the analyses that ask for a tab here."""
        tabs = {name: entry.tab.partition("/") for name, entry in ANALYSES.items()}
        plain = [
            PageEntry(title, "bngui.views.analysis.page:PlainAnalysisPage", arguments=(name,))
            for name, (workspace, _, title) in tabs.items()
            if workspace == self.title
        ]
        return (*self.own_pages, *plain)


WORKSPACES = (
    Workspace(
        "Network", "graph-outline", "Draw, fill in CPTs and enter evidence", network.PAGES + questions.PAGES
    ),
    Workspace(
        "Independence",
        "source-fork",
        "d-separation with reasons, lectures and quizzes",
        independence.PAGES + teaching.PAGES,
    ),
    Workspace("Data", "table-large", "Sample rows, or open a table", data.PAGES),
    Workspace("Parameters", "chart-bell-curve", "Learn CPTs by counting or by EM", parameters.PAGES),
    Workspace(
        "Structure", "vector-polyline-plus", "Learn the arcs from data", structure.PAGES + discovery.PAGES
    ),
    Workspace("Compare", "scale-balance", "Set score criteria side by side", compare.PAGES),
    Workspace("Classify", "target", "Compare classifiers, and decide under costs", classify.PAGES),
)

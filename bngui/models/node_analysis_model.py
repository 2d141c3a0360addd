"""The model of an analysis that is about one node."""

from dataclasses import replace
from typing import Any

from bngui.core.run import Step
from bngui.models.analysis_model import AnalysisModel, Kind


class NodeAnalysisModel(AnalysisModel[Kind, Step]):
    """Until the document keeps the analysis, its setting `node` is the node that the window has selected.

    Selecting a node is no edit, so it never changes settings that have been chosen.
    """

    @property
    def analysis(self) -> Kind:
        analysis: Any = super().analysis
        selected = self.bench.selection.node
        if not self.is_kept and selected in self.bench.document.network.nodes:
            analysis = replace(analysis, node=selected)
        about_node: Kind = analysis
        return about_node

"""The search and criterion that the pages of the Structure workspace share."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from bngui.algorithms.structure.criteria import parse_criterion
from bngui.algorithms.structure.searches import SEARCHES
from bngui.algorithms.structure.settings import SearchSettings
from bngui.analyses.structure.results import stage
from bngui.core.errors import BnguiError
from bngui.core.mixed_graph import MixedGraph
from bngui.core.network import Network
from bngui.data.dataset import Dataset
from bngui.document.drawing import Drawing
from bngui.figures.placing.layout import laid_out
from bngui.models.data_model import DataModel
from bngui.models.workbench import Workbench


@dataclass(frozen=True)
class Prior:
    """Where the prior network comes from: the "truth", the "drawn" network, or a "file" with this `name`."""

    source: str = "truth"
    name: str = ""
    from_file: Network | None = None

    def network(self, bench: Workbench) -> Network | None:
        if self.source == "truth":
            loaded = bench.shared(DataModel).loaded
            return loaded.data.truth if loaded else None
        drawn = bench.document.network
        return self.from_file if self.source == "file" else drawn if drawn.nodes else None


@dataclass(frozen=True)
class Choices:
    search: str = "add-edges"
    score: str = "bic"
    prior: Prior = Prior()
    from_drawn: bool = False
    offset: float = 1.0
    seed: int = 1
    patience: int | None = None


class SearchOptions(QObject):
    """Get it with ``bench.shared(SearchOptions)``. `drawing` is the pages' one layout: see `lay_out`."""

    changed = Signal()
    seeds_wanted = Signal()

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench, self._data = bench, bench.shared(DataModel)
        self._layout = bench.jobs.slot("Laying out the columns", self)
        self._laid_out: tuple[Dataset | None, Drawing] | None = None
        self.choices = Choices()
        self.drawing: Drawing | None = None
        self.error: BnguiError | None = None
        self._data.changed.connect(self.changed)

    @property
    def data(self) -> Dataset | None:
        return self._data.dataset

    def choose(self, **changes: Any) -> None:
        self.choices = replace(self.choices, **changes)
        self.changed.emit()

    def settings(self) -> SearchSettings:
        choices, document = self.choices, self._bench.document
        drawn = document.network.dag
        return SearchSettings(
            choices.search,
            choices.score,
            choices.seed,
            choices.prior.network(self._bench) if parse_criterion(choices.score)[0].needs_prior else None,
            drawn if choices.from_drawn and SEARCHES[choices.search].takes_start else None,
            document.constraints.within(self.data.names if self.data else ()),
            choices.offset,
            choices.patience,
        )

    def lay_out(self) -> None:
        """Bring `drawing` up to date. Pages call this as they refresh, so nothing is done out of sight."""
        data, drawing = inputs = self.data, self._bench.document.drawing
        if inputs == self._laid_out:
            return
        if self._laid_out is None or data is not self._laid_out[0]:
            self.drawing = self.error = None
        self._laid_out = inputs
        self._layout.cancel()
        if data is not None:
            self._layout.call(lambda: stage(data, drawing), self._placed, self._failed)

    def arrange(self, graph: MixedGraph) -> None:
        """Lay the pages out afresh to suit `graph`. The document's own layout stays."""
        if (data := self.data) is not None and (drawing := self.drawing) is not None:
            self._layout.call(lambda: laid_out(graph, drawing, data.all_states), self._placed)

    def _placed(self, drawing: Drawing) -> None:
        self.drawing = drawing
        self.changed.emit()

    def _failed(self, error: BnguiError) -> None:
        self.error = error
        self.changed.emit()

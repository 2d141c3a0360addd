"""What the pages of the Parameters workspace share. Get it with ``bench.shared(ParameterChoices)``."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from bngui.algorithms.parameters.counts import has_hidden_node
from bngui.algorithms.parameters.laboratory import HalfStep, Laboratory
from bngui.algorithms.parameters.settings import EmSettings
from bngui.core.network import Network
from bngui.core.run import Run
from bngui.data.dataset import Dataset
from bngui.document.document import Document
from bngui.models.data_model import DataModel
from bngui.models.workbench import Workbench

_USUAL = EmSettings(seed=1)


@dataclass(frozen=True)
class Inputs:
    """Equal inputs give the same result. They compare `relevant`, the network with only the tables that
    learning reads, so that adopting a result does not make it stale."""

    network: Network = field(compare=False)
    relevant: Network
    data: Dataset
    settings: EmSettings
    match: bool

    def laboratory(self) -> Laboratory:
        return Laboratory(self.network, self.data, self.settings, self.match)

    def half_steps(self) -> Run[HalfStep]:
        return self.laboratory().half_steps()


class ParameterChoices(QObject):
    changed = Signal()

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench, self._data = bench, bench.shared(DataModel)
        self.settings, self.match = _USUAL, True
        bench.model.replaced.connect(self._reset)
        bench.model.changed.connect(self._follow)

    @property
    def inputs(self) -> Inputs | None:
        """`None` while there is no network or there are no rows."""
        network, data, settings = self._bench.document.network, self._data.dataset, self.settings
        if data is None or not network.nodes:
            return None
        reads_all = settings.start == "current" or settings.prior_weight or has_hidden_node(network, data)
        read = network.nodes if reads_all else settings.locked
        tables = {node: network.cpts[node] for node in read if network.has_cpt(node)}
        return Inputs(network, network.with_trusted_cpts(tables), data, settings, self.match)

    def choose(self, **settings: Any) -> None:
        if (chosen := replace(self.settings, **settings)) != self.settings:
            self.settings = chosen
            self.changed.emit()

    def set_match(self, match: bool) -> None:
        self.match = match
        self.changed.emit()

    def toggle_lock(self, node: str) -> None:
        network = self._bench.document.network
        with self._bench.reporting():
            network.require_cpts([node])
            self.choose(locked=network.dag.in_order({node} ^ set(self.settings.locked)))

    def _reset(self) -> None:
        """A slow or approximate choice must not linger unseen into the next document."""
        self.settings, self.match = _USUAL, True
        self.changed.emit()

    def _follow(self, before: Document, after: Document) -> None:
        """A renamed node keeps its place in the graph, and so its lock; a node with no table loses it."""
        old, new = before.network.dag, after.network.dag
        same_shape = old.parent_indices == new.parent_indices
        renamed = dict(zip(old.nodes, new.nodes, strict=True)) if same_shape else {}
        locked = (node if node in new else renamed.get(node, node) for node in self.settings.locked)
        self.choose(locked=tuple(node for node in locked if after.network.has_cpt(node)))

"""A choice of the prior network."""

from dataclasses import dataclass

from bngui.core.network import Network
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

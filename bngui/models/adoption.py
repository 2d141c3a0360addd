"""“Use this network”, for every page that learns a graph. Get it with ``bench.shared(Adoption)``."""

from collections.abc import Callable

from PySide6.QtCore import QObject

from bngui.algorithms.parameters.fit import fit
from bngui.analyses.structure.results import adopted
from bngui.core.dag import Dag
from bngui.core.network import Network
from bngui.core.wording import counted
from bngui.data.dataset import Dataset
from bngui.document.drawing import Drawing
from bngui.figures.overlay import Tone
from bngui.models.workbench import Workbench


class Adoption(QObject):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench = bench
        self._slot = bench.jobs.slot("Fitting the CPTs", self)
        bench.model.replaced.connect(self._slot.cancel)

    def adopt(self, dag: Dag, data: Dataset, drawing: Drawing) -> None:
        """Make `dag` the document's network, undoably, with CPTs fitted to `data`."""
        self.adopt_made(
            lambda: fit(dag, data), drawing, f", with CPTs fitted to {counted(data.n_rows, 'row')}"
        )

    def adopt_made(self, make: Callable[[], Network], drawing: Drawing, tables: str = "") -> None:
        """The same for the network that `make` gives on a worker. `tables` says where its CPTs are from."""
        bench = self._bench

        def use(network: Network) -> None:
            bench.edit("Use the learned network", adopted(bench.document, network, drawing))
            text = f"The learned network is now the document's{tables}. Undo brings the old one back."
            bench.notify(text, Tone.GOOD, "Explore it", lambda: bench.show_page("Network"))

        self._slot.call(make, use)

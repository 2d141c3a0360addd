"""The document's rows, read or drawn on a worker. Get it with ``bench.shared(DataModel)``."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from bngui.algorithms.data.coding import edited
from bngui.analyses.rows import Loaded, TableMovedError, load, with_rows_embedded
from bngui.core.errors import BnguiError, DataError
from bngui.core.evidence import Evidence
from bngui.core.network import Network
from bngui.data.dataset import Dataset
from bngui.document.data_source import CellEdit, DataSource, Recipe
from bngui.editing.documents import table_source
from bngui.models.workbench import Workbench


class DataModel(QObject):
    """`dataset` always belongs to the current document: it is `None` with no rows, while `loading`, and
    after an `error`. `changed` fires for each of those. A result is stale once `dataset` is another object.

    `loaded` stays at the last rows that arrived while new ones load, so that a view need not flicker.
    `column` is the one that the Data workspace's pages show in detail.
    """

    changed = Signal()
    column_chosen = Signal()

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench = bench
        self._slot = bench.jobs.slot("Loading the data", self)
        self._embedding = bench.jobs.slot("Copying the table into the document", self)
        self.source = DataSource()
        self.dataset: Dataset | None = None
        self.loaded: Loaded | None = None
        self.error: BnguiError | None = None
        self._column = ""
        self._slot.cancelled.connect(self._cancelled)
        bench.model.replaced.connect(self._forget)
        bench.model.changed.connect(self._follow)
        self._follow()

    @property
    def loading(self) -> bool:
        return self._slot.running

    @property
    def table_moved(self) -> bool:
        return isinstance(self.error, TableMovedError)

    @property
    def column(self) -> str:
        data = self.loaded.data if self.loaded else Dataset(())
        return (
            self._column if self._column in data.names else next(iter(data.usable().names or data.names), "")
        )

    def choose_column(self, name: str) -> None:
        if name != self.column:
            self._column = name
            self.column_chosen.emit()

    def use(self, text: str, source: DataSource, merge: Hashable | None = None) -> None:
        """Change the source, as one undoable edit called `text`."""
        self._bench.edit(text, replace(self._bench.document, data=source), merge)

    def sample(
        self,
        rows: int,
        missing: float = 0.0,
        seed: int = 0,
        evidence: Evidence | None = None,
        network: Network | None = None,
    ) -> None:
        """Draw from `network`, by default the document's. Another draw from the same truth keeps the ways
        of forgetting. A network that cannot be sampled is reported, and the present rows stay."""
        network = network or self._bench.document.network
        with self._bench.reporting():
            if not network.nodes:
                raise DataError("There is no network to sample from. Draw or open one, or open a table.")
            network.require_cpts()
            same_nodes = self.truth is not None and self.truth.all_states == network.all_states
            forgetting = self.source.forgetting if same_nodes else ()
            recipe = Recipe(network, rows, missing, seed, evidence or Evidence())
            self._start_anew(f"Sample {rows:,} rows", DataSource(recipe, forgetting=forgetting))

    @property
    def truth(self) -> Network | None:
        """The network behind the sample, before any intervention, under its nodes' present names."""
        if self.source.sample is None:
            return None
        network = self.source.sample.network
        for renaming in self.source.renamings:
            network = renaming.of_network(network)
        return network

    def open_table(self, path: str) -> None:
        source = table_source(path)
        self._start_anew(f"Open {source.title}", source)

    def paste(self, text: str) -> None:
        if text.strip():
            self._start_anew("Paste cells", DataSource(embedded=text))
        else:
            self._bench.report(DataError("The clipboard holds no cells. Copy some, with their column names."))

    def locate(self, path: str) -> None:
        """The table has moved to `path`; every choice about it stays."""
        self._start_anew("Locate the table", replace(self.source, path=table_source(path).path))

    def embed(self) -> None:
        self._embed("Keep the rows in the document", ())

    def edit_cell(self, edit: CellEdit) -> None:
        """The file is never changed, so an edited table moves into the document."""
        assert self.loaded is not None
        with self._bench.reporting():
            edited(self.loaded.table.data.select([edit.column]), [edit])  # a mistake must not become an edit
            self._embed("Edit a cell", (edit,))

    def _embed(self, text: str, edits: tuple[CellEdit, ...]) -> None:
        source = self.source

        def keep(embedded: DataSource) -> None:
            if self.source == source:
                self.use(text, replace(embedded, edits=(*source.edits, *edits)))
                if source.path:
                    self._bench.notify(
                        f"The document now holds the rows. {source.title} itself is unchanged."
                    )

        if source.path:
            self._embedding.call(lambda: with_rows_embedded(source), keep)
        else:
            keep(source)

    def reload(self) -> None:
        """Read the table again, which may have changed on the disk."""
        self.loaded = None
        self._load()

    def _start_anew(self, text: str, source: DataSource) -> None:
        if source != self.source:
            self.use(text, source)
        elif source.path or self.error:
            self.reload()

    def _forget(self) -> None:
        self._slot.cancel()
        self.source, self.dataset, self.loaded, self.error = DataSource(), None, None, None
        self.changed.emit()

    def _follow(self) -> None:
        source = self._bench.document.data
        if source is not self.source and source != self.source:
            self.source = source
            self._load()

    def _load(self) -> None:
        source, earlier = self.source, self.loaded
        self.dataset = self.error = None
        if source:
            self._slot.title = "Sampling" if source.sample else f"Reading {source.title}"
            self._slot.call(lambda: load(source, earlier), self._arrived, self._failed)
        else:
            self._slot.cancel()
            self.loaded = None
        self.changed.emit()

    def _arrived(self, loaded: Loaded) -> None:
        self.loaded, self.dataset = loaded, loaded.data
        self.changed.emit()

    def _failed(self, error: BnguiError) -> None:
        self.loaded, self.error = None, error
        self.changed.emit()

    def _cancelled(self) -> None:
        self._failed(DataError("Loading was stopped."))

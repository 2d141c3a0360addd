"""The grid of small pictures, one for each contender, with zooming and hovering linked."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton, QWidget

from bngui.analyses.comparison.pictures import Tile
from bngui.analyses.structure.differences import MARKS
from bngui.core.dag import Arc
from bngui.figures.overlay import EdgeMark
from bngui.figures.placing.tiling import best_columns
from bngui.models.workbench import Workbench
from bngui.views.canvas.linking import link_views
from bngui.views.canvas.scene import figure_bounds
from bngui.views.structure.panes import Pane
from bngui.views.theme import icon, theme

_MOST_NODES_WITH_THICK_LINES = 20


class ErrorStrip(QWidget):
    """The shares of right and wrong edges, which can be compared where the pictures are too small to."""

    def __init__(self) -> None:
        super().__init__()
        self._counts: Mapping[str, int] = {}
        self.setFixedHeight(5)

    def show_counts(self, counts: Mapping[str, int]) -> None:
        self._counts = {kind: count for kind, count in counts.items() if count}
        self.setToolTip(", ".join(f"{count:,} {kind}" for kind, count in self._counts.items()))
        self.setVisible(bool(counts))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        left = 10.0
        total = sum(self._counts.values())
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colours.surface))
            for kind, count in self._counts.items():
                width = (self.width() - 20) * count / total
                painter.fillRect(
                    QRectF(left, 0, max(width - 1, 1), 3), QColor(theme.colours.tone(MARKS[kind].tone))
                )
                left += width


class TileView(Pane):
    def __init__(self, bench: Workbench, parent: QWidget) -> None:
        super().__init__(bench)
        self.setParent(parent)
        self.setProperty("role", "card")
        self.key = ""
        self._shown: tuple[Tile, bool] | None = None
        self.canvas.setMinimumSize(40, 30)
        self.enlarge = QToolButton()
        self.enlarge.setIconSize(QSize(15, 15))
        self.enlarge.setToolTip("Show this one alone, or all again")
        self.enlarge.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.strip = ErrorStrip()
        self.header.addWidget(self.enlarge)
        self.header.setContentsMargins(10, 2, 0, 3)
        self.body.insertWidget(1, self.strip)
        self.body.setContentsMargins(3, 3, 3, 3)

    def show_tile(self, key: str, tile: Tile, alone: bool) -> None:
        self.key = key
        if (tile, alone) == self._shown:
            return
        self._shown = (tile, alone)
        self.title.setText(tile.title)
        self.strip.show_counts(tile.errors)
        self.enlarge.setIcon(icon("arrow-collapse" if alone else "arrow-expand"))
        overlay = replace(tile.figure.overlay, legend={})
        if not alone and len(tile.figure.graph.nodes) > _MOST_NODES_WITH_THICK_LINES:
            overlay = replace(overlay, edges=_thinned(overlay.edges), extra_arcs=_thinned(overlay.extra_arcs))
        facts = f"{tile.facts} · {tile.figure.caption}" if alone and tile.errors else tile.facts
        self.show_figure(replace(tile.figure, overlay=overlay), facts)


def _thinned(marks: Mapping[Arc, EdgeMark]) -> dict[Arc, EdgeMark]:
    return {arc: replace(mark, width=0.55 * mark.width) for arc, mark in marks.items()}


class Tiles(QWidget):
    """`alone` is the key of the tile that fills the grid, if one does."""

    alone_changed = Signal()

    def __init__(self, bench: Workbench, most: int) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._pool = [TileView(bench, self) for _ in range(most)]
        self._tiles: Mapping[str, Tile] = {}
        self.shown: dict[str, TileView] = {}
        self.alone = ""
        self._arrangement: object = None
        self._grid = QGridLayout(self)
        self._grid.setSpacing(8)
        self._grid.setContentsMargins(10, 10, 10, 2)
        for tile in self._pool:
            tile.hide()
            tile.enlarge.clicked.connect(partial(self._toggle, tile))
        link_views(*(tile.canvas for tile in self._pool))

    def show_tiles(self, tiles: Mapping[str, Tile]) -> None:
        self._tiles = tiles
        self.shown = dict(zip(tiles, self._pool, strict=False))
        self.show_alone(self.alone if self.alone in tiles else "")

    def show_alone(self, key: str) -> None:
        changed = key != self.alone
        self.alone = key
        for name, view in self.shown.items():
            view.show_tile(name, self._tiles[name], name == key)
        self._arrange()
        if changed:
            self.alone_changed.emit()

    def light(self, arc: Arc | None) -> None:
        for tile in self.shown.values():
            tile.canvas.light(arc or (), [arc] if arc else [])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _toggle(self, tile: TileView) -> None:
        self.show_alone("" if self.alone else tile.key)

    def _arrange(self) -> None:
        tiles = [tile for key, tile in self.shown.items() if self.alone in ("", key)]
        columns = 1
        if tiles:
            bounds = figure_bounds(tiles[0].canvas.figure, 1)
            shape = (max(bounds.width(), 1.1 * bounds.height()), max(bounds.height(), 0.6 * bounds.width()))
            columns = best_columns(len(tiles), shape, (self.width(), self.height()))
            columns = min(columns, max(self.width() // 150, 1))
        if self._arrangement == (tiles, columns):
            return
        self._arrangement = tiles, columns
        for place, tile in enumerate(self._pool):
            self._grid.removeWidget(tile)
            self._grid.setColumnStretch(place, place < columns)
            self._grid.setRowStretch(place, place * columns < len(tiles))
            tile.setVisible(tile in tiles)
        for place, tile in enumerate(tiles):
            self._grid.addWidget(tile, *divmod(place, columns))

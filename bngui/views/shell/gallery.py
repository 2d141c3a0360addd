"""The start page: examples with thumbnails, and ways to begin."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QAction, QImage, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QScrollArea, QSizePolicy, QToolButton

from bngui.core.mixed_graph import MixedGraph
from bngui.figures.colours import Colours
from bngui.figures.figure import Figure
from bngui.figures.placing.layout import with_places
from bngui.formats.examples import PREFIX, example_document, example_names
from bngui.models.row_table import tip
from bngui.models.workbench import Workbench
from bngui.views.canvas.picture import fitted_picture
from bngui.views.theme import theme
from bngui.views.widgets.actions import button
from bngui.views.widgets.boxes import STRETCH, column, frame, row
from bngui.views.widgets.text import OneLine, label

_FIRST = ("asia", "three-connections", "lesson", "burglary", "sprinkler", "medical-test")
_THUMBNAIL = QSizeF(250, 150)
_TILE_WIDTH = 256
_SUMMARY_LETTERS = 108


class _Example(NamedTuple):
    name: str
    title: str
    description: str
    image: QImage


class Tile(QToolButton):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setProperty("role", "tile")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(round(_THUMBNAIL.height()) + 92)
        self._image = QImage()
        self._title = OneLine(name, "heading")
        self._summary = label(role="small")
        self._summary.setAlignment(Qt.AlignmentFlag.AlignTop)
        layout = column(self._title, (self._summary, 1), spacing=3)
        layout.setContentsMargins(14, round(_THUMBNAIL.height()) + 6, 14, 8)
        self.setLayout(layout)

    def show_example(self, example: _Example) -> None:
        self._image = example.image
        self._title.setText(example.title)
        first_sentence = re.split(r"(?<=[.?!])\s", example.description)[0]
        if len(first_sentence) > _SUMMARY_LETTERS and ": " in first_sentence:
            first_sentence = first_sentence.partition(": ")[0] + "."
        self._summary.setText(textwrap.shorten(first_sentence, _SUMMARY_LETTERS, placeholder="…"))
        self.setToolTip(tip(example.description))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            left = (self.width() - _THUMBNAIL.width()) / 2
            painter.drawImage(QRectF(left, 5, _THUMBNAIL.width(), _THUMBNAIL.height()), self._image)


class Gallery(QScrollArea):
    def __init__(self, bench: Workbench, beginnings: Sequence[QAction]) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._slot = bench.jobs.slot("", self)
        self._drawn_in: Colours | None = None
        names = sorted(
            example_names(), key=lambda name: _FIRST.index(name) if name in _FIRST else len(_FIRST)
        )
        self.tiles = {name: Tile(name) for name in names}
        for name, tile in self.tiles.items():
            tile.clicked.connect(lambda _=False, name=name: bench.open(PREFIX + name))
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(14)
        self._grid.setVerticalSpacing(14)
        words = column(
            label("Bayesian networks that show why", "display"),
            label("Draw a network, open a file or a table of cases, or start from an example.", "muted"),
            spacing=4,
        )
        buttons = row(
            *(button(action, "button" if i else "primary") for i, action in enumerate(beginnings)), STRETCH
        )
        self._content = frame(
            column(words, buttons, label("Examples", "title"), self._grid, STRETCH, spacing=16)
        )
        self.setWidget(frame(row(STRETCH, self._content, STRETCH, margin=28, spacing=0)))
        theme.changed.connect(self._draw)

    def showEvent(self, event: QShowEvent) -> None:
        self._draw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        width = min(self.width() - 70, 4 * (_TILE_WIDTH + 50))
        self._content.setFixedWidth(max(width, _TILE_WIDTH))
        columns = max(1, (width + 14) // (_TILE_WIDTH + 14))
        for i, tile in enumerate(self.tiles.values()):
            self._grid.addWidget(tile, *divmod(i, columns))
        super().resizeEvent(event)

    def _draw(self) -> None:
        if self.isVisible() and self._drawn_in is not theme.colours:
            names = list(self.tiles)
            colours = theme.colours
            self._drawn_in = colours
            self._slot.stream(lambda: _examples(names, colours), self._show)

    def _show(self, examples: list[_Example]) -> None:
        for example in examples:
            self.tiles[example.name].show_example(example)


def _examples(names: Sequence[str], colours: Colours) -> Iterator[_Example]:
    for name in names:
        document = with_places(example_document(name))
        figure = Figure(MixedGraph.of(document.network.dag), replace(document.drawing, annotations=()))
        image = fitted_picture(figure, _THUMBNAIL, colours).image(_THUMBNAIL)
        yield _Example(name, document.title or name, document.description, image)

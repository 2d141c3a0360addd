"""Pens, fonts and the level of detail, for everything that draws a figure."""

from dataclasses import dataclass
from functools import cache, lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QPainter, QPen

from bngui.figures.colours import Colours
from bngui.figures.inks import DASHES
from bngui.figures.overlay import Stroke
from bngui.views.theme import base_font

CENTRE = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter

_SHARE_TO_THE_LEFT = {LEFT: 0.0, CENTRE: 0.5, RIGHT: 1.0}
_NO_PEN = QPen(Qt.PenStyle.NoPen)


@dataclass(frozen=True)
class Style:
    """How much to draw at some zoom.

    Attributes
    ----------
    colours
        The light or the dark palette.
    scale, line
        Factors that enlarge pills and thicken strokes, to keep them legible from afar.
    far
        A card shows only a large name and one stacked bar.
    tiny
        Text is left out and lines are a pixel wide, for speed.
    washed
        A toned node is tinted. In print it stays white, because in greyscale a tint would read as observed.
    """

    colours: Colours
    scale: float = 1.0
    line: float = 1.0
    far: bool = False
    tiny: bool = False
    washed: bool = True


@lru_cache(maxsize=1024)
def pen(colour: str, width: float = 1.0, stroke: Stroke = Stroke.SOLID, cosmetic: bool = False) -> QPen:
    made = QPen(QColor(colour), width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
    made.setCosmetic(cosmetic)
    if stroke in DASHES:
        made.setDashPattern(DASHES[stroke])
    return made


@lru_cache(maxsize=1024)
def brush(colour: str) -> QBrush:
    return QBrush(QColor(colour))


@cache
def font(pixels: int, bold: bool = False) -> QFont:
    made = QFont(base_font())
    made.setPixelSize(max(pixels, 1))
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # hinted text does not scale evenly
    return made


@lru_cache(maxsize=50_000)
def advance(text: str, pixels: int, bold: bool = False) -> float:
    return QFontMetricsF(font(pixels, bold)).horizontalAdvance(text)


def write(
    painter: QPainter,
    area: QRectF,
    text: str,
    colour: str,
    pixels: float,
    align: Qt.AlignmentFlag = CENTRE,
    bold: bool = False,
) -> None:
    """One line of text that always fits `area`: a little smaller if need be, and then cut short."""
    left = area.x()
    top = area.y()
    room = area.width()
    height = area.height()
    text, size, width, drop = _fitted(text, round(pixels), bold, room)
    painter.setFont(font(size, bold))
    painter.setPen(pen(colour))
    # Placing the baseline ourselves is several times quicker than Qt's layout in a rectangle.
    start = left + _SHARE_TO_THE_LEFT[align] * (room - width)
    baseline = top + height / 2 + drop
    painter.drawText(QPointF(start, baseline), text)


@lru_cache(maxsize=50_000)
def _fitted(text: str, size: int, bold: bool, room: float) -> tuple[str, int, float, float]:
    """The text and size that fit, their width, and how far the baseline lies below the middle."""
    text = " ".join(text.splitlines())
    width = advance(text, size, bold)
    if width > room:
        size = max(int(size * room / (width or 1)), round(0.8 * size))
    metrics = QFontMetricsF(font(size, bold))
    if advance(text, size, bold) > room:
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
    return text, size, advance(text, size, bold), (metrics.ascent() - metrics.descent()) / 2


def fill(painter: QPainter, area: QRectF, colour: str, radius: float, outline: QPen | None = None) -> None:
    painter.setPen(outline or _NO_PEN)
    painter.setBrush(brush(colour))
    painter.drawRoundedRect(area, radius, radius)

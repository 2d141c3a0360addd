"""How large a node is drawn: a pill with its label, or a card with a bar for each state.

Sizes come from estimated letter widths and not from a font, so that a layout is the same on every
machine. The painter shrinks any text that turns out wider.
"""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

CARD_FONT = 13.0
ROW_HEIGHT = 19.0
MOST_ROWS = 10  # a node with more states shows them as columns
CARD_WIDTHS = (148.0, 216.0)
PILL_FONT = 15.0
_COLUMNS_HEIGHT = 4 * ROW_HEIGHT
_WORD = re.compile(r".+?(?:[\s_/]+|(?<=\w\w)-(?=\w\w\w)|(?<=[a-z])(?=[A-Z])|$)", re.DOTALL)
_MOST_LINES = 4


@dataclass(frozen=True)
class Shape:
    """A node's rounded box, in pixels at full zoom.

    Attributes
    ----------
    width, height
        Of the whole box.
    radius
        Of its corners.
    header
        The height of the part at the top that holds the label.
    lines
        The label, wrapped.
    font
        The size of its letters.
    """

    width: float
    height: float
    radius: float
    header: float
    lines: tuple[str, ...]
    font: float


def text_width(text: str, font: float) -> float:
    return font * sum(map(_letter_width, text))


@lru_cache(maxsize=20_000)
def card_shape(label: str, states: int) -> Shape:
    narrowest, widest = CARD_WIDTHS
    lines = wrapped(label, (widest - 20) / CARD_FONT)
    width = min(widest, max(narrowest, 20 + max(text_width(line, CARD_FONT) for line in lines)))
    header = 12 + 16.0 * len(lines)
    body = ROW_HEIGHT * max(states, 2) if states <= MOST_ROWS else _COLUMNS_HEIGHT
    return Shape(width, header + body + 6, 8, header, lines, CARD_FONT)


@lru_cache(maxsize=20_000)
def pill_shape(label: str, scale: float = 1.0) -> Shape:
    """A pill grows with `scale` to stay legible from afar, but never much wider than the node's card."""
    padding = 24
    room = card_shape(label, 2).width + (16 if scale > 1 else 40)
    lines, font = fitted(label, room - padding, PILL_FONT * scale, 2 if scale > 1 else 3)
    height = max(font * 1.2 * len(lines) + 16, min(40 * scale, 26 + 1.2 * font))
    width = max(height, padding + max(text_width(line, font) for line in lines))
    return Shape(width, height, min(height / 2, 14 + font * 0.6), height, lines, font)


@lru_cache(maxsize=20_000)
def fitted(label: str, width: float, font: float, most_lines: int) -> tuple[tuple[str, ...], float]:
    """Lines and the largest font, up to `font`, at which the label fits `width` with no word broken."""
    longest_word = max((text_width(word.strip(), 1) for word in _WORD.findall(label)), default=1)
    font = max(min(font, width / max(longest_word, 0.5) - 0.01), 11.0)
    lines = wrapped(label, width / font)
    while len(lines) > most_lines and font > 11:
        font *= 0.9
        lines = wrapped(label, width / font)
    return lines, font


def wrapped(label: str, room: float) -> tuple[str, ...]:
    """Break between words, within `room` font sizes. A very long label is cut short."""
    lines = [""]
    for word in _WORD.findall(" ".join(label[:400].split())):
        fits = text_width(word.strip(), 1) <= room
        pieces = [word] if fits else list(word)  # a word longer than a line may break at any letter
        for piece in pieces:
            if lines[-1] and text_width((lines[-1] + piece).strip(), 1) > room:
                lines.append("")
            lines[-1] += piece
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 1 :] = [lines[_MOST_LINES - 1][:-1] + "…"]
    return tuple(line.strip() for line in lines)


@lru_cache(maxsize=4096)
def _letter_width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF" or letter in "MWmw@%":
        return 1.0
    if letter in " .,:;!|'ijlI":
        return 0.31
    if letter in "frt()-_":
        return 0.44
    return 0.72 if letter.isupper() else 0.62

"""Between the named colours of a drawing and the RGB values of other programs."""

import colorsys
import re

from bngui.document.drawing import COLOURS

RGB = {
    "red": "ffb3b3",
    "orange": "ffd4a3",
    "yellow": "fff6a3",
    "green": "b6eab0",
    "teal": "a5e6e0",
    "blue": "b0ccff",
    "purple": "d9b8f5",
    "grey": "d0d0d0",
}


def colour_name(value: str) -> str:
    """The colour of the nearest hue, or "" for a value as pale as other programs' plain fill."""
    if not re.fullmatch(r"#?[0-9a-fA-F]{6}", value):
        return next((name for name in COLOURS if name in value.lower().replace("gray", "grey")), "")
    hue, saturation, brightness = _hsv(value)
    if saturation < 0.12:
        return "grey" if brightness < 0.9 else ""
    hues = {name: _hsv(rgb)[0] for name, rgb in RGB.items() if name != "grey"}
    return min(hues, key=lambda name: abs((hues[name] - hue + 0.5) % 1 - 0.5))


def _hsv(value: str) -> tuple[float, float, float]:
    return colorsys.rgb_to_hsv(*(channel / 255 for channel in bytes.fromhex(value.removeprefix("#"))))

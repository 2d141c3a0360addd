"""Formulas as rich text: italic variables, upright signs, and no line break inside a factor."""

import re
from html import escape

from bngui.figures.fonts import FORMULA_FAMILY, SIGN_FAMILY

_FAMILIES = f"'{FORMULA_FAMILY}', '{SIGN_FAMILY}'"
_SIGNS = re.compile("(⊥\N{COMBINING LONG SOLIDUS OVERLAY}?|[|(){},;=∅⊂⊈Σ⋯…])")
_GLUE = str.maketrans({" ": "\N{NO-BREAK SPACE}", "|": "|\N{WORD JOINER}", "-": "-\N{WORD JOINER}"})


def typeset(formula: str) -> str:
    pieces = (
        escape(piece) if i % 2 else f"<i>{escape(piece)}</i>"
        for i, piece in enumerate(_SIGNS.split(_glued(formula)))
    )
    return f'<span style="font-family: {_FAMILIES}">{"".join(pieces)}</span>'


def _glued(formula: str) -> str:
    """With no place to break a line inside short brackets."""
    return re.sub(r"\([^()]{1,40}\)", lambda match: match[0].translate(_GLUE), formula)

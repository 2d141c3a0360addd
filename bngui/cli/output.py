"""What subcommands print: tables, JSON and progress."""

import codecs
import io
import json
import sys
import unicodedata
from collections.abc import Iterable, Sequence

import click

from bngui.core.run import Run, Step
from bngui.core.table import Table
from bngui.core.wording import is_number

_PLAIN_SIGNS = {
    "→": "->", "←": "<-", "↔": "<->", "–": "-", "—": "-", "−": "-", "“": '"', "”": '"', "’": "'", "…": "...",
    "⊥": "_||_", "⫫": "_||_", "×": "x", "±": "+-", "≤": "<=", "≥": ">=", "≈": "~", "·": "*", "∅": "{}",
}  # fmt: skip
# In a name, these would break a table's line or be obeyed by the terminal.
_CONTROLS = {code: repr(chr(code))[1:-1] for code in (*range(32), *range(127, 160))}


def prepare_streams() -> None:
    """A file or a pipe gets UTF-8, like every file that bngui writes. A terminal gets what it can show."""
    codecs.register_error("plain-signs", _plain_sign)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="plain-signs")


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns: numbers to the right, text to the left."""
    cells = [[str(cell).translate(_CONTROLS) for cell in row] for row in (header, *rows)]
    columns = list(zip(*cells, strict=True))
    widths = [max(map(_width, column)) for column in columns]
    numeric = [all(is_number(cell) for cell in column[1:] if cell) for column in columns]
    for row in cells:
        gaps = (" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True))
        fitted = zip(row, gaps, numeric, strict=True)
        click.echo("  ".join(gap + cell if right else cell + gap for cell, gap, right in fitted).rstrip())


def print_result_table(table: Table, titled: bool = False) -> None:
    """A table of results, with an empty line after it."""
    if titled:
        click.echo(table.title.translate(_CONTROLS))
    print_table([field.heading for field in table.fields], map(table.shown_row, range(len(table.rows))))
    click.echo(table.note + "\n" if table.note else "")


def print_json(value: object) -> None:
    """NumPy arrays and numbers are welcome in `value`. JSON has no NaN or infinity, so those become null."""
    text = json.dumps(value, default=lambda array: array.tolist())
    click.echo(json.dumps(json.loads(text, parse_constant=lambda _: None), indent=2, ensure_ascii=False))


def finish(run: Run[Step], title: str) -> Step:
    """Run to the end, with a progress bar if standard error is a terminal."""
    if sys.stderr.isatty():
        from tqdm import tqdm

        for _ in tqdm(run, desc=title, total=run.total, unit=" steps", leave=False, delay=0.3):
            pass
    return run.finish()


def _width(text: str) -> int:
    """In a terminal's columns, of which 高 takes two and an accent none."""
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))


def _plain_sign(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    letter = error.object[error.start]
    return _PLAIN_SIGNS.get(letter, ascii(letter)[1:-1]), error.start + 1

"""Opening any file so that it can be drawn."""

import os

from bngui.document.document import Document
from bngui.editing.documents import open_document
from bngui.figures.placing.imported_places import with_imported_places
from bngui.figures.placing.layout import with_places
from bngui.formats.examples import PREFIX
from bngui.formats.files import FilePath, format_suffix

NATIVE_SUFFIX = ".bngui"


def is_native(path: FilePath) -> bool:
    return format_suffix(path) == NATIVE_SUFFIX


def open_for_drawing(source: FilePath) -> Document:
    """As `open_document`, with every node placed. Another program's positions are rescaled."""
    return with_places(rescaled(open_document(source), source))


def rescaled(document: Document, source: FilePath) -> Document:
    """The document read from `source`, with any positions of another program brought to our scale."""
    ours = is_native(source) or os.fspath(source).startswith(PREFIX)
    return document if ours or not document.drawing.positions else with_imported_places(document)

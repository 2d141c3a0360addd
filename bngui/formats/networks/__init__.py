"""Network files: every format behind the same four functions."""

from pathlib import Path

from bngui.core.coercion import as_network
from bngui.core.errors import FormatError, GraphError, NetworkError, TooLargeError
from bngui.core.kinds import as_instance, as_path
from bngui.core.limits import MAX_NETWORK_FILE_BYTES
from bngui.core.network import Network
from bngui.document.document import Document
from bngui.formats import examples
from bngui.formats.files import FilePath, read_bytes, write_atomically
from bngui.formats.networks.encodings import network_text, warn_of_assumed_encoding
from bngui.formats.networks.registry import FORMATS, detect, format_for_writing

READ_FILTERS = {
    "Networks": (*(f"*{suffix}" for each in FORMATS for suffix in each.suffixes), "*.gz"),
    **{each.name: tuple(f"*{suffix}" for suffix in each.suffixes) for each in FORMATS},
    "All files": ("*",),
}
"""For a file dialog: each choice's name and its patterns."""

WRITE_FILTERS = {each.name: READ_FILTERS[each.name] for each in FORMATS if each.writable}


def read_document(path: FilePath) -> Document:
    """Read a network with what its file says about it: positions, labels, notes, findings and roles.

    The content decides the format, and ``example:NAME`` opens an example. A part that is unusable raises
    a `BnguiWarning` that names it.
    """
    name = as_path(path)
    if name.startswith(examples.PREFIX):
        return examples.example_document(name.removeprefix(examples.PREFIX))
    content = read_bytes(path, MAX_NETWORK_FILE_BYTES)
    text = network_text(content, name)
    document = parse_document(text, Path(name).name)
    warn_of_assumed_encoding(content, text, document.network)
    return document


def parse_document(text: str, source: str = "") -> Document:
    """Read a text in any of the formats. `source` is the file's name, if it has one."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    try:
        return detect(text, source).read(text)
    except FormatError as error:
        raise FormatError(error.cause, error.line, source) from None
    except (GraphError, NetworkError) as error:
        raise FormatError(str(error), source=source) from error


def read_network(path: FilePath) -> Network:
    """Read the network in a file of any format, gzipped or not, or ``example:NAME``."""
    return read_document(path).network


def write_document(document: Document, path: FilePath) -> None:
    """Save atomically in the format that the extension names. A warning says what it cannot hold."""
    as_instance(document, Document, "document", "Make one with Document(network=network).")
    path = as_path(path)
    content = format_for_writing(path).write(document).encode()
    if len(content) > MAX_NETWORK_FILE_BYTES:  # it could not be opened again
        raise TooLargeError(
            f"{path} would hold more than {MAX_NETWORK_FILE_BYTES / 1e6:,.0f} MB, which is the limit. "
            "Remove the largest tables or the embedded rows."
        )
    write_atomically(path, content)


def write_network(network: Network, path: FilePath) -> None:
    """Save a network as .bngui, .bif, .xmlbif, .net, .xdsl, .dagitty or .dot; add .gz to compress it."""
    write_document(Document(network=as_network(network)), path)

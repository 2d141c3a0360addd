"""The free-text properties of BIF and XMLBIF, such as ``position = (120, 80)``."""

import re

from bngui.document.document import Document
from bngui.formats.networks.draft import Draft, DraftNode, point
from bngui.formats.networks.own_properties import PREFIX
from bngui.formats.stated_graph import FLAG, is_true

_PROPERTY = re.compile(r'\s*+"?\s*+(\w*+)\s*+=?\s*+"?(.*)', re.DOTALL)


def read_property(draft: Draft, node: DraftNode | None, text: str) -> None:
    """Take what is of use from a property of a node, or of the network if there is no node."""
    key, value = _PROPERTY.findall(text)[0]
    key = key.lower()
    value = value.strip()
    if '"' in text[: len(text.rstrip()) - len(value)]:
        value = value.removesuffix('"')
    if node is None:
        if key in ("description", "detailed"):
            draft.description = value
        elif key == "title":
            draft.title = value
    elif key == "position":
        node.position = point(value)
    elif key == "label":
        node.label = value
    elif key in ("note", "description"):
        node.note = value
    elif key == "observed":
        node.finding = value
    elif key == "latent":
        node.latent = is_true(value)
    elif key.startswith(PREFIX):
        node.own_properties[key] = value


def node_properties(document: Document, node: str) -> dict[str, str]:
    drawing = document.drawing
    properties = {"label": drawing.labels.get(node, ""), "note": drawing.notes.get(node, "")}
    if position := drawing.positions.get(node):
        properties["position"] = f"({round(position[0])}, {round(position[1])})"
    if node in document.network.dag.latent:
        properties["latent"] = FLAG
    return {key: value for key, value in properties.items() if value}

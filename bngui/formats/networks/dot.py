"""Graphviz's DOT files."""

import re

from bngui.document.document import Document
from bngui.formats.dot_text import parse_dot
from bngui.formats.networks.bare_graph import graph_document, marks_of, warn_of_text_outside
from bngui.formats.networks.colours import RGB
from bngui.formats.networks.export import adapted, one_line
from bngui.formats.stated_graph import FLAG, LINE_COMMENT, warn_of_unknown_words
from bngui.formats.tokens import quoted

_COMMENTS = re.compile(rf"(?:[\s;]++|{LINE_COMMENT}|/\*.*?\*/)*+", re.DOTALL)


def read(text: str) -> Document:
    graph, end = parse_dot(text)
    warn_of_text_outside(text, 0, end, _COMMENTS)
    warn_of_unknown_words(graph)
    return graph_document(graph, y_upward=True)


def write(document: Document) -> str:
    holds = {"title", "positions", "labels", "notes", "colours", "question"}
    document = adapted(document, "DOT", holds, _holdable)
    dag = document.network.dag
    drawing = document.drawing
    lines = [f"digraph {_identifier(_holdable(document.title))} {{"]
    for node in dag.nodes:
        attributes = dict.fromkeys(marks_of(document, node), FLAG)
        if node in drawing.labels or "\\" in node:
            attributes["label"] = drawing.label(node)
        if node in drawing.notes:
            attributes["tooltip"] = drawing.notes[node]
        if position := drawing.positions.get(node):
            attributes["pos"] = f"{position[0]:.1f},{0.0 - position[1]:.1f}"
        if node in drawing.colours:
            attributes |= {"style": "filled", "fillcolor": f"#{RGB[drawing.colours[node]]}"}
        if "latent" in attributes:
            attributes["style"] = "filled,dashed" if "style" in attributes else "dashed"
        listed = ", ".join(f"{key}={quoted(value)}".replace("\n", "\\n") for key, value in attributes.items())
        lines.append(f"  {_identifier(node)} [{listed}];" if listed else f"  {_identifier(node)};")
    lines += [f"  {_identifier(tail)} -> {_identifier(head)};" for tail, head in dag.arcs]
    return "\n".join([*lines, "}", ""])


def _holdable(name: str) -> str:
    """In a name a backslash escapes only a quote, so it cannot come before one or last."""
    return re.sub(r'\\++(?="|$)', "_", one_line(name))


def _identifier(name: str) -> str:
    return '"' + name.replace('"', '\\"') + '"'

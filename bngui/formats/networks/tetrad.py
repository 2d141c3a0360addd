"""The text in which Tetrad and causal-learn print a graph."""

import re

from bngui.core.errors import FormatError
from bngui.core.wording import no_such
from bngui.document.document import Document
from bngui.formats.graph_text import GraphText
from bngui.formats.networks.bare_graph import graph_document

_NODES = re.compile(r"Graph Nodes:", re.IGNORECASE)
_EDGES = re.compile(r"Graph Edges:", re.IGNORECASE)
_NUMBERING = re.compile(r"\d+\.\s+")
_ARROW = re.compile(r"\s([-<o]-[->o])\s")


def read(text: str) -> Document:
    nodes = _NODES.search(text)
    edges = nodes and _EDGES.search(text, nodes.end())
    if not nodes or not edges:
        raise FormatError("expected “Graph Nodes:” and then “Graph Edges:”. The file may be cut short.")
    listed = text[nodes.end() : edges.start()]
    graph = GraphText()
    for name in re.split(r"[;\n]" if ";" in listed else r"[\s,]", listed):
        if latent := re.fullmatch(r"\((.+)\)", name.strip()):
            graph.nodes[latent[1]] = {"latent": ""}
        elif name.strip():
            graph.nodes[name.strip()] = {}
    for number, line in enumerate(text[edges.end() :].split("\n"), text.count("\n", 0, edges.end()) + 1):
        if _ARROW.search(line) or _NUMBERING.match(line.lstrip()):
            graph.arcs.append(_arc(graph, line.strip(), number))
        elif line.strip():  # attributes or triples follow
            break
    return graph_document(graph)


def _arc(graph: GraphText, line: str, number: int) -> tuple[str, str]:
    numbering = _NUMBERING.match(line)
    parts = _ARROW.split(line[numbering.end() if numbering else 0 :], maxsplit=1)
    if len(parts) < 3:
        raise FormatError(f"expected an edge such as “1. A --> B”, but found “{line[:40]}”.", number)
    tail, arrow, head = (part.strip() for part in parts)
    head = head if head in graph.nodes else head.split()[0]  # marks such as "dd nl" may follow
    for name in (tail, head):
        if name not in graph.nodes:
            raise FormatError(no_such("node", name, graph.nodes), number)
    if arrow not in ("-->", "<--"):
        raise FormatError(
            f"{tail} {arrow} {head} is an undirected or partly directed edge, as in a CPDAG or a PAG; "
            "a Bayesian network has only arcs (-->). In Tetrad, choose one DAG of the class first.",
            number,
        )
    return (tail, head) if arrow == "-->" else (head, tail)

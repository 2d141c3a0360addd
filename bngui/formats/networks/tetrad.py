"""The text in which Tetrad and causal-learn print a graph."""

import re

from bngui.core.errors import FormatError
from bngui.core.wording import no_such
from bngui.document.document import Document
from bngui.formats.networks.bare_graph import graph_document, warn_of_text_outside
from bngui.formats.stated_graph import FLAG, StatedGraph

_NODES = re.compile(r"Graph Nodes:", re.IGNORECASE)
_EDGES = re.compile(r"Graph Edges:", re.IGNORECASE)
_NUMBERING = re.compile(r"\d+\.\s+")
_ARROW = re.compile(r"\s([-<o]-[->o])\s")
# After an edge may come whether it is direct or latent, and its shares of the bootstrap's graphs.
_EDGE_NOTES = re.compile(r"(?: (?:dd|pd|nl|pl)\b){0,4}+(?: \[.*)?$")
_SECTION = r"(?:Graph (?:Node |Edge )?Attributes|(?:Ambiguous|Underline|Dotted underline) triples)[^\n]*+"
_END_OF_EDGES = re.compile(rf"^[ \t]*+(?:{_SECTION}|Graph Nodes:)", re.IGNORECASE | re.MULTILINE)
# Scores and triples, which say nothing about the arcs.
_APPENDIX = re.compile(
    rf"(?:\s++|{_SECTION}|<[^\n]*>|(?!Graph (?:Nodes|Edges):)(?![^\n]*?\s[-<o]-[->o]\s)[\w ]++:[^\n]*+)*+",
    re.IGNORECASE,
)


def read(text: str) -> Document:
    nodes = _NODES.search(text)
    edges = nodes and _EDGES.search(text, nodes.end())
    if not nodes or not edges:
        raise FormatError("expected “Graph Nodes:” and then “Graph Edges:”. The file may be cut short.")
    listed = text[nodes.end() : edges.start()]
    if _ARROW.search(listed) or _NODES.search(listed):
        raise FormatError("expected only names after “Graph Nodes:”.", text.count("\n", 0, nodes.end()) + 1)
    graph = StatedGraph()
    for name in re.split(r"[;\n]" if ";" in listed else r"[\s,]", listed):
        if latent := re.fullmatch(r"\((.+)\)", name.strip()):
            graph.nodes[latent[1]] = {"latent": FLAG}
        elif name.strip():
            graph.nodes[name.strip()] = {}
    appendix = _END_OF_EDGES.search(text, edges.end())
    end = appendix.start() if appendix else len(text)
    first_line = text.count("\n", 0, edges.end()) + 1
    for number, line in enumerate(text[edges.end() : end].split("\n"), first_line):
        if line.strip():
            graph.arcs.append(_arc(graph, line.strip(), number))
    warn_of_text_outside(text, nodes.start(), end, _APPENDIX)
    return graph_document(graph)


def _arc(graph: StatedGraph, line: str, number: int) -> tuple[str, str]:
    numbering = _NUMBERING.match(line)
    parts = _ARROW.split(line[numbering.end() if numbering else 0 :], maxsplit=1)
    if len(parts) < 3:
        raise FormatError(f"expected an edge such as “1. A --> B”, but found “{line[:40]}”.", number)
    tail, arrow, head = (part.strip() for part in parts)
    if head not in graph.nodes:
        head = _EDGE_NOTES.sub("", " ".join(head.split()), count=1)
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

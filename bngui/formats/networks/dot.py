"""Graphviz's DOT language."""

import html
import re
from itertools import pairwise

from bngui.core.errors import TooLargeError
from bngui.core.limits import MAX_ARCS, MAX_NESTING
from bngui.core.progress import checkpoint
from bngui.document.document import Document
from bngui.formats.graph_text import GraphText
from bngui.formats.networks.bare_graph import graph_document
from bngui.formats.networks.colours import RGB
from bngui.formats.networks.export import adapted, one_line
from bngui.formats.tokens import C_COMMENT, STRING, Tokens, lexicon, quoted

_LEXICON = lexicon(
    skip=rf"\s+|\#[^\n]*+|{C_COMMENT}",
    edge=r"->|--",
    quoted=STRING,
    html=r"<(?:[^<>]++|<[^<>]*+>)*+>?",
    name=r"-?[\w.\x80-\U0010ffff]++",
)
_Attributes = dict[str, str]


def read(text: str) -> Document:
    parser = _Parser(Tokens(text, _LEXICON))
    for name, attributes in parser.graph.nodes.items():
        for key in attributes.keys() & {"label", "tooltip"}:
            attributes[key] = _displayed(attributes[key], name)
    return graph_document(parser.graph, parser.title, y_upward=True)


def _displayed(label: str, name: str) -> str:
    meanings = {"N": name, "n": "\n", "l": "\n", "r": "\n"}
    return re.sub(r"\\(.)", lambda match: meanings.get(match[1], match[1]), label)


class _Parser:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self.graph = GraphText()
        self._keyword("strict")
        if not (self._keyword("digraph") or self._keyword("graph")):
            raise tokens.unexpected("“digraph”")
        self.title = "" if tokens.next.text == "{" else self._name()
        self._body({}, {}, 0)

    def _body(self, node: _Attributes, edge: _Attributes, depth: int) -> list[str]:
        """Statements between braces, whose defaults for nodes and edges end with them."""
        tokens = self._tokens
        if depth > MAX_NESTING:
            raise tokens.error(f"subgraphs are nested more than {MAX_NESTING} deep")
        tokens.expect("{")
        mentioned: list[str] = []
        while not tokens.accept("}"):
            checkpoint()
            if self._keyword("node"):
                node = node | self._attributes()
            elif self._keyword("edge"):
                edge = edge | self._attributes()
            elif self._keyword("graph"):
                self._attributes()
            elif not tokens.accept(";"):
                mentioned += self._statement(node, edge, depth)
        return list(dict.fromkeys(mentioned))

    def _statement(self, node: _Attributes, edge: _Attributes, depth: int) -> list[str]:
        tokens = self._tokens
        groups = [self._group(node, edge, depth)]
        start = tokens.next
        while tokens.next.kind == "edge":
            if tokens.take().text == "--":
                edge = edge | {"dir": "none"}
            groups.append(self._group(node, edge, depth))
        attributes = self._attributes()
        if len(groups) == 1:
            for name in groups[0]:
                self.graph.nodes[name] |= attributes
        elif "invis" not in (edge := edge | attributes).get("style", ""):  # an invisible edge only aligns
            if edge.get("dir") in ("none", "both") or (edge.get("arrowhead") == "none" and "dir" not in edge):
                raise tokens.error(
                    "this edge is undirected or two-way; a Bayesian network has only arcs", start
                )
            self._join(groups[::-1] if edge.get("dir") == "back" else groups)
        return [name for group in groups for name in group]

    def _join(self, groups: list[list[str]]) -> None:
        for tails, heads in pairwise(groups):
            if len(self.graph.arcs) + len(tails) * len(heads) > MAX_ARCS:
                raise TooLargeError(f"The graph has more than {MAX_ARCS:,} arcs, which is the limit.")
            self.graph.arcs += [(tail, head) for tail in tails for head in heads]

    def _group(self, node: _Attributes, edge: _Attributes, depth: int) -> list[str]:
        tokens = self._tokens
        if self._keyword("subgraph") and tokens.next.text != "{":
            self._name()
        if tokens.next.text == "{":
            return self._body(node, edge, depth + 1)
        names: list[str] = []
        while not names or tokens.accept(","):
            names.append(self._name())
            if tokens.accept("="):  # an attribute of the graph
                self._name()
                return []
            while tokens.accept(":"):  # a port
                self._name()
            self.graph.nodes.setdefault(names[-1], dict(node))
        return names

    def _attributes(self) -> _Attributes:
        tokens = self._tokens
        attributes = {}
        while tokens.accept("["):
            while not tokens.accept("]"):
                if not (tokens.accept(",") or tokens.accept(";")):
                    key = self._name("an attribute or “]”")
                    attributes[key] = self._name("a value") if tokens.accept("=") else ""
        return attributes

    def _keyword(self, word: str) -> bool:
        return self._tokens.next.text.lower() == word and bool(self._tokens.take())

    def _name(self, wanted: str = "a name") -> str:
        tokens = self._tokens
        if tokens.next.kind == "html":
            return html.unescape(" ".join(re.sub(r"<[^<>]*>", " ", tokens.take().text[1:-1]).split()))
        if tokens.next.kind == "name":
            return tokens.take().text
        pieces: list[str] = []
        while not pieces or tokens.accept("+"):
            if tokens.next.kind != "quoted":
                raise tokens.unexpected(wanted)
            pieces.append(tokens.take().text[1:-1].replace("\\\n", "").replace('\\"', '"'))
        return "".join(pieces)


def write(document: Document) -> str:
    document = adapted(document, "DOT", {"title", "positions", "labels", "notes", "colours"}, _holdable)
    dag, drawing = document.network.dag, document.drawing
    lines = [f"digraph {_identifier(_holdable(document.title))} {{"]
    for node in dag.nodes:
        attributes = {}
        if node in drawing.labels or "\\" in node:
            attributes["label"] = drawing.label(node)
        if node in drawing.notes:
            attributes["tooltip"] = drawing.notes[node]
        if position := drawing.positions.get(node):
            attributes["pos"] = f"{position[0]:.1f},{0.0 - position[1]:.1f}"
        if node in drawing.colours:
            attributes |= {"style": "filled", "fillcolor": f"#{RGB[drawing.colours[node]]}"}
        listed = ", ".join(f"{key}={quoted(value)}".replace("\n", "\\n") for key, value in attributes.items())
        lines.append(f"  {_identifier(node)} [{listed}];" if listed else f"  {_identifier(node)};")
    lines += [f"  {_identifier(tail)} -> {_identifier(head)};" for tail, head in dag.arcs]
    return "\n".join([*lines, "}", ""])


def _holdable(name: str) -> str:
    """In a name a backslash escapes only a quote, so it cannot come before one or last."""
    return re.sub(r'\\++(?="|$)', "_", one_line(name))


def _identifier(name: str) -> str:
    return '"' + name.replace('"', '\\"') + '"'

"""DAGitty's older text, which has no arrows.

First comes a line for each node: its name, its role and its place, as in ``X E @0.1,0.5``. After a blank
line come the arcs: each node followed by its children, or a matrix of 0 and 1. An arc that is given in
both directions is bidirected.
"""

import re
from urllib.parse import unquote

from bngui.core.errors import FormatError
from bngui.core.wording import no_such
from bngui.formats.stated_graph import FLAG, StatedGraph

_STATEMENT_SYNTAX = re.compile(r'->|<-|--|[→←↔{}\[\];"#]|//')
_Line = tuple[int, list[str]]


def is_adjacency_text(text: str) -> bool:
    """As statements, such a text would be lone nodes: its roles would become nodes, and its arcs be lost."""
    if _STATEMENT_SYNTAX.search(text):
        return False
    lines = [line.split() for line in text.strip().split("\n")]
    return "@" in text or (len(lines) > 1 and any(len(words) > 1 for words in lines) and "," not in text)


def parse_adjacency_text(text: str) -> StatedGraph:
    node_lines: list[_Line] = []
    arc_lines: list[_Line] = []
    section = node_lines
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            section.append((number, line.split()))
        elif node_lines:
            section = arc_lines
    if not arc_lines and "@" not in text:
        raise FormatError(
            "this text has no arrows, and DAGitty's old adjacency lists need their nodes and a blank line "
            "first. Write arcs as A -> B, and put semicolons between lone nodes.",
            node_lines[0][0],
        )
    graph = StatedGraph()
    for number, words in node_lines:
        _add_node(graph, number, words)
    entries = {word for _, words in arc_lines for word in words}
    is_matrix = bool(entries) and entries <= {"0", "1"} and not entries <= graph.nodes.keys()
    arcs = dict.fromkeys(_matrix(graph, arc_lines) if is_matrix else _lists(graph, arc_lines))
    for tail, head in arcs:
        graph.join([tail], "<->" if tail != head and (head, tail) in arcs else "->", [head])
    return graph


def _add_node(graph: StatedGraph, number: int, words: list[str]) -> None:
    place = words.pop()[1:] if len(words) > 1 and words[-1].startswith("@") else ""
    roles = words.pop() if len(words) > 1 else "1"
    name = unquote(" ".join(words))
    if not re.fullmatch(r"[\dEOAUS]+", roles) or name in graph.nodes or "@" in "".join(words):
        raise FormatError("expected a new node's name, its role (1, E, O, A or U) and @x,y.", number)
    graph.nodes[name] = {role.lower(): FLAG for role in roles if role.isalpha()} | {"pos": place}


def _lists(graph: StatedGraph, lines: list[_Line]) -> list[tuple[str, str]]:
    arcs = []
    most_words = max(name.count(" ") for name in graph.nodes) + 1
    for number, words in lines:
        names = []
        pending: list[str] = []  # a name may hold blanks
        for word in words:
            if not word.startswith("@"):  # that is where an arc bends
                pending.append(unquote(word))
            if " ".join(pending) in graph.nodes:
                names.append(" ".join(pending))
                pending = []
            elif len(pending) >= most_words:
                break
        if pending or not names:
            raise FormatError(no_such("node", " ".join(pending or words), graph.nodes), number)
        arcs += [(names[0], child) for child in names[1:]]
    return arcs


def _matrix(graph: StatedGraph, lines: list[_Line]) -> list[tuple[str, str]]:
    names = list(graph.nodes)
    entries = [word for _, words in lines for word in words]
    if len(entries) != len(names) ** 2:
        raise FormatError(f"the matrix needs {len(names)} rows of {len(names)} entries.", lines[0][0])
    cells = (divmod(i, len(names)) for i, entry in enumerate(entries) if entry == "1")
    return [(names[row], names[column]) for row, column in cells]

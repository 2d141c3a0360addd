"""DAGitty's model code, alone or inside prose or an R script, and its older adjacency lists."""

import re

from bngui.document.document import Document
from bngui.formats.graph_text import HEADER, parse_graph_at, parse_graph_text, quote_name
from bngui.formats.networks.bare_graph import graph_document, marks_of, warn_of_text_outside
from bngui.formats.networks.export import adapted, one_line
from bngui.formats.stated_graph import LINE_COMMENT

_COMMENT_OR_HEADER = re.compile(
    rf"{LINE_COMMENT}|/\*.*?(?:\*/|\Z)|{HEADER.pattern}", re.IGNORECASE | re.DOTALL
)
# Comments, the address of the page that it was copied from, and R's call: g <- dagitty('...')
_WRAPPING = re.compile(
    rf"""(?:[\s;'")]++|{LINE_COMMENT}|https?://\S++|library\(\w++\)"""
    r"|(?:[\w.]++\s*+(?:<-|=)\s*+)?(?:dagitty::)?dagitty\s*+\()*+"
)


def read(text: str) -> Document:
    header = next((match for match in _COMMENT_OR_HEADER.finditer(text) if match["kind"]), None)
    if header is None:
        return graph_document(parse_graph_text(text))
    graph, end = parse_graph_at(text, header.start())
    warn_of_text_outside(text, header.start(), end, _WRAPPING)
    return graph_document(graph)


def write(document: Document) -> str:
    document = adapted(document, "DAGitty", {"positions", "question"}, node_name=_holdable)
    dag = document.network.dag
    names = {node: quote_name(node, ascii_only=True) for node in dag.nodes}
    lines = ["dag {"]
    for node in dag.nodes:
        attributes = marks_of(document, node)
        if position := document.drawing.positions.get(node):
            attributes.append(f'pos="{position[0]:.3f},{position[1]:.3f}"')
        lines.append(names[node] + (f" [{','.join(attributes)}]" if attributes else ""))
    lines += [f"{names[tail]} -> {names[head]}" for tail, head in dag.arcs]
    return "\n".join([*lines, "}", ""])


def _holdable(name: str) -> str:
    """DAGitty refuses two names even in quotes, and a last backslash would escape the closing quote."""
    name = re.sub(r"\\$", "_", one_line(name.replace("\x7f", " ")))
    return f"{name}_" if name in ("graph", "node") else name

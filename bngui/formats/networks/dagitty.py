"""DAGitty's model code, alone or inside prose or an R script, and its older adjacency lists."""

import re
from urllib.parse import unquote

from bngui.core.errors import FormatError
from bngui.core.wording import no_such
from bngui.document.document import Document
from bngui.formats.graph_text import GraphText, parse_graph_text, quote_name
from bngui.formats.networks.bare_graph import ROLES, graph_document
from bngui.formats.networks.export import adapted, one_line

_HEADER = re.compile(r"\b(?:dag|pdag|mag|pag)\s*+\{")
_OLD_NODE = re.compile(r"(\S++)\s++([1EOAU]++)(?:\s++@(\S++))?")


def read(text: str) -> Document:
    if header := _HEADER.search(text):
        return graph_document(parse_graph_text(text, embedded_at=header.start()))
    is_old = _OLD_NODE.fullmatch(text.lstrip().partition("\n")[0].strip())
    return graph_document(_adjacency_lists(text) if is_old else parse_graph_text(text))


def _adjacency_lists(text: str) -> GraphText:
    """Lines such as ``X E @0.1,0.5``, a blank line, and then each node followed by its children."""
    graph, in_nodes = GraphText(), True
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            in_nodes = not graph.nodes
        elif in_nodes:
            if not (node := _OLD_NODE.fullmatch(line.strip())):
                raise FormatError("expected a node's name, its role (1, E, O, A or U) and @x,y.", number)
            graph.nodes[unquote(node[1])] = dict.fromkeys(node[2].lower(), "") | {"pos": node[3] or ""}
        else:
            names = [unquote(word) for word in line.split() if not word.startswith("@")]
            if unknown := [name for name in names if name not in graph.nodes]:
                raise FormatError(no_such("node", unknown[0], graph.nodes), number)
            graph.arcs += [(names[0], child) for child in names[1:]]
    return graph


def write(document: Document) -> str:
    document = adapted(document, "DAGitty", {"positions", "question"}, node_name=one_line)
    dag = document.network.dag
    lines = ["dag {"]
    for node in dag.nodes:
        attributes = [words[0] for role, words in ROLES.items() if node in getattr(document.question, role)]
        if position := document.drawing.positions.get(node):
            attributes.append(f'pos="{position[0]:.3f},{position[1]:.3f}"')
        lines.append(quote_name(node) + (f" [{','.join(attributes)}]" if attributes else ""))
    lines += [f"{quote_name(tail)} -> {quote_name(head)}" for tail, head in dag.arcs]
    return "\n".join([*lines, "}", ""])

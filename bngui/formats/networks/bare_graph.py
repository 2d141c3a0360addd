"""What the formats without probabilities share: from nodes with attributes, and arcs, to a document."""

from bngui.document.document import Document
from bngui.document.question import Question
from bngui.formats.graph_text import GraphText
from bngui.formats.networks.colours import colour_name
from bngui.formats.networks.draft import Draft, point

# DAGitty's words for each role; the first is the one that is written. A node takes the first role that fits.
ROLES = {
    "x": ("exposure", "source", "e"),
    "y": ("outcome", "target", "o"),
    "hidden": ("latent", "unobserved", "l", "u"),
    "given": ("adjusted", "selected", "a"),
}


def graph_document(graph: GraphText, title: str = "", y_upward: bool = False) -> Document:
    draft = Draft(holds_tables=False, title=title)
    members: dict[str, list[str]] = {role: [] for role in ROLES}
    parents: dict[str, dict[str, None]] = {name: {} for name in graph.nodes}
    for tail, head in graph.arcs:
        parents[head][tail] = None
    for name, attributes in graph.nodes.items():
        node = draft.add(name, 0)
        node.parents = list(parents[name])
        node.position = point(attributes.get("pos", ""), y_upward)
        node.label, node.note = attributes.get("label", ""), attributes.get("tooltip", "")
        node.colour = colour_name(attributes.get("fillcolor", ""))
        if role := next((role for role, words in ROLES.items() if attributes.keys() & words), None):
            members[role].append(name)
    for latent, (a, b) in graph.confounders.items():
        if (p := draft.nodes[a].position) and (q := draft.nodes[b].position):  # beside the line between them
            draft.nodes[latent].position = (
                (p[0] + q[0]) / 2 + (q[1] - p[1]) / 3,
                (p[1] + q[1]) / 2 - (q[0] - p[0]) / 3,
            )
    x, y, hidden, given = map(tuple, members.values())
    draft.question = Question(x=x, y=y, given=given, hidden=hidden)
    return draft.document()

"""A graph as text to edit: writing it out, and taking what was typed back into the document."""

from collections.abc import Iterator
from dataclasses import replace

from bngui.core.dag import Arc, Dag
from bngui.core.errors import GraphError
from bngui.core.wording import no_such
from bngui.document.document import Document
from bngui.document.question import NODE_SETS, Question
from bngui.figures.placing.imported_places import with_imported_places
from bngui.figures.placing.layout import with_places
from bngui.formats.graph_text import parse_graph_text, quote_name
from bngui.formats.networks.bare_graph import graph_document

_LINE = 44


def graph_text(dag: Dag) -> str:
    """Arcs strung into short trails, such as ``A -> B <- C``, and then the lone and the latent nodes."""
    joined = {node for arc in dag.arcs for node in arc}
    unseen = set(dag.latent)
    alone = [node for node in dag.nodes if node in unseen or node not in joined]
    return "\n".join([*_trails(dag), *(quote_name(n) + " [latent]" * (n in unseen) for n in alone)])


def read_typed(text: str) -> Document:
    """The graph, roles and positions that `text` states."""
    return graph_document(parse_graph_text(text))


def says_the_same(typed: Document, document: Document) -> bool:
    ours = typed.network.dag
    theirs = document.network.dag
    return (
        set(ours.nodes) == set(theirs.nodes)
        and set(ours.arcs) == set(theirs.arcs)
        and set(ours.latent) == set(theirs.latent)
        and _with_typed_roles(document.question, typed) == document.question
    )


def with_typed(document: Document, typed: Document) -> Document:
    """`document` with the graph of `typed`. What stays keeps its table, its place and its order of parents.

    If one name gives way to another with the same arcs, that is a rename. A graph that is mostly new is
    laid out afresh.
    """
    new = typed.network.dag
    if names := _rename(document.network.dag, new):
        document = document.with_network(document.network.renamed(names), names)
    old = document.network.dag
    nodes = [node for node in old.nodes if node in new]
    arcs = [arc for arc in old.arcs if new.has_arc(*arc)]
    dag = Dag(dict.fromkeys((*nodes, *new.nodes)), (*arcs, *new.arcs), new.latent)
    document = document.with_network(document.network.with_graph(dag))
    document = replace(document, question=_with_typed_roles(document.question, typed))
    if typed.drawing.positions and len(nodes) < len(new.nodes) / 2:  # pasted from DAGitty
        places = with_imported_places(typed).drawing.positions
        document = replace(document, drawing=document.drawing.moved(places))
    elif _is_another_graph(old, new):
        document = replace(document, drawing=replace(document.drawing, positions={}))
    return with_places(document)


def typed_arcs(typed: Document, dag: Dag) -> tuple[Arc, ...]:
    """The arcs of a second graph, which may name only nodes of `dag`."""
    for node in typed.network.nodes:
        if node not in dag:
            raise GraphError(no_such("node", node, dag.nodes))
    return typed.network.dag.arcs


def _with_typed_roles(question: Question, typed: Document) -> Question:
    """The text sets a role only if it mentions that role. A node that it calls latent is not observed."""
    observed = [node for node in question.given if node not in typed.network.dag.latent]
    question = question.with_role("given", observed)
    for role in NODE_SETS:
        nodes = typed.question.nodes(role)
        if nodes and set(nodes) != set(question.nodes(role)):
            question = question.with_role(role, nodes)
    return question


def _is_another_graph(old: Dag, new: Dag) -> bool:
    """If neither has most of its edges in the other, the old places would only tangle the new arcs."""
    before, after = ({frozenset(arc) for arc in dag.arcs} for dag in (old, new))
    return bool(before and after) and 2 * len(before & after) <= min(len(before), len(after))


def _rename(old: Dag, new: Dag) -> dict[str, str]:
    gone = [node for node in old.nodes if node not in new]
    added = [node for node in new.nodes if node not in old]
    if len(gone) != 1 or len(added) != 1:
        return {}
    same = all(set(of(old, gone[0])) == set(of(new, added[0])) for of in (Dag.parents, Dag.children))
    return {gone[0]: added[0]} if same else {}


def _trails(dag: Dag) -> Iterator[str]:
    """Lines such as ``A -> B <- C``, which together use each arc once."""
    unused: dict[str, dict[str, str]] = {node: {} for node in dag.nodes}
    for tail, head in dag.arcs:
        unused[tail][head] = "->"
    for tail, head in dag.arcs:
        unused[head][tail] = "<-"
    for start in dag.order:
        while unused[start]:
            here = start
            line = quote_name(start)
            while unused[here] and (len(line) < _LINE or here == start):
                onward = next(iter(unused[here]))
                line += f" {unused[here].pop(onward)} {quote_name(onward)}"
                del unused[onward][here]
                here = onward
            yield line

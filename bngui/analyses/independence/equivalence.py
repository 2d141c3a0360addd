"""The equivalence class: which arcs data could never direct, and why the others are fixed."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from bngui.algorithms.graph.equivalence import class_size, cpdag, members, v_structures
from bngui.algorithms.graph.meek import Orientation, Pattern
from bngui.analyses.independence.answer import Answer, Item, Line, Picture
from bngui.analyses.independence.asked import Asked, large_number, sentence
from bngui.core.dag import Arc, Dag
from bngui.core.mixed_graph import MixedGraph
from bngui.core.tone import Tone
from bngui.core.wording import counted, listing
from bngui.figures.overlay import EdgeMark, NodeMark, Stroke

COLLIDING = EdgeMark(Tone.WARN, width=2.4, reason="This arc is part of a v-structure.")
FORCED = EdgeMark(reason="Reversing this arc would make a new v-structure or a cycle.")
REVERSIBLE = EdgeMark(Tone.ACCENT, Stroke.DASHED, 2.0, reason="Equivalent graphs direct this edge both ways.")
REVERSED = EdgeMark(Tone.ACCENT, width=2.6, label="reversed")
COLLIDER = NodeMark(Tone.WARN, badge="V", tag="v-structure")


def equivalence_class(asked: Asked) -> Answer:
    dag = asked.dag
    pattern = cpdag(asked.dag)
    triples = list(v_structures(dag))
    colliding = {(end, middle): None for a, middle, b in triples for end in (a, b)}
    edges = dict.fromkeys(pattern.directed, FORCED) | dict.fromkeys(colliding, COLLIDING)
    edges |= dict.fromkeys(pattern.undirected, REVERSIBLE)
    meanings = {"reversible": REVERSIBLE, "in a v-structure": COLLIDING, "forced by the others": FORCED}
    legend = {word: mark for word, mark in meanings.items() if mark in edges.values()}
    size, exact = class_size(pattern, most=200)

    def items() -> Iterator[Item]:
        yield from (_triple_item(asked, pattern, triple) for triple in triples)
        rest = tuple(arc for arc in dag.arcs if arc not in colliding)
        for step in Pattern(MixedGraph(dag.nodes, tuple(colliding), rest)).apply_rules():
            yield _forced_item(asked, pattern, step)
        if pattern.undirected:
            yield from (_member_item(asked, member) for member in members(pattern))

    free = pattern.undirected
    reversible = f"{counted(len(free), 'arc') if free else 'No arc'} can be reversed"
    if exact and size < 2 ** len(free):
        reversible += ", though not in every combination"
    return Answer(
        asked,
        "Which arcs can be reversed without changing any independence?",
        f"{'' if exact else 'At least '}{large_number(size)} equivalent graphs"
        if free
        else "Alone in its class",
        f"{reversible}. Observation alone cannot tell equivalent graphs apart.",
        Picture(asked.overlay({middle: COLLIDER for _, middle, _ in triples}, edges, legend), pattern),
        heading="Fixed arcs, then the members",
        items=items,
    )


def _spotlight(asked: Asked, graph: MixedGraph, edges: dict[Arc, EdgeMark], collider: str = "") -> Picture:
    nodes = {node: COLLIDER if node == collider else NodeMark() for arc in edges for node in arc}
    return Picture(asked.overlay(nodes, edges, dim_rest=True), graph)


def _triple_item(asked: Asked, pattern: MixedGraph, triple: tuple[str, str, str]) -> Item:
    a, middle, b = triple
    draw = partial(_spotlight, asked, pattern, dict.fromkeys([(a, middle), (b, middle)], COLLIDING), middle)
    why = Line(f"No arc joins {asked.names((a, b))}, so every equivalent graph has this collider.")
    return Item(f"{asked.arrow((a, middle))} ← {asked.label(b)}", draw, "v-structure", Tone.WARN, (why,))


def _forced_item(asked: Asked, pattern: MixedGraph, step: Orientation) -> Item:
    arc = step.tail, step.head
    edges = dict.fromkeys(step.because, EdgeMark(width=1.6)) | {
        arc: EdgeMark(Tone.OTHER, width=2.6, label="forced")
    }
    because = tuple((asked.label(tail), asked.label(head)) for tail, head in step.because)
    why = replace(step, tail=asked.label(step.tail), because=because).reason
    lines = (Line(sentence(f"{why} (Meek's rule {step.rule})")),)
    return Item(asked.arrow(arc), partial(_spotlight, asked, pattern, edges), "forced", Tone.OTHER, lines)


def _member_item(asked: Asked, member: Dag) -> Item:
    turned = [arc for arc in member.arcs if not asked.dag.has_arc(*arc)]

    def draw() -> Picture:
        return Picture(asked.overlay({}, dict.fromkeys(turned, REVERSED)), MixedGraph.of(member))

    title = "With " + listing(map(asked.arrow, turned), most=4) if turned else "This graph"
    return Item(title, draw, "member", Tone.ACCENT)

"""The marks of a learned graph's differences from the true one."""

from dataclasses import replace

from bngui.algorithms.graph.differences import differences
from bngui.algorithms.graph.equivalence import cpdag
from bngui.core.dag import Arc, Dag
from bngui.core.mixed_graph import MixedGraph
from bngui.core.tone import Tone
from bngui.document.drawing import Drawing
from bngui.figures.figure import Figure
from bngui.figures.overlay import EdgeMark, Overlay, Stroke

MARKS = {
    "right": EdgeMark(Tone.GOOD),
    "reversed": EdgeMark(Tone.WARN, Stroke.DASHED, 1.5),
    "unsettled": EdgeMark(Tone.PLAIN, Stroke.DASHED, 1.2),
    "extra": EdgeMark(Tone.BAD, Stroke.SOLID, 2.2),
    "missing": EdgeMark(Tone.OTHER, Stroke.DOTTED, 1.5),
}


def learned_figure(learned: Dag | MixedGraph, truth: Dag | None, drawing: Drawing) -> Figure:
    """The graph, with a mark and a reason for each edge if there is a truth. `drawing` places both."""
    graph = MixedGraph.of(learned) if isinstance(learned, Dag) else learned
    if truth is None:
        return Figure(graph, drawing)
    found = differences(learned, truth)
    open_in_truth = set(cpdag(truth).undirected)

    def reason(kind: str, edge: Arc) -> str:
        true_arc = edge if truth.has_arc(*edge) else edge[::-1]
        pair = " – ".join(map(drawing.label, edge))
        true = " → ".join(map(drawing.label, true_arc))
        match kind:
            case "right" if edge == true_arc:
                return f"{pair} is right."
            case "right":
                return (
                    f"{pair} is right. The truth has {true}, but no data can tell the two directions apart."
                )
            case "unsettled" if true_arc in open_in_truth:
                return f"Unsettled: the true class leaves {pair} open, but this graph's colliders fix it."
            case "unsettled":
                return f"Unsettled: the true colliders fix {true}, but in this class it could go either way."
            case "extra":
                return f"Extra: the truth has no edge {pair}."
        return f"{kind.capitalize()}: the truth has {true}."

    def marks(*kinds: str) -> dict[Arc, EdgeMark]:
        return {e: replace(MARKS[k], reason=reason(k, e)) for k in kinds for e in getattr(found, k)}

    overlay = Overlay(
        edges=marks("right", "reversed", "unsettled", "extra"),
        extra_arcs=marks("missing"),
        legend={kind: mark for kind, mark in MARKS.items() if getattr(found, kind)},
    )
    nodes = tuple(dict.fromkeys((*graph.nodes, *truth.nodes)))
    return Figure(replace(graph, nodes=nodes), drawing, overlay, found.summary)

"""Learned graphs, with their errors, the moves that are open, or the strength of each arc."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bngui.algorithms.graph.differences import differences
from bngui.algorithms.structure.bootstrap import SURE_DIRECTION, Strength
from bngui.algorithms.structure.explain import Outlook
from bngui.analyses.structure.differences import MARKS, learned_figure
from bngui.analyses.structure.words import figures, split_text
from bngui.core.arrays import Floats
from bngui.core.dag import Dag
from bngui.core.mixed_graph import MixedGraph
from bngui.core.tone import Tone
from bngui.core.wording import counted
from bngui.document.drawing import Drawing
from bngui.figures.figure import Figure
from bngui.figures.overlay import Bars, EdgeMark, Overlay, Stroke

_GHOSTS = 3
_GHOST = EdgeMark(Tone.ACCENT, Stroke.DASHED)


def rival_figure(dag: Dag, best: Dag, truth: Dag | None, drawing: Drawing) -> Figure:
    """One of several results: against the truth, or with none, against the best of them."""
    if truth is not None or dag == best:
        return learned_figure(dag, truth, drawing)
    found = differences(dag, best)
    ours = MARKS["extra"]
    turned = MARKS["reversed"]
    theirs = MARKS["missing"]
    legend = {"only here": ours, "directed differently": turned, "only in the best": theirs}
    overlay = Overlay(
        edges=dict.fromkeys(found.extra, ours) | dict.fromkeys(found.reversed + found.unsettled, turned),
        extra_arcs=dict.fromkeys(found.missing, theirs),
        legend=legend if found.distance else {},
    )
    caption = (
        f"{counted(found.distance, 'difference')} from the best"
        if found.distance
        else "equivalent to the best"
    )
    return Figure(MixedGraph.of(dag), drawing, overlay, caption)


def with_ghosts(figure: Figure, outlook: Outlook) -> Figure:
    """The best improving moves, drawn dashed with their gains. Two tied arcs are one headless edge."""
    overlay = figure.overlay
    label = figure.drawing.label
    edges = dict(overlay.edges)
    arcs = dict(overlay.extra_arcs)
    links = dict(overlay.extra_links)
    ghosted: set[frozenset[str]] = set()
    for candidate in outlook.candidates:
        kind, tail, head = candidate.move
        if not candidate.improves or len(ghosted) == _GHOSTS:
            break
        if (pair := frozenset((tail, head))) in ghosted:
            continue
        gain = figures(candidate.gain, signed=True)
        mark = replace(_GHOST, width=1.0 if ghosted else 1.8, label=gain, reason=split_text(candidate, label))
        ghosted.add(pair)
        if kind != "add":
            edges[tail, head] = replace(mark, label=f"{kind} {gain}")
            continue
        arcs = {arc: other for arc, other in arcs.items() if frozenset(arc) != pair}
        if (kind, head, tail) in candidate.ties:
            links[tail, head] = replace(
                mark, label=f"{gain} tie", reason=f"{mark.reason}. {label(head)} → {label(tail)} ties."
            )
        else:
            arcs[tail, head] = mark
    # The same legend at every step, or the picture would jump as its height changed.
    legend = {**(MARKS if figure.caption else {}), "next": _GHOST}
    return replace(
        figure, overlay=replace(overlay, edges=edges, extra_arcs=arcs, extra_links=links, legend=legend)
    )


def with_bars(
    figure: Figure,
    states: Mapping[str, tuple[str, ...]],
    marginals: Mapping[str, Floats],
    true_marginals: Mapping[str, Floats],
) -> Figure:
    """Each node's distribution, with the true one as ticks. Bars stay empty where none is known."""

    def values(source: Mapping[str, Floats], node: str) -> tuple[float, ...] | None:
        return tuple(source[node].tolist()) if len(source.get(node, ())) == len(states[node]) else None

    bars = {
        node: Bars(states[node], values(marginals, node), values(true_marginals, node)) for node in states
    }
    return replace(figure, overlay=replace(figure.overlay, bars=bars))


def strength_figure(nodes: Sequence[str], arcs: Sequence[Strength], drawing: Drawing) -> Figure:
    """Line width shows strength. An edge whose direction the resamples leave open has no head."""

    def mark(strength: float, reason: str = "", labelled: bool = False) -> EdgeMark:
        label = f"{strength:.0%}" if labelled else ""
        return EdgeMark(Tone.ACCENT, width=0.3 + 2.7 * strength**2, label=label, reason=reason)

    edges = {}
    for arc in arcs:
        reason = f"Joined in {arc.strength:.0%} of the resamples; "
        reason += f"{arc.direction:.0%} of those say {drawing.label(arc.tail)} → {drawing.label(arc.head)}."
        edges[arc.tail, arc.head] = mark(arc.strength, reason, len(arcs) <= 20)
    directed = tuple((arc.tail, arc.head) for arc in arcs if arc.direction >= SURE_DIRECTION)
    undirected = tuple((arc.tail, arc.head) for arc in arcs if arc.direction < SURE_DIRECTION)
    legend = {"in every resample": mark(1), "in half": mark(0.5), "in a few": mark(0.1)}
    return Figure(
        MixedGraph(tuple(nodes), directed, undirected), drawing, Overlay(edges=edges, legend=legend)
    )

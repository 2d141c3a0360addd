"""How paths are drawn: solid and green if open, dashed and red if blocked, with a mark at each inner node."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from bngui.algorithms.graph.paths import Junction, Path
from bngui.analyses.independence.answer import Item, Line, Picture
from bngui.analyses.independence.asked import Asked, sentence
from bngui.core.dag import Arc
from bngui.core.tone import Tone
from bngui.figures.overlay import EdgeMark, NodeMark, Overlay, Stroke

OPEN = EdgeMark(Tone.GOOD, width=2.4)
BLOCKED = EdgeMark(Tone.BAD, Stroke.DASHED, 1.6)
ROUTE = EdgeMark(Tone.WARN, Stroke.DOTTED, 2.2)
PASSES = NodeMark(Tone.GOOD, badge="✓")
BLOCKS = NodeMark(Tone.BAD, badge="×")
_MEANINGS = {OPEN: "open path", BLOCKED: "blocked path", ROUTE: "route to a descendant"}


def tone_of(is_open: bool) -> Tone:
    return Tone.GOOD if is_open else Tone.BAD


def path_item(asked: Asked, path: Path) -> Item:
    return Item(
        path.text(asked.label),
        lambda: Picture(paths_overlay(asked, [path], dim_rest=True)),
        "open" if path.is_open else "blocked",
        tone_of(path.is_open),
        path_lines(asked, path),
        gist=_gist(asked, path),
    )


def _gist(asked: Asked, path: Path) -> str:
    """What blocks a blocked path, or what opens the colliders of an open one."""
    deciding = [j for j in path.junctions if not j.is_open] or [
        j for j in path.junctions if j.kind == "collider"
    ]
    if len(path.junctions) > 1 and not deciding:
        return "Open: the path has no collider, and none of its inner nodes is observed."
    return " ".join(sentence(junction.reason(asked.label)) for junction in deciding[:2])


def path_lines(asked: Asked, path: Path) -> tuple[Line, ...]:
    lines = tuple(Line(sentence(j.reason(asked.label)), tone_of(j.is_open)) for j in path.junctions)
    return lines or (Line("A single arc has no inner node, so nothing can block it.", Tone.GOOD),)


def paths_overlay(asked: Asked, paths: Sequence[Path], dim_rest: bool = False) -> Overlay:
    """One path with every inner node explained, or several with the nodes that decide them."""
    edges: dict[Arc, EdgeMark] = {}
    junctions: dict[str, dict[Junction, None]] = {}
    for path in sorted(paths, key=lambda path: path.is_open):  # an open path is drawn over a blocked one
        is_open = path.is_open
        edges |= dict.fromkeys(path.arcs, OPEN if is_open else BLOCKED)
        for junction in path.junctions:
            if len(paths) == 1 or junction.is_open == is_open:
                junctions.setdefault(junction.node, {})[junction] = None
    routes = [junction.route for some in junctions.values() for junction in some]
    edges = {arc: ROUTE for route in routes for arc in pairwise(route)} | edges
    nodes = {node: NodeMark() for arc in edges for node in arc}
    nodes |= {route[-1]: NodeMark(Tone.WARN, tag="descendant") for route in routes if route}
    nodes |= {node: _junction_mark(asked, list(some)) for node, some in junctions.items()}
    drawn = set(edges.values())
    return asked.overlay(
        nodes, edges, {word: mark for mark, word in _MEANINGS.items() if mark in drawn}, dim_rest
    )


def _junction_mark(asked: Asked, junctions: Sequence[Junction]) -> NodeMark:
    reason = "\n".join(sentence(junction.reason(asked.label)) for junction in junctions)
    states = {junction.is_open for junction in junctions}
    if len(states) > 1:
        return NodeMark(Tone.WARN, badge="±", tag="opens one, blocks another", reason=reason)
    kinds = ", ".join(dict.fromkeys(junction.kind for junction in junctions))
    mark, state = (PASSES, "open") if states.pop() else (BLOCKS, "blocked")
    return replace(mark, tag=f"{kinds}: {state}", reason=reason)

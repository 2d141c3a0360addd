"""Hidden nodes, and the dependencies that they leave among the visible ones."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from bngui.algorithms.graph.hidden import Bond, bonds
from bngui.analyses.independence.answer import Answer, Item, Line, Picture
from bngui.analyses.independence.asked import Asked, agreeing
from bngui.analyses.independence.path_marks import path_item
from bngui.analyses.independence.separation import asked_paths
from bngui.core.wording import counted
from bngui.figures.overlay import EdgeMark, Stroke, Tone

_KINDS = {
    "cause": ("→", "a cause through hidden nodes", EdgeMark(Tone.ACCENT, Stroke.DASHED, 2.0)),
    "confounded": ("↔", "a hidden common cause", EdgeMark(Tone.WARN, Stroke.DASHED, 2.0, "↔")),
    "induced": ("⋯", "blocking one path opens another", EdgeMark(Tone.OTHER, Stroke.DOTTED, 2.0)),
}


def hidden_nodes(asked: Asked) -> Answer:
    hidden = asked.dag.latent
    found = list(bonds(asked.dag, hidden))
    marks = {bond: _KINDS[bond.kind][2] for bond in found}
    overlay = replace(
        asked.overlay(legend=dict(_KINDS[bond.kind][1:] for bond in found)),
        extra_arcs={(bond.a, bond.b): mark for bond, mark in marks.items() if bond.kind == "cause"},
        extra_links={(bond.a, bond.b): mark for bond, mark in marks.items() if bond.kind != "cause"},
    )

    def draw(bond: Bond) -> Picture:
        # If any visible set separates two nodes, their visible ancestors do.
        best = asked.dag.ancestors((bond.a, bond.b)).difference(hidden, (bond.a, bond.b))
        pair = asked.about([bond.a], [bond.b], best)
        return path_item(pair, next(asked_paths(pair))).draw()

    def items() -> Iterator[Item]:
        for bond in found:
            sign, meaning, mark = _KINDS[bond.kind]
            why = Line(f"No visible set separates them: {meaning}.")
            yield Item(asked.arrow((bond.a, bond.b), sign), partial(draw, bond), bond.kind, mark.tone, (why,))

    unseen = f"{asked.names(hidden)} {agreeing(hidden)} hidden"
    return Answer(
        asked,
        f"What do the other nodes show while {unseen}?",
        counted(len(found), "inseparable pair") if found else "No new dependence",
        f"While {unseen}, no visible set separates these pairs, so a search on data would join them."
        if found
        else f"Although {unseen}, visible nodes still separate every visible pair that no arc joins.",
        Picture(overlay),
        heading="Pairs",
        items=items,
    )

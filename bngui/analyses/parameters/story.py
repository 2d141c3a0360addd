"""A half step of EM in words, and on the graph."""

from collections.abc import Mapping

import numpy as np

from bngui.algorithms.parameters.completions import Completions
from bngui.algorithms.parameters.em import Stop
from bngui.algorithms.parameters.laboratory import HalfStep, Phase
from bngui.core.arrays import Floats
from bngui.core.wording import counted
from bngui.document.drawing import Drawing
from bngui.figures.network.cpt import FEWEST_CASES, Beside, CptContent, probability_text
from bngui.figures.overlay import Bars, NodeMark, Overlay, Stroke, Tone

_NEAR, _FAR = 0.05, 0.15
_CLEAR_MOVE = 0.01
_MOST_NODES_ALL_TAGGED = 15
_LEGEND = {
    f"Within {_NEAR:g} of the truth": NodeMark(Tone.GOOD),
    "In between": NodeMark(Tone.WARN),
    f"Off by {_FAR:g} or more": NodeMark(Tone.BAD),
}


def place(half: HalfStep) -> str:
    if half.is_counted:
        return "Counted"
    return "Start" if half.phase is Phase.START else f"Step {half.step.number} · {half.phase}"


def story(half: HalfStep, drawing: Drawing) -> tuple[str, str]:
    """A headline, and what has just happened."""
    step = half.step
    if half.phase is Phase.START:
        tables = "drawn at random" if half.laboratory.starts_at_random else "the network's own"
        return "A first guess", (
            f"The tables are {tables}. EM now takes turns: E fills the gaps by the tables, "
            "and M refits the tables to the filled rows."
        )
    if half.phase is Phase.E:
        return f"Step {step.number}, E: fill the gaps", (
            "Each data row is shared among its completions, by their probability under the present tables "
            "(see Rows). The shares add up to the expected counts."
        )
    fit = f"Log-likelihood {log_likelihood_text(step.log_likelihood)}"
    fit += "." if half.point.distance is None else f"; distance to the truth {half.point.distance:.3f}."
    if step.stop is Stop.COUNTED:
        unseen = sum(int((counts.sum(axis=-1) < FEWEST_CASES).sum()) for counts in step.counts.values())
        gaps = f" No case falls in {counted(unseen, 'CPT row')}." if unseen else ""
        return "Counted", f"{step.reason} {fit}{gaps}"
    if step.stop:
        return "EM has finished" if step.is_final else "Out of steps", f"{step.reason} {fit}"
    mover = drawing.label(max(half.moves, key=half.moves.__getitem__))
    counts = "expected counts, plus the prior," if step.settings.has_prior else "expected counts"
    return f"Step {step.number}, M: refit", (
        f"Each CPT row of {counts} is divided by its sum. "
        f"{mover} moved most, by {probability_text(step.largest_change)}. {fit}"
    )


def log_likelihood_text(value: float) -> str:
    return f"{value:,.2f}".replace("-", "−")


def fitting_note(half: HalfStep) -> Beside:
    """What is most worth seeing in a table: counts after E, moves after M, and the truth at either end."""
    if half.phase is Phase.E or half.is_counted:
        return Beside.COUNTS
    if half.phase is Phase.M and not half.step.stop:
        return Beside.MOVES
    return Beside.TRUTH if half.errors else Beside.COUNTS


def cpt_content(half: HalfStep, node: str, drawing: Drawing, beside: Beside) -> CptContent:
    step, truth = half.step, half.laboratory.truth
    return CptContent(
        half.network,
        node,
        counts=None if half.phase is Phase.START else step.counts[node],
        truth=truth.tables.get(node) if truth else None,
        before=step.previous.cpt(node) if half.phase is Phase.M and not half.is_counted else None,
        beside=beside,
        drawing=drawing,
    )


def learning_overlay(half: HalfStep) -> Overlay:
    """Each node's learned marginal with a tick at the true one, and how far its table is from the truth.

    Where no truth is known, an M half marks the tables that it moved instead.
    """
    lab = half.laboratory
    legend = dict(_LEGEND) if half.errors else {}
    if not half.errors and not half.is_counted:
        legend[f"Just moved by {_CLEAR_MOVE:g} or more"] = NodeMark(Tone.ACCENT)
    if lab.hidden:
        legend["Hidden"] = NodeMark(stroke=Stroke.DASHED)
    true = lab.truth.marginals if lab.truth else {}
    bars = {node: _bars(half, node, values, true.get(node)) for node, values in half.marginals.items()}
    return Overlay({node: _mark(half, node) for node in half.network.nodes}, bars=bars, legend=legend)


def _mark(half: HalfStep, node: str) -> NodeMark:
    lab, tone = half.laboratory, Tone.PLAIN
    remarks = []  # each a tag, and its reason
    if node in lab.settings.locked:
        remarks.append(("locked", "Locked: its table stays as it is."))
    if node in lab.hidden:
        remarks.append(("hidden", "Hidden: no row observes it."))
    if node in half.matched:
        remarks.append(("relabelled", "EM found its states in another order than the one shown."))
    if (error := half.errors.get(node)) is not None:
        tone = Tone.GOOD if error < _NEAR else Tone.WARN if error < _FAR else Tone.BAD
        tagged = error >= _NEAR or len(half.errors) <= _MOST_NODES_ALL_TAGGED
        reason = f"A row of its table misplaces {error:.1%} of the probability, on average."
        remarks.append((f"off by {error:.2f}" if tagged else "", reason))
    elif (
        half.phase is Phase.M and not half.errors and not half.is_counted and half.moves[node] >= _CLEAR_MOVE
    ):
        tone = Tone.ACCENT
        remarks.append((f"moved {half.moves[node]:.2f}", "The largest change of a probability in this step."))
    return NodeMark(
        tone,
        Stroke.DASHED if node in lab.hidden else Stroke.SOLID,
        tag=", ".join(tag for tag, _ in remarks if tag),
        reason="\n".join(reason for _, reason in remarks),
    )


def row_overlay(half: HalfStep, found: Completions) -> Overlay:
    """One data row: what it observes, and the posterior of each gap."""
    seen, gap = NodeMark(shaded=True), NodeMark(Tone.OTHER, badge="?")
    marks = {node: seen if node in found.observed else gap for node in half.network.nodes}
    bars = {node: _bars(half, node, found.posteriors[node], chosen=found.observed) for node in half.marginals}
    return Overlay(marks, bars=bars, legend={"Observed in this row": seen, "A gap, with its posterior": gap})


def _bars(
    half: HalfStep,
    node: str,
    values: Floats,
    ghosts: Floats | None = None,
    chosen: Mapping[str, str] | None = None,
) -> Bars:
    return Bars(
        half.network.states(node),
        tuple(np.clip(values, 0, 1).tolist()),
        None if ghosts is None else tuple(ghosts.tolist()),
        (chosen[node],) if chosen and node in chosen else (),
    )

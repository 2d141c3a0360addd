"""A half step of EM in words, and on the graph."""

from collections.abc import Mapping

import numpy as np

from bngui.algorithms.parameters.completions import Completions
from bngui.algorithms.parameters.laboratory import HalfStep, Phase
from bngui.core.arrays import Floats
from bngui.core.tone import Tone
from bngui.core.wording import Label, counted
from bngui.document.drawing import Drawing
from bngui.figures.network.cpt import FEWEST_CASES, Beside, CptContent, probability_text
from bngui.figures.overlay import Bars, NodeMark, Overlay, Stroke

_NEAR = 0.05
_FAR = 0.15
_CLEAR_MOVE = 0.01
_MOST_NODES_ALL_TAGGED = 15
_LEGEND = {
    f"Within {_NEAR:g} of the truth": NodeMark(Tone.GOOD),
    "In between": NodeMark(Tone.WARN),
    f"Off by {_FAR:g} or more": NodeMark(Tone.BAD),
}


def place(half: HalfStep) -> str:
    """The half step in a few words, for the transport."""
    if half.is_counted:
        return "Counted"
    return "Start" if half.phase is Phase.START else f"Step {half.step.number} · {half.phase}"


def headline(half: HalfStep) -> str:
    """What has just happened, in a sentence."""
    if half.is_last:
        return _ending(half)[0]
    if half.phase is Phase.START:
        tables = "drawn at random" if half.laboratory.starts_at_random else "the network's own"
        return f"A first guess: the tables are {tables}."
    if half.phase is Phase.E:
        return f"Step {half.step.number}, E: fill the gaps."
    return f"Step {half.step.number}, M: refit the tables."


def explanation(half: HalfStep, label: Label) -> str:
    """How it was done, and what came of it."""
    step = half.step
    if half.phase is Phase.START:
        return (
            "EM now takes turns: E fills the gaps by the tables, and M refits the tables to the filled rows."
        )
    if half.phase is Phase.E:
        return (
            "Each data row is shared among its completions, by their probability under the present tables. "
            "The shares add up to the expected counts."
        )
    fit = f"Log-likelihood {step.log_likelihood:,.2f}".replace(" -", " −")
    fit += "." if half.point.distance is None else f"; distance to the truth {half.point.distance:.3f}."
    if half.is_counted:
        unseen = sum(int((counts.sum(axis=-1) < FEWEST_CASES).sum()) for counts in step.counts.values())
        return f"{fit} No case falls in {counted(unseen, 'CPT row')}." if unseen else fit
    if half.is_last:
        advice = "" if step.is_final else " To go on, allow more steps."
        return f"{_ending(half)[1]} {fit}{advice}"
    mover = label(max(half.moves, key=half.moves.__getitem__))
    counts = "expected counts, plus the prior," if step.settings.has_prior else "expected counts"
    return (
        f"Each CPT row of {counts} is divided by its sum. "
        f"{mover} moved most, by {probability_text(step.largest_change)}. {fit}"
    )


def _ending(half: HalfStep) -> tuple[str, str]:
    """The reason for stopping as two sentences: that the run has ended, and why."""
    outcome, _, cause = half.step.reason.partition(": ")
    return outcome.removesuffix(".") + ".", cause[:1].upper() + cause[1:]


def has_chart(half: HalfStep) -> bool:
    """Counting makes no curves, so it has a chart only if there is a truth to compare with."""
    return not half.is_counted or half.laboratory.truth is not None


def fitting_note(half: HalfStep) -> Beside:
    """What is most worth seeing in a table: counts after E, moves after M, and the truth at either end."""
    if half.phase is Phase.E or half.is_counted:
        return Beside.COUNTS
    if half.phase is Phase.M and not half.step.stop:
        return Beside.MOVES
    return Beside.TRUTH if half.errors else Beside.COUNTS


def cpt_content(half: HalfStep, node: str, drawing: Drawing, beside: Beside) -> CptContent:
    """The table of `node` in force, with its counts, its last values and the truth."""
    step = half.step
    truth = half.laboratory.truth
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
    lab = half.laboratory
    tone = Tone.PLAIN
    remarks = []  # each a tag, and its reason
    if node in lab.settings.locked:
        remarks.append(("locked", "Locked: its table stays as it is."))
    if node in lab.hidden:
        remarks.append(("hidden", "Hidden: no row observes it."))
    if node in half.step.relabelled:
        remarks.append(("relabelled", "EM found its states in another order than the one shown."))
    if node in half.errors:
        error = half.errors[node]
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
    seen = NodeMark(shaded=True)
    gap = NodeMark(Tone.OTHER, badge="?")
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

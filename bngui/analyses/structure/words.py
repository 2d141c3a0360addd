"""Scores, moves and steps in words, and the list of moves."""

from collections.abc import Sequence

from bngui.algorithms.structure.explain import Candidate
from bngui.algorithms.structure.problem import SearchStep
from bngui.core.wording import Label
from bngui.figures.cells import Cell, Grid
from bngui.figures.overlay import Tone

_LONGEST_ARC_ON_ONE_LINE = 13
_HEADER = (
    Cell("Move", reason="An arc to add, or one to delete or reverse"),
    Cell("Gain", reason="The change of the score: fit − penalty. Moves that gain the same are ties"),
    Cell("Fit", reason="The change of the log-likelihood"),
    Cell("Penalty", reason="What the criterion charges for the change of size"),
)


def figures(value: float, decimals: int = 1, signed: bool = False) -> str:
    """A score or a gain, with a true minus sign and no negative zero."""
    return f"{value:{'+' if signed else ''}z,.{decimals}f}".replace("-", "−")


def step_text(step: SearchStep, label: Label) -> str:
    """The note of a step that made a move starts with that move."""
    return step.move.text(label) + step.note.removeprefix(str(step.move)) if step.move else step.note


def split_text(candidate: Candidate, label: Label) -> str:
    gain, fit = figures(candidate.gain, 2, signed=True), figures(candidate.fit, 2)
    penalty = figures(abs(candidate.penalty), 2)
    price = f"− penalty {penalty}" if candidate.penalty >= 0 else f"+ {penalty} less penalty"
    return f"{candidate.move.text(label)}: gain {gain} = fit {fit} {price}"


def candidate_text(candidate: Candidate, label: Label) -> str:
    text = f"{split_text(candidate, label)}."
    if ties := candidate.ties:
        more = f" and {len(ties) - 1} more" if len(ties) > 1 else ""
        text += f" It ties with {label(ties[0].tail)} → {label(ties[0].head)}{more}."
    if not candidate.improves:
        return f"{text} It does not improve the score."
    return text + (f" Its random offset is {candidate.offset:.2g}." if candidate.offset >= 0.005 else "")


def moves_list(candidates: Sequence[Candidate], label: Label) -> Grid:
    """For a narrow pane: long arcs take two lines, and large gains lose their decimal."""
    broken = any(
        sum(len(label(end)) for end in c.move[1:]) + 3 > _LONGEST_ARC_ON_ONE_LINE for c in candidates
    )
    decimals = int(all(abs(candidate.fit) < 1000 for candidate in candidates))

    def row(candidate: Candidate) -> list[Cell]:
        kind, tail, head = candidate.move
        start, tie = ("" if kind == "add" else f"{kind} ") + label(tail), " (tie)" * bool(candidate.ties)
        title = f"{start}{tie}\n→ {label(head)}" if broken else f"{start} → {label(head)}{tie}"
        tone, reason = Tone.PLAIN if candidate.improves else Tone.MUTED, candidate_text(candidate, label)
        return [
            Cell(title, tone, reason=reason),
            Cell(figures(candidate.gain, decimals, True), tone, bold=candidate.improves, reason=reason),
            *(
                Cell(figures(part, decimals), tone, reason=reason)
                for part in (candidate.fit, candidate.penalty)
            ),
        ]

    return Grid(_HEADER, list(map(row, candidates)))


def moves_table(candidates: Sequence[Candidate]) -> Grid:
    """The same for a file."""
    rows = [[*c.move, *(f"{number:.10g}" for number in (c.gain, c.fit, c.penalty))] for c in candidates]
    return Grid(("Move", "From", "To", "Gain", "Fit", "Penalty"), rows)

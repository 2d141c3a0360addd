"""The tables about a search by independence tests. Rows of the long ones are worded only when shown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import overload

from bngui.algorithms.structure.discovery.contest import Tally
from bngui.algorithms.structure.discovery.discovery import Discovery
from bngui.algorithms.structure.discovery.log import Arrow, Conflict, Skip, Stage
from bngui.algorithms.structure.discovery.oracle import Query
from bngui.algorithms.structure.discovery.review import Fault, is_wrong
from bngui.analyses.discovery.moments import edge_positions
from bngui.analyses.discovery.words import edge_reason, headline
from bngui.analyses.structure.differences import MARKS
from bngui.core.errors import TooLargeError
from bngui.core.progress import checkpoint
from bngui.core.wording import p_text
from bngui.figures.cells import Cell
from bngui.figures.overlay import Tone
from bngui.models.discovery_model import Outcome

Cells = Sequence[str | Cell]

LOG_FILTERS = {
    "all": "Every step",
    "removals": "Removals",
    "skips": "Skipped candidates",
    "arrows": "Arrows and conflicts",
    "wrong": "Wrong tests",
}


@dataclass(frozen=True)
class Report:
    """Each row leads to the moment of the search in `positions`. `empty` says why there are no rows."""

    header: Cells
    rows: Sequence[Cells]
    positions: Sequence[int] = ()
    empty: str = ""


class _LazyRows(Sequence[Cells]):
    def __init__(self, keys: Sequence[int], make: Callable[[int], Cells]) -> None:
        self._keys, self._make = keys, make

    def __len__(self) -> int:
        return len(self._keys)

    @overload
    def __getitem__(self, index: int) -> Cells: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Cells]: ...
    def __getitem__(self, index: int | slice) -> Cells | Sequence[Cells]:
        if isinstance(index, slice):
            return _LazyRows(self._keys[index], self._make)
        return self._make(self._keys[index])


def log_report(outcome: Outcome, only: str) -> Report:
    found, log = outcome.found, outcome.found.log
    with_p = not log.oracle.is_exact

    def row(position: int) -> Cells:
        event, p_value = log.events[position - 1], ""
        what: str | Cell = ""
        if isinstance(event, tuple):
            what, trial = _outcome(found, event, position), found.trial(event)
            p_value = p_text(trial.p_value) if trial.testable else "–"
        elif isinstance(event, Skip):
            titles = list(dict.fromkeys(inference.rule.title for inference in event.inferences))
            text = f"{len(titles)} rules" if len(titles) > 1 else titles[0]
            what = Cell(text, Tone.ACCENT, reason=", ".join(titles))
        elif isinstance(event, Arrow):
            what = Cell(event.rule, reason=event.reason)
        step = Cell(f"{position:,}", reason=found.at(position).phase.title)
        return (step, headline(log, event), *[p_value] * with_p, what)

    positions = _filtered(found, only)
    unknown = only == "wrong" and outcome.review is None
    empty = "The true graph is not known, so no test can be marked." if unknown else "There is no such step."
    header = ("Step", "What", *["p"] * with_p, "Outcome")
    return Report(header, _LazyRows(positions, row), positions, empty)


def _filtered(found: Discovery, only: str) -> Sequence[int]:
    log = found.log
    if only == "all":
        return range(1, found.position + 1)
    if only == "removals":
        return [place + 1 for place in log.removals.values()]
    kinds = {"skips": (Skip,), "arrows": (Arrow, Conflict)}.get(only, ())
    positions = []
    for position, event in enumerate(log.events, 1):
        checkpoint()
        if isinstance(event, kinds) or (not kinds and isinstance(event, tuple) and is_wrong(log, event)):
            positions.append(position)
    return positions


def _outcome(found: Discovery, query: Query, position: int) -> Cell:
    trial, removal = found.trial(query), found.log.removals.get((query[0], query[1]), position)
    if removal == position - 1:
        text = "edge removed"
    elif found.at(position).phase.stage is Stage.ORIENTATION:
        text = "collider vote"
    else:
        text = "edge stays" if removal >= position else "fact for the rules"
    text = text if trial.testable else f"not testable: {text}"
    if is_wrong(found.log, query):
        return Cell(f"✗ wrong: {text}", Tone.BAD, reason="The true graph says the opposite.")
    return Cell(text, Tone.PLAIN if removal == position - 1 else Tone.MUTED)


def edges_report(outcome: Outcome) -> Report:
    """The edges of the class, and then the removed ones with their separators."""
    found, log = outcome.found, outcome.found.log
    edges, gone = found.graph.edges, sorted(log.removals)
    drawn = edge_positions(found)

    def row(place: int) -> Cells:
        if place >= len(edges):
            pair = gone[place - len(edges)]
            edge = log.oracle.names[pair[0]], log.oracle.names[pair[1]]
            separator = log.separators.get(pair)
            why = (
                f"Separator {log.oracle.braced(found.trial(separator).given)}"
                if separator
                else "Background knowledge"
            )
            return Cell(log.oracle.joined(edge), Tone.MUTED), Cell("removed", Tone.MUTED), why
        edge = edges[place]
        if edge in found.kinds:
            return log.oracle.joined(edge, " → "), str(found.kinds[edge]), edge_reason(found, edge)
        kind = Cell("conflict", Tone.BAD) if edge in found.conflicts else Cell("either way", Tone.ACCENT)
        return log.oracle.joined(edge), kind, edge_reason(found, edge)

    positions = [*(drawn.get(edge, found.position) for edge in edges), *(log.removals[p] + 1 for p in gone)]
    return Report(
        ("Edge", "Kind", "Why"), _LazyRows(range(len(positions)), row), positions, empty="No pairs."
    )


def errors_report(outcome: Outcome) -> Report:
    review = outcome.review
    if review is None:
        return Report((), (), empty="The true graph is not known. Sample from a network to see the errors.")
    causes = {edge: review.cause(edge) for edge in review.faults}
    rows = [
        (outcome.found.log.oracle.joined(e), Cell(fault, MARKS[fault].tone), causes[e].text)
        for e, fault in review.faults.items()
    ]
    judged = "skeleton" if outcome.found.log.oracle.hidden else "equivalence class"
    positions = [cause.position for cause in causes.values()]
    return Report(("Edge", "Error", "Cause"), rows, positions, empty=f"No errors: this is the true {judged}.")


def contest_report(outcome: Outcome) -> Report:
    """PC-stable beside the rule-guided search, both run afresh."""
    tallies: dict[str, Tally | None] = {}
    for name, guided in (("PC-stable", False), ("With rules", True)):
        try:
            tallies[name] = outcome.tally(guided)
        except TooLargeError:
            tallies[name] = None
    finished = [tally for tally in tallies.values() if tally]

    def row(title: str, value: Callable[[Tally], float], style: str = ",") -> Cells:
        values = [value(tally) for tally in finished]
        best = min(values) if len(set(values)) > 1 else None
        cells = (
            Cell(f"{value(t):{style}}", bold=value(t) == best) if t else "too many tests"
            for t in tallies.values()
        )
        return (title, *cells)

    def tests(orders: Sequence[int]) -> Callable[[Tally], float]:
        return lambda tally: sum(tally.tests_by_order.get(order, 0) for order in orders)

    def errors(kind: Fault) -> Callable[[Tally], float]:
        return lambda tally: (tally.errors or {}).get(kind, 0)

    orders = sorted({order for tally in finished for order in tally.tests_by_order})
    rows = [row("Tests", tests(orders)), row("Tests of order 2 or more", tests([k for k in orders if k > 1]))]
    rows.append(row("Time (ms)", lambda tally: round(1000 * tally.seconds, 1), ",.1f"))
    if outcome.review is not None:
        judged = [Fault.MISSING, Fault.EXTRA] if outcome.found.log.oracle.hidden else list(Fault)
        rows += [row(f"{fault.capitalize()} edges", errors(fault)) for fault in judged]
    rows.append(row("Conflicts", lambda tally: tally.conflicts))
    rows += [row(f"Tests of order {order}", tests([order])) for order in orders]
    return Report(("", *tallies, ""), [(*cells, "") for cells in rows])

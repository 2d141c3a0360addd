"""The small tables behind a step: a family's counts, a test's counts, and a CPT."""

from collections.abc import Iterable, Sequence
from itertools import islice, product
from typing import NamedTuple

from bngui.algorithms.structure.discovery.strata import Strata
from bngui.algorithms.structure.explain import FamilyCounts
from bngui.analyses.structure.words import figures
from bngui.core.network import Network
from bngui.core.wording import Label

_MOST_ROWS, _MOST_COLUMNS = 200, 40


class Captioned(NamedTuple):
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def under(self, heading: str) -> "Captioned":
        return self._replace(caption=f"{heading}: {self.caption}")


def count_table(family: FamilyCounts, label: Label) -> Captioned:
    parents = list(map(label, family.parents))
    caption = f"{label(family.node)} " + (f"given {', '.join(parents)}" if parents else "with no parents")
    caption += f". Fit {figures(family.fit, 2)}, score {figures(family.score, 2)}"
    rows = (
        (*configuration, *(figures(count, int(count % 1 > 1e-6)) for count in counts.round(6)))
        for configuration, counts in zip(family.configurations, family.counts, strict=True)
    )
    return _cut(caption, parents, family.states, rows, family.seen)


def cpt_table(network: Network, node: str, label: Label) -> Captioned:
    parents, states = list(map(label, network.dag.parents(node))), network.states(node)
    table = network.cpt(node).reshape(-1, len(states))
    rows = (
        (*network.row_states(node, place).values(), *(f"{p:.3f}" for p in probabilities))
        for place, probabilities in enumerate(table)
    )
    caption = f"P({label(node)}{' | ' + ', '.join(parents) if parents else ''})"
    return _cut(caption, parents, states, rows, len(table))


def cross_table(strata: Strata, label: Label) -> Captioned:
    x, y, *given = map(label, strata.variables)
    seen, expected = (",.6g", ",.1f") if strata.are_counts else (".3f", ".3f")

    def row(j: int, a: int) -> tuple[str, ...]:
        pairs = zip(strata.cells[j, a], strata.expected[j, a], strict=True)
        stratum = [strata.label(j) if a == 0 else ""] if given else []
        return (*stratum, strata.states[0][a], *(f"{o:{seen}} ({e:{expected}})" for o, e in pairs))

    kind, (count, height) = "Counts" if strata.are_counts else "Probabilities", strata.cells.shape[:2]
    return _cut(
        f"{kind} by {y}, and in brackets what independence predicts",
        [", ".join(given), x] if given else [x],
        strata.states[1],
        (row(*place) for place in product(range(count), range(height))),
        count * height,
    )


def _cut(
    caption: str, keys: Sequence[str], states: Sequence[str], rows: Iterable[Sequence[str]], total: int
) -> Captioned:
    """Each of the `total` rows has a cell for each of `keys`, and then one for each of `states`."""
    header = (*keys, *states[:_MOST_COLUMNS])
    if total > _MOST_ROWS:
        caption += f" (the first {_MOST_ROWS} of {total:,} rows)"
    if len(states) > _MOST_COLUMNS:
        caption += f" (the first {_MOST_COLUMNS} of {len(states):,} states)"
    shown = [cells[: len(header)] for cells in islice(rows, _MOST_ROWS)]
    if not keys:
        return Captioned(caption, ("", *header), [("all rows", *cells) for cells in shown])
    return Captioned(caption, header, shown)

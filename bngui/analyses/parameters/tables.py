"""The tables and columns that the analyses of EM share, and a look at one row of the data."""

from collections.abc import Mapping, Sequence

from bngui.algorithms.parameters.completions import Completions
from bngui.algorithms.parameters.laboratory import Laboratory, Point
from bngui.algorithms.parameters.methods import METHODS
from bngui.core.table import Cell, Field, LazyRows, Table, Value
from bngui.core.tone import Tone
from bngui.core.wording import Label
from bngui.figures.network.cpt import probability_text

SEED = Field("seed", "Seed", "d")
TRUTH = Field("truth", "Truth", ".4f", "The probability in the network behind the sample")
LOG_LIKELIHOOD = Field("log_likelihood", "Log-likelihood", ",.2f")
DISTANCE = Field("distance", "Distance", ".3f", "The mean distance of a table to the truth, from 0 to 1")
METHOD_KEYS = {method: method.lower().replace(" ", "_") for method in METHODS}

_GAP = Cell("?", Tone.OTHER, bold=True, wash=0.4)


def curve_table(curves: Mapping[int | None, Sequence[Point]]) -> Table:
    """Every step of some runs, which are given by their seeds."""
    fields = [
        SEED,
        Field("step", "Step", ",d"),
        LOG_LIKELIHOOD,
        Field("largest_change", "Largest change", ".2g"),
        DISTANCE,
    ]
    rows = [
        (seed, point.number, point.log_likelihood, point.largest_change, point.distance)
        for seed, points in curves.items()
        for point in points
    ]
    return Table("Curves", fields, rows)


def data_table(lab: Laboratory, label: Label) -> Table:
    """The rows as EM sees them."""

    def row(number: int) -> list[Value | Cell]:
        observed = lab.observed(number)
        return [Cell(value=number + 1, tone=Tone.MUTED), *(observed.get(node, _GAP) for node in lab.columns)]

    fields = [Field("row", "Row", ",d"), *(Field(node, label(node)) for node in lab.columns)]
    return Table("Rows", fields, LazyRows(lab.data.n_rows, row))


def completions_table(found: Completions, weight: float, forgotten: Mapping[str, str], label: Label) -> Table:
    """The ways to complete a row of this `weight`. The one that was `forgotten` is ticked."""
    fields = [Field("weight", "Weight", probability_text if weight == 1 else ",.2f")]
    if forgotten:
        fields.append(Field("true", "True", help="What the gaps really held"))
    fields += [Field(gap, label(gap)) for gap in found.gaps]
    rows = []
    for way in found.likeliest:
        row: list[Value | Cell] = [
            Cell(value=way.probability * weight, tone=Tone.OTHER, bold=True, wash=way.probability)
        ]
        if forgotten:
            row.append(Cell("✓" if way.states == forgotten else "", Tone.GOOD))
        rows.append([*row, *way.states.values()])
    return Table("Completions", fields, rows, _remark(found, weight))


def _remark(found: Completions, weight: float) -> str:
    shown = len(found.likeliest)
    if not found.gaps:
        return "This row has no gaps, so it counts as it stands."
    if found.rest > 1e-9:
        return f"These are the {shown} likeliest; the others share a weight of {found.rest * weight:.3g}."
    others = " The others are impossible." if shown < found.total else ""
    return f"Each adds its weight to the expected counts.{others}"

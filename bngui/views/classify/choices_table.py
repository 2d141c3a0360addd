"""Each class's probability and the expected loss of choosing it."""

from collections.abc import Sequence

from bngui.core.arrays import Floats
from bngui.core.table import Cell, Field, Table
from bngui.figures.overlay import Tone
from bngui.views.widgets.table import ResultTable


def show_choices(
    table: ResultTable, classes: Sequence[str], posterior: Floats, expected_losses: Floats, best: int
) -> None:
    rows = [
        [
            Cell(f"{state} ✓" if k == best else state, bold=k == best, value=state),
            Cell(value=posterior[k], tone=Tone.ACCENT, wash=0.01 + float(posterior[k])),
            Cell(value=expected_losses[k], bold=k == best),
        ]
        for k, state in enumerate(classes)
    ]
    reason = "The expected loss: Σ P(true class) × the loss of this choice. The least one wins"
    fields = [
        Field("choice", "Choice"),
        Field("belief", "Belief", ".1%"),
        Field("expected_loss", "Exp. loss", ",.3f", reason),
    ]
    table.show_table(Table("Choices", fields, rows))
    table.fit_height(7)

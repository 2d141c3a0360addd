"""Choosing the method for the bars, with each approximation's error against the exact result."""

from dataclasses import replace

from bngui.algorithms.inference.propagators import PROPAGATORS
from bngui.analyses.inference.approximations import Approximations, ByMethod
from bngui.analyses.inference.posteriors import PosteriorsQuestion
from bngui.core.options import options_of
from bngui.models.beliefs import Beliefs
from bngui.models.workbench import Workbench
from bngui.views.inference.question import TableQuestion
from bngui.views.widgets.boxes import form
from bngui.views.widgets.fields import Choice, seed_field


class ApproximationsPanel(TableQuestion[Approximations, ByMethod]):
    """Its two fields are the settings of the bars. The comparison follows them."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, Approximations)
        self._beliefs = bench.shared(Beliefs)
        self.method = Choice(options_of(PosteriorsQuestion)["method"].choices)
        self.seed = seed_field()
        self.arrange([form(("Bars by", self.method), ("Seed", self.seed))], [(self.table, 1)])
        self.method.changed.connect(self._use)
        self.seed.changed.connect(self._use)

    def refresh(self) -> None:
        self.method.set_value(self._beliefs.method)
        self.method.setToolTip(PROPAGATORS[self._beliefs.method].summary)
        self.seed.set_value(self.model.analysis.seed or 0)
        super().refresh()

    def _use(self) -> None:
        bars = replace(self._beliefs.analysis, method=self.method.value, seed=self.seed.whole)
        document = bars.stored_in(self.bench.document)
        if self.model.is_kept:
            document = self.model.analysis.beside(bars).stored_in(document)
        self.bench.edit("Change the method", document, "method")

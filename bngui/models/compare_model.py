"""The contenders and rules that the pages of the Compare workspace share."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from bngui.algorithms.structure.comparison.contest import BY_TESTS, SEARCH, Contest, parameter_of
from bngui.algorithms.structure.criteria import CRITERIA
from bngui.core.network import Network
from bngui.models.data_model import DataModel
from bngui.models.search_options import Prior
from bngui.models.workbench import Workbench

CONTENDERS = (*CRITERIA, *BY_TESTS)
PARAMETERS = {parameter.symbol: parameter for parameter in filter(None, map(parameter_of, CONTENDERS))}


@dataclass(frozen=True)
class Choices:
    """`values` holds the parameters by their symbols."""

    names: frozenset[str] = frozenset({"k2", "bq", "beta", "bde", "mdl", "bdeu"})
    values: dict[str, float] = field(default_factory=lambda: {s: p.default for s, p in PARAMETERS.items()})
    search: str = SEARCH
    seed: int = 1
    prior: Prior = field(default_factory=Prior)


class CompareModel(QObject):
    """Get it with ``bench.shared(CompareModel)``."""

    changed = Signal()

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench = bench
        self.data = bench.shared(DataModel)
        self.choices = Choices()
        self.data.changed.connect(self.changed)
        bench.model.replaced.connect(lambda: self.choose(prior=Prior()))

    def choose(self, **choices: Any) -> None:
        self.choices = replace(self.choices, **choices)
        self.changed.emit()

    @property
    def truth(self) -> Network | None:
        return self.data.loaded.data.truth if self.data.loaded else None

    @property
    def prior(self) -> Network | None:
        """The chosen prior network, if it has all its tables and a node for each column."""
        network, chosen = self.choices.prior.network(self._bench), self.choices.prior
        if network is None or len(network.cpts) < len(network.nodes):
            return None
        return (
            network if chosen.source == "file" or all(name in network.dag for name in self._columns) else None
        )

    @property
    def contest(self) -> Contest:
        constraints = self._bench.document.constraints.within(self._columns)
        return Contest(self.choices.search, self.choices.seed, self.truth, self.prior, constraints)

    @property
    def _columns(self) -> tuple[str, ...]:
        return self.data.loaded.data.usable().names if self.data.loaded else ()

    def can_run(self, name: str) -> bool:
        return name in BY_TESTS or not CRITERIA[name].needs_prior or self.prior is not None

    @property
    def specs(self) -> tuple[str, ...]:
        """The chosen contenders that can run, with their parameters."""
        return tuple(
            self._spec(name) for name in CONTENDERS if name in self.choices.names and self.can_run(name)
        )

    def _spec(self, name: str) -> str:
        parameter = parameter_of(name)
        return f"{name}:{self.choices.values[parameter.symbol]:g}" if parameter else name

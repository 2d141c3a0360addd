"""A search by independence tests: its inputs, its outcome, and the transport's place in its log."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import islice

from PySide6.QtCore import QObject

from bngui.algorithms.structure.discovery.contest import Tally, tally
from bngui.algorithms.structure.discovery.discovery import Discovery
from bngui.algorithms.structure.discovery.oracle import DistributionOracle, Oracle
from bngui.algorithms.structure.discovery.pc import DEFAULT_ALPHA, Source, oracle_for, pc
from bngui.algorithms.structure.discovery.review import Review
from bngui.analyses.discovery.moments import Moment, Stride, stops
from bngui.core.dag import Dag
from bngui.core.network import Network
from bngui.core.run import Run
from bngui.data.dataset import Dataset
from bngui.document.constraints import Constraints
from bngui.models.jobs import Jobs
from bngui.models.stepper import Stepper

MOST_MEMBERS = 200


@dataclass(frozen=True)
class Inputs:
    """`rules` names those of the rule-guided search, which runs if `guided`. `labels` are for its words."""

    source: Source
    rules: tuple[str, ...]
    guided: bool = True
    alpha: float = DEFAULT_ALPHA
    statistic: str = "g2"
    hidden: tuple[str, ...] = ()
    constraints: Constraints = field(default_factory=Constraints)
    max_order: int | None = None
    labels: Mapping[str, str] = field(default_factory=dict)

    def run(self, oracle: Oracle) -> Run[Discovery]:
        rules, constraints = self.rules if self.guided else (), self.constraints.within(oracle.names)
        return pc(oracle, self.alpha, rules, constraints=constraints, max_order=self.max_order)

    def search(self) -> Outcome:
        oracle = oracle_for(self.source, self.statistic, self.hidden)
        oracle.use_labels(self.labels)
        found = self.run(oracle).finish()
        review = None if oracle.truth is None else Review(found, oracle.truth)
        return Outcome(self, found, review, tuple(islice(found.members(), MOST_MEMBERS + 1)))


@dataclass(frozen=True, eq=False)
class Outcome:
    """`members` are the first of the class; with more than `MOST_MEMBERS`, there may be many more."""

    inputs: Inputs
    found: Discovery
    review: Review | None
    members: tuple[Dag, ...]
    _fitted: dict[int, Network] = field(default_factory=dict, init=False)

    def fitted(self, member: int) -> Network:
        """Only the latest is kept, as browsing would otherwise hoard the tables of every member."""
        if (network := self._fitted.get(member)) is None:
            network = self.found.log.oracle.parameters(self.members[member])
            self._fitted.clear()
            self._fitted[member] = network
        return network

    def to_adopt(self, member: int, present: Network) -> Network:
        """A source with no numbers leaves the `present` network's states, and what it can of its tables."""
        dag, source = self.members[member], self.inputs.source
        if isinstance(source, Dataset | Network):
            return self.fitted(member)
        if source == present.dag and len(present.cpts) == len(present.nodes):
            return DistributionOracle(present).parameters(dag)
        shared = [node for node in dag.nodes if node in present.dag]
        unchanged = [n for n in shared if set(dag.parents(n)) == set(present.dag.parents(n))]
        return present.with_cpts(dict.fromkeys(set(present.nodes) - set(unchanged))).with_graph(dag)

    def tally(self, guided: bool) -> Tally:
        return tally(replace(self.inputs, guided=guided).run(self.found.log.oracle))


class Replay(Stepper[int]):
    """Steps through a finished search. A step is only a position in its log, so none is forgotten."""

    def __init__(self, jobs: Jobs, owner: QObject) -> None:
        super().__init__(jobs, "", owner)
        self._found: Discovery | None = None
        self.stride = Stride.TEST

    def replay(self, found: Discovery | None) -> None:
        """Take a new search, and stand at its end."""
        self._found = found
        if found is None:
            self.prepare(None)
        else:
            self.jump(found.position, self.stride)

    def jump(self, position: int, stride: Stride) -> None:
        """Change the stride, and go to the first stop at or after `position`."""
        self.stride = stride
        if self._found is not None:
            places = stops(self._found, stride)
            self.load(places, bisect_left(places, position))

    @property
    def moment(self) -> Moment | None:
        if self._found is None or self.current is None:
            return None
        since = self.history[max(self.position - 1, 0)]
        return Moment(self._found if self.at_end else self._found.at(self.current), since, self.stride)

"""The rules of a comparison, and one contender's graph under them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from bngui.algorithms.structure.criteria import CRITERIA, Parameter, criterion_label, parse_criterion
from bngui.algorithms.structure.discovery.pc import DEFAULT_ALPHA, oracle_for, pc
from bngui.algorithms.structure.learn import learn_structure
from bngui.core.dag import Dag
from bngui.core.errors import SettingError
from bngui.core.mixed_graph import MixedGraph
from bngui.core.network import Network
from bngui.data.dataset import Dataset
from bngui.document.constraints import Constraints

SEARCH = "tabu"
"""Quick enough to follow a slider, and it sticks far less often than edge-adding."""
STRONGEST = "best"
BY_TESTS = {"pc": "PC-stable", "pc-rules": "PC with rules"}
"""Contenders that test independence instead of scoring. ``pc:0.05`` sets the significance level."""
SIGNIFICANCE = Parameter("PC α", "significance level of PC's tests", DEFAULT_ALPHA, (0.0001, 0.5), below=1)


@dataclass(frozen=True)
class Contest:
    """What all contenders share. The prior network of ``bde`` is `prior`, or else the `truth`."""

    search: str = SEARCH
    seed: int = 0
    truth: Network | None = None
    prior: Network | None = None
    constraints: Constraints = field(default_factory=Constraints)

    @property
    def true_dag(self) -> Dag | None:
        return self.truth.dag if self.truth else None

    @property
    def prior_network(self) -> Network | None:
        return self.prior or self.truth


@dataclass(frozen=True)
class Learned:
    """`graph` is the result as found; `dag` is the same, or one member if that is an equivalence class."""

    spec: str
    graph: Dag | MixedGraph
    dag: Dag
    score: float | None = None

    @property
    def label(self) -> str:
        return contender_label(self.spec)


def learn(data: Dataset, spec: str, contest: Contest) -> Learned:
    if is_scored(spec):
        run = learn_structure(
            data,
            contest.search,
            spec,
            seed=contest.seed,
            prior=contest.prior_network,
            constraints=contest.constraints,
        )
        last = run.finish()
        return Learned(spec, last.dag, last.dag, last.score)
    found = pc(
        oracle_for(data), _level(spec), rules=name_of(spec) == "pc-rules", constraints=contest.constraints
    ).finish()
    return Learned(spec, found.graph, found.dag)


def name_of(spec: str) -> str:
    return spec.strip().lower().partition(":")[0]


def parameter_of(name: str) -> Parameter | None:
    return SIGNIFICANCE if name in BY_TESTS else CRITERIA[name].parameter


def is_scored(spec: str) -> bool:
    return name_of(spec) not in BY_TESTS


def contender_label(spec: str) -> str:
    if is_scored(spec):
        return criterion_label(spec)
    return BY_TESTS[name_of(spec)] + (f" ({_level(spec):g})" if ":" in spec else "")


def checked_specs(specs: Sequence[str], contest: Contest) -> tuple[str, ...]:
    """Each contender once, after checking that it can run."""
    if isinstance(specs, str) or not specs:
        raise SettingError("Give a list of criteria to compare, such as k2, bq and mdl.")
    distinct = {contender_label(spec): spec for spec in specs}
    if contest.prior_network is None and any(
        is_scored(s) and parse_criterion(s)[0].needs_prior for s in specs
    ):
        raise SettingError("The criterion bde needs a prior network. Give one, or the true network.")
    return tuple(distinct.values())


def _level(spec: str) -> float:
    number = spec.partition(":")[2]
    try:
        return float(number) if number else DEFAULT_ALPHA
    except ValueError:
        raise SettingError(f"In “{spec}”, the significance level must be a number, as in pc:0.05.") from None

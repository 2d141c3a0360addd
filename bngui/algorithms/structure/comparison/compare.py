"""Several criteria on the same rows."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from bngui.algorithms.structure.comparison.contest import SEARCH, Contest, checked_specs, is_scored, learn
from bngui.algorithms.structure.comparison.quality import Judge, Quality, outscored
from bngui.algorithms.structure.learn import check_truth, learnable
from bngui.algorithms.structure.scoring import score
from bngui.core.coercion import as_network
from bngui.core.dag import Arc, Dag
from bngui.core.errors import TooLargeError
from bngui.core.kinds import Names, as_names
from bngui.core.network import Network
from bngui.core.parallel import map_tasks
from bngui.core.run import Run
from bngui.data.coercion import Data, as_dataset
from bngui.data.dataset import Dataset
from bngui.document.constraints import Constraints

USUAL_SCORES = ("k2", "bq", "mdl", "bic", "aic", "bdeu")
TRUTH = "truth"


@dataclass(frozen=True)
class Comparison:
    """One `Quality` for each contender, by its name as given. `scores[a][b]` is a's graph under criterion b.

    The true graph's scores are under `TRUTH`. The graphs come first; a run then fills in the rest.
    """

    data: Dataset = field(repr=False)
    contest: Contest = field(repr=False)
    results: Mapping[str, Quality]
    held_out_on: str
    scores: Mapping[str, Mapping[str, float | None]] = field(default_factory=dict)
    measured: bool = False

    @property
    def let_down(self) -> list[str]:
        """The criteria for which the search fell short: another graph here scores higher than their own."""
        own = {spec: self.scores.get(spec, {}).get(spec) for spec in self.results}
        return [
            spec
            for spec, found in own.items()
            if any(outscored(found, row.get(spec)) for row in self.scores.values())
        ]

    @cached_property
    def finders(self) -> dict[Arc, dict[str, Arc]]:
        """For each pair of nodes that any graph joins, the edge of each contender that joins it.

        True arcs come first, and then the pairs that most contenders found.
        """
        true_arcs = self.contest.truth.dag.arcs if self.contest.truth else ()
        found: dict[Arc, dict[str, Arc]] = {arc: {} for arc in true_arcs}
        for spec, result in self.results.items():
            for a, b in result.learned.dag.arcs:
                found.setdefault((b, a) if (b, a) in found else (a, b), {})[spec] = (a, b)
        true = set(true_arcs)
        return dict(sorted(found.items(), key=lambda entry: (entry[0] not in true, -len(entry[1]))))


def compare(
    data: Data,
    scores: Names = USUAL_SCORES,
    *,
    search: str = SEARCH,
    truth: Network | None = None,
    prior: Network | None = None,
    constraints: Constraints | None = None,
    seed: int = 0,
) -> Run[Comparison]:
    """Learn a graph under each of `scores` with the same search, and judge them all alike.

    Besides the criteria of `bngui.score`, "pc" and "pc-rules" may take part. `truth` is by default the
    network that a sample came from. Each of the last step's `.results` has `.learned.dag`, `.arcs`,
    `.parameters`, `.errors` (with `.distance`, the SHD), `.kl` and `.held_out`.
    """
    data = as_dataset(data)
    scores = as_names(scores, "scores")
    truth = None if truth is None else as_network(truth, "truth")
    prior = None if prior is None else as_network(prior, "prior")
    return run_contest(
        data, scores, Contest(search, seed, truth or data.truth, prior, constraints or Constraints())
    )


def run_contest(
    data: Dataset, specs: Sequence[str], contest: Contest, earlier: Comparison | None = None
) -> Run[Comparison]:
    """`earlier` saves learning again what it already holds, if its rows and rules were the same."""
    specs = checked_specs(specs, contest)
    learnable(data)  # its errors come now, not in mid-run
    if contest.truth is not None:
        check_truth(contest.truth.dag, data)
    reusable = earlier is not None and earlier.data is data and earlier.contest == contest
    return Run(_steps(data, specs, contest, earlier if reusable else None), total=3)


def _steps(
    data: Dataset, specs: Sequence[str], contest: Contest, earlier: Comparison | None
) -> Iterator[Comparison]:
    judge = Judge(data, contest)
    known, known_scores = (earlier.results, earlier.scores) if earlier else ({}, {})

    def graph(spec: str) -> Quality:
        return known.get(spec) or judge.at_a_glance(learn(data, spec, contest))

    def measures(quality: Quality) -> Quality:
        return quality if quality.held_out is not None else judge.in_full(quality.learned)

    def scores_of(entry: tuple[str, Dag]) -> dict[str, float | None]:
        old = known_scores.get(entry[0], {})
        return {s: old[s] if s in old else _score(entry[1], data, s, contest) for s in specs if is_scored(s)}

    step = Comparison(data, contest, dict(zip(specs, map_tasks(graph, specs), strict=True)), judge.method)
    yield step
    results = dict(zip(specs, map_tasks(measures, step.results.values()), strict=True))
    yield (step := replace(step, results=results, measured=True))
    dags = {spec: result.learned.dag for spec, result in results.items()}
    if contest.truth is not None and set(contest.truth.nodes) == set(data.usable().names):
        dags[TRUTH] = contest.truth.dag
    yield replace(step, scores=dict(zip(dags, map_tasks(scores_of, dags.items()), strict=True)))


def _score(dag: Dag, data: Dataset, spec: str, contest: Contest) -> float | None:
    try:
        return score(dag, data, spec, prior=contest.prior_network)
    except TooLargeError:
        return None

"""Several criteria on the same rows: which one learns the better graph?

A criterion cannot be its own judge, since each one prefers the graph that was found for it. So all get the
same rows and the same search, and their graphs are measured from outside: by the distance to the true graph,
where that is known, and by how well they predict rows that they have not seen.

The comparison is fair only if the search finds each criterion's best graph. Scoring every graph under every
criterion shows when it has not: some other graph then beats the criterion's own.

References
----------
Z. Liu, B. Malone and C. Yuan (2012). Empirical evaluation of scoring functions for Bayesian network model
selection. *BMC Bioinformatics* 13 (Suppl 15), S14.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from bngui.algorithms.parameters.fit import PSEUDO_COUNT, fit
from bngui.algorithms.structure.comparison.contest import Contest, checked_specs, is_scored, learn
from bngui.algorithms.structure.comparison.quality import MEASURES, Judge, Quality, outscored
from bngui.algorithms.structure.comparison.settings import USUAL_SCORES, CompareSettings
from bngui.algorithms.structure.learn import check_truth, learnable
from bngui.algorithms.structure.scoring import score
from bngui.core import options
from bngui.core.dag import Arc, Dag
from bngui.core.errors import TooLargeError
from bngui.core.kinds import Names
from bngui.core.network import Network
from bngui.core.parallel import map_tasks
from bngui.core.run import Run
from bngui.core.table import Field, Table, Tabular
from bngui.core.wording import counted, listing
from bngui.data.coercion import Data, as_dataset
from bngui.data.dataset import Dataset

TRUTH = "truth"


@dataclass(frozen=True, repr=False)
class Entry(Quality):
    """One contender's graph and its measures, with the `data` that it was learned from."""

    data: Dataset = field(compare=False, kw_only=True)

    @cached_property
    def network(self) -> Network:
        """The graph with tables from `fit`, as it was judged."""
        return fit(self.dag, self.data)


@dataclass(frozen=True, repr=False)
class CriteriaComparison(Tabular):
    """The contenders' graphs, side by side. A run gives the graphs first, and then fills in the rest.

    Attributes
    ----------
    data, contest
        The rows and the rules that all contenders had.
    results
        An entry for each contender, by its name as it was given.
    held_out_on
        In words, the rows on which the predictions are judged.
    scores
        ``scores[a][b]`` is the score of a's graph under the criterion b. The true graph's are under "truth".
    measured
        Whether the entries have their `kl` and `held_out` yet.
    """

    data: Dataset
    contest: Contest
    results: Mapping[str, Entry]
    held_out_on: str
    scores: Mapping[str, Mapping[str, float | None]] = field(default_factory=dict)
    measured: bool = False

    @property
    def let_down(self) -> list[str]:
        """The criteria for which the search fell short: another graph here scores higher than their own."""
        return [
            spec
            for spec in self.results
            if spec in self.scores
            and any(outscored(self.scores[spec].get(spec), row.get(spec)) for row in self.scores.values())
        ]

    @cached_property
    def finders(self) -> dict[Arc, dict[str, Arc]]:
        """For each pair of nodes that any graph joins, the edge of each contender that joins it.

        True arcs come first, and then the pairs that most contenders found.
        """
        true_arcs = self.contest.truth.dag.arcs if self.contest.truth else ()
        found: dict[Arc, dict[str, Arc]] = {arc: {} for arc in true_arcs}
        for spec, result in self.results.items():
            for arc in result.dag.arcs:
                pair = arc[::-1] if arc[::-1] in found else arc
                found.setdefault(pair, {})[spec] = arc
        true = set(true_arcs)
        pairs = sorted(found, key=lambda pair: (pair not in true, -len(found[pair])))
        return {pair: found[pair] for pair in pairs}

    def table(self) -> Table:
        """A row for each contender, and a column for each measure that applies."""
        fitted = f"CPTs are fitted with {PSEUDO_COUNT} of a case added to each cell."
        helps = {
            "arcs": "",
            "parameters": "The free numbers in the CPTs",
            "shd": "Structural Hamming distance: the edges that are not right. Lower is better.",
            "kl": f"KL divergence from the truth, in nats. Lower is better. {fitted}",
            "held-out": f"Mean log-likelihood of {self.held_out_on}. Higher is better. {fitted}",
        }
        keys = [key for key in helps if self.contest.truth or not MEASURES[key].needs_truth]
        fields = [replace(MEASURES[key].field, help=helps[key]) for key in keys]
        rows = [[spec, *(MEASURES[key].of(result) for key in keys)] for spec, result in self.results.items()]
        return Table("Measures", [Field("criterion", "Criterion"), *fields], rows)

    def __repr__(self) -> str:
        return f"<CriteriaComparison of {listing(self.results, 8)} on {counted(self.data.n_rows, 'row')}>"


@options.takes(CompareSettings)
def compare(data: Data, scores: Names = USUAL_SCORES, **settings: Any) -> Run[CriteriaComparison]:
    """Learn a graph under each of several criteria with the same search, and judge them all alike.

    Parameters
    ----------
    data
        The cases.
    scores
        The criteria, as for `score`. "pc" and "pc-rules" may take part too, and "pc:0.05" sets the
        significance level.
    **options

    Returns
    -------
    Run
        Three steps: the graphs, their measures, and each graph's score under each criterion. The last has
        ``.to_frame()``, with a row for each criterion, and ``.results`` by criterion. Each of those has
        ``.dag``, ``.network``, ``.arcs``, ``.parameters``, ``.errors`` (with ``.distance``, the SHD),
        ``.kl`` and ``.held_out``.

    Examples
    --------
    >>> import bngui
    >>> data = bngui.sample(bngui.example("sprinkler"), 2000, seed=1)
    >>> last = compare(data, ["bic", "loglik"]).finish()
    >>> last.results["bic"].errors.distance
    0
    >>> last.to_frame()[["criterion", "arcs"]]
      criterion  arcs
    0       bic     4
    1    loglik     6

    References
    ----------
    Z. Liu, B. Malone and C. Yuan (2012). Empirical evaluation of scoring functions for Bayesian network
    model selection. BMC Bioinformatics 13 (Suppl 15), S14.
    """
    rows = as_dataset(data)
    chosen = CompareSettings.of_keywords(scores=scores, **settings)
    return run_contest(chosen.subset(rows), chosen.scores, chosen.contest(rows))


def run_contest(
    data: Dataset, specs: Sequence[str], contest: Contest, earlier: CriteriaComparison | None = None
) -> Run[CriteriaComparison]:
    """`compare`, with the rules as one value.

    What `earlier` holds is not learned again, if its rows and rules were the same.
    """
    specs = checked_specs(specs, contest)
    learnable(data)  # its errors come now, not in mid-run
    if contest.truth is not None:
        check_truth(contest.truth.dag, data)
    reusable = earlier is not None and earlier.data is data and earlier.contest == contest
    return Run(_steps(data, specs, contest, earlier if reusable else None), total=3)


def _steps(
    data: Dataset, specs: Sequence[str], contest: Contest, earlier: CriteriaComparison | None
) -> Iterator[CriteriaComparison]:
    judge = Judge(data, contest)
    known = earlier.results if earlier else {}
    known_scores = earlier.scores if earlier else {}
    criteria = list(filter(is_scored, specs))

    def entry(quality: Quality) -> Entry:
        return Entry(**vars(quality), data=data)

    def learned(spec: str) -> Entry:
        return known.get(spec) or entry(judge.at_a_glance(learn(data, spec, contest)))

    def measured(glance: Entry) -> Entry:
        return glance if glance.held_out is not None else entry(judge.in_full(glance.learned))

    def scores_of(name: str) -> dict[str, float | None]:
        old = known_scores.get(name, {})
        return {
            spec: old[spec] if spec in old else _score(dags[name], data, spec, contest) for spec in criteria
        }

    results = dict(zip(specs, map_tasks(learned, specs), strict=True))
    step = CriteriaComparison(data, contest, results, judge.method)
    yield step

    results = dict(zip(specs, map_tasks(measured, results.values()), strict=True))
    step = replace(step, results=results, measured=True)
    yield step

    dags = {spec: result.dag for spec, result in results.items()}
    if contest.truth is not None and set(contest.truth.nodes) == set(data.usable().names):
        dags[TRUTH] = contest.truth.dag
    yield replace(step, scores=dict(zip(dags, map_tasks(scores_of, list(dags)), strict=True)))


def _score(dag: Dag, data: Dataset, spec: str, contest: Contest) -> float | None:
    try:
        return score(dag, data, spec, prior=contest.prior_network)
    except TooLargeError:
        return None

"""Learning a graph from data by searching for a high score."""

from collections.abc import Iterator

from bngui.algorithms.structure.gaps import FittedGraph, fit_graph
from bngui.algorithms.structure.problem import NOISE, Graph, Problem, SearchStep, dag_of, graph_of
from bngui.algorithms.structure.scorer import Scorer
from bngui.algorithms.structure.searches import SEARCHES
from bngui.algorithms.structure.settings import TIE_BREAK, SearchSettings
from bngui.algorithms.structure.walker import Walker
from bngui.core.coercion import as_dag, as_network
from bngui.core.dag import Dag
from bngui.core.errors import DataError, GraphError, TooLargeError
from bngui.core.network import Network
from bngui.core.run import Run
from bngui.core.seeds import generator
from bngui.core.wording import counted, listing, no_such
from bngui.data.coercion import Data, as_dataset
from bngui.data.dataset import Dataset
from bngui.document.constraints import Constraints

MAX_COLUMNS = 3_000
_COMPLETED_ROWS = 20_000  # about this many rows keep the noise of the draws well below any penalty


def learn_structure(
    data: Data,
    search: str = "best",
    score: str = "bic",
    *,
    seed: int | None = 0,
    prior: Network | None = None,
    start: Dag | Network | None = None,
    constraints: Constraints | None = None,
    offset: float = TIE_BREAK,
    patience: int | None = None,
    rounds: int = 10,
    completions: int | None = None,
) -> Run[SearchStep]:
    """Search for a graph over the usable columns of `data` with a high `score` (see `bngui.score`).

    The first step holds the start and the last the best graph found, each as `.dag`, `.score` and
    `.network` (see `fit`). `search` is "add-edges", "hill-climbing", "restarts", "tabu", "annealing",
    "best-first", "genetic", "chow-liu" or "best". No search can promise the highest score of all; "best"
    comes nearest.

    The search sets out from no arcs, or from those of `start` that the `constraints` allow. Each arc gets
    a random offset between 0 and `offset`, which ranks the moves but never enters a score: A → B and B → A
    often tie, and the `seed` then decides. Searches that go on past a peak stop after `patience` tries
    that bring nothing better.

    Rows with gaps are never dropped. Structural EM (Friedman, 1997) fits the current graph, draws some
    `completions` of each row from its posterior, searches on those, and repeats for at most `rounds` rounds.
    """
    data = as_dataset(data)
    prior = None if prior is None else as_network(prior, "prior")
    start = None if start is None else as_dag(start, "start")
    knowledge = constraints or Constraints()
    settings = SearchSettings(
        search, score, seed, prior, start, knowledge, offset, patience, rounds, completions
    )
    return run_search(data, settings)


def run_search(data: Dataset, settings: SearchSettings) -> Run[SearchStep]:
    """`learn_structure`, with the keywords as one value."""
    search = _Search(data, settings)
    return Run(search.on_complete_rows() if search.scorer.data.is_complete else search.by_structural_em())


def learnable(data: Dataset) -> Dataset:
    """The columns that a search takes."""
    usable = data.usable()
    if not usable.columns:
        raise DataError("The data have no column to learn from: each is empty, constant or left out.")
    if len(usable.columns) > MAX_COLUMNS:
        raise TooLargeError(
            f"The data have {len(usable.columns):,} columns, and a search takes at most {MAX_COLUMNS:,}. "
            "Leave some out."
        )
    return usable


def check_truth(truth: Dag, data: Dataset) -> None:
    """Refuse a true graph under other names, against which every arc would count as an error.

    The truth may have hidden nodes, or the table further columns. Both at once look like a renaming.
    """
    absent = [node for node in truth.nodes if node not in data.names]
    strangers = [name for name in learnable(data).names if name not in truth]
    if absent and strangers:
        raise DataError(
            f"The true network has {listing(absent, 5)}, but the table has {listing(strangers, 5)}. "
            "Give the nodes and the columns the same names."
        )


class _Search:
    def __init__(self, data: Dataset, settings: SearchSettings) -> None:
        self.settings, self.search = settings, SEARCHES[settings.search]
        self.rng = generator(settings.seed)
        self.scorer = Scorer(learnable(data), settings.score, settings.prior)
        self.constraints = _applicable(settings.constraints, data)
        self.offsets = settings.offset * self.rng.random((self.scorer.size, self.scorer.size))
        self.problem = self._problem(self.scorer)
        start = settings.start if settings.start is not None and self.search.takes_start else Dag()
        if start.nodes and not any(node in data.names for node in start.nodes):
            raise GraphError("In the start graph: " + no_such("column", start.nodes[0], data.names))
        self.start = self.problem.conformed(graph_of(start, self.problem.nodes))
        for node, parents in enumerate(self.start):
            self.scorer.check_size(node, parents)
        self.opening = _opening(start, self.start, self.problem)

    def on_complete_rows(self) -> Iterator[SearchStep]:
        walker = Walker(self.problem, self.start)
        yield walker.step(self.opening)
        yield from self._walk(walker)

    def by_structural_em(self) -> Iterator[SearchStep]:
        settings = self.settings
        draws = settings.completions or min(max(_COMPLETED_ROWS // self.scorer.data.n_rows, 2), 10)
        graph, fitted = self.start, self._fit(self.start)
        best: SearchStep | None = None
        failures = 0
        for number in range(1, settings.rounds + 1):
            completed = fitted.completed(draws, int(self.rng.integers(2**32)))
            scorer = Scorer(completed, settings.score, settings.prior)
            problem = self._problem(scorer, baseline=fitted.score - scorer.graph(graph))
            # A search that cannot delete would keep for good the false arcs of the first, crude completions.
            walker = Walker(problem, self.start if self.search.only_adds else graph)
            if best is None:
                yield (best := walker.step(f"{self.opening}; gaps filled {counted(draws, 'time')} at random"))
            elif walker.graph != graph:
                yield walker.step(f"Round {number}: start again, with the gaps filled from the last graph")
            yield from self._walk(walker)
            settled = walker.graph == graph
            graph, fitted = walker.graph, fitted if settled else self._fit(walker.graph)
            note = f"Round {number} ends: refitted by EM, and scored on the observed cells"
            yield (last := SearchStep(graph, fitted.score, note, None, problem))
            improved = last.score > best.score + NOISE or (number == 1 and not self.search.takes_start)
            best, failures = (last, 0) if improved else (best, failures + 1)
            if settled or failures == 2:
                break
        if best is not None and best.parents != graph:
            yield SearchStep(best.parents, best.score, "Back to the best round's graph", None, best.problem)

    def _walk(self, walker: Walker) -> Iterator[SearchStep]:
        return self.search.steps(walker, self.rng, self.settings.patience or self.search.patience)

    def _problem(self, scorer: Scorer, baseline: float = 0.0) -> Problem:
        return Problem(
            self.scorer.data, scorer, self.constraints, self.offsets, self.search.only_adds, baseline
        )

    def _fit(self, graph: Graph) -> FittedGraph:
        return fit_graph(dag_of(graph, self.problem.nodes), self.scorer)


def _applicable(constraints: Constraints, data: Dataset) -> Constraints:
    """Without what is said of the columns that are left out, unless it requires an arc of one."""
    left_out = {column.name: column.excluded for column in data.columns if column.excluded}
    for name in (name for arc in constraints.required for name in arc if name in left_out):
        raise DataError(f"An arc of {name} is required, but that column is left out: {left_out[name]}.")
    return constraints.within(name for name in constraints.names if name not in left_out)


def _opening(given: Dag, start: Graph, problem: Problem) -> str:
    arcs = sum(map(len, start))
    note = f"Start with {counted(arcs, 'arc') if arcs else 'no arcs'}"
    if given.arcs and (lost := len(set(given.arcs) - set(dag_of(start, problem.nodes).arcs))):
        note += f", leaving out {lost:,} that the constraints or the columns rule out"
    return note

"""The same search under many seeds, to show how much of its result is chance."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from bngui.algorithms.graph.equivalence import cpdag, structural_hamming_distance
from bngui.algorithms.structure.learn import run_search
from bngui.algorithms.structure.settings import SearchSettings
from bngui.core.dag import Dag
from bngui.core.errors import SettingError
from bngui.core.parallel import map_tasks
from bngui.core.run import Run
from bngui.data.dataset import Dataset


@dataclass(frozen=True)
class Outcome:
    """A graph, the seeds that ended in it, and a number that it shares with the graphs equivalent to it.

    `errors` is the structural Hamming distance from the truth, for a sample.
    """

    dag: Dag
    score: float
    seeds: tuple[int, ...]
    equivalence_class: int
    errors: int | None


def try_seeds(data: Dataset, settings: SearchSettings, count: int = 20) -> Run[tuple[Outcome, ...]]:
    """Run the search with `count` seeds from that of `settings` upward. Each step lists the different
    graphs so far, best first."""
    if count < 1:
        raise SettingError(f"The number of seeds must be at least 1; it cannot be {count}.")
    run_search(data, settings)  # its errors come now, not in mid-run

    def search(seed: int) -> tuple[int, Dag, float]:
        last = run_search(data, replace(settings, seed=seed)).finish()
        return seed, last.dag, last.score

    def steps() -> Iterator[tuple[Outcome, ...]]:
        found: dict[Dag, Outcome] = {}
        classes: dict[object, int] = {}
        first = settings.seed or 0
        for seed, dag, score in map_tasks(search, range(first, first + count)):
            pattern = cpdag(dag)
            key = frozenset(pattern.directed), frozenset(map(frozenset, pattern.undirected))
            errors = structural_hamming_distance(pattern, data.truth.dag) if data.truth else None
            known = found.get(dag) or Outcome(dag, score, (), classes.setdefault(key, len(classes)), errors)
            found[dag] = replace(known, seeds=(*known.seeds, seed))
            ranked = sorted(found.values(), key=lambda o: (-round(o.score, 6), -len(o.seeds)))
            numbers = list(dict.fromkeys(outcome.equivalence_class for outcome in ranked))
            yield tuple(replace(o, equivalence_class=numbers.index(o.equivalence_class) + 1) for o in ranked)

    return Run(steps(), total=count)

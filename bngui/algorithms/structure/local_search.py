"""Searches that add, delete or reverse one arc at a time.

Hill climbing takes the best move until none improves the score. It then stands on a peak, which need not
be the highest: to turn two arcs it would have to pass through a worse graph. The other searches here are
ways off such a peak. Tabu search walks downhill and may not turn back, best-first search returns to graphs
that it passed over, annealing accepts bad moves by chance, and restarts shake the graph and climb again.

References
----------
F. Glover (1989). Tabu search, part I. *ORSA Journal on Computing* 1, 190–206.

S. Kirkpatrick, C. D. Gelatt and M. P. Vecchi (1983). Optimization by simulated annealing. *Science* 220,
671–680.

D. Koller and N. Friedman (2009). *Probabilistic Graphical Models*, section 18.4.3. MIT Press.
"""

import heapq
import math
from collections import deque
from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from bngui.algorithms.structure.problem import NOISE, Graph, SearchStep
from bngui.algorithms.structure.walker import Record, Walker
from bngui.core.progress import checkpoint
from bngui.core.wording import counted

_TEMPERATURES = 50
_COLDEST = 0.2
_BATCH = 200


def climb(walker: Walker, rng: Generator, patience: int) -> Iterator[SearchStep]:
    """Take the best legal move until none improves the score."""
    while (place := walker.rank()) is not None:
        yield walker.take(place)


def tabu(walker: Walker, rng: Generator, patience: int) -> Iterator[SearchStep]:
    """Take the best move, even downhill, that touches no recently changed pair of nodes (Glover, 1989)."""
    n = walker.problem.size
    record = Record(walker)
    recent: deque[int] = deque(maxlen=2 * min(n, 30))
    while record.failures < patience:
        place = walker.rank(least=record.score - walker.score + NOISE)  # a new record overrides the tabu
        if place is None:
            ranking = (walker.gains + walker.problem.offsets).ravel()
            ranking[list(recent)] = -np.inf
            place = int(ranking.argmax())
            if ranking[place] == -np.inf:
                break
        head, tail = divmod(place, n)
        recent += [place, tail * n + head]
        yield walker.take(place, " (downhill)" if walker.gains.flat[place] < -NOISE else "")
        record.note()
    yield from record.restore()


def best_first(walker: Walker, rng: Generator, patience: int) -> Iterator[SearchStep]:
    """Expand the best graph that has been seen but not expanded, until `patience` bring nothing better."""
    record = Record(walker)
    seen = {walker.graph}
    waiting: list[tuple[float, Graph]] = []
    while record.failures < patience:
        walker.rank()
        ranking = (walker.gains + walker.problem.offsets).ravel()
        score = walker.score
        # Neighbours further down the ranking would wait longer than the search's patience.
        likely = np.argpartition(-ranking, min(patience, len(ranking) - 1))[: patience + 1]
        for place in likely[ranking[likely] > -np.inf].tolist():
            if (graph := walker.neighbour(place)) not in seen:
                seen.add(graph)
                heapq.heappush(waiting, (-(score + ranking[place]), graph))
        if not waiting:
            break
        _, graph = heapq.heappop(waiting)
        if (place := walker.move_to(graph)) is None:
            walker.jump(graph)
            yield walker.step("Jump to the best graph not yet expanded")
        else:
            yield walker.take(place)
        record.note()
        if len(waiting) > 20 * patience:
            waiting = heapq.nsmallest(10 * patience, waiting)
    yield from record.restore()


def anneal(walker: Walker, rng: Generator, patience: int) -> Iterator[SearchStep]:
    """Accept a random move that loses g with probability exp(−g / T), while T falls; then climb.

    It starts from a peak: from no arcs, the strong arcs would freeze in whichever direction came first.
    """
    walker.climb()
    yield walker.step("Climb to the first peak")
    record = Record(walker)
    n = walker.problem.size
    for temperature in np.geomspace(8 * walker.problem.arc_price, _COLDEST, _TEMPERATURES):
        proposed = accepted = 0
        while accepted < 2 * n and proposed < 50 * n:
            checkpoint()
            walker.rank()
            places = walker.random_moves(rng, _BATCH)
            passed = np.flatnonzero(
                walker.gains.ravel()[places] > -temperature * rng.exponential(size=_BATCH)
            )
            proposed += int(passed[0]) + 1 if len(passed) else _BATCH
            if len(passed):
                walker.make(int(places[passed[0]]))
                accepted += 1
                record.note()
        yield walker.step(f"Temperature {temperature:.3g}: {accepted:,} of {proposed:,} proposals accepted")
    yield from record.restore()
    yield from climb(walker, rng, patience)


def restart(walker: Walker, rng: Generator, patience: int) -> Iterator[SearchStep]:
    """Climb; then shake the best graph with random moves and climb again, until `patience` tries fail."""
    yield from climb(walker, rng, patience)
    record = Record(walker)
    tries = 0
    while record.failures < patience:
        walker.jump(record.graph)
        shaken = 0
        for place in walker.random_moves(rng, 4 * math.isqrt(4 * walker.problem.size), adding=False).tolist():
            walker.rank()
            if walker.gains.flat[place] > -np.inf:
                walker.make(place)
                shaken += 1
        walker.climb()
        tries += 1
        verdict = "a new best" if record.note() else "no better"
        yield walker.step(f"Restart {tries}, after {counted(shaken, 'random move')}: {verdict}")
    yield from record.restore()

"""Placing a classifier's nodes. Layers would put forty children of the class in one endless line."""

import math

import numpy as np

from bngui.core.dag import Dag
from bngui.core.mixed_graph import MixedGraph
from bngui.core.progress import checkpoint
from bngui.document.drawing import Point
from bngui.figures.placing.layout import laid_out

_FEW = 6
_MOST_IMPROVED = 120
_ASPECT = 1.7


def around_class(dag: Dag, target: str, cell: Point) -> dict[str, Point]:
    """The class in the middle of a honeycomb of `cell`s, and the features where their arcs are short."""
    if len(dag.nodes) <= _FEW:
        return dict(laid_out(MixedGraph.of(dag)).positions)
    spots = _honeycomb(len(dag.nodes), *cell)
    pull = np.zeros((len(dag.nodes), len(dag.nodes)))
    for tail, head in dag.arcs:
        pull[dag.index(tail), dag.index(head)] = 0.3 if target in (tail, head) else 1
    # Spot 0 is the middle, and stays with the class.
    order = np.array([dag.index(target), *(i for i in dag.order_indices if dag.nodes[i] != target)])
    if len(order) <= _MOST_IMPROVED:
        order = order[_improved((pull + pull.T)[np.ix_(order, order)], spots)]
    return {dag.nodes[node]: (float(x), float(y)) for node, (x, y) in zip(order, spots, strict=True)}


def _honeycomb(count: int, width: float, height: float) -> np.ndarray:
    reach = math.isqrt(count) + 2
    steps = range(-reach, reach + 1)
    spots = np.array([((i + j % 2 / 2) * width, j * height) for j in steps for i in steps])
    return spots[np.argsort(np.hypot(spots[:, 0] / _ASPECT, spots[:, 1]), kind="stable")[:count]]


def _improved(pull: np.ndarray, spots: np.ndarray) -> np.ndarray:
    """Which node goes to each spot, by annealed swaps that shorten the arcs."""
    lengths = np.linalg.norm(spots[:, None] - spots, axis=2)
    lengths = (lengths / lengths[0, 1]) ** 1.5
    order = np.arange(len(spots))
    rng = np.random.default_rng(0)
    for heat in np.geomspace(2, 0.02, 40):
        checkpoint()
        for spot in range(1, len(spots)):
            pulls = pull[order[spot], order]
            held = pull[np.ix_(order, order)]
            now = (held * lengths).sum(axis=1)
            change = lengths @ pulls + held @ lengths[spot] - now[spot] - now + 2 * pulls * lengths[spot]
            other = 1 + int(np.argmin((change - heat * rng.gumbel(size=len(spots)))[1:]))
            order[[spot, other]] = order[[other, spot]]
    return order

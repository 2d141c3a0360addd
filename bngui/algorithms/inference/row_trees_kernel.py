"""Planning and propagating one row after another, without a return to Python between them."""

import numpy as np

from bngui.algorithms.inference.layout import HOME, UNUSED
from bngui.algorithms.inference.plan_kernel import assemble, eliminate
from bngui.algorithms.inference.propagation_kernel import ROWS_AND_REQUEST, propagate
from bngui.algorithms.kernel import kernel, reads
from bngui.core.arrays import Floats, Ints


@kernel(reads("int64", 2), reads("int64"), reads("int64"), "float64", *ROWS_AND_REQUEST)
def propagate_alone(
    scopes: Ints, members: Ints, states: Ints, bound: float,
    cpts: Floats, codes: Ints, log_p: Floats,
    soft: Floats, weights: Floats, maximise: bool, seed: int, wanted: Ints,
    posteriors: Floats, counts: Floats, draws: Ints,
) -> None:  # fmt: skip
    """As `propagate`. A row whose tree would pass `bound` cells is skipped, its `log_p` NaN."""
    n, stretch = len(states), len(posteriors) // len(log_p)
    free, nodes, ones = np.empty(n, np.int64), np.empty(n, np.int64), np.full(n, 1.0)
    cells, drawn = np.empty((n, 1), np.int16), np.empty((len(draws), n, 1), np.int16)
    for row in range(len(log_p)):
        gaps = 0
        for node in range(n):
            cells[node, 0] = codes[node, row]
            free[node] = states[node] if codes[node, row] < 0 and scopes[node, HOME] != UNUSED else 1
            if free[node] > 1:
                nodes[gaps] = node
                gaps += 1
            for draw in range(len(draws)):
                drawn[draw, node, 0] = codes[node, row]
        links, order = np.zeros((n, n // 64 + 1), np.int64), nodes[:gaps]
        if eliminate(scopes, members, free, ones, ones, 1e-9, bound, links, order) > bound:
            log_p[row] = np.nan
            continue
        tables, all_members = assemble(scopes, members, free, links, order)
        propagate(
            tables, all_members, states, free, 1, cpts, cells, log_p[row : row + 1],
            soft, weights[row : row + 1], maximise, seed + row * len(draws), wanted,
            posteriors[row * stretch : (row + 1) * stretch], counts, drawn,
        )  # fmt: skip
        for draw in range(len(draws)):
            for node in range(n):
                draws[draw, node, row] = drawn[draw, node, 0]

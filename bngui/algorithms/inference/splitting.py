"""Answering for many nodes with several small trees, where one tree for all of them would be huge.

A node's posterior depends only on its own ancestors and those of the findings. Marrying the parents of
every other node is what makes the whole tree large.
"""

from collections.abc import Sequence

import numpy as np

from bngui.algorithms.inference.flat import Structure
from bngui.algorithms.inference.plan import MAX_WORKSPACE_CELLS, Plan, plan_for
from bngui.core.arrays import Bools
from bngui.core.progress import checkpoint

_PLANNING_CELLS_PER_NODE = 4_000  # a tree no larger than this is quicker to propagate than to split


def plans_covering(
    structure: Structure, targets: Sequence[int], found: Sequence[int], observed: Bools
) -> list[Plan]:
    """Plans that each hold the findings' nodes, `found`, and that between them hold all `targets`."""
    base = structure.ancestral(found)
    needed = structure.ancestral(targets)
    whole = plan_for(structure, base | needed, observed, uses=0)
    if _is_cheap(whole, base | needed):
        return [whole]
    has_child = structure.mask(above for node in np.flatnonzero(needed) for above in structure.parents[node])
    ends = np.flatnonzero(needed & ~has_child & ~base).tolist()

    def ancestry(node: int) -> bytes:
        checkpoint()
        return np.packbits(structure.ancestral([node])).tobytes()

    def cheapest(nodes: list[int]) -> tuple[list[Bools], float]:
        active = base | structure.ancestral(nodes)
        together = plan_for(structure, active, observed, uses=0)
        if len(nodes) > 1 and not _is_cheap(together, active):
            left, left_cells = cheapest(nodes[: len(nodes) // 2])
            if left_cells < together.cells or MAX_WORKSPACE_CELLS < together.cells < np.inf:
                right, right_cells = cheapest(nodes[len(nodes) // 2 :])
                if left_cells + right_cells < together.cells or together.cells > MAX_WORKSPACE_CELLS:
                    return left + right, left_cells + right_cells
        return [active], together.cells

    # Neighbours in this order share many ancestors, so that halving the list keeps them together.
    parts, _ = cheapest(sorted(ends, key=ancestry))
    return [plan_for(structure, active, observed) for active in parts]


def _is_cheap(plan: Plan, active: Bools) -> bool:
    return plan.cells <= min(_PLANNING_CELLS_PER_NODE * int(active.sum()), MAX_WORKSPACE_CELLS / 10)

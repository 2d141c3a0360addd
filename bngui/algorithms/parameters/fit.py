"""The tables that fit some data, in one call."""

from bngui.algorithms.parameters.em import em
from bngui.core.dag import Dag
from bngui.core.network import Network
from bngui.data.dataset import Dataset


def fit(
    model: Network | Dag,
    data: Dataset,
    *,
    pseudo_count: float = 0.0,
    seed: int | None = 0,
    max_steps: int = 100,
    tolerance: float = 1e-4,
) -> Network:
    """Count complete data, or run `em` on data with gaps. A bare graph takes its states from the data."""
    run = em(model, data, seed=seed, max_steps=max_steps, tolerance=tolerance, pseudo_count=pseudo_count)
    return run.finish().network

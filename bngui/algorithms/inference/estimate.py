"""What any propagator says about one case."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from bngui.algorithms.inference.flat import Structure
from bngui.algorithms.inference.junction_tree import answerable, require_answerable
from bngui.core.arrays import Floats
from bngui.core.evidence import Findings
from bngui.core.network import Network


@dataclass(frozen=True)
class Estimate:
    """Posteriors, and ln P(findings). `caveat` is empty if they are exact, and otherwise says why not."""

    marginals: Mapping[str, Floats]
    log_probability: float
    caveat: str = ""

    def errors(self, exact: "Estimate") -> dict[str, float]:
        """For each node, the largest difference in one probability; the worst node first."""
        gaps = {node: float(np.abs(p - exact.marginals[node]).max()) for node, p in self.marginals.items()}
        return dict(sorted(gaps.items(), key=lambda pair: -pair[1]))


def tabled_part(network: Network, findings: Findings) -> Network:
    """The network without the nodes that cannot be answered, on which there must be no finding."""
    nodes = answerable(network)
    if nodes is network.nodes:
        return network
    require_answerable(network, list(findings) if nodes else network.nodes)
    return network.with_graph(network.dag.subgraph(nodes))


def marginals_from(network: Network, structure: Structure, counts: Floats) -> dict[str, Floats]:
    """Each node's distribution, from flat family counts."""
    tables = structure.split_cpts(network, counts).items()
    return {node: table.reshape(-1, table.shape[-1]).sum(axis=0) / table.sum() for node, table in tables}

"""A network's nodes as JSON values, for the `.bngui` file and for the properties of other formats."""

import math
from typing import cast

import msgspec

from bngui.core.dag import Dag
from bngui.core.errors import NetworkError
from bngui.core.gates import Deterministic, Gate, Levels, NoisyMax, Row
from bngui.core.intervals import Closed, Intervals
from bngui.core.network import DEFAULT_STATES, Network
from bngui.core.node import Node, Rule


class _Plain(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    pass


class PlainIntervals(_Plain):
    """JSON has no infinity, so an open end is null; as are the bounds of a state with no numbers."""

    bounds: list[tuple[float | None, float | None] | None]
    closed: Closed = "right"
    data_range: tuple[float, float] | None = None
    data_moments: tuple[tuple[float, float] | None, ...] = ()

    @classmethod
    def of(cls, intervals: Intervals) -> "PlainIntervals":
        bounds = [(_finite(pair[0]), _finite(pair[1])) if pair else None for pair in intervals.bounds]
        return cls(bounds, intervals.closed, intervals.data_range, intervals.data_moments)

    def named(self, states: tuple[str, ...]) -> Intervals:
        bounds = tuple(
            (_bound_or(pair[0], -math.inf), _bound_or(pair[1], math.inf)) if pair else None
            for pair in self.bounds
        )
        return Intervals(states, bounds, self.closed, self.data_range, self.data_moments)


class _NoisyMax(_Plain, tag="noisy-max"):
    causes: tuple[tuple[Row, ...], ...]
    leak: Row
    levels: Levels = ()


class _Deterministic(_Plain, tag="deterministic"):
    function: str
    parent_levels: tuple[Levels, ...]
    levels: Levels


PlainGate = _NoisyMax | _Deterministic


class PlainNode(_Plain):
    """`table` has a row for each configuration of the parents, the last parent fastest."""

    name: str
    latent: bool = False
    states: tuple[str, ...] | None = None
    intervals: PlainIntervals | None = None
    parents: tuple[str, ...] = ()
    table: list[list[float]] | None = None
    gate: PlainGate | None = None


def plain_gate(gate: Gate) -> PlainGate:
    if isinstance(gate, NoisyMax):
        return _NoisyMax(gate.causes, gate.leak, gate.levels)
    return _Deterministic(gate.function, gate.parent_levels, gate.levels)


def gate_of(plain: PlainGate) -> Gate:
    if isinstance(plain, _NoisyMax):
        return NoisyMax(plain.causes, plain.leak, plain.levels)
    return Deterministic(plain.function, plain.parent_levels, plain.levels)


def plain_nodes(network: Network) -> list[PlainNode]:
    """A gate is saved without the table that follows from it."""
    nodes = []
    for node in map(network.node, network.nodes):
        plain = PlainNode(node.name, node.latent, node.states, parents=network.dag.parents(node.name))
        if node.intervals:
            plain.intervals = PlainIntervals.of(node.intervals)
        if node.gate:
            plain.gate = plain_gate(node.gate)
        elif network.has_cpt(node.name):
            plain.table = network.cpt(node.name).reshape(-1, len(node.states)).tolist()
        nodes.append(plain)
    return nodes


def network_of(nodes: list[PlainNode]) -> Network:
    """The inverse of `plain_nodes`."""
    arcs = [(parent, node.name) for node in nodes for parent in node.parents]
    dag = Dag([node.name for node in nodes], arcs, [node.name for node in nodes if node.latent])
    return Network(Dag()).with_nodes(map(_node_of, nodes), dag)


def _node_of(plain: PlainNode) -> Node:
    states = DEFAULT_STATES if plain.states is None else plain.states
    if plain.gate and plain.table:
        raise NetworkError(f"{plain.name} has both a gate and a table. Remove one of them.")
    try:
        domain = plain.intervals.named(states) if plain.intervals else states
        # The rows are checked, and made an array, when the node joins its network.
        rule = gate_of(plain.gate) if plain.gate else cast(Rule, plain.table)
    except NetworkError as error:
        raise NetworkError(f"In {plain.name}: {error}") from None
    return Node(plain.name, domain, rule)


def _finite(bound: float) -> float | None:
    return bound if math.isfinite(bound) else None


def _bound_or(bound: float | None, open_end: float) -> float:
    return open_end if bound is None else bound

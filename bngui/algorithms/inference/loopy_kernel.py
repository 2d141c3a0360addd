"""Sum-product messages on the factor graph, repeated until they settle.

A node's messages are kept as a sum of logarithms and a count of zeros, so that any one of them can be taken
out again and a node with thousands of children does not underflow.
"""

import numpy as np

from bngui.algorithms.inference.layout import AT, FIRST, LAST
from bngui.algorithms.kernel import kernel, lean_helper, reads, writes
from bngui.core.arrays import Floats, Ints

Graph = tuple[Ints, Ints, Ints, Ints]
"""Scopes, members, states, and where the message to each member of each family starts."""
Messages = tuple[Floats, Floats, Floats, Ints, Floats, Floats]
"""By message: its values and their logarithms. By state: logarithms and zeros. Scratch: inward, outward."""

_TOLERANCE = 1e-7
_UNDAMPED_SWEEPS = 20
_MOST_MEMBERS = 64


@lean_helper
def _inward(graph: Graph, messages: Messages, edge: int, leave_out: np.bool_) -> float:
    """What a family's member has heard, perhaps from all but that family. Returns its log-scale."""
    scopes, members, states, starts = graph
    sent, log_sent, logs, zeros, inward, _ = messages
    node, start, most = members[edge], starts[edge], -np.inf
    at = scopes[len(states) + node, AT]
    for state in range(states[node]):
        own_zero = leave_out and sent[start + state] == 0.0
        value = logs[at + state] - (log_sent[start + state] if leave_out else 0.0)
        inward[start + state] = value if zeros[at + state] == own_zero else -np.inf
        most = max(most, inward[start + state])
    for state in range(states[node]):
        inward[start + state] = np.exp(inward[start + state] - most) if most > -np.inf else 0.0
    return most


@lean_helper
def _visit(
    graph: Graph, messages: Messages, cpts: Floats, row: Ints, family: int, open_: Ints, counts: Floats,
    share: float,
) -> tuple[int, float, float]:  # fmt: skip
    """Multiply a CPT by what its open members have heard, adding `share` of each cell to `counts`.

    Lists those members in `open_` as (edge, stride, state). Returns how many, the sum, and its log-scale.
    """
    scopes, members, states, starts = graph
    inward, outward = messages[4], messages[5]
    count, cell, stride, log_scale = 0, scopes[family, AT], 1, 0.0
    for edge in range(scopes[family, LAST] - 1, scopes[family, FIRST] - 1, -1):
        if row[members[edge]] >= 0:
            cell += stride * row[members[edge]]
        else:
            open_[count, 0], open_[count, 1], open_[count, 2] = edge, stride, 0
            count += 1
            log_scale += _inward(graph, messages, edge, np.True_)
            for i in range(starts[edge], starts[edge + 1]):
                outward[i] = 0.0
        stride *= states[members[edge]]
    total = 0.0
    while True:
        whole, silent = cpts[cell], -1  # a member that has heard 0 still gets the product of the others
        for k in range(count):
            heard = inward[starts[open_[k, 0]] + open_[k, 2]]
            if heard > 1e-150:
                whole *= heard
            else:
                silent = k if silent == -1 else count
        for k in range(count):
            i = starts[open_[k, 0]] + open_[k, 2]
            outward[i] += whole / inward[i] if silent == -1 else whole if silent == k else 0.0
        if silent == -1:
            total += whole
            counts[cell] += share * whole
        for k in range(count):
            open_[k, 2] += 1
            cell += open_[k, 1]
            if open_[k, 2] < states[members[open_[k, 0]]]:
                break
            cell -= open_[k, 1] * open_[k, 2]
            open_[k, 2] = 0
        else:
            return count, total, log_scale


@lean_helper
def _send(graph: Graph, messages: Messages, edge: int, damping: float) -> float:
    """Replace a message by the one in `outward`, and return the largest change."""
    scopes, members, states, starts = graph
    sent, log_sent, logs, zeros, _, outward = messages
    total, change, at = 0.0, 0.0, scopes[len(states) + members[edge], AT] - starts[edge]
    for i in range(starts[edge], starts[edge + 1]):
        total += outward[i]
    for i in range(starts[edge], starts[edge + 1]):
        value = (1 - damping) * outward[i] / total + damping * sent[i] if outward[i] > 0.0 else 0.0
        logarithm = np.log(value) if value > 0.0 else 0.0
        change = max(change, abs(value - sent[i]))
        logs[at + i] += logarithm - log_sent[i]
        zeros[at + i] += int(value == 0.0) - int(sent[i] == 0.0)
        sent[i], log_sent[i] = value, logarithm
    return change


@kernel(
    reads("int64", 2), reads("int64"), reads("int64"), reads("int64"), reads("int64"), reads("float64"),
    reads("float64"), reads("int16", 2), reads("float64"), "int64", writes("float64"), writes("float64"),
)  # fmt: skip
def settle(
    scopes: Ints, members: Ints, states: Ints, starts: Ints, order: Ints, cpts: Floats,
    soft: Floats, rows: Ints, weights: Floats, most_sweeps: int, counts: Floats, log_p: Floats,
) -> int:  # fmt: skip
    """Add each of `rows`' family beliefs to `counts`, and write the Bethe estimate of its `log_p`.

    Returns the most sweeps that a row took, or one more than `most_sweeps` if one never settled.
    """
    n, size, longest = len(states), starts[-1], 0
    graph, open_ = (scopes, members, states, starts), np.empty((_MOST_MEMBERS, 3), np.int64)
    sent, log_sent, logs, zeros = (
        np.empty(size),
        np.empty(size),
        np.empty(len(soft)),
        np.empty(len(soft), np.int64),
    )
    messages, sums = (sent, log_sent, logs, zeros, np.empty(size), np.empty(size)), np.empty(n)
    for r in range(len(rows)):
        row = rows[r]
        for i in range(size):
            sent[i], log_sent[i] = 1.0, 0.0
        for i in range(len(soft)):
            logs[i], zeros[i] = np.log(soft[i]) if soft[i] > 0.0 else 0.0, soft[i] == 0.0
        sweeps, change = 0, np.inf
        while change > _TOLERANCE and sweeps < most_sweeps:
            change = 0.0
            for place in range(-n, n):  # down the graph, and up again
                family = order[place] if place < 0 else order[n - 1 - place]
                for k in range(_visit(graph, messages, cpts, row, family, open_, counts, 0.0)[0]):
                    damping = 0.5 if sweeps >= _UNDAMPED_SWEEPS else 0.0
                    change = max(change, _send(graph, messages, open_[k, 0], damping))
            sweeps += 1
        longest = max(longest, sweeps + (change > _TOLERANCE))
        bethe = 0.0
        for family in range(n):
            count, sums[family], log_scale = _visit(graph, messages, cpts, row, family, open_, counts, 0.0)
            bethe += np.log(sums[family]) + log_scale
            for k in range(count):  # a node is counted once for each of its families, which is too often
                edge, total = open_[k, 0], 0.0
                if members[edge] != family and bethe > -np.inf:
                    log_scale = _inward(graph, messages, edge, np.False_)
                    for i in range(starts[edge], starts[edge + 1]):
                        total += messages[4][i]
                    bethe = bethe - np.log(total) - log_scale if total > 0.0 else -np.inf
        log_p[r] = bethe
        for family in range(n if bethe > -np.inf else 0):
            _visit(graph, messages, cpts, row, family, open_, counts, weights[r] / sums[family])
    return longest

"""Sum-product messages on the factor graph, repeated until they converge.

Messages are kept as logarithms, so that an unlikely state never rounds to an impossible one. What a node has
heard is a sum of logarithms and a count of zeros, from which any one message can be taken out again.
A family is multiplied out in plain numbers, which is quick, unless a product could underflow.
"""

import numpy as np

from bngui.algorithms.inference.layout import AT, FIRST, LAST
from bngui.algorithms.kernel import helper, kernel, lean_helper, reads, writes
from bngui.core.arrays import Floats, Ints

Graph = tuple[Ints, Ints, Ints, Ints, Floats]
"""Scopes, members, states, where the message to each member of each family starts, and the logarithm of each
CPT's smallest entry above 0."""
Messages = tuple[Floats, Floats, Floats, Ints, Floats, Floats]
"""By message: its values and their logarithms. By state: logarithms and zeros. Scratch: inward, outward."""

_TOLERANCE = 1e-7
_UNDAMPED_SWEEPS = 20
_MOST_MEMBERS = 64
_LOG_SAFE = -600.0  # a product above e to this power is a normal float
_LOG_FLOOR = -1e6  # round a loop of certainties, a message's logarithm doubles with every sweep
_FAINT = 1e-6  # a smaller entry can change a thousandfold within the tolerance


@lean_helper
def _finite(logarithm: float) -> float:
    """A message's part in a sum of logarithms. Zeros are counted apart."""
    return logarithm if logarithm > -np.inf else 0.0


@lean_helper
def _plus(a: float, b: float, in_logs: bool) -> float:
    return np.logaddexp(a, b) if in_logs else a + b


@lean_helper
def _inward(graph: Graph, messages: Messages, edge: int, leave_out: np.bool_) -> tuple[float, float]:
    """What a family's member has heard, perhaps from all but that family, as logarithms whose largest is 0.

    Returns the log-scale that was taken out, and the smallest finite logarithm that is left.
    """
    scopes, members, states, starts, _ = graph
    _, log_sent, logs, zeros, inward, _ = messages
    node = members[edge]
    start = starts[edge]
    at = scopes[len(states) + node, AT]
    most = -np.inf
    least = np.inf
    for state in range(states[node]):
        own = log_sent[start + state] if leave_out else 0.0
        inward[start + state] = -np.inf
        if zeros[at + state] == (own == -np.inf):
            inward[start + state] = logs[at + state] - _finite(own)
            most = max(most, inward[start + state])
            least = min(least, inward[start + state])
    if most == -np.inf:
        return most, 0.0
    for state in range(states[node]):
        inward[start + state] -= most
    return most, least - most


@lean_helper
def _visit(
    graph: Graph, messages: Messages, cpts: Floats, row: Ints, family: int, open_: Ints, counts: Floats,
    weight: float, log_sum: float,
) -> tuple[int, bool, float, float]:  # fmt: skip
    """Multiply a CPT by what its open members have heard, and sum for each of them into `outward`.

    Shares `weight` among the cells of `counts`, given the `log_sum` that an earlier visit returned. Lists
    the open members in `open_` as (edge, stride, state). Returns how many there are, whether `outward` holds
    logarithms, the logarithm of the sum, and its log-scale.
    """
    scopes, members, states, starts, log_smallest = graph
    inward, outward = messages[4], messages[5]
    count, cell, stride, log_scale = 0, scopes[family, AT], 1, 0.0
    log_faintest = log_smallest[family]
    for edge in range(scopes[family, LAST] - 1, scopes[family, FIRST] - 1, -1):
        if row[members[edge]] >= 0:
            cell += stride * row[members[edge]]
        else:
            open_[count, 0], open_[count, 1], open_[count, 2] = edge, stride, 0
            count += 1
            most, least = _inward(graph, messages, edge, np.True_)
            log_scale += most
            log_faintest += least
        stride *= states[members[edge]]
    in_logs = log_faintest < _LOG_SAFE
    zero = -np.inf if in_logs else 0.0
    for k in range(count):
        for i in range(starts[open_[k, 0]], starts[open_[k, 0] + 1]):
            outward[i] = zero
            inward[i] = inward[i] if in_logs else np.exp(inward[i])
    share = weight * np.exp(-log_sum) if weight and not in_logs else 0.0
    total = zero
    while True:
        whole = np.log(cpts[cell]) if in_logs else cpts[cell]
        silent = -1  # a member that has heard 0 still gets the product of the others
        for k in range(count):
            heard = inward[starts[open_[k, 0]] + open_[k, 2]]
            if heard > zero:
                whole = whole + heard if in_logs else whole * heard
            else:
                silent = k if silent == -1 else count
        if silent == -1:
            for k in range(count):
                i = starts[open_[k, 0]] + open_[k, 2]
                outward[i] = _plus(outward[i], whole - inward[i] if in_logs else whole / inward[i], in_logs)
            total = _plus(total, whole, in_logs)
            if weight:
                counts[cell] += weight * np.exp(whole - log_sum) if in_logs else share * whole
        elif silent < count:
            i = starts[open_[silent, 0]] + open_[silent, 2]
            outward[i] = _plus(outward[i], whole, in_logs)
        for k in range(count):
            open_[k, 2] += 1
            cell += open_[k, 1]
            if open_[k, 2] < states[members[open_[k, 0]]]:
                break
            cell -= open_[k, 1] * open_[k, 2]
            open_[k, 2] = 0
        else:
            return count, in_logs, total if in_logs else np.log(total), log_scale


@lean_helper
def _send(graph: Graph, messages: Messages, edge: int, in_logs: bool, damped: bool) -> float:
    """Replace a message by the one in `outward`, and return the largest change."""
    scopes, members, states, starts, _ = graph
    sent, log_sent, logs, zeros, _, outward = messages
    at = scopes[len(states) + members[edge], AT] - starts[edge]
    zero = -np.inf if in_logs else 0.0
    total = zero
    for i in range(starts[edge], starts[edge + 1]):
        total = _plus(total, outward[i], in_logs)
    change = 0.0
    for i in range(starts[edge], starts[edge + 1]):
        if outward[i] == zero:
            value = 0.0
            logarithm = -np.inf
        elif in_logs:
            logarithm = max(outward[i] - total, _LOG_FLOOR)
            logarithm = np.logaddexp(logarithm, log_sent[i]) - np.log(2.0) if damped else logarithm
            value = np.exp(logarithm)
        else:
            value = (outward[i] / total + sent[i]) / 2 if damped else outward[i] / total
            logarithm = np.log(value)
        change = max(change, abs(value - sent[i]))
        if value < _FAINT and not damped and abs(_finite(logarithm) - _finite(log_sent[i])) > 0.01:
            change = 1.0
        logs[at + i] += _finite(logarithm) - _finite(log_sent[i])
        zeros[at + i] += int(logarithm == -np.inf) - int(log_sent[i] == -np.inf)
        sent[i] = value
        log_sent[i] = logarithm
    return change


@helper
def _log_smallest(scopes: Ints, cpts: Floats, families: int) -> Floats:
    """The logarithm of each CPT's smallest entry above 0."""
    logarithms = np.empty(families)
    for family in range(families):
        smallest = 1.0
        for cell in range(scopes[family, AT], scopes[family + 1, AT] if family + 1 < families else len(cpts)):
            if 0.0 < cpts[cell] < smallest:
                smallest = cpts[cell]
        logarithms[family] = np.log(smallest)
    return logarithms


@kernel(
    reads("int64", 2), reads("int64"), reads("int64"), reads("int64"), reads("int64"), reads("float64"),
    reads("float64"), reads("int16", 2), reads("float64"), "int64", writes("float64"), writes("float64"),
)  # fmt: skip
def propagate_loopily(
    scopes: Ints, members: Ints, states: Ints, starts: Ints, order: Ints, cpts: Floats,
    soft: Floats, rows: Ints, weights: Floats, most_sweeps: int, counts: Floats, log_p: Floats,
) -> int:  # fmt: skip
    """Add each of `rows`' family beliefs to `counts`, and write the Bethe estimate of its `log_p`.

    Returns the most sweeps that a row took, or one more than `most_sweeps` if one never converged.
    """
    n, size, longest = len(states), starts[-1], 0
    graph = (scopes, members, states, starts, _log_smallest(scopes, cpts, n))
    open_ = np.empty((_MOST_MEMBERS, 3), np.int64)
    sent, log_sent, logs, zeros = (
        np.empty(size),
        np.empty(size),
        np.empty(len(soft)),
        np.empty(len(soft), np.int64),
    )
    messages = (sent, log_sent, logs, zeros, np.empty(size), np.empty(size))
    log_sums = np.empty(n)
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
                count, in_logs, _, _ = _visit(graph, messages, cpts, row, family, open_, counts, 0.0, 0.0)
                for k in range(count):
                    moved = _send(graph, messages, open_[k, 0], in_logs, sweeps >= _UNDAMPED_SWEEPS)
                    change = max(change, moved)
            sweeps += 1
        longest = max(longest, sweeps + (change > _TOLERANCE))
        bethe = 0.0
        for family in range(n):
            count, _, log_sum, log_scale = _visit(graph, messages, cpts, row, family, open_, counts, 0.0, 0.0)
            log_sums[family] = log_sum
            bethe += log_sum + log_scale
            for k in range(count):  # a node is counted once for each of its families, which is too often
                edge, total = open_[k, 0], 0.0
                if members[edge] != family and bethe > -np.inf:
                    log_scale, _ = _inward(graph, messages, edge, np.False_)
                    for i in range(starts[edge], starts[edge + 1]):
                        total += np.exp(messages[4][i])
                    bethe = bethe - np.log(total) - log_scale if total > 0.0 else -np.inf
        log_p[r] = bethe
        for family in range(n if bethe > -np.inf else 0):
            _visit(graph, messages, cpts, row, family, open_, counts, weights[r], log_sums[family])
    return longest

"""Layered layout: parents above children, with few crossings, and room for each node's size.

This is Sugiyama's method. Put each node in a layer below its parents. Give an arc a bend in every layer that
it passes, so that all pieces join neighbouring layers. Reorder each layer to lessen the crossings. The
library `fast_sugiyama` does that much.

Our nodes differ in width, so the places along a layer are found here. Each node wants to stand at the mean of
its neighbours, but must keep its order and its distance. Once the least distances are subtracted, that asks
for the nearest sequence that never falls, which is isotonic regression.

Examples
--------
>>> centres = layered_layout({"rain": (80, 40), "wet": (80, 40)}, [("rain", "wet")])
>>> centres["rain"][1] < centres["wet"][1]
True

References
----------
Sugiyama, K., Tagawa, S. and Toda, M. (1981). Methods for visual understanding of hierarchical system
structures. *IEEE Transactions on Systems, Man, and Cybernetics* 11, 109–125.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise

from bngui.core.dag import Arc
from bngui.core.progress import checkpoint
from bngui.document.drawing import Point

Size = tuple[float, float]

_GAP_ACROSS = 26.0
_GAP_DOWN = 50.0
_GAP_BETWEEN_PARTS = 56.0
_PAGE_ASPECT = 1.5
_SWEEPS = 12
# The library bends an arc at each layer that it crosses, and cannot be cancelled. Past this many bends, a
# graph gets plain layers instead, in which its arcs may cross more often.
_MOST_BENDS = 50_000


def layered_layout(sizes: Mapping[str, Size], arcs: Sequence[Arc]) -> dict[str, Point]:
    """Centres for the nodes of `sizes`. The arcs may hold cycles."""
    names = list(sizes)
    index = {name: i for i, name in enumerate(names)}
    # The library aborts the process on a self-loop, and is repeatable only with integer ids.
    by_pair = {frozenset((tail, head)): (index[tail], index[head]) for tail, head in arcs if tail != head}
    links = list(by_pair.values())
    size_of = dict(enumerate(sizes.values()))
    parts = [_spaced(layers, edges, size_of) for layers, edges in _ordered_layers(links, len(names))]
    linked = {i for link in links for i in link}
    parts += [{i: (0.0, 0.0)} for i in size_of if i not in linked]
    centres = _packed(parts, size_of)
    return {name: (float(round(centres[i][0])), float(round(centres[i][1]))) for name, i in index.items()}


def _ordered_layers(
    links: list[tuple[int, int]], count: int
) -> list[tuple[list[list[int]], list[tuple[int, int]]]]:
    """For each connected part, its layers from the top, and its edges. Ids from `count` up are bends."""
    if not links:
        return []
    depths = _depths(links)
    if sum(abs(depths[head] - depths[tail]) for tail, head in links) > _MOST_BENDS:
        layers: list[list[int]] = [[] for _ in range(max(depths.values()) + 1)]
        for i, depth in depths.items():
            layers[depth].append(i)
        return [(layers, links)]
    from fast_sugiyama import from_edges

    # The library numbers bends after the nodes that it sees, so the ids that it gets must have no gaps.
    real = sorted({i for link in links for i in link})
    dense = {i: place for place, i in enumerate(real)}

    def original(place: object) -> int:
        assert isinstance(place, int)
        return real[place] if place < len(real) else count + place

    checkpoint()
    parts = []
    layouts = from_edges(
        [(dense[a], dense[b]) for a, b in links],
        dummy_vertices=True,
        # The library holds the GIL, so large graphs get its quicker methods.
        ranking_type="minimize" if len(links) < 700 else "up",
        transpose=len(links) < 400,
        check_layout=False,
    )
    for positions, _, _, edges in layouts:
        rows = defaultdict(list)
        for place, (_, y) in sorted(positions, key=lambda entry: entry[1][0]):
            rows[y].append(original(place))
        layers = [rows[y] for y in sorted(rows, reverse=True)]
        parts.append((layers, [(original(a), original(b)) for a, b in edges or ()]))
    return parts


def _depths(links: list[tuple[int, int]]) -> dict[int, int]:
    """The length of the longest path down to each node. A cycle is entered at any of its nodes."""
    children = defaultdict(list)
    for tail, head in links:
        children[tail].append(head)
    waiting = Counter(head for _, head in links)
    depths = {i: 0 for link in links for i in link}
    done = set()
    for start in sorted(depths, key=lambda i: i in waiting):  # the roots first
        ready = [] if start in done else [start]
        for here in ready:
            done.add(here)
            for child in children[here]:
                if child not in done:
                    depths[child] = max(depths[child], depths[here] + 1)
                    waiting[child] -= 1
                    if not waiting[child]:
                        ready.append(child)
    return depths


def _spaced(
    layers: list[list[int]], edges: list[tuple[int, int]], sizes: Mapping[int, Size]
) -> dict[int, Point]:
    """Keep each layer's order, and pull each node as near to its neighbours as the others allow."""
    neighbours = defaultdict(list)
    for a, b in edges:
        neighbours[a].append(b)
        neighbours[b].append(a)

    def room(i: int) -> float:
        return sizes[i][0] + _GAP_ACROSS if i in sizes else 14.0

    # How far each node lies from the first of its layer when they stand as close as they may.
    offsets = [[0.0, *accumulate((room(a) + room(b)) / 2 for a, b in pairwise(layer))] for layer in layers]
    rows = list(zip(layers, offsets, strict=True))
    x = {}
    for layer, row in rows:
        for i, offset in zip(layer, row, strict=True):
            x[i] = offset - row[-1] / 2  # each layer starts out centred
    half_width = max(row[-1] for row in offsets) / 2 + 60
    for sweep in range(_SWEEPS):
        checkpoint()
        for layer, row in rows if sweep % 2 else reversed(rows):
            wanted = [sum([x[n] for n in neighbours[i]]) / len(neighbours[i]) for i in layer]
            shifts = _isotonic([target - offset for target, offset in zip(wanted, row, strict=True)])
            for i, offset, shift in zip(layer, row, shifts, strict=True):
                x[i] = offset + min(max(shift, -half_width), half_width - row[-1])
    heights = [max((sizes[i][1] for i in layer if i in sizes), default=0.0) for layer in layers]
    # A very wide graph gets more room between its layers, or its arcs would lie almost flat.
    gap = min(max(_GAP_DOWN, (2 * half_width / 2.6 - sum(heights)) / len(layers)), 900)
    ys = [0.0, *accumulate((above + below) / 2 + gap for above, below in pairwise(heights))]
    # A tall one uses the width that it leaves free.
    tallness = ys[-1] / (2 * half_width)
    stretch = min(max(tallness, 1), 1.35)
    return {i: (x[i] * stretch, y) for layer, y in zip(layers, ys, strict=True) for i in layer if i in sizes}


def _isotonic(values: list[float]) -> list[float]:
    """The nearest sequence that never falls, by pooling adjacent violators.

    >>> _isotonic([1.0, 4.0, 2.0, 5.0])
    [1.0, 3.0, 3.0, 5.0]
    """
    pools: list[tuple[float, int]] = []
    for value in values:
        total = value
        count = 1
        while pools and pools[-1][0] / pools[-1][1] > total / count:
            earlier_total, earlier_count = pools.pop()
            total = total + earlier_total
            count = count + earlier_count
        pools.append((total, count))
    return [total / count for total, count in pools for _ in range(count)]


def _packed(parts: list[dict[int, Point]], sizes: Mapping[int, Size]) -> dict[int, Point]:
    """Set the connected parts in rows, the tallest first, to fill a page."""
    framed = []
    for part in parts:
        xs = [x + side * sizes[i][0] / 2 for i, (x, _) in part.items() for side in (-1, 1)]
        ys = [y + side * sizes[i][1] / 2 for i, (_, y) in part.items() for side in (-1, 1)]
        extent = (max(xs) - min(xs) + _GAP_BETWEEN_PARTS, max(ys) - min(ys) + _GAP_BETWEEN_PARTS)
        framed.append((extent, (min(xs), min(ys)), part))
    area = sum(width * height for (width, height), _, _ in framed)
    page_width = max([1.25 * math.sqrt(area * _PAGE_ASPECT), *(width for (width, _), _, _ in framed)])
    centres: dict[int, Point] = {}
    left = top = bottom = 0.0
    for (width, height), (x0, y0), part in sorted(framed, key=lambda entry: -entry[0][1]):
        if left + width > page_width:
            left = 0.0
            top = bottom
        centres |= {i: (x - x0 + left, y - y0 + top) for i, (x, y) in part.items()}
        left = left + width
        bottom = max(bottom, top + height)
    return centres

"""Tidying chosen nodes: moving, aligning, spacing evenly, and snapping to the grid."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from statistics import fmean

from bngui.document.drawing import Drawing, Point

GRID = 20.0
ACROSS = 0
DOWN = 1


def moved_by(drawing: Drawing, nodes: Collection[str], annotations: Collection[int], shift: Point) -> Drawing:
    def shifted(point: Point) -> Point:
        return round(point[0] + shift[0], 1), round(point[1] + shift[1], 1)

    notes = tuple(
        replace(note, position=shifted(note.position)) if i in annotations else note
        for i, note in enumerate(drawing.annotations)
    )
    return replace(
        drawing.moved({node: shifted(drawing.positions[node]) for node in nodes}), annotations=notes
    )


def aligned(positions: Mapping[str, Point], axis: int) -> dict[str, Point]:
    """All at their mean along `axis`: `DOWN` makes a row, and `ACROSS` a column."""
    middle = fmean(point[axis] for point in positions.values())
    return {node: _with_coordinate(point, axis, middle) for node, point in positions.items()}


def distributed(positions: Mapping[str, Point], axis: int) -> dict[str, Point]:
    """Evenly spaced along `axis`, between the two outermost."""
    order = sorted(positions, key=lambda node: positions[node][axis])
    first = positions[order[0]][axis]
    last = positions[order[-1]][axis]
    step = (last - first) / max(len(order) - 1, 1)
    return {node: _with_coordinate(positions[node], axis, first + i * step) for i, node in enumerate(order)}


def snapped(positions: Mapping[str, Point]) -> dict[str, Point]:
    return {node: (round(x / GRID) * GRID, round(y / GRID) * GRID) for node, (x, y) in positions.items()}


def _with_coordinate(point: Point, axis: int, value: float) -> Point:
    return (value, point[1]) if axis == ACROSS else (point[0], value)

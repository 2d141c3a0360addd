import itertools

from bngui.document.drawing import Drawing
from bngui.figures.placing.ring import ring_if_tall
from bngui.figures.placing.shapes import card_shape

NODES = {f"node {i}": ("low", "middle", "high") for i in range(9)}


def test_a_tower_becomes_a_ring_with_room_for_every_node():
    tower = Drawing({node: (40 * (i % 2), 120 * i) for i, node in enumerate(NODES)})
    places = ring_if_tall(tower, NODES).positions.values()
    xs, ys = zip(*places, strict=True)
    assert max(xs) - min(xs) > max(ys) - min(ys)
    card = card_shape("node 0", 3)
    for (ax, ay), (bx, by) in itertools.combinations(places, 2):
        assert abs(ax - bx) > card.width or abs(ay - by) > card.height


def test_a_wide_layout_stays():
    wide = Drawing({node: (150 * (i % 3), 120 * (i // 3)) for i, node in enumerate(NODES)})
    assert ring_if_tall(wide, NODES) is wide

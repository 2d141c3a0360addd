"""From a click in the real window to the repainted answer."""

import random
import statistics
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from benchmarks.harness import Row, repository_file
from benchmarks.window import time_to_repaint, window
from bngui.document.question import Question
from tests.views.driver import LEFT

CLICKS = 9


def rows(full: bool) -> Iterator[Row]:
    with window() as ui:
        for name in ("hepar2", "link"):
            ui.open(repository_file(name), "Independence/Ask")
            yield from _network_rows(ui, name)


def _network_rows(ui, name: str) -> Iterator[Row]:
    dag, rng = ui.document.network.dag, random.Random(1)
    busiest = sorted(dag.nodes, key=lambda node: -len(dag.descendants([node])))
    x, y = busiest[0], dag.in_order(dag.descendants([busiest[1]]))[-1]
    others = [node for node in dag.nodes if node not in (x, y)]
    for job, question, button in (
        ("choose X", Question(), "x"),
        ("observe a node, with X alone", Question(x=(x,)), "given"),
        ("choose Y", Question(x=(x,)), "y"),
        ("observe a node, with X and Y", Question(x=(x,), y=(y,)), "given"),
        ("show a node's blanket", Question("blanket", x=(x,)), None),
    ):
        waits = []
        for node in rng.sample(others, CLICKS):
            ui.bench.edit("Ask", replace(ui.document, question=question))
            waits.append(_click(ui, node, button))
        note = f"the median of {CLICKS} clicks; the slowest took {1000 * max(waits):.0f} ms"
        yield Row(f"click to repaint, {job}: {name}", statistics.median(waits), limit=0.1, note=note)


def _click(ui, node: str, button: str | None) -> float:
    canvas, answers = ui.page.canvas, ui.page.answers
    ui.hover(canvas, QPoint(2, 2))
    ui.hover(canvas, canvas.place_of(node))
    target = canvas.node_buttons.buttons[button] if button else canvas.viewport()
    place = target.rect().center() if button else canvas.place_of(node)
    before, click = answers.picture, partial(QTest.mouseClick, target, LEFT, pos=place)
    return time_to_repaint(ui, canvas, click, lambda: answers.picture is not before)

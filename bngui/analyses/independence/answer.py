"""What every kind of question gives back: a verdict, a picture, and a lazy list of details."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from bngui.analyses.independence.asked import Asked
from bngui.core.mixed_graph import MixedGraph
from bngui.document.question import NodeSet, Role
from bngui.figures.figure import Figure
from bngui.figures.overlay import EdgeMark, NodeMark, Overlay, Tone
from bngui.figures.placing.tiling import tiled


@dataclass(frozen=True)
class Picture:
    """`graph` is drawn instead of the network's own, and a second picture may stand `beside` the first."""

    overlay: Overlay
    graph: MixedGraph | None = None
    beside: Picture | None = None
    title: str = ""

    @property
    def legend(self) -> dict[str, NodeMark | EdgeMark]:
        """Of both pictures."""
        return {**self.overlay.legend, **(self.beside.legend if self.beside else {})}


class Line(NamedTuple):
    text: str
    tone: Tone = Tone.PLAIN


@dataclass(frozen=True)
class Item:
    """One path, separator or step. `status` is a word for its `tone`, and `lines` explain it.

    `observe` is a set that the user may observe with one click. `gist` is the decisive part of the lines.
    """

    title: str
    draw: Callable[[], Picture]
    status: str = ""
    tone: Tone = Tone.PLAIN
    lines: tuple[Line, ...] = ()
    observe: tuple[str, ...] | None = None
    gist: str = ""

    @property
    def deciding_lines(self) -> tuple[Line, ...]:
        """Of a blocked path, only those that say where it is blocked."""
        return tuple(line for line in self.lines if line.tone is self.tone) or self.lines

    @property
    def words(self) -> str:
        return self.gist or " ".join(line.text for line in self.lines)


@dataclass(frozen=True)
class Answer:
    """`prompt` puts the question without giving the answer away; `verdict` answers it in a few words, and
    `words` in a sentence or two.

    Each call of `items` starts the list afresh, and the list may be vast: take only what is shown. If
    `stepped`, the items are the steps of an algorithm, to be played in order. `brief` may stand in for a
    `notation` that lacks room; with none, the notation is the answer itself, and is given the room.

    `advice` says what to try next in the window, and stays off slides and sheets. `posed` is the picture that
    goes with the prompt, where the graph with its roles is not enough.
    """

    asked: Asked
    prompt: str
    verdict: str
    words: str
    picture: Picture
    notation: str = ""
    tone: Tone = Tone.PLAIN
    heading: str = ""
    items: Callable[[], Iterable[Item]] = tuple
    stepped: bool = False
    observe: tuple[str, ...] | None = None
    brief: str | None = ""
    advice: str = ""
    posed: Picture | None = None

    def figure(self, item: Item | None = None) -> Figure:
        """The captioned picture of one item, or of the whole answer. That of steps is where they end."""
        shown = list(self.items())[-1] if self.stepped and item is None else item
        return self._drawn(shown.draw() if shown else self.picture, self.caption(item))

    def caption(self, item: Item | None = None) -> str:
        parts = (item.status, item.title) if item else (self.verdict, self.notation)
        return ": ".join(filter(None, parts))

    def unanswered(self) -> Figure:
        """The graph with the roles marked and nothing given away."""
        return self._drawn(self.posed or Picture(self.asked.overlay()), self.prompt)

    def _drawn(self, picture: Picture, caption: str) -> Figure:
        own, drawing = MixedGraph.of(self.asked.dag), self.asked.drawing
        pictures = filter(None, (picture, picture.beside))
        return tiled([Figure(p.graph or own, drawing, p.overlay, p.title) for p in pictures], caption, 2)


@dataclass(frozen=True)
class Kind:
    """A kind of question. It takes notice of `roles`, and has no answer until those in `needs` are filled.

    If `picks` is set, a click on a node gives it that role.
    """

    label: str
    group: str
    summary: str
    solve: Callable[[Asked], Answer]
    roles: tuple[Role, ...] = ()
    needs: tuple[Role, ...] = ()
    picks: NodeSet | None = None

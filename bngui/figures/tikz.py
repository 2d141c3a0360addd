"""A figure as TikZ: named nodes and named styles, so that it can be edited by hand."""

import math
from collections.abc import Iterator, Sequence

from bngui.core.wording import percent
from bngui.document.drawing import Point
from bngui.figures.colours import LIGHT, SWATCHES
from bngui.figures.figure import Edge, Figure
from bngui.figures.latex import LIBRARIES, latex_text, letter_command, preamble
from bngui.figures.overlay import Bars, EdgeMark, NodeMark, Stroke, Tone
from bngui.figures.placing.geometry import doubled_edges, node_boxes, route_edges, token_route
from bngui.figures.placing.mark_places import mark_places
from bngui.figures.placing.shapes import MOST_ROWS, ROW_HEIGHT, Shape, text_width

Size = tuple[float, float]

_POINTS = 0.75  # for each pixel
_LARGEST = (4000.0, 4000.0)  # TeX's arithmetic overflows not far beyond this
_LARGEST_ZOOM = 1.6
_SLIDE_HEIGHT = 480.0  # a higher frame is enlarged from this, so that its legend grows with it
_MARGIN, _ROW, _TEXT, _NOTE_WIDTH = 16.0, 24.0, 13.0, 340.0
_STROKES = {Stroke.SOLID: "", Stroke.DASHED: "bn dashed", Stroke.DOTTED: "bn dotted"}
_COLOURS = {tone.value: LIGHT.tone(tone) for tone in Tone} | {"shade": LIGHT.shade} | SWATCHES

_DOCUMENT = r"""% Drawn by bngui. Compile this file as it is, or \input it into a document whose preamble has
<libraries>
\ifdefined\tikzpicture
  \def\bnguibegin{}\def\bnguiend{}\def\bnguidone{}%
\else
\documentclass{article}
<preamble>
\ifdefined\pdfpagewidth\else\let\pdfpagewidth\pagewidth\let\pdfpageheight\pageheight\fi
\hoffset=-1in \voffset=-1in
\def\bnguibegin{\setbox0\hbox\bgroup}
\def\bnguiend{\egroup\pdfpagewidth=\wd0 \pdfpageheight=\dimexpr\ht0+\dp0\relax\shipout\box0 }
\def\bnguidone{\end{document}}
\begin{document}
\fi
<body>
\bnguidone
"""


def tikz_document(figures: Sequence[Figure], frame: Size | None = None) -> str:
    """One page for each figure, as large as `frame` or else as the picture."""
    pictures = (tikz_picture(figure, frame, fill=frame is not None) for figure in figures)
    body = "\n\n".join(f"\\bnguibegin\n{picture}%\n\\bnguiend" for picture in pictures)
    libraries = "\n".join("%   " + line for line in LIBRARIES.splitlines())
    document = _DOCUMENT.replace("<libraries>", libraries).replace("<preamble>", preamble(body))
    return document.replace("<body>", letter_command(body) + body)


def tikz_picture(figure: Figure, frame: Size | None = None, fill: bool = False) -> str:
    """A `tikzpicture` no larger than `frame`, in pixels at 96 to the inch; with `fill`, exactly as large."""
    return "\n".join(_Tikz(figure, frame or _LARGEST, fill).lines())


class _Tikz:
    """Coordinates are pixels. The graph is shrunk to fit; the legend and the caption keep their size."""

    def __init__(self, figure: Figure, frame: Size, fill: bool) -> None:
        grown = max(min(frame[0] * 0.75, frame[1]) / _SLIDE_HEIGHT, 1) if fill else 1
        self._unit, frame = _POINTS * grown, (frame[0] / grown, frame[1] / grown)
        self._figure, self._boxes = figure, node_boxes(figure)
        self._names = {node: f"n{number}" for number, node in enumerate(figure.graph.nodes, 1)}
        ends = [edge.ends for edge in figure.edges()]
        self._routes = route_edges(self._boxes, ends, doubled_edges(ends))
        xs, ys = zip(*(list(self._corners()) or [(0.0, 0.0)]), strict=True)
        wide, high = max(xs) - min(xs) or 1, max(ys) - min(ys) or 1
        least = 420 if figure.caption or figure.overlay.legend else 0
        self._width = frame[0] if fill else min(frame[0], max(wide, least) + 2 * _MARGIN)
        self._legend = self._legend_places()
        self._legend_height = max((y + _ROW for _, y in self._legend), default=0)
        under = self._legend_height + _text_size(figure.caption, self._width - 2 * _MARGIN)[1]
        room = max(frame[1] - 2 * _MARGIN - under, 20)
        self._zoom = min((self._width - 2 * _MARGIN) / wide, room / high, _LARGEST_ZOOM if fill else 1)
        self._foot = _MARGIN + (room if fill else high * self._zoom)
        self._height = self._foot + under + _MARGIN
        self._shift = (
            (self._width - (min(xs) + max(xs)) * self._zoom) / 2,
            (_MARGIN + self._foot - (min(ys) + max(ys)) * self._zoom) / 2,
        )

    def lines(self) -> Iterator[str]:
        figure, size = self._figure, self._size
        yield rf"\begin{{tikzpicture}}[x={self._unit:.4g}pt, y=-{self._unit:.4g}pt,"
        yield "  inner sep=0pt, line cap=round,"
        yield f"  bn node/.style={{draw=bnplain, fill=white, line width={size(1.5)}, align=center}},"
        yield f"  bn tone/.style={{draw=#1, line width={size(2.2)}}},"
        yield "  bn observed/.style={fill=bnshade}, bn faint/.style={opacity=0.3},"
        yield r"  bn dashed/.style={dash pattern=on 3\pgflinewidth off 2.8\pgflinewidth},"
        yield r"  bn dotted/.style={dash pattern=on 0pt off 2.4\pgflinewidth},"
        yield f"  bn edge/.style={{draw=#1, rounded corners={size(16)}}},"
        yield f"  bn arc/.style={{-{{Triangle[length={size(7)} 2, width={size(6)} 1.7]}}}},"
        yield f"  bn badge/.style={{rounded rectangle, fill=#1, text=white, minimum height={size(19)},"
        yield f"    inner sep={size(3)}, {self._font(12, bold=True)}}},"
        yield f"  bn tag/.style={{text=#1, fill=white, inner sep={size(2)}, {self._font(12)}}}]"
        for name, colour in _COLOURS.items():
            if name not in SWATCHES or name in figure.drawing.colours.values():
                yield rf"\definecolor{{bn{name}}}{{HTML}}{{{colour[1:].upper()}}}"
        yield rf"\useasboundingbox (0,0) rectangle ({self._width:.0f},{self._height:.0f});"
        for node in figure.graph.nodes:
            yield from self._node(node)
        yield from map(self._edge, sorted(figure.edges(), key=lambda edge: edge.mark.prominence))
        for node in figure.graph.nodes:
            yield from self._marks(node)
        for token in figure.overlay.tokens:
            *_, (ax, ay), (bx, by) = token_route(token, self._boxes, self._routes)
            back = min(20 / (math.hypot(bx - ax, by - ay) or 1), 0.5)
            spot = self._at((bx + (ax - bx) * back, by + (ay - by) * back))
            yield rf"\fill[bn{token.tone}] {spot} circle[radius={size(8.5)}];"
        for note in figure.drawing.annotations:
            options = f"anchor=north west, text=bnmuted, text width={size(_NOTE_WIDTH)}, {self._font(_TEXT)}"
            yield rf"\node[{options}] at {self._at(note.position)} {{{_paragraphs(note.text)}}};"
        yield from self._words()
        yield r"\end{tikzpicture}"

    def _corners(self) -> Iterator[Point]:
        for node, ((x, y), shape) in self._boxes.items():
            yield from (
                (x + side * (shape.width / 2 + 14), y + side * (shape.height / 2 + 10)) for side in (-1, 1)
            )
            if tag := self._figure.node_mark(node).tag:
                (dx, dy), reach = self._tag_offset(node), text_width(tag, 12) / 2
                yield from ((x + dx + side * reach, y + dy + side * 9) for side in (-1, 1))
        for route in self._routes.values():
            yield from route
        for note in self._figure.drawing.annotations:
            (x, y), (width, height) = note.position, _text_size(note.text, _NOTE_WIDTH)
            yield from ((x, y), (x + width, y + height))

    def _node(self, node: str) -> Iterator[str]:
        figure, size, name = self._figure, self._size, self._names[node]
        (centre, shape), bars = self._boxes[node], figure.overlay.bars.get(node)
        if shape.radius < shape.height / 2:
            outline = f"rounded corners={size(shape.radius)}"
        else:
            outline = "circle" if shape.width == shape.height else "rounded rectangle"
        options = _node_options(figure.node_mark(node), figure.drawing.colours.get(node, ""))
        options += f", {outline}, minimum width={size(shape.width)}, minimum height={size(shape.height)}"
        text = r"\\".join(map(latex_text, shape.lines))
        if bars is None:
            yield rf"\node[{options}, {self._font(shape.font)}] ({name}) at {self._at(centre)} {{{text}}};"
            return
        header = self._at((centre[0], centre[1] + (shape.header - shape.height) / 2))
        yield rf"\node[{options}] ({name}) at {self._at(centre)} {{}};"
        yield rf"\node[align=center, {self._font(shape.font, bold=True)}] at {header} {{{text}}};"
        yield from self._bars(centre, shape, bars)

    def _bars(self, centre: Point, shape: Shape, bars: Bars) -> Iterator[str]:
        """Of very many states, the likeliest."""
        left, top = centre[0] - shape.width / 2 + 6, centre[1] - shape.height / 2 + shape.header
        width, states, values = shape.width - 12, list(range(len(bars.states))), bars.values
        if values is None and bars.message:
            spot = self._at((centre[0], top + ROW_HEIGHT))
            yield rf"\node[bn tag=bnmuted] at {spot} {{{latex_text(bars.message)}}};"
            return
        if len(states) > MOST_ROWS:
            states = sorted(sorted(states, key=lambda state: -values[state] if values else 0)[:4])
        for row, state in enumerate(states):
            name, y = bars.states[state], top + row * ROW_HEIGHT
            value, middle = values[state] if values else 0, y + ROW_HEIGHT / 2
            number = "✓" if name in bars.chosen else "ruled out" if name in bars.struck else percent(value)
            for share, colour in ((1, "bnshade!25"), (value, "bnaccent!36")):
                corner = self._at((left + width * share, y + ROW_HEIGHT - 1))
                yield rf"\fill[{colour}] {self._at((left, y + 1))} rectangle {corner};"
            if values and bars.ghosts and abs(bars.ghosts[state] - value) > 0.004:
                tick = self._at((left + width * bars.ghosts[state], y + 1))
                yield rf"\draw[bnaccent, line width={self._size(1.6)}] {tick} -- ++(0,{3 * self._zoom:.1f});"
            while len(name) > 2 and text_width(name + number, 11) > width - 10:
                name = name[: min(len(name) - 2, 60)] + "…"
            for side, x, text in (("west", left + 5, name), ("east", left + width - 5, values and number)):
                options = f"anchor=mid {side}, {self._font(12)}"
                yield rf"\node[{options}] at {self._at((x, middle))} {{{latex_text(text or '')}}};"

    def _marks(self, node: str) -> Iterator[str]:
        mark, shape = self._figure.node_mark(node), self._boxes[node].shape
        faint = ", text opacity=0.5" if mark.dimmed else ""

        def part(style: str, offset: Point, text: str) -> str:
            shift = f"shift={{({offset[0] * self._zoom:.1f},{offset[1] * self._zoom:.1f})}}"
            place = f"([{shift}]{self._names[node]}.center)"
            return rf"\node[bn {style}=bn{mark.tone}{faint}] at {place} {{{latex_text(text)}}};"

        if mark.badge:
            yield part("badge", mark_places(self._figure, node, shape).badge_centre(shape), mark.badge)
        if mark.tag:
            yield part("tag", self._tag_offset(node), mark.tag)

    def _tag_offset(self, node: str) -> Point:
        mark, shape = self._figure.node_mark(node), self._boxes[node].shape
        size = text_width(mark.tag, 11), 16
        return mark_places(self._figure, node, shape).tag_centre(shape, size, bool(mark.badge))

    def _edge(self, edge: Edge) -> str:
        tail, head = (f"({self._names[node]})" for node in edge.ends)
        stops, mark = [tail, *map(self._at, self._routes[edge.ends][1:-1]), head], edge.mark
        if mark.label:
            middle = len(stops) // 2
            stops[middle] = f"node[bn tag=bn{mark.tone}] {{{latex_text(mark.label)}}} {stops[middle]}"
        options = _edge_options(mark, self._size(1.4 * mark.width)) + (", bn arc" if edge.directed else "")
        return rf"\draw[{options}] {' -- '.join(stops)};"

    def _legend_places(self) -> list[Point]:
        places, x, y = [], 0.0, 0.0
        for text in self._figure.overlay.legend:
            needed = 30 + text_width(text, 11)
            if x and x + needed > self._width - 2 * _MARGIN:
                x, y = 0, y + _ROW
            places.append((x, y))
            x += needed + 10
        return places

    def _words(self) -> Iterator[str]:
        font = _font(12 * self._unit)
        for (text, mark), (x, y) in zip(self._figure.overlay.legend.items(), self._legend, strict=True):
            x, y = round(x + _MARGIN), round(y + self._foot + _ROW / 2 + 4)
            if isinstance(mark, EdgeMark):
                options = _edge_options(mark, f"{min(mark.width, 2.2) * 1.2 * self._unit:.2f}pt")
                yield rf"\draw[{options}] ({x},{y}) -- ++(24,0);"
            else:
                options = f"{_node_options(mark)}, circle, minimum size={18 * self._unit:.1f}pt, "
                options += f"line width={1.4 * self._unit:.1f}pt, {_font(10 * self._unit)}"
                yield rf"\node[{options}] at ({x + 13},{y}) {{{latex_text(mark.badge)}}};"
            yield rf"\node[anchor=mid west, {font}] at ({x + 30},{y}) {{{latex_text(text)}}};"
        if caption := self._figure.caption:
            width, top = (self._width - 2 * _MARGIN) * self._unit, self._foot + self._legend_height + 8
            options = f"anchor=north west, align=left, text width={width:.0f}pt, {_font(_TEXT * self._unit)}"
            yield rf"\node[{options}] at ({_MARGIN:.0f},{top:.0f}) {{{_paragraphs(caption)}}};"

    def _at(self, point: Point) -> str:
        return f"({point[0] * self._zoom + self._shift[0]:.1f},{point[1] * self._zoom + self._shift[1]:.1f})"

    def _size(self, pixels: float) -> str:
        return f"{round(pixels * self._zoom * self._unit, 2):g}pt"

    def _font(self, pixels: float, bold: bool = False) -> str:
        return _font(pixels * self._zoom * self._unit, bold)


def _font(points: float, bold: bool = False) -> str:
    points = max(points, 0.5)
    return rf"font=\fontsize{{{points:.1f}}}{{{1.2 * points:.1f}}}\sffamily" + (
        r"\bfseries\boldmath" if bold else ""
    )


def _node_options(mark: NodeMark, colour: str = "") -> str:
    toned = mark.tone not in (Tone.PLAIN, Tone.MUTED)
    wash = f"bn tone=bn{mark.tone}" if toned else colour and f"draw=bn{colour}, fill=bn{colour}!20"
    options = (
        "bn node",
        wash,
        mark.shaded and "bn observed",
        _STROKES[mark.stroke],
        mark.dimmed and "bn faint",
    )
    return ", ".join(option for option in options if option)


def _edge_options(mark: EdgeMark, width: str) -> str:
    colour = f"bn{mark.tone}" + ("!30" if mark.dimmed else "!55" if mark.tone is Tone.MUTED else "")
    return ", ".join(filter(None, [f"bn edge={colour}", f"line width={width}", _STROKES[mark.stroke]]))


def _paragraphs(text: str) -> str:
    return r"\\".join(latex_text(line) for line in text.splitlines() if line.strip())


def _text_size(text: str, room: float) -> Size:
    widths = [text_width(line, _TEXT) for line in text.splitlines()]
    lines = sum(math.ceil(width / room) for width in widths)
    return min(max(widths, default=0), room), 1.25 * _TEXT * lines + (8 if lines else 0)

"""The verdict over the canvas, large enough for a projector."""

from html import escape

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QPainter,
    QPaintEvent,
    QPalette,
    QResizeEvent,
    QTextDocument,
)
from PySide6.QtWidgets import QWidget

from bngui.analyses.independence.answer import Answer, Item
from bngui.core.tone import Tone
from bngui.models.row_table import tip
from bngui.views.independence.typeset import typeset
from bngui.views.theme import theme

_HEADLINE = 48
_WORDS = 46
_FORMULA = 130
_MARGIN = 18
_MOST_LETTERS = 900


class VerdictBanner(QWidget):
    """Long text is set smaller, for the graph would jump under the pointer if the banner grew."""

    def __init__(self) -> None:
        super().__init__()
        self.verdict = self.notation = self.words = ""
        self.tone = Tone.PLAIN
        self._brief: str | None = ""
        self._set_text()
        theme.changed.connect(self._set_text)

    def show_answer(self, answer: Answer, item: Item | None = None) -> None:
        self.verdict = answer.verdict
        self.notation = answer.notation
        self.tone = answer.tone
        words = (item.words if item else "") or f"{answer.words} {answer.advice}".strip()
        self.words = words[:_MOST_LETTERS]
        self._brief = answer.brief
        whole = "\n".join(filter(None, [self.verdict, self.notation, self.words]))
        self.setToolTip(tip(whole))
        self.setAccessibleName(whole)
        self._set_text()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._set_text()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.colours
        plain = self.tone is Tone.PLAIN
        height = self.height() - 1
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette.setColor(QPalette.ColorRole.Text, QColor(colours.text))
        with QPainter(self) as painter:
            painter.fillRect(
                self.rect(), QColor(colours.surface if plain else colours.tint(self._colour, 0.08))
            )
            painter.fillRect(0, height, self.width(), 1, QColor(colours.border))
            painter.fillRect(0, 0, 5, height, QColor(colours.shade if plain else self._colour))
            painter.setClipRect(QRectF(0, 0, self.width(), height))
            middle = (_HEADLINE + 6 - self._headline.size().height()) / 2
            for document, top in ((self._headline, middle), (self._body, _HEADLINE)):
                painter.save()
                painter.translate(QPointF(_MARGIN, top))
                document.documentLayout().draw(painter, context)
                painter.restore()

    @property
    def _colour(self) -> str:
        return theme.colours.text if self.tone is Tone.PLAIN else theme.colours.tone(self.tone)

    def _set_text(self) -> None:
        verdict = f'<span style="font-weight: 650; color: {self._colour}">{escape(self.verdict)}</span>'
        notations = [] if self._brief is None else filter(None, [self.notation, self._brief])
        headlines = [f"{verdict}{'&nbsp;' * 4}{typeset(notation)}" for notation in notations]
        options = [(html, size) for html in (*headlines, verdict) for size in (28, 25, 22, 20)]
        self._headline = self._first_that_fits(options, None)
        if self._brief is None:
            self._body = self._first_that_fits(
                [(typeset(self.notation), s) for s in (22, 19, 17, 15, 13)], _FORMULA
            )
            body = min(max(round(self._body.size().height()) + 6, _WORDS), _FORMULA + 6)
        else:
            self._body = self._first_that_fits(
                [(escape(self.words), s) for s in (17, 16, 15, 14, 13, 12)], _WORDS
            )
            body = _WORDS
        self.setFixedHeight(_HEADLINE + body + 4)
        self.update()

    def _first_that_fits(self, options: list[tuple[str, int]], height: int | None) -> QTextDocument:
        """Of rich texts with their font sizes. With no `height`, it must fit one line."""
        document = QTextDocument(documentMargin=0)
        font = self.font()
        width = self.width() - 2 * _MARGIN
        document.setTextWidth(-1 if height is None else width)
        for html, size in options:
            font.setPixelSize(size)
            document.setDefaultFont(font)
            document.setHtml(html)
            if document.idealWidth() <= width if height is None else document.size().height() <= height:
                break
        return document

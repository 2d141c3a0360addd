"""The tokenizer that every text format shares. A format supplies only its token patterns."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bngui.core.errors import FormatError

END = "end"

# An unclosed string or comment runs to the end, so that no stretch of text is scanned twice.
STRING = r'"(?:[^"\\]++|\\.)*+(?:"|\\?\Z)'
C_COMMENT = r"//[^\n]*+|/\*.*?(?:\*/|\Z)"
NUMBER = r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?"


class Token(NamedTuple):
    kind: str
    text: str
    offset: int


def lexicon(**patterns: str) -> re.Pattern[str]:
    """Compile token kinds, tried in the order given. The kind `skip` is dropped."""
    kinds = [f"(?P<{kind}>{pattern})" for kind, pattern in patterns.items()]
    return re.compile("|".join([*kinds, "(?P<stray>.)"]), re.DOTALL)


def without_comments(text: str, comment: str, string: str = STRING) -> str:
    """Blank out the comments that are outside strings, keeping the line numbers."""
    if not re.search(comment, text, re.DOTALL):
        return text
    pattern = re.compile(f"({string})|{comment}", re.DOTALL)

    def blanked(match: re.Match[str]) -> str:
        if match[0].startswith("/*") and not match[0][2:].endswith("*/"):
            raise FormatError("this comment is never closed.", text.count("\n", 0, match.start()) + 1)
        return match[1] or " " + "\n" * match[0].count("\n")

    return pattern.sub(blanked, text)


def quoted(text: str) -> str:
    """`text` as a `STRING`."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


class Tokens:
    """A stream of tokens with one of look-ahead, whose errors name the line."""

    def __init__(self, text: str, pattern: re.Pattern[str]) -> None:
        self.text = text
        self._pattern = pattern
        self.seek(0)

    def seek(self, offset: int) -> None:
        """Go on from `offset`, after a reader has taken a stretch of the text in bulk."""
        self._stream = self._scan(offset)
        self.next = next(self._stream)

    def take(self) -> Token:
        token = self.next
        if token.kind == END:
            raise self.error("the text ends too early")
        self.next = next(self._stream)
        return token

    def stretch(self, pattern: re.Pattern[str], wanted: str) -> re.Match[str]:
        """Take in bulk what `pattern` matches from the next token on."""
        match = None if self.at_end else pattern.match(self.text, self.next.offset)
        if match is None:
            raise self.error(f"expected {wanted} here. The text may be cut short.")
        self.seek(match.end())
        return match

    def accept(self, text: str) -> bool:
        """Take the next token if it is `text`."""
        if self.next.text != text:
            return False
        self.take()
        return True

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise self.unexpected(f"“{text}”")

    @property
    def at_end(self) -> bool:
        return self.next.kind == END

    def line_at(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def error(self, cause: str, token: Token | None = None) -> FormatError:
        return FormatError(cause, self.line_at((token or self.next).offset))

    def unexpected(self, wanted: str) -> FormatError:
        found = "the end of the text" if self.at_end else f"“{self.next.text[:40]}”"
        return self.error(f"expected {wanted}, but found {found}")

    def _scan(self, offset: int) -> Iterator[Token]:
        for match in self._pattern.finditer(self.text, offset):
            if match.lastgroup != "skip":
                yield Token(str(match.lastgroup), match.group(), match.start())
        yield Token(END, "", len(self.text.rstrip()))

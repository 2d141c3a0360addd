"""A table's bytes as text, in the encoding that the user names or else in an assumed one."""

import re

from bngui.core.errors import FormatError
from bngui.core.wording import shortened
from bngui.formats.files import decode_text

_WORD_WITH_AN_ACCENT = re.compile(r"\w{0,20}[^\x00-\x7f][^\s,;|\"]{0,20}")


def decoded(content: bytes, encoding: str | None, usual: str | None = None) -> tuple[str, list[str]]:
    """The text, and a doubt if it is not Unicode: such a file does not say which code page it uses.

    That is then taken to be the `usual` one, or else Windows-1252.
    """
    if encoding:
        return _in_encoding(content, encoding), []
    try:
        text = decode_text(content)
    except FormatError:
        if usual:
            return _in_encoding(content, usual), []
        raise FormatError(
            "this is not text in UTF-8, UTF-16 or Windows-1252. Choose its encoding (--encoding)."
        ) from None
    is_unicode = text.isascii() or len(text) < len(content)  # a code page has one byte for each letter
    if is_unicode:
        return text, []
    if usual and not usual.lower().startswith("utf"):
        return _in_encoding(content, usual), []
    word = _WORD_WITH_AN_ACCENT.search(text)
    assert word is not None
    doubt = (
        f"The text is not Unicode, and was read as Western European (Windows-1252), which gives "
        f"“{shortened(word[0], 30)}”. If that is garbled, choose its encoding (--encoding)."
    )
    return text, [doubt]


def _in_encoding(content: bytes, encoding: str) -> str:
    try:
        return content.decode(encoding).removeprefix("\ufeff")
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise FormatError(
            f"this is not text in {encoding}. Choose another encoding (--encoding).", line
        ) from None

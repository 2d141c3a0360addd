"""The shape that NET, DNE and DSC share: ``heading { key = value; ... }``, nested."""

import re
from dataclasses import dataclass, field
from itertools import chain

from bngui.core.limits import MAX_NESTING
from bngui.core.progress import checkpoint
from bngui.formats.networks.draft import Draft
from bngui.formats.tokens import STRING, Tokens, lexicon

# A semicolon between parentheses belongs to a state, as in aGrUM's ( [0;1[ [1;2] ).
LEXICON = lexicon(skip=r"\s+", mark=r"[{};]", text=rf'(?:[^"{{}};(]++|{STRING}|\([^"(){{}}=]*+\)|\()++')
_ASSIGNMENT = re.compile(r"(\w++)\s*+[=:]\s*+")
# A second assignment inside a value: on a new line, or after a list, a string or a word.
_SWALLOWED = re.compile(r'\n[ \t]*+\w++[ \t]++=\s|(?:[)"]|\A[\w.]++\s)\s*+\w++\s*+=(?!=)')
_ITEM = re.compile(rf'{STRING}|[^\s,()"]+')
_ESCAPE = re.compile(r'\\(?:\n[ \t]*|([nt"\\]))')
_ESCAPED = {None: "", "n": "\n", "t": "\t", '"': '"', "\\": "\\"}


@dataclass
class Block:
    """What stands between a pair of braces.

    Attributes
    ----------
    heading, place
        The text before the opening brace, and where it stands.
    values, places
        By key, the raw text of each assignment, and where it stands.
    overridden
        The assignments that a later one to the same key replaced, each with its place.
    entries
        Every other statement, with its place.
    blocks
        Those inside it.
    """

    heading: str = ""
    place: int = 0
    values: dict[str, str] = field(default_factory=dict)
    places: dict[str, int] = field(default_factory=dict)
    overridden: list[tuple[str, int]] = field(default_factory=list)
    entries: list[tuple[str, int]] = field(default_factory=list)
    blocks: list["Block"] = field(default_factory=list)

    def text(self, key: str) -> str:
        return string(self.values.get(key, ""))

    def items(self, key: str) -> list[str]:
        return items(self.values.get(key, ""))

    def assignments(self, *but: str) -> list[tuple[str, int]]:
        return [
            (f"{key} = {self.values[key]}", place) for key, place in self.places.items() if key not in but
        ]

    def headings(self) -> list[tuple[str, int]]:
        return [(block.heading, block.place) for block in self.blocks]


def skip_all(draft: Draft, *statements: list[tuple[str, int]]) -> None:
    """Report the statements that a reader has no meaning for."""
    for text, place in chain(*statements):
        draft.skip(text, place)


def parse_blocks(tokens: Tokens) -> Block:
    """The whole text as one block."""
    open_blocks = [Block()]
    while not tokens.at_end:
        token = tokens.take()
        block = open_blocks[-1]
        if token.text == "}":
            if len(open_blocks) == 1:
                raise tokens.error("this “}” closes nothing.", token)
            open_blocks.pop()
        elif token.text == "{" or (token.kind == "text" and tokens.accept("{")):
            checkpoint()
            if len(open_blocks) > MAX_NESTING:
                raise tokens.error(f"blocks are nested more than {MAX_NESTING} deep.", token)
            block.blocks.append(Block(token.text.strip(), token.offset))
            open_blocks.append(block.blocks[-1])
        elif assignment := _ASSIGNMENT.match(token.text):
            key = assignment[1]
            value = token.text[assignment.end() :].rstrip()
            if "=" in value and _SWALLOWED.search(re.sub(STRING, '"', value, flags=re.DOTALL)):
                raise tokens.error(f"a semicolon is missing after the value of “{key}”.", token)
            if block.values.get(key.lower(), value) != value:
                block.overridden.append((f"{key} = {block.values[key.lower()]}", token.offset))
            block.values[key.lower()] = value
            block.places[key.lower()] = token.offset
        elif token.text != ";":
            block.entries.append((token.text, token.offset))
    if len(open_blocks) > 1:
        raise tokens.error(f"“{open_blocks[-1].heading[:60]}” is never closed. The file may be cut short.")
    return open_blocks[0]


def string(raw: str) -> str:
    """A value as text, without its quotes and escapes."""
    return _ESCAPE.sub(lambda match: _ESCAPED[match[1]], raw[1:-1]) if raw.startswith('"') else raw


def items(raw: str) -> list[str]:
    """The members of a list, however it is nested."""
    return [string(item).strip() for item in _ITEM.findall(raw)]

"""A statement of independence or dependence, and how one is typed."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

from bngui.core.errors import FormatError, TooLargeError
from bngui.core.wording import listing
from bngui.formats.tokens import Tokens, lexicon

MAX_STATEMENTS = 5_000

_SIGN = r"(?:_\|\|?_|[⊥⟂]{1,2}|⫫)"
_LEXICON = lexicon(
    skip=r"[^\S\n]+|\ufeff|\#[^\n]*",
    end_of_fact=r"[\n;]",
    dependent=rf"~|!{_SIGN}|{_SIGN}\u0338|(?:is +)?(?:dep|depends|dependent)(?: +on)?\b",
    independent=rf"{_SIGN}|(?:is +)?(?:indep|independent)(?: +of)?\b",
    given=r"[|∣]|given\b",
    quoted=r'"[^"\n]+"|“[^”\n]+”',
    name=r"(?:(?!_\|\|?_)[\w.\-])+",
)
_PUNCTUATION = (",", "{", "}", "(", ")", "∅", "and")


class Statement(NamedTuple):
    """`x` and `y` are, or are not, independent given the variables `given`."""

    x: str
    y: str
    given: tuple[str, ...] = ()
    independent: bool = True

    def text(self, label: Callable[[str], str] = str) -> str:
        condition = " | " + ", ".join(map(label, self.given)) if self.given else ""
        return f"{label(self.x)} {'⊥' if self.independent else '~'} {label(self.y)}{condition}"

    def __str__(self) -> str:
        return self.text()


class Facts(NamedTuple):
    """`lines` gives the line on which each of `statements` was typed."""

    variables: tuple[str, ...]
    statements: tuple[Statement, ...]
    lines: tuple[int, ...]


def parse_facts(text: str) -> Facts:
    """Read one fact a line: ``A ⊥ B | C, D`` (or ``_||_``, ``indep``) and ``A ~ B | C`` (or ``dep``).

    Either side of ⊥ may be a list, which stands for every pair. Names alone declare variables.
    """
    tokens = Tokens(text, _LEXICON)
    variables: dict[str, None] = {}
    lines: dict[Statement, int] = {}
    line = 1
    while not tokens.at_end:
        for statement in _statements(tokens, variables, line):
            lines.setdefault(statement, line)
            if len(lines) > MAX_STATEMENTS:
                raise TooLargeError(f"There are more than {MAX_STATEMENTS:,} facts, which is the limit.")
        if not _ends_fact(tokens):
            raise tokens.unexpected("a fact such as “A ⊥ B | C” or “A ~ B”")
        if not tokens.at_end:
            line += tokens.take().text == "\n"
    return Facts(tuple(variables), tuple(lines), tuple(lines.values()))


def _statements(tokens: Tokens, variables: dict[str, None], line: int) -> Iterator[Statement]:
    start = tokens.next.offset
    left = _names(tokens, variables)
    if tokens.next.kind not in ("independent", "dependent"):
        if tokens.text.count(",", start, tokens.next.offset) < len(left) - 1 and _ends_fact(tokens):
            raise FormatError("there is no ⊥ or ~. To name variables only, put commas between them", line)
        return
    sign = tokens.take()
    right = _names(tokens, variables)
    given = []
    if tokens.next.kind == "given":
        tokens.take()
        given = _names(tokens, variables)
    if not (left and right):
        raise FormatError(f"“{sign.text}” needs a variable on each side", line)
    if twice := sorted(set(left) & set(right) | set(given) & {*left, *right}):
        raise FormatError(f"{listing(twice)} can have only one place in a fact", line)
    if sign.kind == "dependent" and len(left) + len(right) > 2:
        raise FormatError("a dependence joins two single variables; say which pair is meant", line)
    for x, y in product(left, right):
        yield Statement(x, y, tuple(sorted(given)), sign.kind == "independent")


def _ends_fact(tokens: Tokens) -> bool:
    return tokens.at_end or tokens.next.kind == "end_of_fact"


def _names(tokens: Tokens, variables: dict[str, None]) -> list[str]:
    names: dict[str, None] = {}
    while tokens.next.kind in ("name", "quoted") or tokens.next.text in _PUNCTUATION:
        token = tokens.take()
        if token.text not in _PUNCTUATION:
            names[token.text[1:-1] if token.kind == "quoted" else token.text] = None
    variables.update(names)
    return list(names)

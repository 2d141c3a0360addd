"""The format of the UAI inference competitions: nothing but numbers, so nodes and states are numbered."""

import re
from functools import partial

from bngui.core.arrays import Floats
from bngui.document.document import Document
from bngui.formats.networks.draft import Draft, numbered_states
from bngui.formats.networks.table_text import numbers
from bngui.formats.tokens import Tokens, lexicon, without_comments

_LEXICON = lexicon(skip=r"\s+", count=r"[0-9]{1,9}(?!\S)", word=r"\S+")
_NAMED_SCOPE = re.compile(r"^\d+(?: \d+){3,}+   # ", re.MULTILINE)


def read(text: str) -> Document:
    tokens = Tokens(without_comments(text, r"#[^\n]*+"), _LEXICON)
    draft = Draft(tokens.line_at)
    if tokens.next.text.upper() == "MARKOV":
        raise tokens.error("this is a Markov network, whose edges are undirected, and not a Bayesian one.")
    if tokens.next.text.upper() != "BAYES":
        raise tokens.unexpected("“BAYES”")
    tokens.take()
    for i in range(_count(tokens, "the number of variables")):
        node = draft.add(str(i), tokens.next.offset)
        node.states = numbered_states(f"Node {i}", _count(tokens, "a number of states"))
    scopes = [_scope(tokens, draft) for _ in range(_count(tokens, "the number of tables"))]
    maybe_from_agrum = _NAMED_SCOPE.search(text)
    for *parents, name in scopes:
        place = tokens.next.offset
        size = _count(tokens, "the size of a table")
        entries = tokens.stretch(re.compile(rf"(?:\S++\s*+){{{size}}}+"), f"{size:,} numbers")[0]
        draft.give_table(name, parents, partial(_table, entries), place)
        if maybe_from_agrum and len(parents) > 1:
            draft.remark(
                "This looks like a file of aGrUM, which lists rows in another order than the UAI format's. "
                "Check the tables of {}, or save from aGrUM as BIF.",
                name,
            )
    if not tokens.at_end:
        draft.skip(tokens.text[tokens.next.offset :], tokens.next.offset)
    return draft.document()


def _count(tokens: Tokens, wanted: str) -> int:
    if tokens.next.kind != "count":
        raise tokens.unexpected(wanted)
    return int(tokens.take().text)


def _scope(tokens: Tokens, draft: Draft) -> list[str]:
    place = tokens.next.offset
    scope = [str(_count(tokens, "a variable")) for _ in range(_count(tokens, "the size of a scope"))]
    if not scope:
        raise draft.error("a table has no variables.", place)
    return scope


def _table(entries: str, shape: tuple[int, ...]) -> Floats:
    return numbers(entries)

"""The DSC text of Microsoft's belief network tools, which bnlearn and GeNIe also write."""

import re
from functools import partial

from bngui.core.arrays import Floats
from bngui.document.document import Document
from bngui.formats.networks.blocks import LEXICON, Block, items, parse_blocks, string
from bngui.formats.networks.draft import Draft, numbered_states, point
from bngui.formats.networks.keyed_rows import KeyedRows
from bngui.formats.networks.table_text import numbers
from bngui.formats.tokens import C_COMMENT, STRING, Tokens, without_comments

_HEADER = re.compile(rf"(?:belief\s+)?network\b\s*+({STRING}|(?!node\s)\w+)?\s*+")


def read(text: str) -> Document:
    tokens = Tokens(without_comments(text, C_COMMENT), LEXICON)
    draft = Draft(tokens.line_at)
    if header := _HEADER.match(tokens.text, tokens.next.offset):
        draft.title = string(header[1] or "")
        tokens.seek(header.end())
    blocks = parse_blocks(tokens).blocks
    for block in blocks:
        if re.match(r"node\s", block.heading):
            _read_node(draft, block)
        elif re.search(r"\W(node|probability)\b", block.heading):
            raise draft.error(f"expected a node or a table, but found “{block.heading[:40]}”.", block.place)
    for block in blocks:
        if re.match(r"probability\s*\(", block.heading):
            name, *parents = items(block.heading.removeprefix("probability").replace("|", " ")) or [""]
            table = partial(_table, draft, name, block) if block.entries or block.values else None
            draft.give_table(name, parents, table, block.place)
    return draft.document()


def _read_node(draft: Draft, block: Block) -> None:
    node = draft.add(string(block.heading.removeprefix("node").strip()), block.place)
    listed = next((inner for inner in block.blocks if inner.heading.startswith("type")), Block())
    kind = listed.heading or block.text("type")
    if "continuous" in kind:
        raise draft.not_discrete(node.name, "continuous", block.place)
    count = re.search(r"\[\s*(\d{1,9})\s*\]", kind)
    node.states = [state for entry, _ in listed.entries for state in items(entry)]
    node.states = node.states or numbered_states(node.name, int(count[1]) if count else 0)
    node.label, node.position = block.text("name"), point(block.text("position"))


def _table(draft: Draft, name: str, block: Block, shape: tuple[int, ...]) -> Floats:
    rows = KeyedRows(draft, name, [{str(i): i for i in range(size)} for size in shape[:-1]], shape)
    entries = [(*entry.rpartition(")")[::2], place) for entry, place in block.entries]
    if len(entries) > 1 and all(items(key) == ["0"] * len(shape) for key, _, _ in entries):
        draft.remark("The rows of {} have only zeros as keys, and were taken in GeNIe's order.", name)
        return numbers(" ".join(values for _, values, _ in entries).replace(":", " "))
    for key, values, place in entries:
        with draft.blaming(place):
            rows.add_row(items(key), values.lstrip().lstrip(":="))
    if "default" in block.values:
        rows.add_default(block.values["default"])
    return rows.noisy_max_table() if block.text("function") == "max" else rows.table()

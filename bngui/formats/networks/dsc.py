"""The DSC text of Microsoft's belief network tools, which bnlearn and GeNIe also write."""

import re
from functools import partial

from bngui.core.arrays import Floats
from bngui.core.gates import Gate
from bngui.document.document import Document
from bngui.formats.networks.blocks import LEXICON, Block, items, parse_blocks, skip_all, string
from bngui.formats.networks.draft import Draft, numbered_states, point
from bngui.formats.networks.keyed_rows import KeyedRows
from bngui.formats.networks.table_text import numbers
from bngui.formats.tokens import C_COMMENT, STRING, Tokens, without_comments

_HEADER = re.compile(rf"(?:belief\s+)?network\b\s*+({STRING}|(?!node\s)\w+)?\s*+")
_TABLE = re.compile(r"probability\s*\(")


def read(text: str) -> Document:
    tokens = Tokens(without_comments(text, C_COMMENT), LEXICON)
    draft = Draft(tokens.line_at)
    if header := _HEADER.match(tokens.text, tokens.next.offset):
        draft.title = string(header[1] or "")
        tokens.seek(header.end())
    whole = parse_blocks(tokens)
    skip_all(draft, whole.entries, whole.assignments())
    blocks = whole.blocks
    for block in blocks:
        if re.match(r"node\s", block.heading):
            _read_node(draft, block)
        elif re.search(r"\W(node|probability)\b", block.heading):
            raise draft.error(f"expected a node or a table, but found “{block.heading[:40]}”.", block.place)
        elif not _TABLE.match(block.heading) and block.heading not in ("{", "properties"):
            draft.skip(block.heading, block.place)
    for block in blocks:
        if _TABLE.match(block.heading):
            skip_all(draft, block.overridden, block.headings(), block.assignments("default", "function"))
            if block.text("function") not in ("", "max"):
                draft.skip(f"function = {block.text('function')}", block.places["function"])
            if len(items(block.heading.partition("|")[0])) > 2:
                raise draft.error(
                    "this table is for several nodes at once. Give each node its own.", block.place
                )
            name, *parents = items(block.heading.removeprefix("probability").replace("|", " ")) or [""]
            table = partial(_table, draft, name, block) if block.entries or block.values else None
            draft.give_table(name, parents, table, block.place)
    return draft.document()


def _read_node(draft: Draft, block: Block) -> None:
    name = block.heading.removeprefix("node").strip()
    if re.search(r"\s(?:node\s|probability\s*\()", re.sub(STRING, "", name)):
        raise draft.error(f"expected “{{” after the node's name in “{block.heading[:40]}”.", block.place)
    node = draft.add(string(name), block.place)
    listed = next((inner for inner in block.blocks if inner.heading.startswith("type")), Block())
    others = [(inner.heading, inner.place) for inner in block.blocks if inner is not listed]
    skip_all(draft, block.entries, block.overridden, others, listed.assignments(), listed.headings())
    kind = listed.heading or block.text("type")
    if "continuous" in kind:
        raise draft.not_discrete(node.name, "continuous", block.place)
    count = re.search(r"\[\s*(\d{1,9})\s*\]", kind)
    node.states = [state for entry, _ in listed.entries for state in items(entry)]
    node.states = node.states or numbered_states(node.name, int(count[1]) if count else 0)
    if count and int(count[1]) != len(node.states):
        draft.remark("The stated number of states is wrong for {}; the listed ones count.", node.name)
    node.label = block.text("name")
    node.position = point(block.text("position"))


def _table(draft: Draft, name: str, block: Block, shape: tuple[int, ...]) -> Floats | Gate:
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
    return rows.noisy_max() if block.text("function") == "max" else rows.table()

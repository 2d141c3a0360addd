"""The Bayesian Interchange Format, as JavaBayes, bnlearn, aGrUM and pgmpy write it."""

import re
from collections.abc import Callable
from functools import partial
from itertools import product

from bngui.core.arrays import Floats
from bngui.core.gates import Gate
from bngui.core.progress import checkpoint
from bngui.document.document import Document
from bngui.formats.networks.draft import Draft, DraftNode, numbered_states
from bngui.formats.networks.export import WITH_PROPERTIES, adapted, identifier, one_line, table_rows
from bngui.formats.networks.keyed_rows import KeyedRows
from bngui.formats.networks.own_properties import own_properties
from bngui.formats.networks.properties import node_properties, read_property
from bngui.formats.tokens import C_COMMENT, Tokens, lexicon, without_comments

_KEYWORDS = {"network", "variable", "probability", "property", "type", "discrete", "table", "default"}
_QUOTED = r'"[^"]*+"'
_LEXICON = lexicon(skip=r"[\s;]+", word=r"\w+")
_HEADING = re.compile(rf'((?:{_QUOTED}|[^"{{}};]++)*+)\{{')
_BODY = re.compile(rf'((?:{_QUOTED}|[^"{{}}]++)*+)\}}')
_TYPE = re.compile(rf'(\w*+)\s*+(?:\[\s*+(\d{{1,9}})\s*+\])?\s*+(?:\{{((?:{_QUOTED}|[^"{{}}]++)*+)\}})?')
# A property is free text, and now and then lacks its semicolon.
_NEXT_STATEMENT = r"\s*+(?:[}(]|(?:property|type|table|default|variable)\b)"
_PROPERTY = rf'(?:{_QUOTED}|[^";\n{{}}]++|\{{[^{{}}\n]*+\}}|\n(?!{_NEXT_STATEMENT})\s*+)*+'
_PROPERTY_TEXT = re.compile(_PROPERTY)
_ENTRY = re.compile(rf'property\b(?P<property>{_PROPERTY})|(?:{_QUOTED}|[^";\s]++)(?:{_QUOTED}|[^";]++)*+')
_INTERVAL = r"[(\[][-+\w.]++,\s?[-+\w.]++[)\]]"
_BETWEEN_COMMAS = re.compile(rf"{_QUOTED}|(?:{_INTERVAL}|[^,\s])(?:{_INTERVAL}|\(\w++(?:,\w++)++\)|[^,])*+")
_BETWEEN_BLANKS = re.compile(rf'{_QUOTED}|[^\s,"]+')


def read(text: str) -> Document:
    tokens = Tokens(without_comments(text, C_COMMENT, _QUOTED), _LEXICON)
    draft = Draft(tokens.line_at)
    families: list[tuple[int, str, re.Match[str]]] = []
    has_header = False
    in_network = False  # some programs put the variables inside the network's block
    while in_network or not tokens.at_end:
        place = tokens.next.offset
        if tokens.accept("variable"):
            _read_variable(tokens, draft, draft.add(_unquoted(tokens.stretch(_HEADING, "“{”")[1]), place))
        elif tokens.accept("probability"):
            heading = tokens.stretch(_HEADING, "parents and “{”")[1]
            families.append((place, heading, tokens.stretch(_BODY, "a table that ends with “}”")))
        elif tokens.accept("network"):
            if has_header:
                raise draft.error("a second network begins here. Give each a file of its own.", place)
            draft.title = _unquoted(tokens.stretch(_HEADING, "“{”")[1])
            has_header = in_network = True
        elif in_network and tokens.accept("property"):
            read_property(draft, None, tokens.stretch(_PROPERTY_TEXT, "a property")[0])
        elif in_network and tokens.accept("}"):
            in_network = False
        else:
            raise tokens.unexpected("“}”" if in_network else "“variable” or “probability”")
    for place, heading, body in families:
        name, *parents = _family(draft, heading) or [""]
        children, bar, _ = re.sub(_QUOTED, "name", heading).partition("|")
        if bar and len(_family(draft, children)) > 1:
            raise draft.error("this table is for several nodes at once. Give each node its own.", place)
        draft.give_table(
            name, parents, partial(_table, draft, name, body) if body[1].strip() else None, place
        )
    return draft.document()


def _read_variable(tokens: Tokens, draft: Draft, node: DraftNode) -> None:
    node.states = ()
    while not tokens.accept("}"):
        if tokens.accept("property"):
            read_property(draft, node, tokens.stretch(_PROPERTY_TEXT, "a property")[0])
        elif not node.states and tokens.accept("type"):
            _read_type(draft, node, *tokens.stretch(_TYPE, "a type").groups(""))
        else:
            raise tokens.unexpected("“property” or “}”" if node.states else "“type”, “property” or “}”")


def _read_type(draft: Draft, node: DraftNode, kind: str, count: str, names: str) -> None:
    if kind.lower() not in ("discrete", ""):
        raise draft.not_discrete(node.name, kind.lower(), node.place)
    declared = int(count or 0)
    node.states = _names(names, lambda found: len(found) == declared) or numbered_states(node.name, declared)
    if count and declared != len(node.states):
        draft.remark("The stated number of states is wrong for {}; the listed ones count.", node.name)


def _family(draft: Draft, heading: str) -> list[str]:
    inside = heading.strip().removeprefix("(").removesuffix(")")
    listed = re.sub(rf"({_QUOTED})|\|", lambda match: match[1] or ",", inside)
    return _names(listed, lambda found: all(name in draft.nodes for name in found))


def _table(draft: Draft, name: str, body: re.Match[str], shape: tuple[int, ...]) -> Floats | Gate:
    rows = KeyedRows.by_state_names(draft, name, shape)
    if rows.add_plain_rows(body[1]):
        return rows.table()
    is_noisy_max = False
    for entry in _ENTRY.finditer(body[1]):
        checkpoint()
        if entry["property"] is None:
            with draft.blaming(body.start() + entry.start()):
                _add_entry(rows, entry[0], len(shape) - 1)
        elif entry["property"].replace('"', "").split() == ["function", "max"]:
            is_noisy_max = True
        elif entry["property"].replace('"', "").split()[:1] == ["function"]:
            draft.skip(entry[0], body.start() + entry.start())
    return rows.noisy_max() if is_noisy_max else rows.table()


def _add_entry(rows: KeyedRows, entry: str, parents: int) -> None:
    if entry.startswith("("):
        key, _, values = entry[1:].rpartition(")")
        rows.add_row(_names(key, lambda found: len(found) == parents), values)
    elif entry.startswith("default"):
        rows.add_default(entry.removeprefix("default"))
    else:
        rows.add_whole(entry.removeprefix("table"))


def _names(text: str, fits: Callable[[list[str]], bool]) -> list[str]:
    """Commas are optional, and a bare name may hold blanks, so what is expected settles how to split."""
    by_blanks = [_unquoted(name) for name in _BETWEEN_BLANKS.findall(text)]
    if fits(by_blanks):
        return by_blanks
    by_commas = [_unquoted(name) for name in _BETWEEN_COMMAS.findall(text)]
    return by_commas if "," in text or fits(by_commas) else by_blanks


def _unquoted(name: str) -> str:
    name = name.strip()
    return name[1:-1] if name.startswith('"') and name.endswith('"') else name


def write(document: Document) -> str:
    original = document.network
    document = adapted(
        document,
        "BIF",
        holds=WITH_PROPERTIES,
        node_name=partial(_bare_name, prefix="n"),
        state_name=lambda name: name if re.fullmatch(r"-?[0-9]+", name) else _bare_name(name, "s"),
    )
    network = document.network
    own = own_properties(original, network)
    lines = [
        "network unknown {",
        *_properties({"title": document.title, "description": document.description}),
        "}",
    ]
    for node in network.nodes:
        states = network.states(node)
        lines += [f"variable {node} {{", f"  type discrete [ {len(states)} ] {{ {', '.join(states)} }};"]
        lines += [*_properties(node_properties(document, node) | own[node]), "}"]
    for node in network.nodes:
        parents = network.dag.parents(node)
        lines.append(f"probability ( {node}{' | ' if parents else ''}{', '.join(parents)} ) {{")
        if network.has_cpt(node):
            keys = (
                f"({', '.join(key)})" if key else "table" for key in product(*map(network.states, parents))
            )
            lines += [
                f"  {key} {row};" for key, row in zip(keys, table_rows(network.cpt(node), ", "), strict=True)
            ]
        lines.append("}")
    return "\n".join(lines) + "\n"


def _bare_name(name: str, prefix: str) -> str:
    """Quoted names are JavaBayes' alone, so only what every BIF reader takes is written."""
    if name not in _KEYWORDS and re.fullmatch(r"(?:[A-Za-z_]|[0-9]+[A-DF-Za-df-z_])[-\w.]*", name, re.ASCII):
        return name
    return identifier(name, _KEYWORDS, prefix=prefix)


def _properties(properties: dict[str, str]) -> list[str]:
    # Other readers end a property at any semicolon or brace, quoted or not.
    plain = {
        key: one_line(value).translate(str.maketrans('";{}', "',()")) for key, value in properties.items()
    }
    return [
        f"  property {key} = {value};" if key == "position" else f'  property {key} = "{value}";'
        for key, value in plain.items()
        if value
    ]

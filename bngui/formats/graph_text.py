"""DAGitty's syntax for a graph, such as ``A -> B <- C; B -> {D E}; A [exposure]``."""

import re
from dataclasses import dataclass, field

from bngui.core.errors import TooLargeError
from bngui.core.limits import MAX_ARCS, MAX_NESTING
from bngui.formats.tokens import STRING, Tokens, lexicon, quoted, unquoted

_BARE_NAME = r"[\w.]+"
_LEXICON = lexicon(
    skip=r"\s+|(?:\#|//)[^\n]*",
    edge=r"<->|->|<-|--@|--|@--|@-@|@->|<-@|→|←|↔",
    quoted=STRING,
    name=rf"-?{_BARE_NAME}",
)
_HEADER = re.compile(r"(?:strict\s+)?(?:dag|digraph|graph|pdag|mag|pag)\s*\{")
_ARROWS = {"→": "->", "←": "<-", "↔": "<->"}


@dataclass
class GraphText:
    """What the text says. `nodes` maps each name to its attributes, a flag's value being empty."""

    nodes: dict[str, dict[str, str]] = field(default_factory=dict)
    arcs: list[tuple[str, str]] = field(default_factory=list)
    confounders: dict[str, tuple[str, str]] = field(default_factory=dict)  # the node made for each A <-> B


def parse_graph_text(text: str, embedded_at: int | None = None) -> GraphText:
    """Parse statements, bare or inside ``dag { }``. ``A <-> B`` becomes a latent common parent.

    With `embedded_at`, the graph starts at that offset and the text around it is ignored.
    """
    return _Parser(text).parse(embedded_at)


def quote_name(name: str) -> str:
    """`name` as it must be written to be read back."""
    if re.fullmatch(_BARE_NAME, name) and not _HEADER.match(name + "{"):
        return name
    return quoted(name)


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens = Tokens(text, _LEXICON)
        self._graph = GraphText()
        self._confounded: list[tuple[str, str]] = []

    def parse(self, embedded_at: int | None) -> GraphText:
        tokens = self._tokens
        tokens.seek(embedded_at or 0)
        if header := _HEADER.match(tokens.text, tokens.next.offset):
            tokens.seek(header.end())
            self._statements(0)
            tokens.expect("}")
        else:
            self._statements(0)
        if embedded_at is None and not tokens.at_end:
            raise tokens.unexpected("a node's name")
        for a, b in {frozenset(pair): pair for pair in self._confounded}.values():
            latent = f"U_{a}_{b}"
            while latent in self._graph.nodes:
                latent += "_"
            self._graph.nodes[latent] = {"latent": ""}
            self._graph.confounders[latent] = (a, b)
            self._graph.arcs += [(latent, a), (latent, b)]
        return self._graph

    def _statements(self, depth: int) -> list[str]:
        if depth > MAX_NESTING:
            raise self._tokens.error(f"groups are nested more than {MAX_NESTING} deep")
        mentioned: list[str] = []
        while not self._tokens.at_end and self._tokens.next.text != "}":
            if not (self._tokens.accept(";") or self._tokens.accept(",")):
                mentioned += self._chain(depth)
        return list(dict.fromkeys(mentioned))

    def _chain(self, depth: int) -> list[str]:
        tokens = self._tokens
        start, known = tokens.next, len(self._graph.nodes)
        left = self._group(depth)
        if start.text != "{" and tokens.accept("="):  # a graph attribute such as bb="0,0,1,1"
            self._name()
            if len(self._graph.nodes) > known:
                self._graph.nodes.popitem()
            return []
        for name, value in self._attributes().items():
            for node in left:
                self._graph.nodes[node][name] = value
        mentioned = list(left)
        while tokens.next.kind == "edge":
            arrow = _ARROWS.get(tokens.next.text, tokens.next.text)
            if arrow not in ("->", "<-", "<->"):
                raise tokens.error(f"“{arrow}” is an undirected edge; a Bayesian network has only arcs (->)")
            tokens.take()
            right = self._group(depth)
            self._attributes()  # an arc's attributes only shape its curve
            self._join(left, arrow, right)
            mentioned += right
            left = right
        return mentioned

    def _join(self, left: list[str], arrow: str, right: list[str]) -> None:
        if len(self._graph.arcs) + len(self._confounded) + len(left) * len(right) > MAX_ARCS:
            raise TooLargeError(f"The graph has more than {MAX_ARCS:,} arcs, which is the limit.")
        pairs = [(b, a) if arrow == "<-" else (a, b) for a in left for b in right]
        (self._confounded if arrow == "<->" else self._graph.arcs).extend(pairs)

    def _group(self, depth: int) -> list[str]:
        if self._tokens.accept("{"):
            nodes = self._statements(depth + 1)
            self._tokens.expect("}")
            return nodes
        node = self._name()
        self._graph.nodes.setdefault(node, {})
        return [node]

    def _attributes(self) -> dict[str, str]:
        attributes: dict[str, str] = {}
        if self._tokens.accept("["):
            while not self._tokens.accept("]"):
                if not (self._tokens.accept(",") or self._tokens.accept(";")):
                    name = self._name("an attribute or “]”")
                    attributes[name] = self._name("a value") if self._tokens.accept("=") else ""
        return attributes

    def _name(self, wanted: str = "a node's name") -> str:
        if self._tokens.next.kind not in ("name", "quoted"):
            raise self._tokens.unexpected(wanted)
        token = self._tokens.take()
        if token.kind == "quoted" and not re.fullmatch(r'"(?:[^"\\]|\\.)*+"', token.text, re.DOTALL):
            raise self._tokens.error("a quotation mark is never closed", token)
        return unquoted(token.text)

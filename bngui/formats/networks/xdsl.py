"""GeNIe's XDSL."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from bngui.core.arrays import Floats
from bngui.core.errors import NetworkError, warn
from bngui.core.evidence import Evidence
from bngui.core.gates import Gate, NoisyMax
from bngui.core.network import Network
from bngui.core.wording import listing, no_such
from bngui.document.document import Document
from bngui.document.drawing import Annotation, Point
from bngui.formats.networks.colours import RGB, colour_name
from bngui.formats.networks.draft import Draft, DraftNode, point
from bngui.formats.networks.export import WITH_PROPERTIES, adapted, identifier, table_rows
from bngui.formats.networks.own_properties import PREFIX, own_properties
from bngui.formats.networks.table_text import certain_rows, numbers
from bngui.formats.networks.xdsl_gates import (
    GATE,
    ORDER,
    gate_behind,
    in_genies_order,
    is_genies_own,
    noisy_max_parts,
    read_noisy_max,
    reordered,
)
from bngui.formats.networks.xml_tree import DECLARATION, Element, escaped, parse_xml, skip_others
from bngui.formats.stated_graph import FLAG, is_true

_OTHER_KINDS = {"decision": "decision", "utility": "utility", "mau": "utility", "equation": "continuous"}
_TABLE_PARTS = {
    "cpt": ("probabilities",),
    "deterministic": ("resultingstates",),
    "noisymax": ("strengths", "parameters"),
}
_GAP = 120


def read(text: str) -> Document:
    root = parse_xml(text)
    genie = root.first("extensions").first("genie")
    draft = Draft(title=genie.get("name") or root.get("id"), description=genie.first("comment").text)
    skip_others(draft, root, ("nodes", "extensions", "cases", "properties", "observationcost"))
    if stray := root.first("nodes").text:
        draft.skip(stray, root.first("nodes").line)
    for element in root.first("nodes").children:
        name = element.get("id")
        if element.tag in _OTHER_KINDS:
            raise draft.not_discrete(name, _OTHER_KINDS[element.tag], element.line)
        if element.get("dynamic") == "plate":
            raise draft.error(f"{name} has time slices. Unroll the network in GeNIe first.", element.line)
        if element.tag in _TABLE_PARTS:
            skip_others(draft, element, ("parents", *_TABLE_PARTS[element.tag]), ("state", "property"))
        node = draft.add(name, element.line)
        properties = {each.get("id"): each.text for each in element.all("property")}
        node.latent = is_true(properties.get("latent", ""))
        node.own_properties = {key: text for key, text in properties.items() if key.startswith(PREFIX)}
        node.states = [state.get("id") or state.get("label") for state in element.all("state")]
        parents = element.first("parents").text.split()
        draft.give_table(name, parents, partial(_table, draft, node, element), element.line)
    _read_layout(draft, genie)
    cases = {case.get("name"): _case(draft, case) for case in root.first("cases").all("case")}
    document = replace(draft.document_as_written(), cases=cases)
    network = document.network
    for node in draft.nodes.values():
        order = node.own_properties.get(ORDER, "").split()
        if sorted(order) == sorted(node.states):
            network = reordered(network, node.name, order)
    return draft.under_original_names(replace(document, network=network))


def _table(draft: Draft, node: DraftNode, element: Element, shape: tuple[int, ...]) -> Floats | Gate | None:
    if element.tag == "cpt":
        table = numbers(element.first("probabilities").text)
        gate = gate_behind(table, shape, node.own_properties[GATE]) if GATE in node.own_properties else None
        return gate or table
    if element.tag == "noisymax":
        return read_noisy_max(node.name, element, shape)
    if element.tag != "deterministic":
        draft.remark("Change {} to a general chance node in GeNIe: its kind is not expanded here.", node.name)
        return None
    index = {state: i for i, state in enumerate(node.states)}
    results = element.first("resultingstates").text.split()
    unknown = [state for state in results if state not in index]
    if unknown:
        raise NetworkError(no_such(f"state of {node.name} called", unknown[0], index))
    return certain_rows(node.name, [index[state] for state in results], shape)


def _case(draft: Draft, case: Element) -> Evidence:
    findings = {}
    for entry in case.all("evidence"):
        node = draft.nodes.get(entry.get("node"))
        if node and entry.get("state") in node.states:
            findings[node.name] = entry.get("state")
        else:
            draft.skip(f"evidence on {entry.get('node')}", entry.line)
    return Evidence(findings)


def _submodels(model: Element) -> Iterator[Element]:
    yield model
    for inner in model.all("submodel"):
        yield from _submodels(inner)


def _read_layout(draft: Draft, genie: Element) -> None:
    for box in genie.all("textbox"):
        corner = point(box.first("position").text)
        caption = box.first("caption").text
        if corner and caption:
            draft.annotations.append(Annotation(caption, corner))
    sheets = []
    for model in _submodels(genie):
        sheet = {}
        for element in model.all("node"):
            if node := draft.nodes.get(element.get("id")):
                node.label = element.first("name").text
                node.note = element.first("comment").text
                node.colour = colour_name(element.first("interior").get("color"))
                sides = element.first("position").text.split()
                top_left = point(" ".join(sides))
                bottom_right = point(" ".join(sides[2:]))
                if top_left and bottom_right:
                    left, top = top_left
                    right, bottom = bottom_right
                    sheet[node.name] = ((left + right) / 2, (top + bottom) / 2)
        if sheet:
            sheets.append(sheet)
    for name, position in _side_by_side(sheets):
        draft.nodes[name].position = position


def _side_by_side(sheets: list[dict[str, Point]]) -> Iterator[tuple[str, Point]]:
    """Each submodel has coordinates of its own, so they are set out in rows."""
    across = math.isqrt(len(sheets)) or 1
    top = 0.0
    for start in range(0, len(sheets), across):
        left = 0.0
        bottom = top
        for sheet in sheets[start : start + across]:
            yield from ((name, (left + x, top + y)) for name, (x, y) in sheet.items())
            left += max(x for x, _ in sheet.values()) + _GAP
            bottom = max(bottom, top + max(y for _, y in sheet.values()))
        top = bottom + _GAP


def write(document: Document) -> str:
    holds = WITH_PROPERTIES | {"gates", "colours", "annotations"}
    original = document.network
    name = partial(identifier, first="[^\\W\\d_]", ascii_only=False)
    document = adapted(document, "XDSL", holds, node_name=name, state_name=partial(name, prefix="s"))
    own = own_properties(original, document.network)
    network, of_gates = in_genies_order(document.network)
    lacking = [node for node in network.nodes if not network.has_cpt(node)]
    if lacking:
        warn(f"XDSL needs every table, so uniform ones were written for {listing(lacking)}.")
    constant = [node for node in network.nodes if len(network.states(node)) == 1]
    if constant:
        warn(f"GeNIe will refuse this file, because it needs a second state in {listing(constant)}.")
    lines = [DECLARATION, '<smile version="1.0" id="Network" numsamples="10000">', "  <nodes>"]
    for node in network.dag.order:  # GeNIe must meet a parent before its children
        lines += _definition(network, node, own[node] | of_gates[node])
    lines += ["  </nodes>", "  <extensions>", *_layout(document), "  </extensions>", "</smile>", ""]
    return "\n".join(lines)


def _definition(network: Network, node: str, properties: dict[str, str]) -> Iterator[str]:
    shape = network.table_shape(node)
    gate = network.node(node).gate
    if isinstance(gate, NoisyMax) and is_genies_own(gate):
        kind = "noisymax"
        parts = noisy_max_parts(gate)
    else:
        kind = "cpt"
        table = network.cpt(node) if network.has_cpt(node) else np.full(shape, 1 / shape[-1])
        parts = {"probabilities": " ".join(table_rows(table, " "))}
    if node in network.dag.latent:
        properties = {"latent": FLAG, **properties}
    yield f'    <{kind} id="{node}">'
    yield from (f'      <state id="{state}" />' for state in network.states(node))
    yield from (
        f'      <property id="{key}">{escaped(value)}</property>' for key, value in properties.items()
    )
    for tag, text in {"parents": " ".join(network.dag.parents(node)), **parts}.items():
        yield from _optional(tag, text)
    yield f"    </{kind}>"


def _layout(document: Document) -> Iterator[str]:
    drawing = document.drawing
    nodes = document.network.dag.order
    font = '      <font color="000000" name="Arial" size="8" />'
    corners = [*drawing.positions.values(), *(note.position for note in drawing.annotations)]
    left, top = (min((corner[axis] for corner in corners), default=0) - 80 for axis in (0, 1))
    across = math.isqrt(len(nodes))
    yield f'  <genie version="1.0" app="bngui" name="{escaped(document.title or "Network")}">'
    yield from _optional("comment", document.description)
    for i, node in enumerate(nodes):  # GeNIe needs a position for every node
        x, y = drawing.positions.get(node) or (left + 80 + i % across * 160, top + 80 + i // across * 100)
        yield f'    <node id="{node}">'
        yield from _optional("name", drawing.label(node))
        yield f'      <interior color="{RGB.get(drawing.colours.get(node, ""), "e5f6f7")}" />'
        yield from ('      <outline color="000080" />', font, _box(x - left - 60, y - top - 25, 120, 50))
        yield from (*_optional("comment", drawing.notes.get(node, "")), "    </node>")
    for note in drawing.annotations:
        yield from ("    <textbox>", *_optional("caption", note.text), font)
        yield from (_box(note.position[0] - left, note.position[1] - top, 240, 40), "    </textbox>")
    yield "  </genie>"


def _box(left: float, top: float, width: int, height: int) -> str:
    x, y = round(left), round(top)
    return f"      <position>{x} {y} {x + width} {y + height}</position>"


def _optional(tag: str, text: str) -> list[str]:
    return [f"      <{tag}>{escaped(text)}</{tag}>"] if text else []

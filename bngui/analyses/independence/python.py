"""A question as Python: the library's own function for it where there is one, and else `bngui.analyse`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from bngui.analyses.independence.imaps import full_ordering, second_graph

if TYPE_CHECKING:
    from bngui.analyses.independence.ask import Ask
    from bngui.analyses.script import Script

_MOST_PRINTED = 20


def python_for(ask: Ask, script: Script) -> str:
    """An expression for the answer. The lines that print its reasons are added to `script`."""
    if ask.hidden:  # the functions below would read only the graph's own latent nodes
        return script.call_of(ask)
    dag = script.document.network.dag
    net = script.network()
    pair = f"{net}, {_set(ask.x)}, {_set(ask.y)}"
    triple = f"{pair}, given={_set(ask.given)}" if ask.given else pair
    match ask.kind:
        case "separation" if ask.y:
            if ask.method == "paths":
                _print_each(script, "path", f"bngui.paths({triple})", "path, path.is_open, path.reasons")
            elif ask.method == "ball":
                script.then(f"for step in bngui.bayes_ball({triple}):\n    print(step.reason())")
            else:
                script.then(f"print({script.call_of(ask)}.to_frame().to_string())")
            return f"bngui.d_separated({triple})"
        case "separators":
            _print_each(script, "separator", f"bngui.minimal_separators({pair})", "separator")
            return f"bngui.smallest_separator({pair})"
        case "adjustment":
            door = f"bngui.BackDoor({pair})"
            _print_each(script, "adjustment", f"{door}.minimal_sets()", "adjustment")
            return f"{door}.is_closed_by({_set(ask.given)})" if ask.given else f"{door}.minimal_sets()"
        case "blanket" if len(ask.x) == 1:
            return f"bngui.markov_blanket({net}, {ask.x[0]!r})"
        case "moral":
            return f"bngui.moral_graph({net})"
        case "equivalence":
            return f"bngui.cpdag({net})"
        case "imap":
            return f"bngui.minimal_imap({net}, {list(full_ordering(dag, ask.question))!r})"
        case "comparison":
            second = f"bngui.Dag({net}.nodes, {list(second_graph(dag, ask.question).arcs)!r})"
            return (
                "(  # each is None if the first graph in it is an I-map of the other\n"
                f"    bngui.imap_witness({second}, {net}),\n"
                f"    bngui.imap_witness({net}, {second}),\n)"
            )
    return script.call_of(ask)


def _set(nodes: Iterable[str]) -> str:
    return "{" + ", ".join(map(repr, nodes)) + "}"


def _print_each(script: Script, name: str, items: str, shown: str) -> None:
    script.then(
        f"# There may be very many, so these are the first {_MOST_PRINTED}.\n"
        f"for _, {name} in zip(range({_MOST_PRINTED}), {items}):\n"
        f"    print({shown})"
    )

"""`bngui dsep`: a d-separation verdict with its reasons."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

import click

from bngui.algorithms.graph.separation import d_separated
from bngui.analyses.independence.answer import Answer
from bngui.analyses.independence.registry import answer
from bngui.analyses.independence.separation import METHODS, asked_paths
from bngui.cli.options import ListCommand, json_option
from bngui.cli.output import print_json, print_table
from bngui.core.dag import Dag
from bngui.document.drawing import Drawing
from bngui.document.question import Question
from bngui.formats.networks import read_network


@click.command(cls=ListCommand)
@click.argument("net")
@click.argument("x")
@click.argument("y")
@click.option("--given", multiple=True, metavar="NODE ...", help="The observed nodes.")
@click.option(
    "--method",
    type=click.Choice(list(METHODS)),
    default="paths",
    show_default=True,
    help="Explain by the path rules, the Bayes ball or the ancestral moral graph.",
)
@click.option(
    "--limit",
    type=click.IntRange(0, 10**9),
    default=20,
    show_default=True,
    help="The most paths or steps to list.",
)
@click.option(
    "--numbers", is_flag=True, help="Also compare P(X | Z) with P(X | Y, Z). This needs the tables."
)
@json_option
def command(
    net: str, x: str, y: str, given: tuple[str, ...], method: str, limit: int, numbers: bool, as_json: bool
) -> None:
    """Say whether X and Y are d-separated, and why.

    X and Y are nodes, or several joined by commas: `bngui dsep example:asia asia,smoke xray --given either`.
    """
    network = read_network(net)
    dag = network.dag
    question = Question(
        x=node_list(dag, [x]), y=node_list(dag, [y]), given=node_list(dag, given), method=method
    )
    separated = d_separated(dag, question.x, question.y, question.given)
    result = answer(network, Drawing(), question)
    figures = _numbers(result) if numbers else None
    if as_json:
        roles = {"x": question.x, "y": question.y, "given": question.given}
        head = {"separated": separated, **roles, "notation": result.notation, "words": result.words}
        print_json(head | _listed(result, limit) | ({"numbers": figures} if figures else {}))
        return
    click.echo(f"{result.verdict}: {result.notation}\n{result.words}\n")
    items = iter(result.items())
    for item in islice(items, limit):
        click.echo(f"{item.status:<9} {item.title}")
        for line in item.lines:
            click.echo(f"{'':<11} {line.text}")
    if next(items, None):
        click.echo(f"There are more {result.heading.lower()}; raise --limit to list them.")
    if figures:
        click.echo(f"\n{figures['text']}\n")
        rows = figures["probabilities"].items()
        print_table(["probability", "value"], [(name, "–" if p is None else f"{p:.4f}") for name, p in rows])


def node_list(dag: Dag, arguments: Iterable[str]) -> tuple[str, ...]:
    """The nodes that arguments name. Commas join several, unless a node's own name holds them."""
    nodes: list[str] = []
    for argument in arguments:
        nodes += [argument] if argument in dag else filter(None, map(str.strip, argument.split(",")))
    return dag.in_order(dict.fromkeys(nodes))


def _listed(result: Answer, limit: int) -> dict[str, Any]:
    if result.stepped:
        steps = list(islice(result.items(), limit + 1))
        rows = [
            {"title": s.title, "status": s.status, "reasons": [line.text for line in s.lines]} for s in steps
        ]
        return {"steps": rows[:limit], "more": len(rows) > limit}
    found = list(islice(asked_paths(result.asked), limit + 1))
    paths = [{"nodes": path.nodes, "is_open": path.is_open, "reasons": path.reasons} for path in found]
    return {"paths": paths[:limit], "more": len(paths) > limit}


def _numbers(result: Answer) -> dict[str, Any]:
    from bngui.analyses.independence.numbers import Numbers

    numbers = Numbers(result.asked)
    chances = numbers.compare()
    rows = [("", chances.before), *((each.assignment, each.chance) for each in chances.after)]
    conditions = {", ".join(filter(None, (y, chances.case))): p for y, p in rows}
    return {
        "information": numbers.information,
        "unfaithful": numbers.unfaithful,
        "text": f"{numbers.information_text}. {numbers.words}",
        "probabilities": {f"P({chances.outcome}{' | ' + c if c else ''})": p for c, p in conditions.items()},
    }

"""`bngui dsep`: a d-separation verdict with its reasons."""

from collections.abc import Collection, Iterable
from dataclasses import replace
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
from bngui.core.errors import SettingError, warn
from bngui.core.wording import listing
from bngui.document.document import Document
from bngui.document.drawing import Drawing
from bngui.document.question import NODE_SETS, Question, Role
from bngui.formats.networks import read_document


@click.command(cls=ListCommand)
@click.argument("net")
@click.argument("x", required=False)
@click.argument("y", required=False)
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
    net: str,
    x: str | None,
    y: str | None,
    given: tuple[str, ...],
    method: str,
    limit: int,
    numbers: bool,
    as_json: bool,
) -> None:
    """Say whether X and Y are d-separated, and why.

    X and Y are nodes, or several joined by commas: `bngui dsep example:asia asia,smoke xray --given either`.
    Without them, the file's own question is asked: DAGitty's exposure, outcome and adjusted nodes.
    """
    document = read_document(net)
    network = document.network
    dag = network.dag
    xs = [] if x is None else [x]
    ys = [] if y is None else [y]
    question = replace(posed(document, xs, ys, given), method=method)
    if y is None and not (question.x and question.y):
        raise SettingError(f"Name both X and Y, as in: bngui dsep {net} A B")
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


def posed(
    document: Document,
    x: Collection[str],
    y: Collection[str],
    given: Collection[str],
    needs: Collection[Role] = (),
) -> Question:
    """The question that the arguments put, completed from the file's own.

    With neither X nor Y, all three sets start as the file has them. Otherwise the file supplies only a set
    that the question `needs`, so that a question that is spelt out means the same on any file.
    """
    dag = document.network.dag
    own = document.question
    question = Question(x=node_list(dag, x), y=node_list(dag, y), given=node_list(dag, given))
    named = {*question.x, *question.y, *question.given}
    takes_all = not (x or y)
    for role in NODE_SETS:
        if not question.nodes(role) and (takes_all or role in needs):
            question = question.with_role(role, [node for node in own.nodes(role) if node not in named])
    if unseen := [node for node in question.given if node in dag.latent]:
        warn(f"The graph says that {listing(unseen)} cannot be observed.")
    return question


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

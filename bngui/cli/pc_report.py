"""The options and the report of `bngui learn --search pc`."""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

import click

from bngui.algorithms.structure.discovery.data_oracle import STATISTICS
from bngui.algorithms.structure.discovery.pc import DEFAULT_ALPHA, pc
from bngui.algorithms.structure.discovery.rules import RULE_NAMES
from bngui.cli.output import finish, print_table
from bngui.core.wording import counted

if TYPE_CHECKING:
    from bngui.algorithms.structure.discovery.discovery import Discovery
    from bngui.data.dataset import Dataset
    from bngui.document.constraints import Constraints


@dataclass(frozen=True)
class PcSettings:
    alpha: float
    rules: bool
    rule: tuple[str, ...]
    test: str
    max_order: int | None


_OPTIONS = (
    click.option("--alpha", default=DEFAULT_ALPHA, show_default=True, help="For pc: the significance level."),
    click.option(
        "--rules/--no-rules",
        default=True,
        help="For pc: use the separator rules that are safe on data, or run plain PC-stable.",
    ),
    click.option(
        "--rule",
        type=click.Choice(RULE_NAMES),
        multiple=True,
        metavar="NAME",
        help=f"For pc: use just these rules, of {', '.join(RULE_NAMES)}.",
    ),
    click.option("--test", type=click.Choice(list(STATISTICS)), default="g2", help="For pc: the statistic."),
    click.option(
        "--max-order", type=click.IntRange(min=0), metavar="N", help="For pc: the largest conditioning set."
    ),
)


def pc_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options, and hand them to the command as one argument, `by_tests`."""

    @functools.wraps(command)
    def with_settings(**arguments: Any) -> None:
        settings = PcSettings(**{field.name: arguments.pop(field.name) for field in fields(PcSettings)})
        command(by_tests=settings, **arguments)

    decorated: Callable[..., None] = with_settings
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def run_pc(data: Dataset, settings: PcSettings, constraints: Constraints | None = None) -> Discovery:
    if settings.rule and not settings.rules:
        raise click.UsageError("--rule and --no-rules contradict each other. Drop one.")
    rules, order = settings.rule or settings.rules, settings.max_order
    run = pc(data, settings.alpha, rules, statistic=settings.test, constraints=constraints, max_order=order)
    return finish(run, "Testing")


def pc_json(found: Discovery) -> dict[str, object]:
    return {
        "directed": found.directed,
        "undirected": found.undirected,
        "arrows": [
            {"arc": arc, "kind": found.kinds[arc], "rule": found.arrows[arc].rule} for arc in found.directed
        ],
        "conflicts": [{"edge": edge, "reason": reason} for edge, reason in found.conflicts.items()],
        "untested": found.untested,
        "alpha": found.log.alpha,
        "rules": list(dict.fromkeys(rule.name for rule in found.log.rules)),
        "tests": sum(found.tests_by_order.values()),
        "tests_by_order": found.tests_by_order,
    }


def print_pc(found: Discovery) -> None:
    rows = [(f"{a} → {b}", str(found.kinds[a, b]), found.arrows[a, b].rule) for a, b in found.directed]
    for edge in found.undirected:
        conflict = found.conflicts.get(edge)
        rows.append((" – ".join(edge), "conflict" if conflict else "either way", conflict or ""))
    if rows:
        print_table(("Edge", "Kind", "Why"), rows)
        click.echo()
    orders = ", ".join(f"{count:,} of order {order}" for order, count in found.tests_by_order.items())
    tests = counted(sum(found.tests_by_order.values()), "test")
    click.echo(
        f"{counted(len(rows), 'edge')} after {tests} at α = {found.log.alpha:g}{orders and ': ' + orders}."
    )

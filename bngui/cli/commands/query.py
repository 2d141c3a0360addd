"""`bngui query`: posteriors, and the other questions that evidence raises."""

import itertools
import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import click

from bngui.algorithms.inference.findings import parse_evidence, probability_text
from bngui.algorithms.inference.interventions import intervened
from bngui.algorithms.inference.junction_tree import JunctionTree
from bngui.algorithms.inference.propagators import EXACT, PROPAGATORS
from bngui.algorithms.inference.query import Posteriors, query
from bngui.algorithms.inference.relevance import effects, informants, sensitivities
from bngui.algorithms.inference.working import working
from bngui.cli.options import ListCommand, json_option, seed_option
from bngui.cli.output import print_json, print_table
from bngui.core.evidence import Findings, observed_state
from bngui.core.moments import Moments
from bngui.core.network import Network
from bngui.core.wording import listing
from bngui.formats.networks import read_network


@click.command("query", cls=ListCommand)
@click.argument("source", metavar="NET")
@click.option(
    "--evidence", multiple=True, help="Findings: A=a, a number as in age=60, A!=a, or likelihoods, A=0.8:0.2."
)
@click.option("--do", "settings", multiple=True, help="Interventions: A=a.")
@click.option("--nodes", multiple=True, help="Print only these nodes' posteriors.")
@click.option("--joint", multiple=True, help="Print the joint posterior of these nodes.")
@click.option("--most-probable", is_flag=True, help="Print the most probable explanation.")
@click.option("--matters", metavar="NODE=STATE", help="Print what matters for this probability.")
@click.option("--working", "worked", metavar="NODE", help="Show the working of this node's posterior.")
@click.option("--method", type=click.Choice(list(PROPAGATORS)), default=EXACT, show_default=True)
@seed_option
@json_option
def command(
    source: str,
    evidence: tuple[str, ...],
    settings: tuple[str, ...],
    nodes: tuple[str, ...],
    joint: tuple[str, ...],
    most_probable: bool,
    matters: str | None,
    worked: str | None,
    method: str,
    seed: int,
    as_json: bool,
) -> None:
    """Print each node's probabilities, given the evidence."""
    if sum(map(bool, [nodes or method != EXACT, joint, most_probable, matters, worked])) > 1:
        raise click.UsageError(
            "Ask one thing: --joint, --most-probable, --matters, --working, or --nodes and --method."
        )
    network = read_network(source)
    case = parse_evidence(network, evidence, settings)
    network, findings = intervened(network, case.interventions), case.findings
    if joint:
        _joint(network, findings, joint, as_json)
    elif most_probable:
        _explanation(network, findings, as_json)
    elif matters:
        _matters(network, findings, matters, as_json)
    elif worked:
        _working(network, findings, worked, as_json)
    else:
        _posteriors(network, findings, nodes, method, seed, as_json)


def _posteriors(
    network: Network, findings: Findings, nodes: tuple[str, ...], method: str, seed: int, as_json: bool
) -> None:
    answer = query(network, findings, nodes=nodes or None, method=method, seed=seed)
    result = answer.estimate
    posteriors = {
        node: dict(zip(network.states(node), result.marginals[node].tolist(), strict=True))
        for node in nodes or result.marginals
    }
    lacking = [node for node in nodes or network.nodes if node not in posteriors]
    numeric = {node: moments for node in posteriors if (moments := answer.moments(node))}
    if as_json:
        summary: dict[str, Any] = {
            "exact": answer.is_exact,
            "caveat": result.caveat,
            "without_table": lacking,
        }
        if numeric:
            summary["moments"] = {
                node: {**moments._asdict(), "assumption": answer.assumption(node)}
                for node, moments in numeric.items()
            }
        print_json({"posteriors": posteriors, "log_probability": result.log_probability, **summary})
        return
    rows = (
        ("" if place else node, state, f"{p:.6f}" if p >= 1e-4 or not p else f"{p:.2e}")
        for node, row in posteriors.items()
        for place, (state, p) in enumerate(row.items())
    )
    print_table(["node", "state", "probability"], rows)
    _print_moments(answer, {node: each for node, each in numeric.items() if node not in answer.numbers})
    remarks = [
        f"P(evidence) = {probability_text(result.log_probability)}" if findings else "",
        f"Not answered, for want of a table: {listing(lacking)}." if lacking else "",
        result.caveat,
    ]
    if any(remarks):
        click.echo("\n" + "\n".join(filter(None, remarks)))


def _print_moments(answer: Posteriors, numeric: Mapping[str, Moments]) -> None:
    if not numeric:
        return
    click.echo()
    print_table(["node", "approximate mean ± sd"], ((node, str(each)) for node, each in numeric.items()))
    alike = defaultdict(list)
    for node in numeric:
        alike[answer.assumption(node)].append(node)
    for assumption, nodes in alike.items():
        click.echo(f"{listing(nodes)}: {assumption}")


def _joint(network: Network, findings: Findings, nodes: tuple[str, ...], as_json: bool) -> None:
    table = JunctionTree(network).joint(nodes, findings)
    if as_json:
        print_json({"states": {node: network.states(node) for node in nodes}, "joint": table})
    else:
        cells = zip(itertools.product(*map(network.states, nodes)), table.flat, strict=True)
        print_table([*nodes, "probability"], ((*states, f"{p:.6f}") for states, p in cells))


def _explanation(network: Network, findings: Findings, as_json: bool) -> None:
    tree = JunctionTree(network)
    best = tree.most_probable(findings)
    given = best.log_probability - tree.log_probability(findings)
    if as_json:
        print_json({**asdict(best), "probability": best.probability, "given_evidence": math.exp(given)})
    else:
        print_table(["node", "state"], best.states.items())
        together = probability_text(best.log_probability)
        click.echo(
            f"\nProbability {probability_text(given)} given the evidence, and {together} jointly with it."
        )


def _matters(network: Network, findings: Findings, text: str, as_json: bool) -> None:
    ((target, finding),) = parse_evidence(network, [text]).findings.items()
    state = observed_state(network, target, finding)
    if state is None:
        raise click.UsageError("--matters takes one state of one node, as in --matters Cancer=yes.")
    place, ranked = network.state_index(target, state), informants(network, target, findings)
    moved, entries = effects(network, target, findings), sensitivities(network, target, state, findings)
    if as_json:
        parts: dict[str, list[Any]] = {"informants": ranked, "effects": moved, "sensitivities": entries}
        print_json({name: list(map(asdict, part)) for name, part in parts.items()})
        return
    print_table(
        ["observe next", "bits", "share"], ((i.node, f"{i.bits:.4f}", f"{i.share:.1%}") for i in ranked)
    )
    if moved:
        click.echo()
        rows = ((e.node, *(f"{p[place]:.4f}" for p in (e.alone, e.without, e.together))) for e in moved)
        print_table(["finding", "alone", "without it", "with all"], rows)
    click.echo()
    header = ["CPT entry", "from", "to", "target from", "to"]
    print_table(header, ((s.label, *(f"{p:.4f}" for p in (*s.entries, *s.targets))) for s in entries))


def _working(network: Network, findings: Findings, target: str, as_json: bool) -> None:
    passages = working(network, target, findings)
    if as_json:
        print_json(list(map(asdict, passages)))
    else:
        click.echo("\n\n".join("\n  ".join([part.title, part.remark, *part.lines]) for part in passages))

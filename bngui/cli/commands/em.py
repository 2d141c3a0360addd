"""`bngui em`: a network's tables from data, with or without gaps."""

import warnings
from dataclasses import asdict
from typing import Any

import click

from bngui.algorithms.inference.propagators import E_STEPS
from bngui.algorithms.parameters.em import EmStep, run_em
from bngui.algorithms.parameters.laboratory import Laboratory
from bngui.algorithms.parameters.settings import STARTS, EmSettings
from bngui.cli.data_options import data_options, load_data
from bngui.cli.options import ListCommand, Output, json_option, seed_option
from bngui.cli.output import finish, print_json, print_table
from bngui.core.errors import BnguiWarning
from bngui.core.run import Run
from bngui.core.wording import counted, listing
from bngui.data.reading_options import ReadingOptions
from bngui.formats.networks import read_document, write_document
from bngui.formats.networks.registry import format_for_writing

_USUAL = EmSettings()
_MOST_CELLS_PRINTED = 200


@click.command(cls=ListCommand, context_settings={"show_default": True})
@click.argument("net")
@click.argument("data")
@click.option(
    "-o",
    "--output",
    type=Output(format_for_writing),
    metavar="FILE",
    help="Save the fitted network; the extension picks the format.",
)
@click.option("--max-steps", default=_USUAL.max_steps, help="Stop after this many steps.")
@click.option("--tolerance", default=_USUAL.tolerance, help="Stop when no probability moves by this much.")
@click.option("--pseudo-count", default=_USUAL.pseudo_count, help="Cases added to every cell.")
@click.option(
    "--prior-weight", default=_USUAL.prior_weight, help="Cases that each row of NET's tables is worth."
)
@click.option(
    "--start",
    type=click.Choice(list(STARTS)),
    default=_USUAL.start,
    help="The first tables. auto is random, but takes NET's if a node is hidden.",
)
@click.option("--lock", "locked", metavar="NODE...", multiple=True, help="Nodes that keep their tables.")
@click.option("--propagator", type=click.Choice(E_STEPS), default=_USUAL.propagator, help="For the E step.")
@click.option("--restarts", default=1, help="Run from this many random starts, and keep the best.")
@seed_option
@data_options
@json_option
def command(
    net: str,
    data: str,
    output: str | None,
    restarts: int,
    reading: ReadingOptions,
    as_json: bool,
    **keywords: Any,
) -> None:
    """Learn the tables of NET from DATA, by EM if it has gaps.

    No row is dropped. Columns are matched to nodes by name, and a node with no column is hidden.
    """
    settings = EmSettings(**keywords)
    if restarts > 1 and settings.start == "current":
        raise click.UsageError("Restarts begin at random. Leave out --start or --restarts.")
    document = read_document(net)
    lab = Laboratory(document.network, load_data(data, reading), settings)
    if lab.hidden:
        warnings.warn(f"Never observed, and so hidden: {listing(lab.hidden)}.", BnguiWarning, stacklevel=1)
    if restarts == 1:
        last, _ = lab.matched(finish(run_em(lab.network, lab.data, settings), "EM"))
    else:
        last = finish(Run(lab.best_so_far(restarts), total=restarts), "Restarts")
    for caution in lab.cautions(last):
        warnings.warn(caution, BnguiWarning, stacklevel=1)
    if output:
        write_document(document.with_network(last.network), output)
    if as_json:
        print_json(_as_json(lab, last))
    else:
        _print(lab, last, output)


def _as_json(lab: Laboratory, last: EmStep) -> dict[str, object]:
    network = last.network
    return {
        "steps": last.number,
        "stop": last.stop,
        "log_likelihood": last.log_likelihood,
        "largest_change": last.largest_change,
        "hidden": lab.hidden,
        "settings": asdict(last.settings),
        "nodes": {
            node: {
                "parents": network.dag.parents(node),
                "states": network.states(node),
                "cpt": network.cpt(node),
                "counts": last.counts[node],
            }
            for node in network.nodes
        },
    }


def _print(lab: Laboratory, last: EmStep, output: str | None) -> None:
    network, data = last.network, lab.data
    if sum(table.size for table in network.cpts.values()) <= _MOST_CELLS_PRINTED:
        for node in network.nodes:
            _print_cpt(last, node)
    elif not output:
        click.echo("The tables are too many to print. Save them with -o FILE, or ask for --json.\n")
    click.echo(f"{counted(data.n_rows, 'row')}, {data.gap_share:.1%} missing; seed {last.settings.seed}.")
    click.echo(f"{last.reason}\nLog-likelihood: {last.log_likelihood:.4f}")
    if not last.is_final:
        click.echo("To go on, raise --max-steps.")
    if output:
        click.echo(f"Saved {output}")


def _print_cpt(last: EmStep, node: str) -> None:
    network = last.network
    states = network.states(node)
    rows = zip(network.cpt(node).reshape(-1, len(states)), last.counts[node].sum(axis=-1).flat, strict=True)
    print_table(
        [*network.dag.parents(node), *(f"{node} = {state}" for state in states), "cases"],
        (
            [*network.row_states(node, row).values(), *(f"{p:.4f}" for p in chances), f"{cases:,.1f}"]
            for row, (chances, cases) in enumerate(rows)
        ),
    )
    click.echo()

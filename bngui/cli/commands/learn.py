"""`bngui learn`: a network from a table of cases."""

import math
from dataclasses import fields
from typing import Any

import click
from click.core import ParameterSource

from bngui.algorithms.graph.differences import KINDS, differences
from bngui.algorithms.parameters.fit import PSEUDO_COUNT, fit
from bngui.algorithms.structure.bootstrap import Strengths, bootstrap
from bngui.algorithms.structure.criteria import CRITERIA, criterion_label
from bngui.algorithms.structure.directions import given_arcs, reversible_arcs
from bngui.algorithms.structure.learn import check_truth, run_search
from bngui.algorithms.structure.scoring import score as score_of
from bngui.algorithms.structure.searches import SEARCHES
from bngui.algorithms.structure.settings import TIE_BREAK, SearchSettings
from bngui.cli.data_options import data_options, load_data, warn_of_left_out
from bngui.cli.options import Output, json_option, seed_option
from bngui.cli.output import finish, print_json, print_table
from bngui.cli.pc_report import PcSettings, pc_json, pc_options, print_pc, run_pc
from bngui.core.dag import Arc, Dag
from bngui.core.wording import counted
from bngui.data.dataset import Dataset
from bngui.data.reading_options import ReadingOptions
from bngui.document.constraints import Constraints
from bngui.formats.networks import read_network, write_network
from bngui.formats.networks.registry import format_for_writing

_CRITERIA = ", ".join(c.name + (f":{c.parameter.symbol}" if c.parameter else "") for c in CRITERIA.values())
_SCORE_OPTIONS = ("score", "prior", "start", "offset", "patience", "rounds", "resamples", "threshold")
_COUNT = click.IntRange(min=1)


@click.command()
@click.argument("table", metavar="DATA")
@click.option(
    "--search",
    type=click.Choice([*SEARCHES, "pc"]),
    default="best",
    show_default=True,
    metavar="NAME",
    help=f"One of {', '.join(SEARCHES)}; or pc, which tests independence and needs no score.",
)
@click.option("--score", default="bic", show_default=True, metavar="NAME", help=f"One of {_CRITERIA}.")
@click.option(
    "--output",
    "-o",
    type=Output(format_for_writing),
    metavar="FILE",
    help="Write the network, with CPTs fitted to the data.",
)
@click.option(
    "--pseudo-count", default=PSEUDO_COUNT, show_default=True, help="Cases added to each cell of those CPTs."
)
@seed_option
@click.option("--prior", metavar="NET", help="The prior network of the criterion bde.")
@click.option("--start", metavar="NET", help="Start from this network's arcs.  [default: no arcs]")
@click.option("--truth", metavar="NET", help="Compare the result with this network.")
@click.option("--require", nargs=2, multiple=True, metavar="A B", help="Require the arc A → B.")
@click.option("--forbid", nargs=2, multiple=True, metavar="A B", help="Forbid the arc A → B.")
@click.option(
    "--tier",
    multiple=True,
    metavar="A,B",
    help="The next tier in time: no arc points back to an earlier one.",
)
@click.option("--max-parents", type=click.IntRange(min=0), metavar="N", help="The most parents of a node.")
@click.option("--offset", default=TIE_BREAK, help="The size of the random offset that ranks near-ties.")
@click.option("--patience", type=_COUNT, metavar="N", help="Stop after N tries that bring nothing better.")
@click.option(
    "--rounds", type=_COUNT, default=10, metavar="N", help="With gaps: the most rounds of structural EM."
)
@click.option("--bootstrap", "resamples", type=_COUNT, metavar="N", help="Average the graphs of N resamples.")
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    default=0.5,
    show_default=True,
    help="With --bootstrap: the least strength of an arc.",
)
@pc_options
@data_options
@json_option
def command(
    table: str,
    search: str,
    output: str | None,
    pseudo_count: float,
    truth: str | None,
    by_tests: PcSettings,
    reading: ReadingOptions,
    as_json: bool,
    **options: Any,
) -> None:
    """Learn a network's arcs from the table DATA. Rows with gaps are used too."""
    _refuse_idle_options(search)
    if not 0 <= pseudo_count < math.inf:
        raise click.UsageError(f"--pseudo-count is a number, 0 or more; it cannot be {pseudo_count}.")
    if math.isnan(options["threshold"]):
        raise click.UsageError("--threshold is a number from 0 to 1.")
    data = load_data(table, reading)
    warn_of_left_out(data)
    true_dag = read_network(truth).dag if truth else None
    if true_dag is not None:
        check_truth(true_dag, data)
    tiers = tuple(tuple(name.strip() for name in tier.split(",")) for tier in options["tier"])
    constraints = Constraints(options["require"], options["forbid"], tiers, options["max_parents"])
    if search == "pc":
        found = run_pc(data, by_tests, constraints)
        dag, report = found.dag, pc_json(found)
        if not as_json:
            print_pc(found)
    else:
        dag, report = _by_score(data, search, constraints, options, as_json)
    if true_dag is not None:
        errors = differences(found.graph if search == "pc" else dag, true_dag)
        report["against_truth"] = {kind: getattr(errors, kind) for kind in KINDS} | {"shd": errors.distance}
        if not as_json:
            click.echo(f"Against the truth: {errors.summary}; structural Hamming distance {errors.distance}.")
    if output:
        write_network(fit(dag, data, pseudo_count=pseudo_count, seed=options["seed"]), output)
    if as_json:
        print_json({"search": search, "nodes": dag.nodes, "arcs": dag.arcs, **report, "output": output})
    elif output:
        click.echo(f"Wrote the network to {output}")


def _refuse_idle_options(search: str) -> None:
    """An option of the other method would do nothing, and the result would not be what was asked for."""
    context = click.get_current_context()
    idle = _SCORE_OPTIONS if search == "pc" else [field.name for field in fields(PcSettings)]
    for option in context.command.params:
        if option.name in idle and context.get_parameter_source(option.name) is not ParameterSource.DEFAULT:
            owner = "the score-based searches" if search == "pc" else "--search pc"
            raise click.UsageError(
                f"{'/'.join(option.opts + option.secondary_opts)} is for {owner}, not for {search}."
            )


def _by_score(
    data: Dataset, search: str, constraints: Constraints, options: dict[str, Any], quiet: bool
) -> tuple[Dag, dict[str, object]]:
    settings = SearchSettings(
        search,
        prior=read_network(options["prior"]) if options["prior"] else None,
        start=read_network(options["start"]).dag if options["start"] else None,
        constraints=constraints,
        **{name: options[name] for name in ("score", "seed", "offset", "patience", "rounds")},
    )
    report: dict[str, object] = {"criterion": settings.score, "seed": settings.seed, "rows": data.n_rows}
    strengths = None
    if options["resamples"]:
        strengths = finish(bootstrap(data, options["resamples"], **settings.keywords()), "Resampling")
        dag = strengths.at(options["threshold"]).dag
        score = score_of(dag, data, settings.score, prior=settings.prior)
        report["strengths"] = [vars(arc) for arc in strengths.arcs()]
    else:
        last = finish(run_search(data, settings), "Searching")
        dag, score = last.dag, last.score
    gaps = data.usable().gap_share
    if not quiet:
        _print_arcs(dag, constraints, strengths)
        click.echo(
            f"{SEARCHES[search].label} found {counted(len(dag.arcs), 'arc')} among "
            f"{counted(len(dag.nodes), 'node')} in {counted(data.n_rows, 'row')}. "
            f"{criterion_label(settings.score)}: {score:,.2f}"
        )
        if gaps:
            click.echo(
                f"{gaps:.1%} of the cells are gaps: structural EM kept every row, and estimated the score."
            )
    return dag, report | {"score": score, "missing_share": gaps}


def _print_arcs(dag: Dag, constraints: Constraints, strengths: Strengths | None) -> None:
    def shares(arc: Arc, votes: Strengths) -> tuple[str, str]:
        found = votes.of(arc)
        return f"{found.strength:.2f}", f"{found.direction:.2f}"

    if not dag.arcs:
        return
    if strengths is None:
        kinds = dict.fromkeys(reversible_arcs(dag, constraints), "either way")
        kinds |= dict.fromkeys(given_arcs(dag, constraints), "given")
        rows = [(" → ".join(arc), kinds.get(arc, "compelled")) for arc in dag.arcs]
        print_table(("Arc", "Direction"), rows)
    else:
        print_table(
            ("Arc", "Strength", "Direction"), [(" → ".join(a), *shares(a, strengths)) for a in dag.arcs]
        )
    click.echo()

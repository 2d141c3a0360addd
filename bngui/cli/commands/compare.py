"""`bngui compare`: several criteria on one table."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import click

from bngui.algorithms.graph.differences import KINDS
from bngui.algorithms.structure.comparison.compare import USUAL_SCORES, Comparison, run_contest
from bngui.algorithms.structure.comparison.contest import SEARCH, STRONGEST, Contest
from bngui.algorithms.structure.comparison.standings import standings
from bngui.algorithms.structure.comparison.sweep import AXES, MEASURES
from bngui.algorithms.structure.searches import SEARCHES
from bngui.analyses.comparison import pictures, tables, words
from bngui.analyses.comparison.charts import sweep_chart
from bngui.analyses.comparison.sweeps import Supply
from bngui.analyses.rows import load
from bngui.analyses.structure.results import stage
from bngui.cli.data_options import data_options, load_data, warn_of_left_out
from bngui.cli.options import ListCommand, Output, json_option, picture_suffix, seed_option
from bngui.cli.output import finish, print_json, print_table
from bngui.cli.qt import start_qt
from bngui.core.wording import counted, listing
from bngui.data.dataset import Dataset
from bngui.data.reading_options import ReadingOptions
from bngui.document.data_source import DataSource, Recipe
from bngui.document.drawing import Drawing
from bngui.editing.opening import open_for_drawing
from bngui.figures.cells import Grid
from bngui.figures.charts import save_chart
from bngui.formats.files import write_atomically
from bngui.formats.networks import read_network
from bngui.formats.tables import is_table
from bngui.formats.tables.spreadsheet import csv_text

_COUNT = click.IntRange(min=1)


def _check_suffix(path: str) -> None:
    if Path(path).suffix.lower() != ".csv":
        picture_suffix(path)


@click.command(cls=ListCommand)
@click.argument("table", metavar="DATA")
@click.option(
    "--scores",
    multiple=True,
    default=USUAL_SCORES,
    show_default=True,
    metavar="NAME...",
    help="The criteria, as for `bngui learn`; pc and pc-rules may take part too.",
)
@click.option("--truth", metavar="NET", help="The network that the rows came from.")
@click.option("--prior", metavar="NET", help="The prior network of bde.  [default: the truth]")
@click.option("--search", type=click.Choice(list(SEARCHES)), default=SEARCH, show_default=True)
@click.option(
    "--show", type=click.Choice(list(tables.TABLES)), default="measures", show_default=True, help="The table."
)
@click.option(
    "--output",
    "-o",
    type=Output(_check_suffix),
    multiple=True,
    metavar="FILE...",
    help="The pictures or the sweep's chart (.pdf, .svg, .png, .tex), or the table (.csv).",
)
@click.option(
    "--rows", type=_COUNT, default=1000, show_default=True, help="If DATA is a network: the sample's size."
)
@click.option("--sweep", "axis", type=click.Choice(list(AXES)), help="Vary this, over many seeds.")
@click.option("--at", "values", type=float, multiple=True, metavar="N...", help="With --sweep: the values.")
@click.option("--seeds", type=_COUNT, default=10, show_default=True, help="With --sweep: how many.")
@click.option(
    "--measure",
    type=click.Choice(list(MEASURES)),
    help="With --sweep: what to rank by.  [default: shd, or with no truth held-out]",
)
@seed_option
@data_options
@json_option
def command(table: str, reading: ReadingOptions, as_json: bool, **options: Any) -> None:
    """Learn a graph from DATA under each criterion, and judge them all alike.

    DATA is a table, or a network from which to sample the rows.
    """
    if not options["axis"] and (options["values"] or options["measure"]):
        raise click.UsageError("--at and --measure are for a sweep. Add --sweep rows, for example.")
    sampled = None if is_table(table) else open_for_drawing(table)
    known = open_for_drawing(options["truth"]) if options["truth"] else sampled
    recipe = Recipe(sampled.network, options["rows"], seed=options["seed"]) if sampled else None
    source = DataSource(sample=recipe)
    data = load(source).data if sampled else load_data(table, reading)
    warn_of_left_out(data)
    prior = read_network(options["prior"]) if options["prior"] else None
    contest = Contest(options["search"], options["seed"], known.network if known else None, prior)
    if options["axis"]:
        report = _swept(Supply(data, source), contest, options)
    else:
        report = _compared(data, contest, known.drawing if known else Drawing(), options)
    if as_json:
        print_json(report.values)
    else:
        print_table([str(cell) for cell in report.shown.header], report.shown.rows)
        click.echo("\n" + report.words.strip())
    for path in options["output"]:
        if Path(path).suffix.lower() == ".csv":
            write_atomically(path, csv_text(report.saved.plain()))
        else:
            report.draw(path)
        if not as_json:
            click.echo(f"Wrote {path}")


class _Report(NamedTuple):
    shown: Grid
    saved: Grid
    words: str
    values: dict[str, object]
    draw: Callable[[str], None]


def _compared(data: Dataset, contest: Contest, drawing: Drawing, options: dict[str, Any]) -> _Report:
    comparison = finish(run_contest(data, options["scores"], contest), "Comparing")

    def draw(path: str) -> None:
        start_qt(display=False)
        from bngui.views.canvas.export import save_figure

        save_figure(pictures.comparison_figure(comparison, stage(data, drawing, contest.truth)), path)

    grid = tables.TABLES[options["show"]](comparison)
    text = f"{words.setting(comparison)}. Held out: {comparison.held_out_on}.\n{words.verdict(comparison)}"
    if comparison.let_down:
        text += f"\nThe search fell short for {listing(comparison.let_down)}; see --show scores."
        text += _advice(contest)
    return _Report(grid, grid, text, _as_json(comparison), draw)


def _swept(supply: Supply, contest: Contest, options: dict[str, Any]) -> _Report:
    axis, measure = options["axis"], options["measure"] or ("shd" if contest.truth else "held-out")
    if MEASURES[measure].needs_truth and contest.truth is None:
        raise click.UsageError(f"The measure {measure} needs the true network. Give it with --truth.")
    run = supply.sweep(options["scores"], contest, axis, options["values"], options["seeds"])
    sweep = finish(run, "Sweeping")
    text = f"{MEASURES[measure].title}, mean of {counted(sweep.repeats, 'seed')}. {supply.method(axis)}"
    if verdict := words.sweep_verdict(sweep, measure):
        text += f"\n≈ is within chance of the best, which is:\n{verdict}"
    if shortfall := words.sweep_shortfall(sweep):
        text += f"\n{shortfall}{_advice(contest)}"
    points = [
        {"criterion": line, "value": value, **found._asdict()}
        for value in sweep.values
        for line, found in standings(sweep, measure, value).items()
    ]
    chart = sweep_chart(sweep, measure, contest.true_dag)
    values = {
        "sweep": axis,
        "measure": measure,
        "search": contest.search,
        "seed": contest.seed,
        "points": points,
    }
    shown, saved = tables.means_table(sweep, measure), tables.standings_table(sweep, measure)
    return _Report(shown, saved, text, values, partial(save_chart, chart))


def _advice(contest: Contest) -> str:
    return "" if contest.search == STRONGEST else f" Try --search {STRONGEST}."


def _as_json(comparison: Comparison) -> dict[str, object]:
    results = {
        spec: {
            "label": result.learned.label,
            "arcs": result.learned.dag.arcs,
            "parameters": result.parameters,
            "shd": result.errors and result.errors.distance,
            "against_truth": result.errors and {kind: getattr(result.errors, kind) for kind in KINDS},
            "kl": result.kl,
            "held_out": result.held_out,
        }
        for spec, result in comparison.results.items()
    }
    contest = comparison.contest
    setting = {"rows": comparison.data.n_rows, "search": contest.search, "seed": contest.seed}
    return {**setting, "held_out_on": comparison.held_out_on, "results": results, "scores": comparison.scores}

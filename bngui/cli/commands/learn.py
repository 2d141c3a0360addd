"""`bngui learn`: a network from a table of cases."""

import warnings
from typing import Any

import click

from bngui.algorithms.structure.bootstrap import MAX_RESAMPLES
from bngui.algorithms.structure.searches import SEARCHES
from bngui.algorithms.structure.settings import SearchSettings
from bngui.analyses.analysis import Analysis
from bngui.analyses.discovery.pc import Pc
from bngui.analyses.inputs import Inputs
from bngui.analyses.running import chosen
from bngui.analyses.structure.bootstrap import Bootstrap
from bngui.analyses.structure.search import Search
from bngui.cli.analysis_command import opened, output_option, print_result, run_analysis, write_result
from bngui.cli.analysis_options import flag_of, setting_options
from bngui.cli.data_options import data_options, warn_of_left_out
from bngui.cli.options import json_option
from bngui.core.errors import BnguiWarning
from bngui.core.options import options_of
from bngui.data.reading_options import ReadingOptions


@click.command()
@click.argument("table", metavar="DATA")
@click.option(
    "--search",
    type=click.Choice([*SEARCHES, "pc"]),
    metavar="NAME",
    help=f"One of {', '.join(SEARCHES)}; or pc, which tests independence and needs no score.  "
    f"[default: {SearchSettings.search}]",
)
@click.option(
    "--bootstrap",
    "resamples",
    type=click.IntRange(1, MAX_RESAMPLES),
    metavar="N",
    help="Average the graphs of N resamples.",
)
@output_option
@setting_options(Search, Bootstrap, Pc, skip=("search", "resamples", "source"))
@data_options
@json_option
def command(
    table: str,
    search: str | None,
    resamples: int | None,
    output: str | None,
    settings: dict[str, Any],
    reading: ReadingOptions,
    as_json: bool,
) -> None:
    """Learn a network's arcs from DATA, a table or a document that has rows.

    Rows with missing values are used too. --alpha and the options after it are for --search pc.
    """
    inputs = Inputs.of(opened(None, table, reading))
    warn_of_left_out(inputs.data)
    kind: type[Analysis[Any]]
    if search == "pc":
        kind = Pc
        settings = _for_tests(settings, resamples)
    else:
        kind = Bootstrap if resamples else Search
        typed = {name: value for name, value in (("search", search), ("resamples", resamples)) if value}
        settings = _for_score(kind, inputs, settings | typed)
    result = run_analysis(kind, inputs, settings)
    if kind is Pc and as_json and result.step.caution:  # without --json it is among the reasons
        warnings.warn(result.step.caution, BnguiWarning, stacklevel=2)
    if output:
        write_result(result, output)
    print_result(result, as_json, most_tables=1, output=output)
    if output and not as_json:
        click.echo(f"Wrote the network to {output}")


def _for_tests(settings: dict[str, Any], resamples: int | None) -> dict[str, Any]:
    settings.pop("seed", None)  # a script may give every search a seed, though PC leaves nothing to chance
    idle = [flag_of(name, options_of(Bootstrap)[name]) for name in settings if name not in options_of(Pc)]
    if resamples or idle:
        raise click.UsageError(
            f"{idle[0] if idle else '--bootstrap'} is for the score-based searches, not for pc."
        )
    return settings | {"source": "data"}


def _for_score(kind: type[Analysis[Any]], inputs: Inputs, settings: dict[str, Any]) -> dict[str, Any]:
    """An option of PC is refused. One that only this search or criterion ignores is passed over aloud."""
    known = options_of(Bootstrap)
    for name in settings:
        if name not in known:
            raise click.UsageError(
                f"{flag_of(name, options_of(Pc)[name])} is for --search pc, not for a score."
            )
    Bootstrap.of_keywords(**settings)  # even an idle option must make sense
    own = {name: value for name, value in settings.items() if name in options_of(kind)}
    analysis = chosen(kind, inputs, own)
    used = {name: value for name, value in own.items() if analysis.applies(name)}
    for name in sorted(settings.keys() - used.keys()):
        message = f"{flag_of(name, known[name])} does nothing beside the other options."
        warnings.warn(message, BnguiWarning, stacklevel=2)
    return used

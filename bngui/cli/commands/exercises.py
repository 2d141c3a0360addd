"""`bngui exercises`: an exercise sheet and its worked solutions."""

import click

from bngui.cli.options import ListCommand, Output, json_option, seed_option
from bngui.cli.output import print_json
from bngui.cli.qt import start_qt
from bngui.formats.networks import read_document
from bngui.teaching.quiz.exercise import set_exercises
from bngui.teaching.quiz.problems import KINDS, LEVELS, MAX_PROBLEMS
from bngui.teaching.quiz.sheet import PAPERS, TITLE, sheets


def _check_suffix(path: str) -> None:
    from bngui.views.teaching.sheet_export import sheet_paths

    sheet_paths(path)


@click.command(cls=ListCommand)
@click.argument("net", required=False)
@click.option("--count", type=click.IntRange(1, MAX_PROBLEMS), default=10, show_default=True)
@click.option(
    "--level",
    type=click.IntRange(min(LEVELS), max(LEVELS)),
    default=2,
    show_default=True,
    help=" ".join(f"{key}: {level.summary}." for key, level in LEVELS.items()),
)
@click.option("--kinds", type=click.Choice(list(KINDS)), multiple=True, help="By default, all of them.")
@seed_option
@click.option("--title", default=TITLE, show_default=True)
@click.option("--paper", type=click.Choice(list(PAPERS)), default="a4", show_default=True)
@click.option(
    "-o",
    "--output",
    type=Output(_check_suffix),
    metavar="FILE",
    help="A .pdf or .tex file. The solutions go to FILE-solutions.",
)
@json_option
def command(
    net: str | None,
    count: int,
    level: int,
    kinds: tuple[str, ...],
    seed: int,
    title: str,
    paper: str,
    output: str | None,
    as_json: bool,
) -> None:
    """Make an exercise sheet and its worked solutions.

    The questions are about NET, or each about a generated graph. PDF needs no LaTeX. With no --output, the
    questions and their answers are only listed.
    """
    exercises = set_exercises(
        count, level, kinds=kinds, document=read_document(net) if net else None, seed=seed
    )
    written = []
    if output is not None:
        start_qt(display=False)
        from bngui.views.teaching.sheet_export import save_sheets

        written = [str(path) for path in save_sheets(sheets(exercises, level, seed, title, paper), output)]
    if as_json:
        listed = [
            {
                "kind": e.problem.kind,
                "arcs": e.problem.dag.arcs,
                "question": e.prompt,
                "answer": e.solution().verdict,
            }
            for e in exercises
        ]
        print_json({"written": written, "exercises": listed})
    elif written:
        click.echo(f"Wrote {written[0]} and {written[1]}.")
    else:
        for number, each in enumerate(exercises, 1):
            graph = (
                "" if net else "    " + ", ".join(map(each.asked.arrow, sorted(each.problem.dag.arcs))) + "\n"
            )
            click.echo(f"{number:>2}. {each.prompt}\n{graph}    {each.solution().verdict}")

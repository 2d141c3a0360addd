"""`bngui classify`: classifiers compared on one table."""

import warnings
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, TypeVar

import click

from bngui.algorithms.classification.classifiers import CLASSIFIERS, DRAWN
from bngui.algorithms.classification.comparison import Comparison
from bngui.algorithms.classification.evaluation import MEASURES, Evaluation
from bngui.algorithms.classification.experiment import Cell, Experiment, Results
from bngui.algorithms.classification.preparation import POLICIES
from bngui.algorithms.classification.subsets import as_subset
from bngui.algorithms.classification.training import default_target
from bngui.algorithms.data.discretise import METHODS
from bngui.analyses.classification import tables, wording
from bngui.analyses.classification.adoption import save_model
from bngui.analyses.classification.prediction import predict
from bngui.analyses.rows import load, read_alike, read_test_table
from bngui.cli.cost_options import loss_option, prior_option, read_costs
from bngui.cli.data_options import data_options, load_data
from bngui.cli.options import ListCommand, Output, json_option
from bngui.cli.output import finish, print_json, print_table
from bngui.core.errors import BnguiWarning, DataError, SettingError
from bngui.core.wording import no_such
from bngui.data.dataset import Dataset
from bngui.data.reading_options import ReadingOptions
from bngui.document.data_source import DataSource
from bngui.document.document import Document
from bngui.document.study import Study, Subset
from bngui.editing.documents import open_document
from bngui.figures.cells import Grid
from bngui.formats import examples
from bngui.formats.files import format_suffix
from bngui.formats.networks import read_network
from bngui.formats.networks.registry import format_for_writing
from bngui.formats.tables import write_data
from bngui.formats.tables.writing import table_suffix

_Command = TypeVar("_Command", bound=Callable[..., Any])
_USUAL = Study()


def _setting(flag: str, kind: Any, text: str) -> Callable[[_Command], _Command]:
    """An option whose default is the document's, if DATA is one."""
    usual = getattr(_USUAL, flag.removeprefix("--").replace("-", "_"))
    return click.option(flag, type=kind, help=f"{text}  [default: {usual}]")


@click.command(cls=ListCommand)
@click.argument("data")
@click.option(
    "--target", metavar="COLUMN", help="The class.  [default: the file's class, or the last column]"
)
@click.option(
    "--classifiers",
    multiple=True,
    metavar="NAME...",
    help=f"Any of {', '.join(CLASSIFIERS)} and gbn:SEARCH:CRITERION.  "
    f"[default: {' '.join(_USUAL.classifiers)}]",
)
@click.option(
    "--subset",
    "subsets",
    multiple=True,
    metavar="NAME=A,B,C...",
    help="Named features: a list of columns, all, blanket or information:COUNT.  [default: all]",
)
@_setting("--missing", click.Choice(list(POLICIES)), "Sum gaps out, fill them, or make them a state.")
@_setting("--folds", int, "The number of folds.")
@_setting("--repeats", int, "How often the rows are dealt afresh.")
@_setting("--pseudo-count", float, "Cases added to every cell of a table.")
@_setting("--discretiser", click.Choice(list(METHODS)), "How each fold cuts numbers into intervals.")
@_setting("--max-parents", int, "The most parents of a node in a searched network.")
@_setting("--seed", click.IntRange(min=0), "The same seed gives the same result.")
@click.option("--test", metavar="TABLE", help="Score on this table instead of by cross-validation.")
@click.option("--network", metavar="NET", help="Your own graph, to compare as the classifier “drawn”.")
@loss_option
@prior_option
@click.option(
    "--by",
    type=click.Choice(list(MEASURES)),
    help="Rank by this.  [default: accuracy; auc if one class dominates; with costs, cost]",
)
@click.option(
    "--model", metavar="NAME", help="The model to show, save and predict with.  [default: the leader]"
)
@click.option("--report", type=Output(), metavar="FILE.html", help="Write a self-contained report.")
@click.option(
    "--save",
    type=Output(format_for_writing),
    metavar="NET",
    help="Save the model, trained on all rows. It holds none of them.",
)
@click.option("--predict", "new", metavar="TABLE", help="Predict these rows, and write them to --output.")
@click.option(
    "-o", "--output", type=Output(table_suffix), metavar="FILE.csv", help="Where the predictions go."
)
@data_options
@json_option
def command(
    data: str,
    subsets: tuple[str, ...],
    test: str | None,
    network: str | None,
    losses: tuple[str, ...],
    priors: tuple[str, ...],
    by: str | None,
    model: str | None,
    report: str | None,
    save: str | None,
    new: str | None,
    output: str | None,
    reading: ReadingOptions,
    as_json: bool,
    **settings: Any,
) -> None:
    """Compare classifiers on DATA by stratified cross-validation.

    DATA is a table, or a document with data, such as example:vertigo, whose study is then the default.
    Everything is learned inside the training folds, and all models meet the same folds.
    """
    if bool(new) != bool(output):
        raise click.UsageError("--predict TABLE and --output FILE go together.")
    document, rows = _opened(data, reading)
    study = replace(
        document.study, **{name: value for name, value in settings.items() if value not in (None, ())}
    )
    if subsets:
        study = replace(study, subsets=dict(_subset(text, rows) for text in subsets))
    if network and not settings["classifiers"]:
        study = replace(study, classifiers=(*study.classifiers, DRAWN))
    target = rows.column(study.target or default_target(rows))
    costs = read_costs(study.costs_of(target.name), target.states, losses, priors)
    drawn = read_network(network) if network else document.network if document.network.nodes else None
    test = test or ("" if settings["folds"] else study.test_table)
    test_rows = read_test_table(document.data, test, reading) if test else None
    experiment = Experiment(rows, study.with_costs(target.name, costs), drawn, test_rows)
    cells = {experiment.name(cell): cell for cell in experiment.cells}
    if model and model not in cells:
        raise SettingError(no_such("model", model, cells))
    new_rows = read_alike(document.data, new, reading) if new else None
    for caution in wording.cautions(experiment):
        warnings.warn(caution, BnguiWarning, stacklevel=1)

    results = finish(experiment.run(), "Folds")
    measure = by or ("cost" if costs.losses or costs.priors else experiment.measure)
    comparison = results.compare(measure)
    cell = cells[model] if model else comparison.leader
    if save:
        save_model(experiment.model(cell), experiment.label(cell), costs, document.data, save)
    if new_rows is not None and output:
        write_data(predict(experiment.model(cell), new_rows, costs).table(), output)
    if report:
        _write_report(results, measure, Path(data).name, document.description, report)
    if as_json:
        print_json(_as_json(results, comparison, measure))
    else:
        _print(results, comparison, cell)
        for path in filter(None, (save, output, report)):
            click.echo(f"Wrote {path}")


def _opened(data: str, reading: ReadingOptions) -> tuple[Document, Dataset]:
    if not data.startswith(examples.PREFIX) and format_suffix(data) != ".bngui":
        rows = load_data(data, reading)
        comma = any(column.options.decimal == "," for column in rows.columns)
        return Document(data=DataSource(options=reading, decimal_comma=comma)), rows
    document = open_document(data)
    if not document.data:
        raise DataError(f"{data} has no data. Give a table, or draw one with `bngui sample`.")
    return document, load(document.data).unfilled


def _subset(text: str, rows: Dataset) -> tuple[str, Subset]:
    name, sign, members = text.partition("=")
    members = members if sign else name
    listed = [member.strip() for member in members.split(",")]
    return name, as_subset(
        members.strip() if members in rows.names or len(listed) == 1 else filter(None, listed)
    )


def _write_report(results: Results, measure: str, source: str, about: str, path: str) -> None:
    from bngui.analyses.classification.report import write_report

    write_report(results, measure, source, about, path)


def _print(results: Results, comparison: Comparison[Cell], cell: Cell) -> None:
    experiment, chosen = results.experiment, results.cells[cell]
    click.echo(wording.method_line(experiment) + "\n")
    _print_grid(tables.results_table(results, comparison))
    if comparison.gaps:
        click.echo(tables.MARKS)
    click.echo("\n" + wording.verdict(experiment, comparison, results.cells[comparison.leader]))
    click.echo(f"\n{experiment.label(cell)}. {wording.decision_line(chosen)}\n")
    if len(chosen.classes) <= 12:
        _print_grid(tables.confusion_table(chosen))
        click.echo()
    _print_grid(tables.class_table(chosen))


def _print_grid(grid: Grid) -> None:
    print_table([*map(str, grid.header)], grid.rows)


def _as_json(results: Results, comparison: Comparison[Cell], measure: str) -> dict[str, object]:
    experiment = results.experiment
    name = experiment.name
    return {
        "target": experiment.study.target,
        "classes": experiment.classes,
        "method": wording.method_line(experiment),
        "cautions": wording.cautions(experiment),
        "study": asdict(experiment.study),
        "models": {name(cell): cell._asdict() | _model_json(each) for cell, each in results.cells.items()},
        "comparison": {
            "by": measure,
            "leader": name(comparison.leader),
            "winner": comparison.winner and name(comparison.winner),
            "behind": {name(cell): gap._asdict() for cell, gap in comparison.gaps.items()},
        },
    }


def _model_json(evaluation: Evaluation) -> dict[str, object]:
    overall = ("missing", "accuracy", "accuracy_interval", "log_loss", "auc", "expected_cost", "error_rate")
    return {name: getattr(evaluation, name) for name in (*overall, "confusion", "sensitivity", "specificity")}

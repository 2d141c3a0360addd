"""`bngui predict`: a network's decision for each row of a table."""

import click

from bngui.algorithms.classification.model import Model
from bngui.analyses.classification.prediction import predict
from bngui.analyses.rows import read_alike
from bngui.cli.cost_options import loss_option, prior_option, read_costs
from bngui.cli.data_options import data_options
from bngui.cli.options import ListCommand, Output, json_option
from bngui.cli.output import print_json, print_table
from bngui.core.errors import NetworkError
from bngui.core.wording import counted
from bngui.data.reading_options import ReadingOptions
from bngui.formats.networks import read_document
from bngui.formats.tables import write_data
from bngui.formats.tables.writing import table_suffix


@click.command(cls=ListCommand)
@click.argument("net")
@click.argument("data")
@click.option(
    "--target", metavar="NODE", help="The node to predict.  [default: the class of a saved classifier]"
)
@click.option(
    "-o",
    "--output",
    type=Output(table_suffix),
    metavar="FILE",
    help="Write the table with the predictions added, as CSV.",
)
@loss_option
@prior_option
@data_options
@json_option
def command(
    net: str,
    data: str,
    target: str | None,
    output: str | None,
    losses: tuple[str, ...],
    priors: tuple[str, ...],
    reading: ReadingOptions,
    as_json: bool,
) -> None:
    """Predict one node of NET for each row of DATA.

    NET is any network, such as one saved by `bngui classify --save`. Each row gets the class of least
    expected loss. Gaps are summed out, unless the classifier was trained to treat them otherwise.
    """
    document = read_document(net)
    if not document.network.nodes:
        raise NetworkError(f"{net} holds no network. Train and save one with `bngui classify --save`.")
    if not (target := target or document.study.target):
        raise click.UsageError("Name the node to predict with --target.")
    model = Model.of_network(document.network, target, document.study.trained)
    costs = read_costs(document.study.costs_of(target), model.classes, losses, priors)
    found = predict(model, read_alike(document.data, data, reading), costs)
    if output:
        write_data(found.table(), output)
    chosen = [model.classes[k] for k in found.choices]
    if as_json:
        print_json(
            {
                "classes": model.classes,
                "chosen": chosen,
                "probabilities": found.beliefs,
                "expected_cost": found.expected_costs,
            }
        )
    elif output:
        click.echo(f"Wrote {counted(len(chosen), 'prediction')} to {output}")
    else:
        lines = enumerate(zip(chosen, found.beliefs, strict=True), 1)
        header = ["Row", target, *(f"P({state})" for state in model.classes)]
        print_table(header, ([row, state, *(f"{p:.4f}" for p in beliefs)] for row, (state, beliefs) in lines))

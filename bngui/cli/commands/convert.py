import click

from bngui.cli.options import Output, json_option
from bngui.cli.output import print_json
from bngui.core.wording import counted
from bngui.editing.opening import rescaled
from bngui.formats.networks import read_document, write_document
from bngui.formats.networks.registry import format_for_writing


@click.command()
@click.argument("source", metavar="IN")
@click.argument("target", type=Output(format_for_writing), metavar="OUT")
@json_option
def command(source: str, target: str, as_json: bool) -> None:
    """Convert a network to another format.

    The content of IN tells its format, and the extension of OUT picks one: .bngui, .bif, .xmlbif, .net,
    .xdsl, .dagitty or .dot, with .gz to compress. A warning says what that format cannot hold.
    """
    name = format_for_writing(target).name
    document = rescaled(read_document(source), source)
    write_document(document, target)
    nodes = len(document.network.nodes)
    arcs = len(document.network.dag.arcs)
    if as_json:
        print_json({"file": target, "format": name, "nodes": nodes, "arcs": arcs})
    else:
        click.echo(f"Wrote {counted(nodes, 'node')} and {counted(arcs, 'arc')} to {target} ({name}).")

"""`bngui [FILE]`: the window."""

import atexit
import gc

import click

from bngui.cli.qt import start_qt


@click.command("open")
@click.argument("file", required=False)
def command(file: str | None) -> int:
    """Open the window, with a network, a table or example:NAME. The word "open" may be left out."""
    atexit.unregister(gc.freeze)  # the window's lock files are removed when their objects are collected
    app = start_qt(display=True)
    gc.disable()  # the imports leave little to collect, and from then on the window does its own collecting
    from bngui.views.shell.application import run

    return run(app, file)

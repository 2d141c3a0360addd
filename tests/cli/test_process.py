"""The command as a process: its streams, its signals, and a system that lacks something."""

import json
import os
import signal
import subprocess
import sys

import click
import numpy as np
import pytest

from bngui.cli.options import COMMAND_LINE, Output
from bngui.cli.output import print_json, print_table
from bngui.core.errors import FormatError
from bngui.formats.networks.registry import format_for_writing

linux = pytest.mark.skipif(sys.platform != "linux", reason="signals, terminals and devices")
BNGUI = [sys.executable, "-m", "bngui"]
QUESTION = ["dsep", "example:asia", "asia", "smoke", "--given", "xray"]


def run(arguments, stdout=subprocess.PIPE, **variables):
    environment = os.environ | variables
    return subprocess.run(BNGUI + arguments, stdout=stdout, stderr=subprocess.PIPE, env=environment)


def test_a_pipe_gets_utf_8_whatever_the_locale():
    done = run(QUESTION, PYTHONIOENCODING="cp1252")
    assert (done.returncode, "→" in done.stdout.decode()) == (0, True)


@linux
def test_a_terminal_gets_the_signs_that_it_can_show():
    screen, terminal = os.openpty()
    done = run(QUESTION, stdout=terminal, PYTHONIOENCODING="latin-1")
    os.close(terminal)
    shown = os.read(screen, 4096)
    os.close(screen)
    assert (done.returncode, b"asia -> tub" in shown) == (0, True)


@linux
def test_output_to_a_full_disk_is_explained():
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        done = run(QUESTION, stdout=full)
    assert (done.returncode, done.stderr.count(b"\n"), b"disk is full" in done.stderr) == (2, 1, True)


@linux
def test_ctrl_c_ends_it_with_one_line(tmp_path):
    os.mkfifo(pipe := tmp_path / "slow.bif")
    process = subprocess.Popen(
        [*BNGUI, "query", pipe],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    )
    with pipe.open("wb"):  # returns once the command is reading
        process.send_signal(signal.SIGINT)
    assert (process.communicate()[1].strip(), process.returncode) == (b"bngui: interrupted.", 130)


@linux
def test_an_unreachable_display_is_named():
    done = run([], QT_QPA_PLATFORM="xcb", DISPLAY="no display")
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)
    assert b"cannot reach the display" in done.stderr or b"apt install" in done.stderr


@linux
def test_a_broken_system_library_is_named_with_what_to_install(tmp_path):
    (tmp_path / "libEGL.so.1").touch()  # found before the system's own
    for arguments in ([], ["render", "example:asia", "-o", str(tmp_path / "a.svg")]):
        done = run(arguments, LD_LIBRARY_PATH=str(tmp_path))
        assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)
        assert b"libEGL.so.1" in done.stderr and b"apt install libegl1" in done.stderr


def test_a_usage_mistake_points_to_the_help(command):
    status, _, error = command("sample", "example:asia", "--rows", "many")
    assert (status, error.count("\n"), "bngui sample --help" in error) == (2, 1, True)


def test_json_holds_no_nan_or_infinity(capsys):
    print_json({"a": np.array([np.nan, 0.1]), "b": float("inf")})
    assert json.loads(capsys.readouterr().out) == {"a": [None, 0.1], "b": None}


def test_a_table_stays_aligned_and_cannot_steer_the_terminal(capsys):
    print_table(["name", "n"], [["高", 1], ["a\n\x1b", 22]])
    assert capsys.readouterr().out.splitlines() == ["name      n", "高        1", r"a\n\x1b  22"]


def test_an_output_is_checked_before_the_work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.bif").touch()
    (tmp_path / "folder.bif").mkdir()
    output, context = Output(format_for_writing), click.Context(click.Command("job"))
    for name, cause in [("a.txt", "extension"), ("no/a.bif", "folder does not"), ("folder.bif", "saved")]:
        with pytest.raises(FormatError, match=cause):
            output.convert(name, None, context)
    context.meta[COMMAND_LINE] = ("job", "in.bif", "--output=./in.bif")
    with pytest.raises(click.BadParameter, match="also reads or writes"):
        output.convert("./in.bif", None, context)
    assert output.convert("new.bif", None, context) == "new.bif"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["folder.bif", "in.bif"]


@pytest.mark.parametrize("name", ["no/a.{}", "a.doc", "input.{}"], ids=["folder", "extension", "input"])
@pytest.mark.parametrize(
    ("line", "suffix"),
    [
        ("convert IN", "bif"),
        ("sample IN -o", "csv"),
        ("sample IN --complete", "csv"),
        ("em IN IN -o", "bif"),
        ("learn IN -o", "bif"),
        ("compare IN -o", "pdf"),
        ("classify IN --save", "bif"),
        ("classify IN --predict IN -o", "csv"),
        ("predict IN IN -o", "csv"),
        ("render IN -o", "svg"),
        ("exercises IN -o", "pdf"),
    ],
)
def test_every_command_refuses_a_bad_output_before_it_reads(
    command, tmp_path, monkeypatch, line, suffix, name
):
    monkeypatch.chdir(tmp_path)
    (source := tmp_path / f"input.{suffix}").touch()  # reading it would be another mistake
    status, _, error = command(*line.replace("IN", str(source)).split(), name.format(suffix))
    assert (status, name.format(suffix) in error, "empty" in error) == (2, True, False)


def test_the_help_needs_no_qt():
    code = "import sys, bngui.cli as c; c.bngui(['--help'], standalone_mode=False)\n"
    code += "sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], stdout=subprocess.DEVNULL).returncode == 0

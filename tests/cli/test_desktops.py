"""What differs between Linux, Windows and macOS, and must not show."""

import os
import re
import subprocess
import sys

import pytest

from bngui.cli import open_window
from bngui.cli.commands import open as open_command

BNGUI = [sys.executable, "-m", "bngui"]


def test_a_picture_needs_none_of_the_fonts_of_the_system(tmp_path):
    (tmp_path / "fonts.conf").write_text("<fontconfig/>")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("QT_")}
    environment["FONTCONFIG_FILE"] = str(tmp_path / "fonts.conf")
    question = ["example:asia", "--x", "asia", "--y", "smoke"]
    subprocess.run([*BNGUI, "render", *question, "-o", tmp_path / "a.pdf"], env=environment, check=True)
    fonts = re.findall(rb"/BaseFont\s*/(?:\w+\+)?(Inter|DejaVu|\w+)", (tmp_path / "a.pdf").read_bytes())
    assert set(fonts) == {b"Inter", b"DejaVu"}  # the latter for ⊥


def test_an_svg_file_names_fonts_for_a_viewer_without_ours(command, qapp, tmp_path):
    command("render", "example:asia", "-o", tmp_path / "a.svg")
    fonts = re.findall('font-family="([^"]*)"', (tmp_path / "a.svg").read_text("utf-8"))
    assert set(fonts) == {"Inter, Helvetica, Arial, DejaVu Sans, sans-serif"}


def test_a_star_in_an_argument_is_no_pattern(tmp_path):
    (tmp_path / "graph.dagitty").write_text('dag { "g*" -> b }')
    done = subprocess.run(
        [*BNGUI, "dsep", "graph.dagitty", "g*", "b"], cwd=tmp_path, capture_output=True, encoding="utf-8"
    )
    assert (done.stderr, "d-connected" in done.stdout) == ("", True)


def test_a_closed_pipe_ends_it_without_a_word():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*BNGUI, "info", "example:asia"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


def test_the_window_starts_without_a_console_and_takes_any_word_for_a_file(monkeypatch):
    opened = []
    monkeypatch.setattr(open_command.command, "callback", lambda file: opened.append(file))
    monkeypatch.setattr(sys, "argv", ["bngui-window", "learn"])
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    with pytest.raises(SystemExit) as stop:
        open_window()
    assert (stop.value.code, opened) == (0, ["learn"])

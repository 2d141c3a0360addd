"""Keys and hints that also suit a Mac."""

import ast
import re
from pathlib import Path

from PySide6.QtGui import QAction, QKeySequence

import bngui
from bngui.views.widgets.keys import Standard, key_sequences
from tests.views.monkey import PAGES


def test_no_command_needs_a_key_that_a_mac_lacks(ui):
    ui.open("example:asia")
    for key in PAGES:
        ui.go(key)
    for action in ui.window.findChildren(QAction):
        keys = [each.toString() for each in action.shortcuts()]
        assert not keys or any(not re.search(r"\b(Ins|Del)$", each) for each in keys), action.text()


def test_no_text_spells_out_a_modifier_that_a_mac_calls_otherwise():
    package = Path(bngui.__file__).parent
    for file in package.rglob("*.py"):
        if file.is_relative_to(package / "cli"):  # a terminal's Ctrl+C is the same everywhere
            continue
        nodes = list(ast.walk(ast.parse(file.read_bytes())))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings:
                is_prose = " " in node.value
                assert not (is_prose and re.search(r"\b(Ctrl|Alt)\+", node.value)), (file, node.value)


def test_common_commands_take_the_desktops_own_keys_and_each_only_once(ui):
    ui.open("example:asia", "Network")
    commands = {"Save": Standard.Save, "Undo": Standard.Undo, "Redo": Standard.Redo, "Paste": Standard.Paste}
    for text, standard in commands.items():
        assert all(keys in ui.action(text).shortcuts() for keys in QKeySequence.keyBindings(standard))
    assert key_sequences(["Ctrl+S", Standard.Save]).count(QKeySequence("Ctrl+S")) == 1


def test_a_state_is_added_and_removed_with_keys_that_every_keyboard_has(ui):
    page = ui.open("example:asia", "Network")
    ui.click(page.canvas, page.canvas.place_of("dysp"))
    ui.keys("Alt+2")
    page.node.states.list.setFocus()
    ui.keys("+", "Return")
    assert len(ui.document.network.states("dysp")) == 3
    ui.keys("Backspace")
    assert len(ui.document.network.states("dysp")) == 2

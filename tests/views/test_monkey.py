from PySide6.QtWidgets import QFileDialog

from tests.views.monkey import Monkey


def test_a_short_rampage_raises_nothing_and_breaks_nothing_that_must_hold(ui, tmp_path, monkeypatch):
    ui.open("example:asia")
    monkey = Monkey(ui, tmp_path, seed=1)
    monkeypatch.setattr(QFileDialog, "exec", lambda dialog: monkey.choose_file(dialog))
    monkey.run(400)

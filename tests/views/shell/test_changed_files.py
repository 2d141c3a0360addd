"""Nothing that another window or program wrote is overwritten without a question."""

import os
import shutil
from dataclasses import replace

import pytest

from bngui.editing.documents import open_document, save_document
from bngui.views.shell.recovery_offer import offer_recovery
from tests.views.driver import Driver, answer_with


def retitle(ui, title):
    ui.bench.edit("Title", replace(ui.document, title=title))


def change_outside(file, title):
    before = file.stat()
    save_document(replace(open_document(file), title=title), file)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))  # as on a disk with a coarse clock


def titles(folder):
    return {file.name: open_document(file).title for file in folder.glob("*.bngui")}


@pytest.fixture
def file(ui, tmp_path):
    ui.open("example:sprinkler")
    retitle(ui, "first")
    ui.choose("Save", tmp_path / "a.bngui")
    return tmp_path / "a.bngui"


@pytest.mark.parametrize(
    ("answer", "on_disk", "in_window", "unsaved"),
    [
        ("Keep both", {"a.bngui": "yours", "a (2).bngui": "mine"}, "mine", False),
        ("Reload", {"a.bngui": "yours"}, "yours", False),
        ("Overwrite", {"a.bngui": "mine"}, "mine", False),
        ("Cancel", {"a.bngui": "yours"}, "mine", True),
    ],
)
def test_save_notices_another_programs_change(ui, file, answer, on_disk, in_window, unsaved):
    retitle(ui, "mine")
    change_outside(file, "yours")
    answer_with(answer)
    ui.choose("Save")
    assert titles(file.parent) == on_disk
    assert (ui.document.title, ui.bench.model.has_unsaved_work) == (in_window, unsaved)


def test_two_windows_on_one_file_keep_both_edits(ui, file):
    other = Driver()
    other.open(file)
    retitle(other, "yours")
    other.choose("Save")
    (file.parent / "a (2).bngui").write_bytes(file.read_bytes())
    retitle(ui, "mine")
    answer_with("Save", "Keep both")
    ui.window.close()
    ui.until(lambda: not ui.window.isVisible(), seconds=20)
    assert titles(file.parent) == {"a.bngui": "yours", "a (2).bngui": "yours", "a (3).bngui": "mine"}


def test_ones_own_saves_a_touch_and_a_deletion_raise_no_question(ui, file):
    for title, disturb in (("b", lambda: None), ("c", file.touch), ("d", file.unlink)):
        disturb()
        retitle(ui, title)
        ui.window.files.save.trigger()
        ui.window.files.save.trigger()
        ui.settle()
        assert titles(file.parent) == {"a.bngui": title}


def crash_and_recover(ui):
    copy = ui.window.recovery.file
    ui.until(copy.exists)
    for each in (copy, copy.with_suffix(".json")):
        shutil.copy(each, each.with_stem("crashed"))
    again = Driver()
    answer_with("Recover")
    offer_recovery(again.window, lambda: again.window)
    again.settle()
    return again


def test_recovered_work_goes_back_to_its_file(ui, file):
    retitle(ui, "mine")
    crash_and_recover(ui).choose("Save")
    assert titles(file.parent) == {"a.bngui": "mine"}


def test_recovered_work_does_not_overwrite_what_was_saved_since_the_crash(ui, file):
    retitle(ui, "mine")
    change_outside(file, "yours")
    again = crash_and_recover(ui)
    answer_with("Keep both")
    again.choose("Save")
    assert titles(file.parent) == {"a.bngui": "yours", "a (2).bngui": "mine"}

"""Preparing slides, setting quizzes and exporting them. The targets are limits, not peers."""

import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

import bngui
from benchmarks.harness import Row, best_time, repository_file
from benchmarks.window import window
from bngui.document.exercises import ExerciseSettings
from bngui.teaching.quiz.exercise import set_exercises
from bngui.teaching.quiz.problems import set_problems
from bngui.teaching.quiz.sheet import sheets
from bngui.teaching.slides import scene_slides
from bngui.views.teaching.scene_export import lesson_slides, save_slides
from bngui.views.teaching.sheet_export import save_sheets
from bngui.views.teaching.slide_painting import SLIDE_SIZES


def rows(full):
    scenes = bngui.read_document("example:lesson").lesson.scenes
    scene_slides(scenes[1])  # loads the kernels
    slowest = max(best_time(partial(scene_slides, scene), budget=0.02) for scene in scenes)
    yield Row("the slides of the lesson's slowest scene", slowest, limit=0.05)
    for count, limit in ((10, 0.3), (100, 3)):
        yield Row(
            f"set {count} hard questions", best_time(partial(set_exercises, count, 3, seed=1)), limit=limit
        )
    link = bngui.read_network(repository_file("link")).dag
    yield Row(
        "set 10 hard questions on link", best_time(partial(set_problems, 10, 3, dag=link, seed=1)), limit=0.5
    )
    with window() as ui, tempfile.TemporaryDirectory() as folder:
        yield _clicker(ui)
        yield from _exports(scenes, Path(folder) / "export.pdf")


def _clicker(ui):
    ui.open("example:lesson")
    ui.window.teaching.start(0)
    presenter = ui.window.teaching.presenter
    show, waits = presenter.lecture, []
    presenter.showNormal()
    presenter.resize(1024, 768)
    ui.until(lambda: show.slide)
    while not show.at_end:
        before, start = show.slide, time.perf_counter()
        show.advance(1)
        ui.until(lambda before=before: show.slide is not before)
        presenter.repaint()
        waits.append(time.perf_counter() - start)
    presenter.close()
    note = f"the median of {len(waits)} clicks; the slowest took {1000 * max(waits):.0f} ms"
    return Row("click to the next slide, presenting", statistics.median(waits), limit=0.1, note=note)


def _exports(scenes, path):
    slides = lesson_slides(scenes, every_click=True)
    seconds = best_time(partial(save_slides, slides, path, SLIDE_SIZES["4:3"]))
    yield Row(f"the lesson's {len(slides)} slides to PDF", seconds, limit=3)
    for count, limit in ((10, 0.5), (100, 5)):
        both = sheets(set_exercises(count, 2, seed=1), ExerciseSettings(seed=1))
        yield Row(
            f"{count} exercises and solutions to PDF",
            best_time(partial(save_sheets, both, path)),
            limit=limit,
        )

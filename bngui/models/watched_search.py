"""One search being watched: its history, the user's branches, and what is worked out for the current step."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

from bngui.algorithms.structure.explain import Outlook
from bngui.algorithms.structure.learn import run_search
from bngui.algorithms.structure.problem import Move, SearchStep
from bngui.algorithms.structure.searches import SEARCHES
from bngui.algorithms.structure.settings import SearchSettings
from bngui.analyses.structure.differences import learned_figure
from bngui.analyses.structure.pictures import with_ghosts
from bngui.analyses.structure.results import Fitted, described, reference_score, refitted
from bngui.core.dag import Arc
from bngui.core.errors import BnguiError
from bngui.core.run import Run
from bngui.data.dataset import Dataset
from bngui.document.drawing import Drawing
from bngui.figures.figure import Figure
from bngui.models.search_options import SearchOptions
from bngui.models.stepper import Stepper
from bngui.models.workbench import Workbench

_MOST_BRANCHES = 5


@dataclass(frozen=True)
class Explained:
    outlook: Outlook
    drawing: Drawing
    figure: Figure


class WatchedSearch(QObject):
    """`follow` starts afresh when the inputs have changed. A derived value stays until its successor
    arrives, so that nothing flickers, but never outlives the rows that it came from.
    """

    changed = Signal()

    def __init__(self, bench: Workbench, owner: QObject) -> None:
        super().__init__(owner)
        self._bench, self.options = bench, bench.shared(SearchOptions)
        self.stepper: Stepper[SearchStep] = Stepper(bench.jobs, "Searching", self)
        self._explaining, self._fitting, self._scoring = (bench.jobs.slot("", self) for _ in range(3))
        self._refitting = bench.jobs.slot("Refitting the true graph", self)
        self.data: Dataset | None = None
        self.settings = SearchSettings()
        self._drawn = bench.document.network.dag
        self._fitted_step: SearchStep | None = None
        self._wants_end = False
        self.explained: Explained | None = None
        self.learned: Fitted | None = None
        self.original: Fitted | None = None
        self.refitted: Fitted | None = None
        self.reference: tuple[str, float] | None = None
        self.abandoned: list[list[float]] = []
        self.stepper.changed.connect(self._follow_step)
        bench.model.replaced.connect(self._forget)

    @property
    def can_branch(self) -> bool:
        return self.stepper.current is not None and SEARCHES[self.settings.search].takes_start

    def follow(self) -> None:
        self.options.lay_out()
        data, settings = self.options.data, self.options.settings()
        drawn = self._bench.document.network.dag
        new_data, new_settings = data is not self.data, settings != self.settings
        rescore = new_data or new_settings or drawn != self._drawn
        self.data, self.settings, self._drawn = data, settings, drawn
        if new_data:
            self._take_new_rows()
        if rescore:
            self.reference = None
            self._scoring.cancel()
            if data is not None:
                self._scoring.call(
                    lambda: reference_score(data, drawn, settings), self._keep("reference"), _unsaid
                )
        if new_data or new_settings:
            self.start_afresh(to_end=self._wants_end)
        self._follow_step()

    def start_afresh(self, to_end: bool = False) -> None:
        """With no branches. With `to_end`, the result is learned at once, to compare settings by."""
        data, settings = self.data, self.settings
        self.abandoned = []
        self.stepper.prepare(
            None if data is None or self.options.error else lambda: run_search(data, settings), True
        )
        if to_end:
            self.stepper.run_to_end()
        self._wants_end = to_end

    def take(self, move: Move) -> None:
        """Make `move` instead of the search's own, and let the search go on from there."""
        self._branch(f"{move} (your choice)", move)

    def forbid(self, arc: Arc) -> None:
        """Add the arc to the document's constraints, and go on from this step without it."""
        document = self._bench.document
        constraints = document.constraints.forbidding(arc)
        text = "Forbid " + " → ".join(map(document.drawing.label, arc))
        if self.can_branch and self.data is not None:
            self.settings = replace(self.settings, constraints=constraints.within(self.data.names))
            self._branch(f"{text} (your choice)", None)
        self._bench.edit(text, replace(document, constraints=constraints))

    def _branch(self, note: str, move: Move | None) -> None:
        data, past = self.data, self.stepper.shown
        if data is None or not self.can_branch:
            return
        settings = replace(
            self.settings, start=past[-1].dag if move is None else move.applied_to(past[-1].dag)
        )

        def steps() -> Iterator[SearchStep]:
            yield from past
            run = run_search(data, settings)
            yield replace(next(run), note=note, move=move)
            yield from run

        self.abandoned = [
            *self.abandoned[1 - _MOST_BRANCHES :],
            [step.score for step in self.stepper.history],
        ]
        self.stepper.prepare(lambda: Run(steps()))
        self.stepper.go_to(len(past))

    def _forget(self) -> None:
        self.data = None
        self._take_new_rows()
        self.start_afresh()

    def _take_new_rows(self) -> None:
        self.explained = self.learned = self.original = self.refitted = None
        self._explaining.cancel()
        self._refitting.cancel()
        if (data := self.data) is not None and (truth := data.truth) is not None:

            def both() -> Iterator[tuple[str, Fitted]]:
                yield "original", described(truth)
                yield "refitted", refitted(truth.dag, data)

            self._refitting.stream(both, lambda found: [self._keep(name)(value) for name, value in found])

    def _follow_step(self) -> None:
        step, data, drawing = self.stepper.current, self.data, self.options.drawing
        if step is not None:
            self._wants_end = self.stepper.position > 0 and (self.stepper.at_end or self.stepper.moving)
        if step is not self._fitted_step:
            self._fitted_step = step
            self._fitting.cancel()
            if step is not None and data is not None:
                keep = self._keep("learned")
                self._fitting.call(lambda: refitted(step.dag, data), keep, lambda _: keep(None))
        shown = self.explained
        current = shown is not None and shown.outlook.step is step and shown.drawing is drawing
        # A picture under way is left to finish: cancelling each would starve the canvas during a fast run.
        if step is not None and data is not None and drawing and not (current or self._explaining.running):
            self._explaining.call(lambda: _explained(step, data, drawing), self._show)
        self.changed.emit()

    def _show(self, explained: Explained) -> None:
        self.explained = explained
        self._follow_step()

    def _keep(self, name: str) -> Callable[[object], None]:
        def keep(value: object) -> None:
            setattr(self, name, value)
            self.changed.emit()

        return keep


def _explained(step: SearchStep, data: Dataset, drawing: Drawing) -> Explained:
    outlook = Outlook(step)
    figure = learned_figure(step.dag, data.truth.dag if data.truth else None, drawing)
    return Explained(outlook, drawing, with_ghosts(figure, outlook))


def _unsaid(error: BnguiError) -> None:
    """These jobs only add detail. Size apart, what stops them stops the search too, which says so."""

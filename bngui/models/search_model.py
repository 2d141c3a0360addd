"""The search that is being watched, and the same under many seeds. Get each with ``bench.shared``."""

from dataclasses import dataclass, replace
from functools import cached_property

from bngui.algorithms.structure.explain import Outlook
from bngui.algorithms.structure.moves import Move
from bngui.algorithms.structure.problem import SearchStep
from bngui.algorithms.structure.repeats import Outcomes
from bngui.algorithms.structure.searches import SEARCHES
from bngui.analyses.result import Result
from bngui.analyses.structure.pictures import with_ghosts
from bngui.analyses.structure.results import Fitted, described, reference_score, refitted
from bngui.analyses.structure.search import Search
from bngui.analyses.structure.seeds import Seeds
from bngui.core.dag import Arc
from bngui.data.dataset import Dataset
from bngui.figures.figure import Figure
from bngui.models.latest import Latest
from bngui.models.learning_model import LearningModel
from bngui.models.workbench import Workbench

_MOST_BRANCHES = 5


@dataclass(frozen=True, eq=False, repr=False)
class Explained(Result[SearchStep]):
    """A step with the moves that are open from it."""

    @cached_property
    def outlook(self) -> Outlook:
        return Outlook(self.step)

    @cached_property
    def figure(self) -> Figure:
        learned = self.illustrations[0].content
        assert isinstance(learned, Figure)
        return with_ghosts(learned, self.outlook)


class SearchModel(LearningModel[Search, SearchStep]):
    """It also works out what the page shows beside the search.

    Attributes
    ----------
    original, refitted, learned
        The true network, its graph with tables from the sample, and this step's graph with such tables.
    reference
        The name and the score of the true or the drawn graph.
    abandoned
        The scores along each branch that was left for a detour.
    """

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, Search)
        self.original: Latest[Fitted] = Latest(bench.jobs, self)
        self.refitted: Latest[Fitted] = Latest(bench.jobs, self, "Refitting the true graph")
        self.learned: Latest[Fitted] = Latest(bench.jobs, self)
        self.reference: Latest[tuple[str, float] | None] = Latest(bench.jobs, self)
        self.abandoned: list[list[float]] = []
        self._rows: Dataset | None = None
        self._extras = (self.original, self.refitted, self.learned, self.reference)
        for extra in self._extras:
            extra.changed.connect(self.changed)
        self.stepper.changed.connect(self._fit_step)

    @property
    def explained(self) -> Explained | None:
        return self.result if isinstance(self.result, Explained) else None

    @property
    def can_branch(self) -> bool:
        return self.stepper.current is not None and SEARCHES[self.analysis.search].takes_start

    def prepared(self, result: Result[SearchStep]) -> Result[SearchStep]:
        explained = super().prepared(Explained(result.analysis, result.inputs, result.step))
        assert isinstance(explained, Explained)
        _ = explained.figure
        return explained

    def follow(self) -> None:
        if self.data.dataset is not self._rows:  # nothing may outlive the rows that it came from
            self._rows = self.data.dataset
            for extra in self._extras:
                extra.clear()
        if not self.analysis.detours:
            self.abandoned = []
        super().follow()
        if (inputs := self.inputs) is None:
            return
        data = inputs.data
        drawn = inputs.network.dag
        settings = self.analysis.resolved(inputs)
        self.reference.follow(
            (drawn, settings.score, settings.prior), lambda: reference_score(data, drawn, settings)
        )
        if (truth := data.truth) is not None:
            self.original.follow(data, lambda: described(truth))
            self.refitted.follow(data, lambda: refitted(truth.dag, data))

    def take(self, move: Move) -> None:
        """Make `move` instead of the search's own, and let the search go on from there."""
        self._branch(move.text(self.bench.document.drawing.label), move=move)

    def forbid(self, arc: Arc) -> None:
        """Add the arc to the document's constraints, and go on from this step without it."""
        document = self.bench.document
        text = "Forbid " + " → ".join(map(document.drawing.label, arc))
        if self.can_branch:
            self._branch(text, forbid=arc)
        else:
            self.choose(text, constraints=document.constraints.forbidding(arc))

    def start_afresh(self) -> None:
        """Drop the detours. What they forbade stays among the constraints."""
        self.choose("Start afresh", detours=(), steered_on="")
        self.stepper.restart()

    def _branch(self, text: str, move: Move | None = None, forbid: Arc | None = None) -> None:
        inputs = self.inputs
        if inputs is None or not self.can_branch:
            return
        after = self.stepper.numbers[self.stepper.position]
        whole = replace(self.analysis, constraints=inputs.document.constraints)
        steered = whole.steered(after, inputs, move, forbid)
        left = [step.score for step in self.stepper.history]
        self.abandoned = [*self.abandoned, left][-_MOST_BRANCHES:]
        self.choose(
            text, detours=steered.detours, steered_on=steered.steered_on, constraints=steered.constraints
        )
        self.stepper.go_to(after + 1)

    def _fit_step(self) -> None:
        step = self.stepper.current
        data = self._rows
        if step is not None and data is not None:
            self.learned.follow(step.parents, lambda: refitted(step.dag, data))


class SeedsModel(LearningModel[Seeds, Outcomes]):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, Seeds)

"""A search by independence tests: its result, and the transport's place in its log."""

from bisect import bisect_left
from dataclasses import dataclass, field, replace
from itertools import islice

from PySide6.QtCore import QObject

from bngui.algorithms.structure.discovery.discovery import Discovery
from bngui.algorithms.structure.discovery.review import Review
from bngui.analyses.discovery.moments import Moment, Stride, stops
from bngui.analyses.discovery.pc import MOST_MEMBERS, Pc
from bngui.analyses.result import Result
from bngui.core.dag import Dag
from bngui.document.drawing import Drawing
from bngui.models.jobs import Jobs
from bngui.models.learning_model import LearningModel
from bngui.models.stepper import Stepper
from bngui.models.workbench import Workbench


@dataclass(frozen=True, eq=False, repr=False)
class Reviewed(Result[Discovery]):
    """A finished search with what the page shows beside it.

    Attributes
    ----------
    review
        Its errors and their causes, if there is a true graph.
    members
        The first graphs of the class. With more than `MOST_MEMBERS`, there may be many more.
    drawing
        A place for each variable.
    """

    analysis: Pc
    review: Review | None = None
    members: tuple[Dag, ...] = ()
    drawing: Drawing = field(default_factory=Drawing)

    @property
    def member(self) -> int:
        """The place of the chosen member, from 0."""
        return min(self.analysis.member, len(self.members)) - 1


class DiscoveryModel(LearningModel[Pc, Discovery]):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, Pc)
        self._last: Reviewed | None = None
        bench.model.replaced.connect(self._forget_places)

    def prepared(self, result: Result[Discovery]) -> Result[Discovery]:
        analysis = result.analysis
        assert isinstance(analysis, Pc)
        found = result.step
        last = self._last
        if analysis.source == "data":
            layout = self.layout.worked_out(result.inputs)
        else:  # variables that the document lacks stay where they were, or typing a fact would shuffle them
            drawing = result.inputs.document.drawing
            earlier = last.drawing.positions if last else {}
            layout = replace(drawing, positions={**earlier, **drawing.positions})
        drawing = analysis.places(found, replace(result.inputs, layout=layout))
        inputs = replace(result.inputs, layout=drawing)
        if last is not None and last.step is found:
            reviewed = replace(last, analysis=analysis, inputs=inputs, drawing=drawing)
        else:
            truth = found.log.oracle.truth
            review = None if truth is None else Review(found, truth)
            members = tuple(islice(found.members(), MOST_MEMBERS + 1))
            reviewed = Reviewed(analysis, inputs, found, review, members, drawing)
        _ = reviewed.verdict, reviewed.reasons
        self._last = reviewed
        return reviewed

    def _forget_places(self) -> None:
        self._last = None


class Replay(Stepper[int]):
    """Steps through a finished search. A step is only a position in its log, so none is forgotten."""

    def __init__(self, jobs: Jobs, owner: QObject) -> None:
        super().__init__(jobs, "", owner)
        self._found: Discovery | None = None
        self.stride = Stride.TEST

    def replay(self, found: Discovery | None) -> None:
        """Take a new search, and stand at its end."""
        self._found = found
        if found is None:
            self.prepare(None)
        else:
            self.jump(found.position, self.stride)

    def jump(self, position: int, stride: Stride) -> None:
        """Change the stride, and go to the first stop at or after `position`."""
        self.stride = stride
        if self._found is not None:
            places = stops(self._found, stride)
            self.load(places, bisect_left(places, position))

    @property
    def moment(self) -> Moment | None:
        if self._found is None or self.current is None:
            return None
        since = self.history[max(self.position - 1, 0)]
        return Moment(self._found if self.at_end else self._found.at(self.current), since, self.stride)

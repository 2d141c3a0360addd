"""The model of Side by side, whose results come with a small picture for each contender."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from bngui.algorithms.structure.comparison.compare import CriteriaComparison
from bngui.algorithms.structure.comparison.contest import name_of
from bngui.analyses.comparison.pictures import Tile, contender_figure, tile
from bngui.analyses.comparison.side_by_side import Compare
from bngui.analyses.result import Result
from bngui.document.drawing import Drawing
from bngui.figures.figure import Figure
from bngui.models.learning_model import LearningModel
from bngui.models.workbench import Workbench


@dataclass(frozen=True, eq=False, repr=False)
class TiledResult(Result[CriteriaComparison]):
    """A comparison with a picture of each graph, by its spec, all drawn on `places`."""

    places: Drawing
    figures: dict[str, Figure]

    @cached_property
    def tiles(self) -> dict[str, Tile]:
        """By the contenders' bare names, so that each keeps its key while its slider moves."""
        uses = Counter(map(name_of, self.figures))
        return {
            name_of(spec) if uses[name_of(spec)] == 1 else spec: tile(self.step, spec, figure)
            for spec, figure in self.figures.items()
        }

    def still_right(self, step: CriteriaComparison, places: Drawing) -> dict[str, Figure]:
        """The pictures that would come out the same. With no truth, each depends on all the graphs."""
        if step.contest.truth is None or places != self.places:
            return {}
        return {
            spec: self.figures[spec]
            for spec, entry in step.results.items()
            if spec in self.figures and entry.learned is self.step.results[spec].learned
        }


class CompareModel(LearningModel[Compare, CriteriaComparison]):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, Compare)

    def prepared(self, result: Result[CriteriaComparison]) -> TiledResult:
        """The one large figure is left until it is exported."""
        analysis = result.analysis
        assert isinstance(analysis, Compare)
        inputs = replace(result.inputs, layout=result.inputs.layout or self.layout.worked_out(result.inputs))
        places = analysis.layout(inputs)
        shown = self.result
        kept = shown.still_right(result.step, places) if isinstance(shown, TiledResult) else {}
        figures = {
            spec: kept.get(spec) or contender_figure(result.step, spec, places)
            for spec in result.step.results
        }
        tiled = TiledResult(analysis, inputs, result.step, places, figures)
        _ = tiled.verdict, tiled.reasons, tiled.tables, tiled.tiles
        return tiled

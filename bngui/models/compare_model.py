"""The model of Side by side, whose results come with a small picture for each contender."""

from collections import Counter
from dataclasses import dataclass, replace

from bngui.algorithms.structure.comparison.compare import CriteriaComparison
from bngui.algorithms.structure.comparison.contest import name_of
from bngui.analyses.comparison.pictures import Tile, tile
from bngui.analyses.comparison.side_by_side import Compare
from bngui.analyses.result import Result
from bngui.models.learning_model import LearningModel
from bngui.models.workbench import Workbench


@dataclass(frozen=True, eq=False, repr=False)
class TiledResult(Result[CriteriaComparison]):
    """`tiles` go by the contenders' bare names, so that each keeps its key while its slider moves."""

    tiles: dict[str, Tile]


class CompareModel(LearningModel[Compare, CriteriaComparison]):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, Compare)

    def prepared(self, result: Result[CriteriaComparison]) -> TiledResult:
        """The one large figure is left until it is exported."""
        analysis = result.analysis
        assert isinstance(analysis, Compare)
        inputs = replace(result.inputs, layout=result.inputs.layout or self.layout.worked_out(result.inputs))
        places = analysis.layout(inputs)
        uses = Counter(map(name_of, result.step.results))
        tiles = {
            name_of(spec) if uses[name_of(spec)] == 1 else spec: tile(result.step, spec, places)
            for spec in result.step.results
        }
        tiled = TiledResult(analysis, inputs, result.step, tiles)
        _ = tiled.verdict, tiled.reasons, tiled.tables
        return tiled

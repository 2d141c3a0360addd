"""Arc strength and direction over resampled tables."""

from bngui.algorithms.structure.bootstrap import Strengths
from bngui.analyses.result import Result
from bngui.analyses.structure.bootstrap import Bootstrap
from bngui.core.mixed_graph import MixedGraph
from bngui.models.learning_model import LearningModel
from bngui.models.workbench import Workbench
from bngui.views.analysis.form import SettingsForm, bind
from bngui.views.analysis.page import AnalysisPage
from bngui.views.analysis.result_view import ResultView
from bngui.views.structure.constraints_editor import ConstraintsSection
from bngui.views.structure.criterion_picker import CriterionPicker
from bngui.views.widgets.actions import add_action, button
from bngui.views.widgets.fields import NumberField, SliderField


class BootstrapPage(AnalysisPage[Bootstrap, Strengths]):
    def __init__(self, bench: Workbench) -> None:
        model: LearningModel[Bootstrap, Strengths] = LearningModel(bench, Bootstrap)
        super().__init__(bench, model, example="three-connections")
        self._layout = model.layout
        self.follow(model.layout.changed)
        self.view = ResultView(bench)
        self.view.table.row_chosen.connect(self._light)

        self.threshold = SliderField(NumberField(50, 0, 100, suffix=" %"))
        self.threshold.changed.connect(lambda: model.choose(threshold=self.threshold.value / 100))
        bind(model, "threshold", lambda share: self.threshold.set_value(100 * share))
        self.criterion = CriterionPicker(bench)
        self.criterion.changed.connect(lambda: model.choose(score=self.criterion.value))
        bind(model, "score", self.criterion.set_value)
        self.form = SettingsForm(model, custom={"threshold": self.threshold, "score": self.criterion})

        rearrange = add_action(
            self,
            "Lay out for this graph",
            self._rearrange,
            icon="sitemap-outline",
            tip="Place the nodes to suit the learned graph. The document's own layout stays",
        )
        self.arrange_around(
            self.view, self.form, ConstraintsSection(bench), tools=(button(rearrange, "icon"),)
        )

    def show_result(self, result: Result[Strengths]) -> None:
        self.view.show_result(result)

    def _light(self, place: int) -> None:
        tail, head = (str(node) for node in self.view.table.source.row_values(place)[:2])
        self.view.canvas.light((tail, head), [(tail, head)])

    def _rearrange(self) -> None:
        if (result := self.model.result) is not None:
            graph = result.step.at(self.model.analysis.threshold).dag
            self._layout.arrange(MixedGraph.of(graph), result.inputs)

"""Arc strength and direction over resampled tables."""

from bngui.algorithms.structure.bootstrap import Strengths
from bngui.analyses.result import Result
from bngui.analyses.structure.bootstrap import Bootstrap
from bngui.core.dag import Dag
from bngui.models.learning_model import LearningModel
from bngui.models.workbench import Workbench
from bngui.views.analysis.form import bind
from bngui.views.analysis.result_view import ResultView
from bngui.views.structure.learning_page import LearningPage
from bngui.views.widgets.actions import button
from bngui.views.widgets.fields import NumberField, SliderField


class BootstrapPage(LearningPage[Bootstrap, Strengths]):
    def __init__(self, bench: Workbench) -> None:
        model: LearningModel[Bootstrap, Strengths] = LearningModel(bench, Bootstrap)
        threshold = SliderField(NumberField(50, 0, 100, suffix=" %", tip="The least strength of an arc"))
        super().__init__(bench, model, resamples=None, threshold=threshold)
        self.threshold = threshold
        threshold.changed.connect(lambda: model.choose(threshold=threshold.value / 100))
        bind(model, "threshold", lambda share: threshold.set_value(100 * share))
        self.view = ResultView(bench)
        self.view.table.row_chosen.connect(self._light)
        self.arrange_around(self.view, self.form, tools=(button(self.rearrange, "icon"),))

    def show_result(self, result: Result[Strengths]) -> None:
        self.view.show_result(result)

    def shown_dag(self, result: Result[Strengths]) -> Dag:
        return result.step.at(self.model.analysis.threshold).dag

    def _light(self, place: int) -> None:
        tail, head = (str(node) for node in self.view.table.source.row_values(place)[:2])
        self.view.canvas.light((tail, head), [(tail, head)])

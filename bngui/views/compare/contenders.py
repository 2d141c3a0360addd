"""Choosing the criteria, their parameters and the search."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QGridLayout

from bngui.algorithms.structure.comparison.contest import BY_TESTS, parameter_of
from bngui.algorithms.structure.criteria import CRITERIA
from bngui.algorithms.structure.searches import SEARCHES
from bngui.models.compare_model import CONTENDERS, PARAMETERS, CompareModel
from bngui.models.row_table import tip
from bngui.models.workbench import Workbench
from bngui.views.page import Panel
from bngui.views.structure.constraints_editor import ConstraintsSection
from bngui.views.structure.criterion_picker import parameter_slider
from bngui.views.structure.prior_choice import PriorChoice
from bngui.views.widgets.boxes import Disclosure, column, form
from bngui.views.widgets.fields import Choice, SliderField, seed_field
from bngui.views.widgets.text import label

_BY_TESTS = "Tests independence instead of scoring graphs."
_NO_PRIOR = "It needs a prior network with all its CPTs. Choose one under “Search and prior”."


class Contenders(Panel):
    """`searching` is false for a page that only scores given graphs."""

    def __init__(self, bench: Workbench, searching: bool = True) -> None:
        super().__init__(bench)
        self.model = model = bench.shared(CompareModel)
        self.follow(model.changed)
        self.boxes: dict[str, QCheckBox] = {}
        grid = QGridLayout()
        grid.setVerticalSpacing(5)
        for i, name in enumerate(CONTENDERS if searching else CRITERIA):
            box = self.boxes[name] = QCheckBox(BY_TESTS.get(name) or CRITERIA[name].label)
            box.clicked.connect(partial(self._toggle, name))
            grid.addWidget(box, *divmod(i, 2))
        self.sliders: dict[str, SliderField] = {}
        for symbol, parameter in PARAMETERS.items():
            slider = self.sliders[symbol] = parameter_slider(parameter)
            slider.changed.connect(partial(self._slide, symbol))
        self._parameters = form(*self.sliders.items())
        self.search = Choice({name: (search.label, search.summary) for name, search in SEARCHES.items()})
        self.search.changed.connect(lambda search: model.choose(search=search))
        self.prior = PriorChoice(bench)
        self.prior.chosen.connect(lambda prior: model.choose(prior=prior))
        self.seed = seed_field()
        self.seed.changed.connect(lambda: model.choose(seed=self.seed.whole))
        rules = form(("Search", self.search), ("Prior", self.prior), ("Seed", self.seed))
        self.more = Disclosure("Search and prior" if searching else "Prior network", rules)
        folded = column(self.more, *([ConstraintsSection(bench)] if searching else []), spacing=2)
        self.setLayout(column(self._parameters, label("Criteria", "heading"), grid, folded))
        for field in (self.search, self.seed):
            rules.setRowVisible(field, searching)

    def refresh(self) -> None:
        choices = self.model.choices
        for name, box in self.boxes.items():
            can_run = self.model.can_run(name)
            box.setEnabled(can_run)
            box.setChecked(name in choices.names and can_run)
            box.setToolTip(
                tip(_BY_TESTS if name in BY_TESTS else CRITERIA[name].summary if can_run else _NO_PRIOR)
            )
        used = {p.symbol for name, box in self.boxes.items() if box.isChecked() and (p := parameter_of(name))}
        for symbol, slider in self.sliders.items():
            self._parameters.setRowVisible(slider, symbol in used)
            if slider.value != choices.values[symbol]:
                slider.set_value(choices.values[symbol])
        self.search.set_value(choices.search)
        self.prior.show_prior(choices.prior)
        self.seed.set_value(choices.seed)

    def _toggle(self, name: str) -> None:
        self.model.choose(names=self.model.choices.names ^ {name})

    def _slide(self, symbol: str) -> None:
        self.model.choose(values=self.model.choices.values | {symbol: self.sliders[symbol].value})

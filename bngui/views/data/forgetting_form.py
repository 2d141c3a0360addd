"""The rules by which values are forgotten, and a form that adds one."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from bngui.data.dataset import Dataset
from bngui.data.forgetting import Forgetting, Way
from bngui.models.data_model import DataModel
from bngui.models.workbench import Workbench
from bngui.views.widgets.actions import add_action, button
from bngui.views.widgets.boxes import STRETCH, column, form, frame, row
from bngui.views.widgets.fields import Choice, NumberField
from bngui.views.widgets.text import label

_WAYS = {
    Way.RANDOM: ("Completely at random", "MCAR: the rows that remain are a fair sample, just a smaller one."),
    Way.BY_OTHER: (
        "Depending on another column",
        "MAR: counting what remains is biased, but EM is not, so long as the other column is seen.",
    ),
    Way.BY_VALUE: (
        "Depending on the value itself",
        "MNAR: a gap tells of its own value, so even EM is biased.",
    ),
    Way.HIDDEN: ("A whole column", "A hidden node: EM can learn it only up to a swap of its states."),
}


class ForgettingForm(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._data = bench.shared(DataModel)
        self._rows = Dataset(())
        self._listed: object = None
        self.way = Choice({way.value: texts for way, texts in _WAYS.items()})
        self.column = Choice()
        self.cause = Choice()
        self.state = Choice()
        self.share = NumberField(
            30, 1, 100, step=5, suffix="%", tip="The chance that such a cell is forgotten"
        )
        self._form = form(
            ("Way", self.way),
            ("Column", self.column),
            ("Where", self.cause),
            ("Is", self.state),
            ("Share", self.share),
        )
        self._explanation = label("", "small")
        self.add_action = add_action(self, "Forget values", self._add, icon="eraser")
        self.clear_action = add_action(self, "Stop forgetting", lambda: self._use("Stop forgetting", (), 0.0))
        self.rules = frame()
        self._holder = column(self.rules)
        self.setLayout(
            column(self._form, self._explanation, row(button(self.add_action), STRETCH), self._holder)
        )
        for choice in (self.way, self.column, self.cause):
            choice.changed.connect(self._offer)

    def show_rows(self, data: Dataset) -> None:
        self._rows = (data.complete or data).usable()
        self._offer()
        source = self._data.source
        missing = source.sample.missing if source.sample else 0.0
        self.clear_action.setEnabled(bool(source.forgetting or missing))
        if self._listed == (source.forgetting, missing):
            return
        self._listed = (source.forgetting, missing)
        rules = source.forgetting
        lines = [(Forgetting(share=missing), rules, 0.0)] if missing else []
        lines += [(rule, rules[:i] + rules[i + 1 :], missing) for i, rule in enumerate(rules)]
        self.rules.hide()
        self.rules.deleteLater()
        self.rules = frame(column(*(self._line(*line) for line in lines), spacing=4))
        self._holder.addWidget(self.rules)

    def _line(self, rule: Forgetting, others: tuple[Forgetting, ...], missing: float) -> QWidget:
        line = frame(role="card")
        remove = add_action(
            line, "Remove this rule", lambda: self._use("Remove a rule", others, missing), icon="close"
        )
        remove.setProperty("menu", None)
        line.setLayout(row((label(str(rule)), 1), button(remove, "icon"), margin=6))
        return line

    def _offer(self) -> None:
        way = Way(self.way.value)
        names = {name: name for name in self._rows.names}
        every = {Way.RANDOM: {"": "Every column"}, Way.BY_OTHER: {"": "Every other column"}}.get(way, {})
        self.column.set_options(every | names)
        self.cause.set_options({name: name for name in names if name != self.column.value})
        driver = {Way.BY_OTHER: self.cause.value, Way.BY_VALUE: self.column.value}.get(way, "")
        self.state.set_options({state: state for state in self._rows.column(driver).states} if driver else {})
        self._form.setRowVisible(self.cause, way == Way.BY_OTHER)
        self._form.setRowVisible(self.state, bool(driver))
        self._form.setRowVisible(self.share, way != Way.HIDDEN)
        self._explanation.setText(_WAYS[way][1])

    def _add(self) -> None:
        self.share.interpretText()
        way = Way(self.way.value)
        source = self._data.source
        with self._bench.reporting():
            rule = Forgetting(
                way,
                (self.column.value,) if self.column.value else (),
                self.share.value() / 100,
                self.cause.value if way == Way.BY_OTHER else "",
                (self.state.value,) if self.state.value else (),
            )
            self._data.use("Forget values", replace(source, forgetting=(*source.forgetting, rule)))
            if rule.columns:
                self._data.choose_column(rule.columns[0])

    def _use(self, text: str, rules: tuple[Forgetting, ...], missing: float) -> None:
        source = self._data.source
        sample = source.sample and replace(source.sample, missing=missing)
        self._data.use(text, replace(source, sample=sample, forgetting=rules))

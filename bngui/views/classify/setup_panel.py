"""The study's set-up: classifiers, feature subsets, gaps and testing."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QGridLayout

from bngui.algorithms.classification.classifiers import CLASSIFIERS, DRAWN, classifier_named, general_name
from bngui.algorithms.classification.experiment import MAX_FOLDS, MAX_REPEATS
from bngui.algorithms.classification.preparation import POLICIES
from bngui.algorithms.classification.subsets import describe_subset
from bngui.algorithms.data.discretise import METHODS
from bngui.algorithms.structure.searches import SEARCHES
from bngui.document.study import Study, Subset
from bngui.figures.cells import Cell
from bngui.formats.files import full_path
from bngui.formats.tables import READ_FILTERS
from bngui.models.row_table import tip
from bngui.models.search_options import Prior
from bngui.models.study_model import StudyModel
from bngui.models.workbench import Workbench
from bngui.views.classify.subset_dialog import SubsetDialog
from bngui.views.page import Panel
from bngui.views.structure.criterion_picker import CriterionPicker
from bngui.views.widgets.actions import add_action, button
from bngui.views.widgets.boxes import STRETCH, Disclosure, column, form, row, scrolling
from bngui.views.widgets.dialogs import ask_open_path
from bngui.views.widgets.fields import Choice, NumberField, Segments, seed_field
from bngui.views.widgets.table import ResultTable
from bngui.views.widgets.text import OneLine, label, literal


class SetupPanel(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.model = bench.shared(StudyModel)
        self.follow(self.model.changed)
        self._shown: object = None
        self.boxes: dict[str, QCheckBox] = {}
        self._box_grid = QGridLayout()
        self._box_grid.setVerticalSpacing(5)
        for name in CLASSIFIERS:
            self._add_box(name)
        self.search = Choice({name: (search.label, search.summary) for name, search in SEARCHES.items()})
        self.search.set_value("tabu")
        self.criterion = CriterionPicker(bench)
        self.criterion.set_value("bic", Prior("drawn"))
        self.criterion.prior_choice.setEnabled(False)  # a study has one network: the document's
        self.criterion.fields.insertRow(0, label("Search", "muted", wrap=False), self.search)
        self.add_general = add_action(
            self, "Add a network with this search and criterion", self._add_general, icon="plus"
        )

        self.subsets = ResultTable(stretch_column=1)
        self.subsets.horizontalHeader().hide()
        self.subsets.activated.connect(self._change_subset)
        self.new_subset = add_action(self, "New feature subset…", partial(self._ask_subset, ""), icon="plus")
        self.change_subset = add_action(
            self, "Change the feature subset…", self._change_subset, icon="pencil-outline"
        )
        self.remove_subset = add_action(
            self, "Remove the feature subset", self._remove_subset, icon="delete-outline"
        )

        self.choices = {
            "missing": Choice(
                {name: (policy.label, policy.statement.capitalize()) for name, policy in POLICIES.items()}
            ),
            "discretiser": Choice(
                {name: method.label for name, method in METHODS.items()},
                "How each training fold cuts numbers into intervals. Cuts placed by hand stay",
            ),
        }
        self.numbers = {
            "folds": NumberField(
                10, 2, MAX_FOLDS, tip="Each fold is predicted by a model trained on the others"
            ),
            "repeats": NumberField(1, 1, MAX_REPEATS, tip="How often the rows are dealt into folds afresh"),
            "seed": seed_field(),
            "pseudo_count": NumberField(
                1, 0, 1000, decimals=3, step=0.5, tip="Cases added to every cell of every table"
            ),
            "max_parents": NumberField(3, 1, 60, tip="The most parents of a node in a searched network"),
        }
        for name, choice in self.choices.items():
            choice.changed.connect(partial(self._set, name))
        for name, number in self.numbers.items():
            number.changed.connect(partial(self._set_number, name))
        self.testing = Segments(
            {
                "folds": "Cross-validation",
                "table": ("Test table", "Train on all rows, and score on another table"),
            }
        )
        self.testing.changed.connect(
            lambda way: self._ask_test_table() if way == "table" else self._set("test_table", "")
        )
        self.test_action = add_action(
            self, "Test on another table…", self._ask_test_table, icon="folder-table-outline"
        )
        self._test_name = OneLine()
        numbers = self.numbers
        self._test_form = form(
            ("Folds", numbers["folds"]),
            ("Repeats", numbers["repeats"]),
            ("Table", row((self._test_name, 1), button(self.test_action, "icon"))),
        )
        subset_buttons = (
            button(self.new_subset, "flat", "New"),
            button(self.change_subset, "icon"),
            button(self.remove_subset, "icon"),
        )
        own = column(
            self.criterion,
            row(button(self.add_general, text="Add to the study"), STRETCH),
        )
        more = form(
            ("Numbers", self.choices["discretiser"]),
            ("Pseudo-count", numbers["pseudo_count"]),
            ("Most parents", numbers["max_parents"]),
            ("Seed", numbers["seed"]),
        )
        content = scrolling(
            label("Classifiers", "heading"),
            self._box_grid,
            Disclosure("Another search or criterion", own),
            row(label("Feature subsets", "heading", wrap=False), STRETCH, *subset_buttons, spacing=2),
            self.subsets,
            label("Gaps", "heading"),
            self.choices["missing"],
            label("Testing", "heading"),
            self.testing,
            self._test_form,
            Disclosure("More settings", more),
            STRETCH,
        )
        self.setLayout(column(content))

    def refresh(self) -> None:
        model, study = self.model, self.model.study
        has_network = bool(self.bench.document.network.nodes)
        if self._shown == (shown := (study, model.rows is None, has_network)):
            return
        self._shown = shown
        self.setEnabled(model.rows is not None)
        for action in self.actions():
            action.setEnabled(model.rows is not None)
        for name in study.classifiers if model.rows else ():
            self._add_box(name)
        for name, box in self.boxes.items():
            box.setChecked(name in study.classifiers)
        self.boxes[DRAWN].setEnabled(has_network)
        self._show_subsets(study)
        for name, choice in self.choices.items():
            choice.set_value(getattr(study, name))
        for name, number in self.numbers.items():
            number.set_value(getattr(study, name))
        self._show_testing()

    def _show_testing(self) -> None:
        table = self.model.study.test_table
        on_table = bool(table)
        self.testing.set_value("table" if on_table else "folds")
        self._test_name.setText(Path(table).name)
        for place, visible in enumerate([not on_table, not on_table, on_table]):
            self._test_form.setRowVisible(place, visible)

    def _show_subsets(self, study: Study) -> None:
        rows = [
            [Cell(name), Cell(_short(subset), reason=describe_subset(subset))]
            for name, subset in study.subsets.items()
        ]
        self.subsets.set_rows(["Name", "Features"], rows)
        self.subsets.setFixedHeight(25 * min(len(rows), 6) + 4)
        self.remove_subset.setEnabled(len(rows) > 1)

    def _add_box(self, name: str) -> None:
        if name in self.boxes:
            return
        classifier, place = classifier_named(name), len(self.boxes)
        box = self.boxes[name] = QCheckBox(literal(classifier.label))
        box.setToolTip(tip(classifier.summary))
        box.clicked.connect(self._ticked)
        if name in CLASSIFIERS:
            half = len(CLASSIFIERS) // 2
            self._box_grid.addWidget(
                box, *((place, 0) if place < half or name == DRAWN else (place - half, 1))
            )
        else:
            self._box_grid.addWidget(box, place, 0, 1, 2)

    def _ticked(self) -> None:
        self.model.edit(
            "Choose classifiers",
            classifiers=tuple(name for name, box in self.boxes.items() if box.isChecked()),
        )

    def _add_general(self) -> None:
        name = general_name(self.search.value, self.criterion.value)
        self.model.edit(
            "Add a classifier", classifiers=tuple(dict.fromkeys((*self.model.study.classifiers, name)))
        )

    def _set(self, name: str, value: object) -> None:
        self.model.edit("Change the study", **{name: value})

    def _set_number(self, name: str) -> None:
        number = self.numbers[name]
        self._set(name, number.value() if number.decimals() else number.whole)

    def _current_subset(self) -> str:
        return list(self.model.study.subsets)[self.subsets.currentIndex().row()]  # with none, the last

    def _change_subset(self) -> None:
        self._ask_subset(self._current_subset())

    def _remove_subset(self) -> None:
        gone = self._current_subset()
        self.model.edit(
            f"Remove {gone}", subsets={n: s for n, s in self.model.study.subsets.items() if n != gone}
        )

    def _ask_subset(self, name: str) -> None:
        if (rows := self.model.rows) is None:
            return
        dialog = SubsetDialog(self, self.bench, rows, self.model.study, name)

        def keep() -> None:
            subsets = {
                (dialog.title if old == name else old): subset
                for old, subset in self.model.study.subsets.items()
            }
            self.model.edit(f"Set the subset {dialog.title}", subsets=subsets | {dialog.title: dialog.subset})

        dialog.accepted.connect(keep)
        dialog.open()

    def _ask_test_table(self) -> None:
        if path := ask_open_path(self, "Open the test table", READ_FILTERS):
            self._set("test_table", str(full_path(path)))
        self._show_testing()


def _short(subset: Subset) -> str:
    kinds = {
        "all": "every usable column",
        "information": f"best {subset.count} by information",
        "blanket": "the class's blanket",
    }
    return kinds.get(subset.method) or ", ".join(subset.features)

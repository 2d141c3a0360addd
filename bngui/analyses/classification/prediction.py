"""Predicting a new table."""

from dataclasses import dataclass

import numpy as np

from bngui.algorithms.classification.decisions import chosen_priors, least_cost, loss_matrix, with_priors
from bngui.algorithms.classification.model import Model, check_new_rows
from bngui.core.arrays import Floats, Ints
from bngui.data.dataset import Column, Dataset
from bngui.document.study import Costs


@dataclass(frozen=True, eq=False)
class Predictions:
    """For each of the `rows`: every class's probability, the least-cost class, and its expected cost."""

    model: Model
    rows: Dataset
    beliefs: Floats
    choices: Ints
    expected_costs: Floats

    def table(self) -> Dataset:
        """The rows with the predictions as further columns."""
        classes = self.model.classes
        return self.rows.with_columns(
            [
                Column(self._unused(f"Predicted {self.model.target}"), classes, self.choices),
                *(self._numbers(f"P({state})", self.beliefs[:, k]) for k, state in enumerate(classes)),
                self._numbers("Expected cost", self.expected_costs),
            ]
        )

    def _unused(self, name: str) -> str:
        while name in self.rows.names:
            name += " (new)"
        return name

    def _numbers(self, name: str, values: Floats) -> Column:
        return Column(self._unused(name), (), np.empty(0, np.int16), values.round(6)).cut_at(())


def predict(model: Model, rows: Dataset, costs: Costs) -> Predictions:
    check_new_rows(rows, model.preparation)
    beliefs = with_priors(model.posteriors(rows), model.prior, chosen_priors(costs, model.classes))
    losses = loss_matrix(costs, model.classes)
    choices = least_cost(beliefs, losses)
    return Predictions(model, rows, beliefs, choices, (beliefs * losses.T[choices]).sum(axis=1))

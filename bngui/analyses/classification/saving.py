"""What a document keeps of a finished study: the predictions, from which every measure follows again."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from bngui.algorithms.classification.evaluation import Fold
from bngui.algorithms.classification.experiment import Cell, Experiment, Results
from bngui.core.errors import FormatError


@dataclass(frozen=True)
class SavedPredictions:
    """The part of a `Fold` that only training can give."""

    posteriors: np.ndarray
    prior: np.ndarray
    features: tuple[str, ...]


@dataclass(frozen=True)
class SavedFold:
    """The test `rows`, and what each model said of them, in the order of the experiment's cells."""

    rows: np.ndarray
    models: tuple[SavedPredictions, ...]


@dataclass(frozen=True)
class SavedStudy:
    """The `seed` is the one that was used, even if none was asked for."""

    seed: int | None
    folds: tuple[SavedFold, ...]

    @classmethod
    def of(cls, results: Results) -> SavedStudy:
        folds = []
        for of_each_model in zip(*(each.folds for each in results.cells.values()), strict=True):
            models = (SavedPredictions(fold.posteriors, fold.prior, fold.features) for fold in of_each_model)
            folds.append(SavedFold(of_each_model[0].rows, tuple(models)))
        return cls(results.experiment.study.seed, tuple(folds))

    def results(self, experiment: Experiment) -> Results:
        """The results again, provided that `experiment` deals the very folds that were saved."""
        misfit = FormatError("the saved predictions do not fit the folds.")
        if len(self.folds) != experiment.fold_count:
            raise misfit
        classes = len(experiment.classes)
        folds: dict[Cell, list[Fold]] = {cell: [] for cell in experiment.cells}
        for number, saved in enumerate(self.folds):
            rows, truth, weights = experiment.held_out(number)
            if not np.array_equal(rows, saved.rows) or len(saved.models) != len(folds):
                raise misfit
            for cell, model in zip(folds, saved.models, strict=True):
                if model.posteriors.shape != (len(rows), classes) or model.prior.shape != (classes,):
                    raise misfit
                folds[cell].append(Fold(rows, truth, weights, model.posteriors, model.prior, model.features))
        return experiment.results({cell: tuple(each) for cell, each in folds.items()})

"""A classifier that follows scikit-learn's conventions, and needs none of its code."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bngui.algorithms.classification.decisions import least_cost
from bngui.algorithms.classification.model import Model
from bngui.algorithms.classification.subsets import SubsetLike, as_subset
from bngui.algorithms.classification.training import Training, settled, study_columns
from bngui.core.arrays import Floats
from bngui.core.errors import DataError, SettingError
from bngui.core.network import Network
from bngui.core.wording import counted, listing, no_such
from bngui.data.dataset import Column, Dataset
from bngui.document.study import Study

if TYPE_CHECKING:
    import pandas as pd


class ShapeError(DataError, ValueError):
    """`X` or `y` has the wrong shape or columns."""


class NotFittedError(SettingError, ValueError, AttributeError):
    """The estimator was used before `fit`. The bases are those that scikit-learn's users catch."""


@dataclass(eq=False)
class BayesClassifier:
    """A Bayesian-network classifier for scikit-learn's `cross_val_score`, pipelines and searches.

    `X` is a pandas frame or an array. It may hold text, numbers and gaps (NaN or `None`): numbers are
    discretised inside `fit`, and a value that `fit` never saw is a gap. The parameters are those of
    `cross_validate`, with `features` as one subset. With ``loss[true][chosen]``, in the order of `classes_`,
    `predict` takes the class of least expected loss. After `fit`, `network_` is the learned network.
    """

    classifier: str = "naive-bayes"
    missing: str = "em"
    pseudo_count: float = 1.0
    features: SubsetLike = "all"
    discretiser: str = "mdl"
    max_parents: int = 3
    loss: ArrayLike | None = None
    network: Network | None = None
    seed: int = 0

    def fit(self, X: pd.DataFrame | ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        import pandas as pd

        frame = _frame(X)
        labels = np.asarray(y).ravel()
        if len(labels) != len(frame):
            raise ShapeError(
                f"X has {counted(len(frame), 'row')}, but y has {counted(len(labels), 'label')}."
            )
        codes, classes = pd.factorize(labels, sort=True)
        data = Dataset.from_frame(frame)
        target = str(getattr(y, "name", None) or "class")
        while target in data.names:
            target += "_"
        weights = None if sample_weight is None else np.asarray(sample_weight, dtype=np.float64)
        data = Dataset((*data.columns, Column(target, _state_names(classes), codes)), weights)
        subset = as_subset(self.features)
        settings = {
            name: getattr(self, name)
            for name in ("missing", "pseudo_count", "discretiser", "max_parents", "seed")
        }
        study, drawn = settled(
            Study(target, (self.classifier,), {"": subset}, **settings), data, self.network
        )
        training = Training(study_columns(study, data).take(np.flatnonzero(codes >= 0)), study, drawn)
        self._losses = _losses(self.loss, len(classes))
        self.model_: Model = training.model(self.classifier, training.features(study.subsets[""]))
        self.network_ = self.model_.network
        self.classes_: NDArray[Any] = np.asarray(classes)
        self.n_features_in_ = frame.shape[1]
        self._columns = frame.columns
        vars(self).pop("feature_names_in_", None)
        if isinstance(X, pd.DataFrame) and all(isinstance(name, str) for name in X.columns):
            self.feature_names_in_ = np.asarray(X.columns, dtype=object)
        return self

    def predict_proba(self, X: pd.DataFrame | ArrayLike) -> Floats:
        """P(class | row), with a column for each of `classes_`."""
        if not hasattr(self, "model_"):
            raise NotFittedError("This BayesClassifier has not been trained. Call fit first.")
        frame = _frame(X)
        if not (hasattr(X, "columns") and hasattr(self, "feature_names_in_")):
            if frame.shape[1] != self.n_features_in_:
                raise ShapeError(
                    f"X has {frame.shape[1]} features, but the model was fitted on {self.n_features_in_}."
                )
            frame = frame.set_axis(self._columns, axis=1)
        elif absent := [name for name in self._columns if name not in frame.columns]:
            raise ShapeError(f"X lacks {listing(absent)}, on which the model was fitted. Use NaN for a gap.")
        return self.model_.posteriors(Dataset.from_frame(frame))

    def predict_log_proba(self, X: pd.DataFrame | ArrayLike) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))

    def predict(self, X: pd.DataFrame | ArrayLike) -> NDArray[Any]:
        """The class of least expected loss for each row: with no `loss`, the most probable one."""
        choices = least_cost(self.predict_proba(X), self._losses)
        return self.classes_[choices]

    def score(
        self, X: pd.DataFrame | ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> float:
        """The accuracy of `predict`."""
        weights = None if sample_weight is None else np.asarray(sample_weight, dtype=np.float64)
        return float(np.average(self.predict(X) == np.asarray(y).ravel(), weights=weights))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **parameters: Any) -> Self:
        for name, value in parameters.items():
            if name not in self.get_params():
                raise SettingError(no_such("parameter", name, self.get_params()))
            setattr(self, name, value)
        return self

    def __sklearn_tags__(self) -> Any:
        # Only scikit-learn calls this, so it is installed.
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        return Tags(
            estimator_type="classifier",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags(),
            input_tags=InputTags(allow_nan=True, categorical=True, string=True, sparse=True),
        )


def _frame(X: pd.DataFrame | ArrayLike) -> pd.DataFrame:
    import pandas as pd

    if isinstance(X, pd.DataFrame):
        return X.infer_objects()
    cells = getattr(X, "toarray", lambda: X)()  # one-hot encoders hand on sparse matrices
    array = cells if isinstance(cells, np.ndarray) else np.array(cells, dtype=object)
    if array.ndim != 2:
        raise ShapeError(f"X must be a table of rows by features, but it has the shape {array.shape}.")
    return pd.DataFrame(array, columns=[f"x{i}" for i in range(array.shape[1])]).infer_objects()


def _state_names(classes: NDArray[Any] | pd.Index[Any]) -> tuple[str, ...]:
    names = tuple(map(str, classes))
    return names if all(names) and len(set(names)) == len(names) else tuple(map(repr, classes))


def _losses(loss: ArrayLike | None, size: int) -> Floats:
    losses = 1 - np.eye(size) if loss is None else np.asarray(loss, dtype=np.float64)
    if losses.shape != (size, size) or not np.isfinite(losses).all():
        raise SettingError(f"The loss must be {size} by {size} numbers: true classes by chosen ones.")
    return losses

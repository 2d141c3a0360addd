import pickle
import subprocess
import sys
import warnings

import numpy as np
import pytest
from sklearn.base import clone, is_classifier
from sklearn.datasets import load_iris
from sklearn.ensemble import AdaBoostClassifier
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer, StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import bngui
from bngui import BayesClassifier

with warnings.catch_warnings(action="ignore"):  # that it does not inherit from scikit-learn's base class
    scikit_learns_checks = parametrize_with_checks([BayesClassifier()])


@scikit_learns_checks
def test_it_passes_scikit_learns_checks(estimator, check):
    check(estimator)


def test_a_boosters_weights_are_not_drowned_by_the_pseudo_counts():
    X, y = load_iris(return_X_y=True)
    assert cross_val_score(AdaBoostClassifier(BayesClassifier(), n_estimators=5), X, y).mean() > 0.9


@pytest.mark.parametrize("dtype", [float, object])
def test_a_continuous_target_is_refused_however_few_its_values(dtype):
    with pytest.raises(ValueError, match="continuous"):
        BayesClassifier().fit(np.eye(4), np.array([0.5, 0.5, 1.25, 1.25], dtype))
    assert len(BayesClassifier().fit(np.eye(4), np.array([0.0, np.nan, 1.0, 1.0], dtype)).classes_) == 2


def test_it_works_in_scikit_learns_tools():
    X, y = load_iris(return_X_y=True)
    assert is_classifier(BayesClassifier())
    assert cross_val_score(make_pipeline(StandardScaler(), BayesClassifier("tan")), X, y).mean() > 0.9
    binned = make_pipeline(KBinsDiscretizer(strategy="uniform"), BayesClassifier())
    assert cross_val_score(binned, X, y, scoring="roc_auc_ovr").mean() > 0.95
    search = GridSearchCV(BayesClassifier(), {"classifier": ["majority", "gbn2"]}, scoring="neg_log_loss")
    assert search.fit(X, y).best_params_ == {"classifier": "gbn2"}


def test_a_frame_may_hold_text_and_gaps_and_one_row_is_predicted_like_many(mixed_frame):
    X, y = mixed_frame.drop(columns="kind"), mixed_frame.kind
    model = pickle.loads(pickle.dumps(clone(BayesClassifier("tan")).fit(X, y)))
    assert model.classes_.tolist() == ["cold", "flu", "well"]
    assert "id" not in model.network_.nodes
    assert model.score(X, y) > 0.8
    together = model.predict_proba(X)
    for row in range(12):
        assert model.predict_proba(X.iloc[[row], ::-1])[0] == pytest.approx(together[row])
    assert model.predict_proba(X.to_numpy()) == pytest.approx(together)
    assert model.predict_proba(X.assign(sign="new")) == pytest.approx(
        model.predict_proba(X.assign(sign=None))
    )


def test_losses_and_row_weights_count():
    X, y = [["u"]] * 4, [1, 1, 1, 7]
    assert BayesClassifier().fit(X, y).predict(X[:1]) == [1]
    assert BayesClassifier(loss=[[0, 1], [9, 0]]).fit(X, y).predict(X[:1]) == [7]
    assert BayesClassifier().fit(X, y, sample_weight=[1, 1, 1, 9]).predict(X[:1]) == [7]


def test_mistakes_are_named():
    X, y = np.eye(4), [0, 0, 1, 1]
    with pytest.raises(bngui.BnguiError, match="Call fit first"):
        BayesClassifier().predict(X)
    with pytest.raises(bngui.DataError, match="3 labels"):
        BayesClassifier().fit(X, y[:3])
    with pytest.raises(ValueError, match="2 features"):
        BayesClassifier().fit(X, y).predict(X[:, :2])
    with pytest.raises(bngui.SettingError, match="2 by 2"):
        BayesClassifier(loss=[1, 2]).fit(X, y)


def test_it_does_not_load_scikit_learn():
    code = "import sys, bngui; bngui.BayesClassifier().fit([[0], [1]], [0, 1]); "
    code += "sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0

from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mutual_info_score

import bngui


def tree_of(classifier, features, classes):
    arcs = bngui.BayesClassifier(classifier).fit(features, classes).network_.dag.arcs
    return {frozenset(arc) for arc in arcs if "class" not in arc}


@pytest.mark.parametrize("seed", range(3))
def test_tan_is_the_textbooks_tree_and_the_corrected_one_is_not(seed):
    rng = np.random.default_rng(seed)
    features = pd.DataFrame({f"f{k}": rng.choice(list("abcdefgh"[:k]), 300) for k in range(2, 9)})
    classes = rng.integers(2, size=300)
    graph = nx.Graph()
    for a, b in combinations(features, 2):
        parts = [part for _, part in features.groupby(classes)]
        graph.add_edge(a, b, weight=sum(len(part) * mutual_info_score(part[a], part[b]) for part in parts))
    textbook = set(map(frozenset, nx.maximum_spanning_tree(graph).edges))
    assert tree_of("tan", features, classes) == textbook
    assert tree_of("tan:corrected", features, classes) != textbook


def outcome_of(risks, rows=2_000):
    tables = {"sign": [0.5, 0.5], "ill": [[1 - risk, risk] for risk in risks]}
    return bngui.sample(bngui.Network(bngui.Dag.parse("sign -> ill"), cpts=tables), rows, seed=1)


def study(data, **keywords):
    return bngui.cross_validate(data, "ill", ["majority", "naive-bayes"], **keywords).finish()


def test_a_rare_outcome_is_not_ranked_by_accuracy():
    results = study(outcome_of([0.03, 0.27]))
    assert results["majority"].accuracy == results["naive-bayes"].accuracy
    assert results.compare().winner.classifier == "naive-bayes"
    assert study(outcome_of([0.3, 0.7])).compare().measure.label == "Accuracy"
    assert study(outcome_of([0.03, 0.27], 60), folds=60).compare().measure.label == "Log loss"


def test_calibration_is_of_the_rare_outcomes_risk():
    forecast, observed, cases = study(outcome_of([0.05, 0.25]))["naive-bayes"].calibration()
    assert forecast == pytest.approx([0.05, 0.25], abs=0.03)
    assert observed == pytest.approx([0.05, 0.25], abs=0.03)
    assert cases.sum() == pytest.approx(2_000)

import itertools
import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.naive_bayes import CategoricalNB

import bngui
from bngui.algorithms.classification.experiment import Cell, Experiment
from bngui.algorithms.classification.folds import stratified_folds
from bngui.algorithms.classification.settings import StudySettings
from bngui.document.study import Subset
from tests.support import full_joint, some_network

FIVE = ["naive-bayes", "tan", "gbn1", "gbn2", "gbn3"]


def table(**columns):
    return bngui.Dataset.from_frame(pd.DataFrame(columns))


def test_folds_are_even_in_size_and_in_each_class():
    classes = np.repeat([0, 1, 2], [53, 8, 1])
    fold_of = stratified_folds(classes, 5, seed=3)
    assert np.ptp(np.bincount(fold_of)) <= 1
    assert all(np.ptp(np.bincount(fold_of[classes == k], minlength=5)) <= 1 for k in range(3))


def test_naive_bayes_and_its_measures_match_scikit_learn():
    data = bngui.sample(some_network(4, density=0.8), 300, seed=1)
    result = bngui.cross_validate(data, "N0", ["naive-bayes"], folds=4).finish()["naive-bayes"]
    features, classes = data.codes[1:].T, data.codes[0]
    for fold in result.folds:
        train = np.setdiff1d(np.arange(300), fold.rows)
        counts = np.bincount(classes[train]) + 1
        peer = CategoricalNB(class_prior=counts / counts.sum()).fit(features[train], classes[train])
        assert fold.posteriors == pytest.approx(peer.predict_proba(features[fold.rows]))
    chosen = result.posteriors.argmax(axis=1)
    assert result.accuracy == pytest.approx(metrics.accuracy_score(result.truth, chosen))
    assert result.log_loss == pytest.approx(metrics.log_loss(result.truth, result.posteriors))
    assert (result.confusion == metrics.confusion_matrix(result.truth, chosen)).all()
    assert result.sensitivity == pytest.approx(metrics.recall_score(result.truth, chosen, average=None))
    assert result.specificity[0] == pytest.approx(metrics.recall_score(result.truth != 0, chosen != 0))


def test_a_test_table_is_scored_whole(mixed_frame):
    train, test = map(bngui.Dataset.from_frame, (mixed_frame[:150], mixed_frame[150:].iloc[:, ::-1]))
    results = bngui.cross_validate(train, "kind", ["majority", "tan"], test=test).finish()
    tan = results["tan"]
    assert tan.rows.tolist() == list(range(90))
    peer = metrics.roc_auc_score(tan.truth, tan.posteriors.round(12), multi_class="ovr", average="weighted")
    assert tan.auc == pytest.approx(peer)
    assert results.compare().winner == Cell("tan", "All features")
    with pytest.raises(bngui.DataError, match="no column kind"):
        bngui.cross_validate(train, "kind", test=test.select(["level"]))


@pytest.mark.parametrize("classifier", [*FIVE, "gbn:tabu:bdeu:10"])
def test_gaps_are_summed_out_as_by_brute_force(classifier):
    data = bngui.sample(some_network(2, size=5, density=0.8), 400, missing=0.2, seed=2)
    model = Experiment(data, StudySettings("N3", (classifier,))).model(Cell(classifier, "All features"))
    network, joint = model.network, full_joint(model.network)
    assert network.nodes[0] == "N3"
    for row, posterior in zip(data.codes_for(network).T[:30], model.posteriors(data), strict=False):
        part = joint[(slice(None), *(slice(None) if code < 0 else code for code in row[1:]))]
        expected = part.reshape(len(joint), -1).sum(axis=1)
        assert posterior == pytest.approx(expected / expected.sum())


def test_tan_finds_the_tree_that_made_the_data():
    dag = bngui.Dag.parse("C -> {A B D E}; A -> D -> B; D -> E")
    copy = [[[0.9, 0.1], [0.2, 0.8]], [[0.8, 0.2], [0.05, 0.95]]]
    truth = bngui.Network(dag, cpts={"C": [0.5, 0.5], "A": copy[0], "B": copy, "D": copy, "E": copy})
    experiment = Experiment(bngui.sample(truth, 2000, missing=0.1, seed=1), StudySettings("C", ("tan",)))
    assert set(experiment.model(experiment.cells[0]).network.dag.arcs) == set(dag.arcs)


def test_tables_are_those_of_em(mixed):
    experiment = Experiment(mixed, StudySettings("kind", ("naive-bayes", "tan")))
    for cell in experiment.cells:
        network = experiment.model(cell).network
        peer = bngui.em(network, mixed, pseudo_count=1, tolerance=1e-7).finish().network
        assert all(network.cpt(node) == pytest.approx(peer.cpt(node), abs=5e-3) for node in network.nodes)


@pytest.mark.parametrize("missing", ["em", "central", "state"])
def test_a_fold_learns_nothing_from_its_test_rows(mixed, missing):
    subsets = {"best": Subset("information", count=2), "blanket": Subset("blanket")}
    study = StudySettings("kind", ("tan", "gbn3"), subsets, missing, folds=3)
    experiment = Experiment(mixed, study)
    held_out = next(experiment.run())["tan on best"].rows

    def spoilt(column):
        codes, numbers = column.codes.copy(), column.numbers
        codes[held_out] = 0
        if numbers is not None:
            numbers = np.where(np.isin(np.arange(240), held_out), -9.0, numbers)
        return replace(column, codes=codes, numbers=numbers)

    other = Experiment(mixed.with_columns(map(spoilt, mixed.columns[:-1])), study)
    assert all(experiment.model(cell, 0) == other.model(cell, 0) for cell in experiment.cells)
    assert all(experiment.model(cell, 1) != other.model(cell, 1) for cell in experiment.cells)


def test_a_shuffled_class_cannot_be_predicted():
    # Among 300 columns of noise, the best ten on all rows would seem to predict the class well.
    rng = np.random.default_rng(0)
    noise = {f"x{i}": rng.normal(size=80) for i in range(300)}
    data = table(**noise, label=rng.permutation(["a", "b"] * 40))
    options = {"subsets": {"best": "information:10"}, "discretiser": "frequency"}
    honest = bngui.cross_validate(data, "label", ["naive-bayes"], folds=5, **options).finish()
    leaky = bngui.cross_validate(data, "label", ["naive-bayes"], test=data, **options).finish()
    assert honest["naive-bayes"].accuracy < 0.62
    assert leaky["naive-bayes"].accuracy > 0.85


def test_each_policy_treats_gaps_in_its_own_way():
    data = table(test=["high"] * 30 + [None] * 30, ill=["yes"] * 30 + ["no"] * 30)
    data = data.with_columns([replace(data.column("test"), states=("high", "low"), excluded="")])
    losses = {}
    for missing in ("em", "central", "state"):
        result = bngui.cross_validate(data, "ill", ["naive-bayes"], missing=missing).finish()["naive-bayes"]
        assert result.missing == missing
        losses[missing] = result.log_loss
    assert losses["state"] < 0.1 < losses["em"] < losses["central"] == pytest.approx(math.log(2))


@pytest.mark.parametrize("pseudo_count", [1, 0])
def test_a_state_unseen_in_a_fold_leaves_the_log_loss_finite(pseudo_count):
    data = table(x=["rare"] + ["u", "v"] * 9 + ["u"], y=list("pq") * 10, label=["a", "b"] * 9 + ["a", "c"])
    results = bngui.cross_validate(data, "label", FIVE, folds=5, pseudo_count=pseudo_count).finish()
    assert all(math.isfinite(result.log_loss) and result.confusion.sum() == 20 for result in results.values())


def test_the_same_seed_gives_the_same_results_on_any_number_of_cores(mixed, monkeypatch):
    def run(seed):
        return bngui.cross_validate(mixed, "kind", ["gbn1"], folds=3, seed=seed).finish()["gbn1"].posteriors

    first = run(1)
    monkeypatch.setattr("os.cpu_count", lambda: 1)
    assert (run(1) == first).all()
    assert (run(2) != first).any()


def test_repeats_deal_afresh_and_do_not_narrow_the_interval(mixed):
    once, thrice = (
        bngui.cross_validate(mixed, "kind", ["majority"], repeats=repeats).finish()["majority"]
        for repeats in (1, 3)
    )
    assert thrice.confusion.sum() == 720
    assert set(thrice.folds[0].rows) != set(thrice.folds[10].rows)
    assert thrice.accuracy_interval == pytest.approx(once.accuracy_interval)
    assert once.auc == 0.5


def test_the_true_network_is_well_calibrated():
    network = some_network(3, density=0.7)
    run = bngui.cross_validate(bngui.sample(network, 5000, seed=1), "N0", ["drawn"], network=network, folds=3)
    forecast, observed, cases = run.finish()["drawn"].calibration()
    assert np.ptp(forecast) > 0.7
    assert (np.abs(observed - forecast) < 2 / np.sqrt(cases)).all()


def test_a_prior_network_can_be_the_criterion():
    network = some_network(3, density=0.7)
    study = StudySettings(
        "N0", ("gbn:tabu:bde:100",), {"two": Subset("chosen", ("N1", "N2"))}, network=network
    )
    experiment = Experiment(bngui.sample(network, 200, missing=0.1, seed=1), study)
    assert experiment.model(experiment.cells[0]).network.nodes == ("N0", "N1", "N2")


def test_wilsons_interval():
    data = table(x=list("uv") * 50, label=["a"] * 80 + ["b"] * 20)
    result = bngui.cross_validate(data, "label", ["majority"]).finish()["majority"]
    assert result.accuracy_interval == pytest.approx((0.7112, 0.8666), abs=1e-4)


def test_a_table_of_counts_equals_its_rows_written_out():
    patterns = pd.DataFrame(itertools.product("uv", "ab"), columns=["x", "label"]).assign(n=[40, 10, 5, 45])
    written_out = patterns.loc[patterns.index.repeat(patterns.n), ["x", "label"]]
    results = [
        bngui.cross_validate(data, "label", ["tan"]).finish()["tan"]
        for data in (bngui.Dataset.from_frame(patterns, weights="n"), bngui.Dataset.from_frame(written_out))
    ]
    assert results[0].accuracy == results[1].accuracy == 0.85
    assert results[0].log_loss == pytest.approx(results[1].log_loss)


def test_awkward_tables_run_with_defaults(mixed_frame):
    frame = mixed_frame.assign(same="x", empty=np.nan)
    frame.loc[:9, "kind"] = None
    frame.loc[10, "kind"] = "rare"
    data = bngui.Dataset.from_frame(frame)
    results = bngui.cross_validate(data, folds=3).finish()
    assert results["tan"].confusion.sum() == 230
    assert results["tan"].folds[0].features == ("level", "sign", "echo", "noise")
    assert len(bngui.cross_validate(data, "level", ["tan"]).finish()["tan"].classes) == 4
    tiny = bngui.cross_validate(table(label=list("aabb"))).finish()
    assert (tiny.experiment.folds, tiny.compare("auc").winner) == (4, None)


def test_a_drawn_graph_may_hide_nodes_and_is_refitted(mixed):
    network = bngui.Network(bngui.Dag.parse("Kind -> H -> {sign echo}; Kind -> level"), {"H": list("123")})
    subsets = {"all": "all", "one": ["level"]}
    results = bngui.cross_validate(
        mixed, "kind", ["drawn", "naive-bayes"], folds=3, network=network, subsets=subsets
    )
    results = results.finish()
    assert results["drawn on one"].log_loss == pytest.approx(results["naive-bayes on one"].log_loss, abs=1e-3)
    assert results["drawn on all"].log_loss < results["drawn on one"].log_loss


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "kinds"}, "Did you mean “kind”"),
        ({"target": "id"}, "too many for a class"),
        ({"classifiers": ["tann"]}, "Did you mean “tan”"),
        ({"classifiers": []}, "at least one classifier"),
        ({"classifiers": ["gbn:walk:bic"]}, "no search “walk”"),
        ({"classifiers": ["gbn:tabu:bix"]}, "bix"),
        ({"classifiers": ["drawn"]}, "needs a network"),
        ({"folds": 1}, "“folds” is a whole number from 2"),
        ({"repeats": 0}, "“repeats” is a whole number from 1"),
        ({"repeats": 0.5}, "“repeats” is a whole number"),
        ({"missing": "drop"}, "“drop”"),
        ({"pseudo_count": -1}, "pseudo_count"),
        ({"fold": 3}, "Did you mean “folds”"),
        ({"seed": -1}, "seed"),
        ({"subsets": {"s": ["levle"]}}, "Did you mean “level”"),
        ({"subsets": {"s": "information:x"}}, "needs a count"),
    ],
)
def test_mistakes_are_named_before_the_run_starts(mixed, options, message):
    with pytest.raises(bngui.BnguiError, match=message):
        bngui.cross_validate(mixed, **options)


def test_every_table_of_the_corpus_runs_with_defaults(shared):
    for path in sorted((shared / "corpus" / "data").iterdir()):
        step = next(bngui.cross_validate(bngui.read_data(path)))
        assert len(step) == 6
        assert all(math.isfinite(result.log_loss) for result in step.values()), path.name


def test_results_are_frames_at_full_precision(mixed):
    results = bngui.cross_validate(mixed, "kind", ["naive-bayes", "tan"], folds=3).finish()
    frame = results.to_frame().set_index("classifier")
    tan = results["tan"]
    assert frame.loc["tan", ["accuracy", "log_loss", "auc"]].tolist() == [tan.accuracy, tan.log_loss, tan.auc]
    assert tuple(frame.loc["tan", ["accuracy_low", "accuracy_high"]]) == tan.accuracy_interval
    assert tan.to_frame()["sensitivity"].tolist() == tan.sensitivity.tolist()
    assert "Naive Bayes" in results._repr_html_()

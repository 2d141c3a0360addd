"""Comparing classifiers from the library."""

from collections.abc import Mapping

from bngui.algorithms.classification.experiment import Experiment, Results
from bngui.algorithms.classification.subsets import SubsetLike, as_subset
from bngui.core.coercion import as_network
from bngui.core.kinds import Names, as_names
from bngui.core.network import Network
from bngui.core.run import Run
from bngui.core.seeds import spawn_seeds
from bngui.data.coercion import Data, as_dataset
from bngui.document.study import ALL_FEATURES, DEFAULT_CLASSIFIERS, Study


def cross_validate(
    data: Data,
    target: str | None = None,
    classifiers: Names = DEFAULT_CLASSIFIERS,
    *,
    folds: int = 10,
    repeats: int = 1,
    seed: int | None = 0,
    missing: str = "em",
    pseudo_count: float = 1.0,
    subsets: Mapping[str, SubsetLike] | None = None,
    discretiser: str = "mdl",
    max_parents: int = 3,
    network: Network | None = None,
    test: Data | None = None,
) -> Run[Results]:
    """Estimate how well each classifier predicts `target` for rows that it has not seen.

    The rows are dealt into `folds` with the classes in proportion, and each fold is predicted by a model
    trained on the others; `repeats` deals afresh. Cut points, central values, feature subsets, graphs and
    tables are all learned from the training rows alone. With a `test` table, the models are trained once on
    `data` and scored on that. Rows whose class is unknown can be neither learned from nor scored.

    `classifiers` are "majority", "naive-bayes", "tan", "tan:corrected", "gbn1", "gbn2", "gbn3",
    "gbn:SEARCH:CRITERION" and "drawn", which is the graph of `network`. `missing` is "em" (gaps are summed
    out), "central" (filled with the mode or median) or "state". Each named subset is a list of columns,
    "all", "blanket" or "information:COUNT".

    Each step maps a classifier's name to its `accuracy`, `log_loss`, `auc` and `confusion` so far.
    ``results.compare()`` says whether the differences are more than chance, and ``results.under(costs)``
    decides again under unequal losses.
    """
    data = as_dataset(data)
    network = None if network is None else as_network(network, "network")
    test = None if test is None else as_dataset(test, "test")
    study = Study(
        target=target or "",
        classifiers=as_names(classifiers, "classifiers"),
        subsets={name: as_subset(given) for name, given in (subsets or {ALL_FEATURES: "all"}).items()},
        missing=missing,
        pseudo_count=pseudo_count,
        discretiser=discretiser,
        max_parents=max_parents,
        folds=folds,
        repeats=repeats,
        seed=spawn_seeds(None, 1)[0] if seed is None else seed,
    )
    return Experiment(data, study, network, test).run()

"""Feature subsets: reading them as users give them, and applying them to training rows."""

from collections.abc import Iterable

from bngui.algorithms.classification.classifiers import CLASSIFIERS, Task
from bngui.algorithms.classification.information import ranked_features
from bngui.algorithms.graph.blanket import markov_blanket
from bngui.core.errors import SettingError
from bngui.core.wording import counted, listing
from bngui.document.study import Subset

SubsetLike = Subset | str | Iterable[str]


def as_subset(given: SubsetLike) -> Subset:
    """A list of columns, or one of the rules "all", "blanket" and "information:COUNT"."""
    if isinstance(given, Subset):
        return given
    if not isinstance(given, str):
        return Subset("chosen", tuple(given))
    method, _, count = given.partition(":")
    if method == "information":
        if not (count.isdecimal() and len(count) < 10):
            raise SettingError(f"“{given}” needs a count of features, as in information:5.")
        return Subset(method, count=int(count))
    return Subset(given) if given in ("all", "blanket") else Subset("chosen", (given,))


def describe_subset(subset: Subset) -> str:
    if subset.method == "chosen":
        return f"{counted(len(subset.features), 'feature')} chosen by hand: {listing(subset.features, 50)}"
    if subset.method == "information":
        count = counted(subset.count, "feature")
        return f"the {count} with the most mutual information with the class, chosen in each training fold"
    if subset.method == "blanket":
        return "the class's Markov blanket in a GBN2 network, learned in each training fold"
    return "every usable column"


def select_features(subset: Subset, task: Task) -> tuple[str, ...]:
    """The features of `subset`, in the table's order, judged by the task's training rows alone."""
    target, *features = task.rows.names
    if subset.method == "chosen":
        kept = set(subset.features)
    elif subset.method == "information":
        kept = set(list(ranked_features(task.rows, target))[: subset.count])
    elif subset.method == "blanket":
        kept = set(markov_blanket(CLASSIFIERS["gbn2"].graph(task), target))
    else:
        kept = set(features)
    return tuple(feature for feature in features if feature in kept)

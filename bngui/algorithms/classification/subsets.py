"""Feature subsets: describing them, and applying them to training rows."""

from bngui.algorithms.classification.classifiers import CLASSIFIERS, Task
from bngui.algorithms.classification.information import ranked_features
from bngui.algorithms.graph.blanket import markov_blanket
from bngui.core.wording import Label, counted, listing
from bngui.document.study import Subset


def describe_subset(subset: Subset, label: Label = str) -> str:
    if subset.method == "chosen":
        names = listing(map(label, subset.features), 50)
        return f"{counted(len(subset.features), 'feature')} chosen by hand: {names}"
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

"""A study's method, cautions and verdict, in sentences."""

from collections import Counter
from collections.abc import Sequence

from bngui.algorithms.classification.classifiers import DRAWN
from bngui.algorithms.classification.comparison import Comparison
from bngui.algorithms.classification.decisions import chosen_priors
from bngui.algorithms.classification.evaluation import MEASURES, Evaluation
from bngui.algorithms.classification.experiment import Cases, Cell, Experiment
from bngui.algorithms.classification.model import Model
from bngui.algorithms.classification.preparation import POLICIES
from bngui.algorithms.data.discretise import METHODS
from bngui.algorithms.graph.blanket import markov_blanket
from bngui.core.wording import counted, listing


def method_line(experiment: Experiment) -> str:
    """What must be known to read any of the results."""
    cases, study = experiment.known.weights.sum(), experiment.study
    if experiment.test is not None:
        others = counted(experiment.tested.weights.sum(), "other")
        testing = f"trained on {counted(cases, 'case')}, tested on {others}"
    else:
        times = f"{experiment.repeats} × " if experiment.repeats > 1 else ""
        scheme = f"{times}{experiment.folds}-fold stratified cross-validation"
        testing = f"{counted(cases, 'case')}, {scheme}, seed {study.seed}"
    return f"{study.target}: {testing}; {POLICIES[study.missing].statement}."


def short_method(experiment: Experiment) -> str:
    times = f"{experiment.repeats} × " if experiment.repeats > 1 else ""
    testing = f"{times}{experiment.folds} folds" if experiment.test is None else "test table"
    cases = counted(experiment.tested.weights.sum(), "case")
    return f"{cases} · {testing} · gaps: {POLICIES[experiment.study.missing].label}"


def method_details(experiment: Experiment) -> list[str]:
    study = experiment.study
    details = [
        "Every model met the same training and test rows. Cut points, central values, feature subsets, "
        "graphs and tables were learned from the training rows alone.",
        f"Each cell of a table has a pseudo-count of {study.pseudo_count:g}. In a searched network a node "
        f"has at most {counted(study.max_parents, 'parent')}.",
    ]
    numeric = [c.name for c in experiment.columns.columns[1:] if c.numbers is not None and not c.cuts_fixed]
    if numeric:
        details.append(f"Discretising ({METHODS[study.discretiser].label}): {listing(numeric, 30)}.")
    for column in experiment.columns.columns[1:]:
        if column.numbers is not None and column.cuts_fixed:
            details.append(
                f"{column.name} was cut by hand, the same in every fold: {listing(column.states, 30)}."
            )
    test = (
        "a paired t-test over the folds, with Nadeau and Bengio's correction for their overlap"
        if experiment.test is None
        else "a paired t-test over blocks of the test table"
    )
    return [
        *details,
        "The interval of an accuracy is Wilson's, at 95%. The AUC is that of each class against the rest, "
        "within folds, weighted by the classes' sizes.",
        f"The leader is compared with each other model by {test}, at the 5% level after "
        "Benjamini and Hochberg's adjustment for the number of comparisons.",
    ]


def cautions(experiment: Experiment) -> list[str]:
    """Whatever was left out or adapted, and whatever could make the results look better than they are."""
    study, data, known = experiment.study, experiment.data, experiment.known
    target = data.column(study.target)
    said = [*_unscored(known, study.target, "")]
    if experiment.test is not None:
        said += _unscored(experiment.tested, study.target, "test ")
    if left_out := [
        f"{c.name} ({c.excluded or 'empty'})" for c in data.columns if c.name not in experiment.columns.names
    ]:
        said.append(f"Left out: {listing(left_out, 5)}.")
    if target.numbers is not None:
        said.append(f"{target.name} is a number, so its classes are the intervals {listing(target.states)}.")
    if experiment.test is None:
        if experiment.folds < study.folds:
            said.append(f"There are fewer rows than folds, so each of the {experiment.folds} is a fold.")
        if experiment.fold_count < 5:
            said.append("With so few folds the paired test can tell little apart. Use more folds or repeats.")
        sizes = Counter(known.truth.tolist())
        rare = [
            f"{target.states[k]} ({size})" for k, size in sorted(sizes.items()) if size < experiment.folds
        ]
        if rare:
            said.append(f"Fewer cases than folds, so judged only roughly: {listing(rare, 5)}.")
    if data.weights is not None and len(known.rows) > len(set(known.rows.tolist())):
        said.append("The weights are taken as counts: each case of a row is dealt to a fold on its own.")
    if DRAWN in study.classifiers:
        said.append("The drawn graph is the same in every fold; if these rows shaped it, it looks too good.")
    return said


def _unscored(cases: Cases, target: str, kind: str) -> list[str]:
    table = cases.table
    weighed = table.n_rows if table.weights is None else int((table.weights > 0).sum())
    lost = weighed - len(set(cases.rows.tolist()))
    return [f"Left out: {counted(lost, kind + 'row')} with no known {target}."] if lost else []


def verdict(experiment: Experiment, comparison: Comparison[Cell], leader: Evaluation) -> str:
    measure = comparison.measure
    name, value = experiment.label(comparison.leader), measure.text(measure.value(leader))
    if not comparison.gaps:
        return f"{name} is the only model. {measure.label}: {value}."
    if comparison.winner:
        return f"{name} wins: its {measure.noun} of {value} is clearly better than every other model's."
    rivals = listing(map(experiment.label, comparison.rivals), 3)
    lead = f"{name} has the best {measure.noun}, {value}"
    return f"No clear winner. {lead}, but its lead over {rivals} may be chance."


def measures_line(evaluation: Evaluation) -> str:
    return " · ".join(f"{m.label} {m.text(m.value(evaluation))}" for m in MEASURES.values())


def decision_line(evaluation: Evaluation) -> str:
    """How the confusion matrix was decided, and what such decisions cost."""
    costs, classes = evaluation.costs, evaluation.classes
    unequal = any(costs.loss(true, chosen) != (true != chosen) for true in costs.losses for chosen in classes)
    rule = "Least-cost decisions" if unequal else "The most probable class"
    priors = "" if chosen_priors(costs, classes) is None else ", under your priors"
    return f"{rule}{priors}: ECM {evaluation.expected_cost:,.3f} a case, TPM {evaluation.error_rate:.1%}."


def size_line(model: Model, columns: Sequence[str]) -> str:
    unused = [name for name in columns if name not in model.features]
    without = f", and leaves out {listing(unused, 5)}" if unused else ""
    network = model.network
    blanket = markov_blanket(network.dag, model.target)
    return (
        f"Trained on all rows, it has {counted(len(network.dag.arcs), 'arc')} and "
        f"{counted(network.parameter_count(), 'parameter')}. "
        f"It knows {counted(len(model.features), 'feature')}{without}. "
        f"The Markov blanket of {model.target} holds {counted(len(blanket), 'node')}."
    )


def features_line(evaluation: Evaluation) -> str:
    """Which features the folds used, and how often where they differ."""
    uses = Counter(feature for fold in evaluation.folds for feature in fold.features)
    folds = len(evaluation.folds)
    names = [
        name if count == folds else f"{name} ({count} of {folds} folds)" for name, count in uses.most_common()
    ]
    return f"Features: {listing(names, 60) or 'none'}."

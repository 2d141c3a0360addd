"""A study's results as tables of text."""

import math

from bngui.algorithms.classification.classifiers import classifier_named
from bngui.algorithms.classification.comparison import Comparison
from bngui.algorithms.classification.decisions import chosen_priors, loss_matrix
from bngui.algorithms.classification.evaluation import MEASURES, Evaluation
from bngui.algorithms.classification.experiment import Cell, Experiment, Results
from bngui.algorithms.classification.preparation import POLICIES
from bngui.core.wording import p_text
from bngui.figures import cells
from bngui.figures.cells import Grid
from bngui.figures.overlay import Tone

LEADER, RIVAL = "★", "≈"
MARKS = f"{LEADER} the leader; {RIVAL} not clearly behind it"
_CORNER = "True ↓  chosen →"


def mark(comparison: Comparison[Cell] | None, cell: Cell) -> str:
    if comparison is None or not comparison.gaps:
        return ""
    return LEADER if cell == comparison.leader else RIVAL if cell in comparison.rivals else ""


def interval_text(evaluation: Evaluation) -> str:
    low, high = evaluation.accuracy_interval
    return f"{100 * low:.1f}–{100 * high:.1f}"


def results_table(results: Results, comparison: Comparison[Cell] | None = None) -> Grid:
    """One row for each model."""
    accuracy, *others = MEASURES.values()
    rows = [
        [
            classifier_named(cell.classifier).label,
            cell.subset,
            accuracy.text(result.accuracy),
            interval_text(result),
            *(measure.text(measure.value(result)) for measure in others),
            POLICIES[result.missing].brief,
            mark(comparison, cell),
        ]
        for cell, result in results.cells.items()
    ]
    labels = [accuracy.label, "95% interval", *(measure.label for measure in others)]
    return Grid(["Classifier", "Features", *labels, "Gaps", ""], rows)


def comparison_table(experiment: Experiment, comparison: Comparison[Cell]) -> Grid:
    """Every other model's gap to the leader."""
    text = comparison.measure.text
    rows: list[list[str | cells.Cell]] = [
        [
            experiment.label(cell),
            cells.Cell("clearly behind", Tone.MUTED)
            if gap.is_clear
            else cells.Cell("may be chance", Tone.GOOD),
            f"{text(gap.size)} ± {text(gap.high - gap.size)}",
            p_text(gap.p_value),
        ]
        for cell, gap in comparison.gaps.items()
    ]
    return Grid(["Model", "The gap", "Behind by (95%)", "Adjusted p"], rows)


def confusion_table(evaluation: Evaluation) -> Grid:
    """True classes down, chosen classes across."""
    classes, sizes = evaluation.classes, evaluation.class_sizes

    def count(true: int, chosen: int) -> cells.Cell:
        cases = float(evaluation.confusion[true, chosen])
        text, share = f"{cases:,.1f}".removesuffix(".0"), cases / float(sizes[true] or 1)
        reason = f"{text} of the {classes[true]} cases ({share:.0%}) were decided as {classes[chosen]}"
        tone = Tone.MUTED if not share else Tone.GOOD if true == chosen else Tone.BAD
        return cells.Cell(text, tone, true == chosen, share**0.5, reason)

    places = range(len(classes))
    return Grid([_CORNER, *classes], [[classes[true], *(count(true, k) for k in places)] for true in places])


def costs_table(evaluation: Evaluation) -> Grid:
    classes, sizes = evaluation.classes, evaluation.class_sizes
    priors = chosen_priors(evaluation.costs, classes)
    shares = sizes / sizes.sum() if priors is None else priors
    lines = zip(classes, loss_matrix(evaluation.costs, classes), shares, strict=True)
    rows = [[state, *(f"{loss:g}" for loss in losses), f"{share:.3f}"] for state, losses, share in lines]
    return Grid([_CORNER, *classes, "Share" if priors is None else "Prior"], rows)


def class_table(evaluation: Evaluation) -> Grid:
    columns = (evaluation.class_sizes, evaluation.sensitivity, evaluation.specificity, evaluation.class_auc)
    rows = [
        [state, f"{size:,.0f}", _share(sensitivity), _share(specificity), MEASURES["auc"].text(auc)]
        for state, size, sensitivity, specificity, auc in zip(evaluation.classes, *columns, strict=True)
    ]
    return Grid(["Class", "Cases", "Sensitivity", "Specificity", "AUC"], rows)


def _share(value: float) -> str:
    return "–" if math.isnan(value) else f"{value:.1%}"

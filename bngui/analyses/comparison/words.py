"""What a comparison or a sweep found, in a sentence or two."""

from collections import Counter
from collections.abc import Iterable

from bngui.algorithms.parameters.fit import PSEUDO_COUNT
from bngui.algorithms.structure.comparison.compare import CriteriaComparison
from bngui.algorithms.structure.comparison.contest import STRONGEST, Contest, contender_label, is_scored
from bngui.algorithms.structure.comparison.quality import MEASURES
from bngui.algorithms.structure.comparison.standings import Place, standings
from bngui.algorithms.structure.comparison.sweep import AXES, ROWS, Sweep
from bngui.algorithms.structure.searches import SEARCHES
from bngui.analyses.inputs import Inputs
from bngui.analyses.structure.learning import constraints_text
from bngui.core.wording import counted, listing

FITTING = f"CPTs were fitted with {PSEUDO_COUNT} of a case added to each cell."
ADVICE = f" The strongest search is “{STRONGEST}”."
_MOST_NAMED = 3
_NOTABLE_SHARE = 0.05


def short_labels(specs: Iterable[str]) -> dict[str, str]:
    """Each contender's label, without its parameter's value unless that tells it from another."""
    labels = {spec: contender_label(spec) for spec in specs}
    short = _shortened(labels.values())
    return {spec: short[label] for spec, label in labels.items()}


def value_text(value: float) -> str:
    return f"{value:,.10g}"


def point_text(sweep: Sweep, value: float) -> str:
    return counted(value, "row") if sweep.axis == ROWS else f"{AXES[sweep.axis].title} = {value_text(value)}"


def setting(comparison: CriteriaComparison) -> str:
    contest = comparison.contest
    return (
        f"{SEARCHES[contest.search].label} on {counted(comparison.data.n_rows, 'row')}, seed {contest.seed}"
    )


def rules_text(contest: Contest, specs: Iterable[str], inputs: Inputs) -> str:
    """The search and its rules, for `methods`."""
    constraints = constraints_text(contest.constraints, inputs.label)
    if not any(map(is_scored, specs)):  # PC makes no search
        return constraints
    data = inputs.data.usable()
    gaps = f"With {data.gap_share:.1%} of the values missing, the searches by score used structural EM."
    sentences = [
        f"The search was “{SEARCHES[contest.search].label}”, with seed {contest.seed}.",
        "" if data.is_complete else gaps,
        constraints,
    ]
    return " ".join(filter(None, sentences))


def leaders(comparison: CriteriaComparison, measure: str) -> list[str]:
    """The contenders with the best value as the table rounds it, unless they all have it."""
    numbers = {spec: MEASURES[measure].of(result) for spec, result in comparison.results.items()}
    merits = {spec: round(MEASURES[measure].better * n, 4) for spec, n in numbers.items() if n is not None}
    best = [spec for spec, merit in merits.items() if merit == max(merits.values())]
    return best if len(best) < len(merits) else []


def nearest(comparison: CriteriaComparison) -> str:
    """Who is nearest the true graph, if that is known."""
    distances = [result.errors.distance for result in comparison.results.values() if result.errors]
    if not distances:
        return ""
    best = leaders(comparison, "shd")
    if best:
        return f"Nearest the true graph: {_named(comparison, best)} (SHD {min(distances)})."
    return f"{'Every' if len(distances) > 1 else 'The'} graph has SHD {distances[0]} from the true one."


def best_predictor(comparison: CriteriaComparison) -> str:
    if not comparison.measured:
        return "Judging the graphs on new rows…"
    best = leaders(comparison, "held-out")
    if best:
        return f"Best at predicting new rows: {_named(comparison, best)}."
    numbers = [result.held_out for result in comparison.results.values() if result.held_out is not None]
    if not numbers:
        return "No graph could be judged on new rows: the rows are too few, or the graphs too dense."
    if len(numbers) == 1:
        return f"A new row has a mean log-likelihood of {numbers[0]:.4f}.".replace(" -", " −")
    return "The graphs predict new rows equally well."


def sweep_verdict(sweep: Sweep, measure: str) -> str:
    """Who leads at the two ends of the sweep."""
    noun = MEASURES[measure].noun
    best = {value: _best_at(sweep, measure, value) for value in sweep.values}
    best = {value: names for value, names in best.items() if names}
    if not best:
        means = [mean for line in sweep.lines for mean in sweep.summary(line, measure)[:, 1]]
        if not means:
            return f"The {noun} cannot be had for these graphs."
        return f"The mean {noun} lies between {min(means):,.5g} and {max(means):,.5g}.".replace(" -", " −")
    everywhere = [name for name in best[min(best)] if all(name in names for names in best.values())]
    if len(everywhere) == len(sweep.lines):
        return f"The criteria have the same mean {noun}."
    if everywhere:
        where = "throughout" if len(best) > 1 else f"at {point_text(sweep, min(best))}"
        return f"Best mean {noun}: {listing(everywhere, _MOST_NAMED)} {where}."
    ends = (f"{_all_or(best[end], sweep)} at {point_text(sweep, end)}" for end in (min(best), max(best)))
    return f"Best mean {noun}: {'; '.join(ends)}."


def best_at_each_point(sweep: Sweep, measure: str) -> str:
    """A line for each point that has a best contender."""
    lines = []
    for value in sweep.values:
        best = _best_at(sweep, measure, value)
        close = sum(found.place is Place.CLOSE for found in standings(sweep, measure, value).values())
        if best:
            lines.append(
                f"{point_text(sweep, value)}: {_all_or(best, sweep)}" + f" ({close} close)" * bool(close)
            )
    return "\n".join(lines)


def shortfall(comparison: CriteriaComparison) -> str:
    """A warning that the comparison measures the search as much as the criteria, if it does."""
    if not comparison.let_down:
        return ""
    names = _named(comparison, comparison.let_down)
    advice = _advice(comparison.contest.search)
    return f"The search fell short for {names}: the table “Scores” has a graph that scores higher.{advice}"


def sweep_shortfall(sweep: Sweep) -> str:
    """The same for a sweep."""
    share = sum(trial.fell_short for trial in sweep.trials) / max(len(sweep.trials), 1)
    if share < _NOTABLE_SHARE:
        return ""
    advice = _advice(sweep.search)
    return f"The search fell short in {share:.0%} of the trials: the true graph scores higher.{advice}"


def _advice(search: str) -> str:
    return "" if search == STRONGEST else ADVICE


def _named(comparison: CriteriaComparison, specs: Iterable[str]) -> str:
    names = short_labels(comparison.results)
    return listing((names[spec] for spec in specs), _MOST_NAMED)


def _best_at(sweep: Sweep, measure: str, value: float) -> list[str]:
    names = _shortened(sweep.lines)
    return [
        names[line] for line, found in standings(sweep, measure, value).items() if found.place is Place.BEST
    ]


def _all_or(best: list[str], sweep: Sweep) -> str:
    return "all alike" if len(best) == len(sweep.lines) else listing(best, _MOST_NAMED)


def _shortened(labels: Iterable[str]) -> dict[str, str]:
    short = {label: label.partition(" (")[0] for label in labels}
    uses = Counter(short.values())
    return {label: name if uses[name] == 1 else label for label, name in short.items()}

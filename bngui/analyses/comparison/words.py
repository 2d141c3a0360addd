"""What a comparison or a sweep found, in a sentence or two."""

from bngui.algorithms.structure.comparison.compare import Comparison
from bngui.algorithms.structure.comparison.contest import contender_label
from bngui.algorithms.structure.comparison.standings import Place, standings
from bngui.algorithms.structure.comparison.sweep import AXES, MEASURES, ROWS, Sweep
from bngui.algorithms.structure.searches import SEARCHES
from bngui.core.wording import counted, listing

_MOST_NAMED = 3
_NOTABLE_SHARE = 0.05


def short_label(spec: str) -> str:
    """Without the parameter's value."""
    return _short(contender_label(spec))


def value_text(value: float) -> str:
    return f"{value:,.10g}"


def point_text(sweep: Sweep, value: float) -> str:
    return counted(value, "row") if sweep.axis == ROWS else f"{AXES[sweep.axis].title} = {value_text(value)}"


def setting(comparison: Comparison) -> str:
    contest, rows = comparison.contest, counted(comparison.data.n_rows, "row")
    return f"{SEARCHES[contest.search].label} on {rows}, seed {contest.seed}"


def leaders(comparison: Comparison, measure: str) -> list[str]:
    """The contenders with the best value as the table rounds it, unless they all have it."""
    numbers = {spec: MEASURES[measure].of(result) for spec, result in comparison.results.items()}
    merits = {spec: round(MEASURES[measure].better * n, 4) for spec, n in numbers.items() if n is not None}
    best = [spec for spec, merit in merits.items() if merit == max(merits.values())]
    return best if len(best) < len(merits) else []


def verdict(comparison: Comparison) -> str:
    prizes = {"Nearest the true graph": "shd", "Best at predicting new rows": "held-out"}
    return "\n".join(
        f"{prize}: {listing(map(short_label, best), _MOST_NAMED)}."
        for prize, measure in prizes.items()
        if (best := leaders(comparison, measure))
    )


def sweep_verdict(sweep: Sweep, measure: str) -> str:
    """A line for each point that has a best contender."""
    lines = []
    for value in sweep.values:
        places = {_short(line): found.place for line, found in standings(sweep, measure, value).items()}
        if best := [name for name, place in places.items() if place is Place.BEST]:
            close = list(places.values()).count(Place.CLOSE)
            names = "all alike" if len(best) == len(places) else listing(best, _MOST_NAMED)
            lines.append(f"{point_text(sweep, value)}: {names}" + (f" ({close} close)" if close else ""))
    return "\n".join(lines)


def shortfall(comparison: Comparison) -> str:
    if not (let_down := comparison.let_down):
        return ""
    names = listing(map(short_label, let_down), _MOST_NAMED)
    return f"The search fell short for {names}: “Scores” shows a graph that scores higher."


def sweep_shortfall(sweep: Sweep) -> str:
    share = sum(trial.fell_short for trial in sweep.trials) / max(len(sweep.trials), 1)
    if share < _NOTABLE_SHARE:
        return ""
    return f"The search fell short in {share:.0%} of the trials: the true graph scores higher."


def _short(label: str) -> str:
    return label.partition(" (")[0]

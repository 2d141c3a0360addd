"""The tables of a comparison."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from bngui.algorithms.parameters.fit import PSEUDO_COUNT
from bngui.algorithms.structure.comparison.compare import TRUTH, Comparison
from bngui.algorithms.structure.comparison.contest import contender_label, is_scored
from bngui.algorithms.structure.comparison.quality import Quality
from bngui.algorithms.structure.comparison.standings import Place, Standing, standings
from bngui.algorithms.structure.comparison.sweep import AXES, MEASURES, Sweep
from bngui.algorithms.structure.comparison.triples import Triple, independence_of
from bngui.analyses.comparison.words import short_label, value_text
from bngui.analyses.structure.differences import MARKS
from bngui.analyses.structure.words import figures
from bngui.core.dag import Arc
from bngui.core.wording import Label, counted
from bngui.figures.cells import Cell, Grid
from bngui.figures.overlay import Tone

_BRIEF_HEADS = {"Bayesian Quality": "BQ", "β method": "β", "Prior network": "Prior", "Log-likelihood": "LL"}
_SIGNS = {"reversed": "✗", "unsettled": "?", "extra": "+", "missing": "−"}
SIGN_KEY = "  ".join(f"{sign} {kind}" for kind, sign in _SIGNS.items())


def measures_table(comparison: Comparison) -> Grid:
    """The best in each column is marked, where one can be best."""
    results = list(comparison.results.values())
    fitted = f"CPTs are fitted with {PSEUDO_COUNT} of a case added to each cell."
    lacking = "–" if comparison.measured else "…"
    columns: dict[Cell, Sequence[str | Cell]] = {
        Cell("Criterion"): [result.learned.label for result in results],
        Cell("Arcs"): [f"{result.arcs:,}" for result in results],
        Cell("Parameters"): [f"{result.parameters:,}" for result in results],
    }
    if comparison.contest.truth is not None:
        shd = Cell(
            "SHD", reason="Structural Hamming distance: the edges that are not right. Lower is better."
        )
        columns[shd] = _ranked([MEASURES["shd"].of(result) for result in results], 0, min)
        kl = Cell("KL", reason=f"KL divergence from the truth, in nats. Lower is better. {fitted}")
        columns[kl] = _ranked([result.kl for result in results], 4, min, lacking)
    reason = f"Mean log-likelihood of {comparison.held_out_on}. Higher is better. {fitted}"
    columns[Cell("Held-out", reason=reason)] = _ranked([r.held_out for r in results], 4, max, lacking)
    return Grid(list(columns), list(zip(*columns.values(), strict=True)))


def scores_table(comparison: Comparison) -> Grid:
    """Each graph under each criterion. If its own is not a criterion's best, the search fell short."""
    graphs = list(comparison.scores or comparison.results)
    criteria = list(filter(is_scored, comparison.results))
    lacking = "–" if comparison.scores else "…"
    columns = [
        _ranked([comparison.scores.get(graph, {}).get(spec) for graph in graphs], 1, max, lacking)
        for spec in criteria
    ]
    names = ["The true graph" if graph == TRUTH else short_label(graph) for graph in graphs]
    header = [_heading(spec, "Each graph's score under {}. Higher is better.") for spec in criteria]
    return Grid(["The graph of", *header], list(zip(names, *columns, strict=True)))


def arcs_table(comparison: Comparison, label: Label = str) -> Grid:
    """Which contender found which arc; a row for each of `comparison.finders`."""
    truth = comparison.contest.truth
    kinds = {spec: _kinds(result) for spec, result in comparison.results.items()}
    rows = []
    for arc, finders in comparison.finders.items():
        cells: list[str | Cell] = [" → ".join(map(label, arc))]
        if truth is not None:
            cells.append("yes" if truth.dag.has_arc(*arc) else Cell("no", Tone.MUTED))
        for spec in comparison.results:
            kind = kinds[spec].get(frozenset(arc), "")
            arrow = "" if spec not in finders else "→" if finders[spec] == arc else "←"
            text = f"{arrow} {'' if kind == 'right' else kind}".strip()
            cells.append(Cell(text, MARKS[kind].tone if kind else Tone.ACCENT, wash=0.4 * bool(text)))
        rows.append(cells)
    header = [_heading(spec, "{}") for spec in comparison.results]
    return Grid(["Arc", *(["True"] if truth else []), *header], rows)


TABLES: dict[str, Callable[[Comparison], Grid]] = {
    "measures": measures_table,
    "scores": scores_table,
    "arcs": arcs_table,
}


def narrowed(grid: Grid) -> Grid:
    """For the window: short heads and signs in place of words, which move to the tooltips."""

    def brief(cell: str | Cell) -> str | Cell:
        if not isinstance(cell, Cell):
            return cell
        text = _BRIEF_HEADS.get(cell.text) or " ".join(_SIGNS.get(word, word) for word in cell.text.split())
        return replace(cell, text=text, reason=cell.reason or cell.text)

    return Grid(list(map(brief, grid.header)), [list(map(brief, cells)) for cells in grid.rows])


def means_table(sweep: Sweep, measure: str) -> Grid:
    """A row for each contender and a column for each value. The best is marked, and ≈ those close to it."""
    columns = [standings(sweep, measure, value) for value in sweep.values]
    decimals = {"kl": 4, "held-out": 3, "parameters": 0}.get(measure, 1)

    def cell(found: Standing | None) -> str | Cell:
        if found is None:
            return "–"
        text = figures(found.mean, decimals)
        error = "" if found.error is None else f" ± {found.error:.2g} (standard error)"
        reason = f"{text}{error} over {counted(found.seeds, 'seed')}" + (
            f": {found.place}" * bool(found.place)
        )
        if found.place is Place.CLOSE:
            return Cell(f"≈ {text}", Tone.GOOD, wash=0.14, reason=reason)
        return _best(text, reason) if found.place is Place.BEST else Cell(text, reason=reason)

    rows = [[line, *(cell(column.get(line)) for column in columns)] for line in sweep.lines]
    return Grid([AXES[sweep.axis].title, *map(value_text, sweep.values)], rows)


def standings_table(sweep: Sweep, measure: str) -> Grid:
    """The same for a file, with a row for each mean."""
    rows = [
        [line, _exact(value), str(found.seeds), _exact(found.mean), _exact(found.error), found.place]
        for value in sweep.values
        for line, found in standings(sweep, measure, value).items()
    ]
    mean = f"{MEASURES[measure].title}, mean"
    return Grid(["Criterion", AXES[sweep.axis].title, "Seeds", mean, "Standard error", "Place"], rows)


def trials_table(sweep: Sweep) -> Grid:
    """Every trial, with every measure that any has."""
    kept = [m for m in MEASURES.values() if any(m.of(trial.quality) is not None for trial in sweep.trials)]
    rows = [
        [trial.line, _exact(trial.value), str(trial.repeat + 1), *(_exact(m.of(trial.quality)) for m in kept)]
        for trial in sweep.trials
    ]
    return Grid(["Criterion", AXES[sweep.axis].title, "Repeat", *(measure.title for measure in kept)], rows)


def triple_table(triple: Triple, first: str) -> Grid:
    """All 25 graphs, their classes in the order of the criterion `first`."""
    rows = [
        [
            independence_of(graph),
            "; ".join(f"{a} → {b}" for a, b in graph.arcs) or "no arcs",
            *(
                text
                for s in triple.scores
                for text in (_exact(triple.scores[s][graph]), str(triple.rank(s, graph)))
            ),
        ]
        for members in triple.ranked(first)
        for graph in members
    ]
    header = [f"{contender_label(spec)}: {what}" for spec in triple.scores for what in ("score", "rank")]
    return Grid(["Class", "Graph", *header], rows)


def _heading(spec: str, reason: str) -> Cell:
    return Cell(short_label(spec), reason=reason.format(contender_label(spec)))


def _kinds(result: Quality) -> dict[frozenset[str], str]:
    edges: dict[str, Sequence[Arc]] = {kind: getattr(result.errors, kind, ()) for kind in MARKS}
    return {frozenset(edge): kind for kind, some in edges.items() for edge in some}


def _exact(number: float | None) -> str:
    return "" if number is None else f"{number:.10g}"


def _ranked(
    numbers: Sequence[float | None], decimals: int, best_of: Callable[..., float | None], lacking: str = "–"
) -> list[str | Cell]:
    best = best_of((number for number in numbers if number is not None), default=None)
    texts = [lacking if number is None else figures(number, decimals) for number in numbers]
    winner = None if best is None or len(set(texts)) == 1 else figures(best, decimals)
    return [_best(text) if text == winner else text for text in texts]


def _best(text: str, reason: str = "") -> Cell:
    return Cell(text, Tone.GOOD, bold=True, wash=0.35, reason=reason)

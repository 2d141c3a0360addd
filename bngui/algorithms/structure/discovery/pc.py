"""The PC search: a skeleton from independence tests, then its orientation, then parameters."""

import warnings
from collections.abc import Iterable, Iterator
from numbers import Integral, Real

import numpy as np

from bngui.algorithms.structure.discovery.data_oracle import DataOracle
from bngui.algorithms.structure.discovery.discovery import Discovery
from bngui.algorithms.structure.discovery.log import Adoption, Log, Stage
from bngui.algorithms.structure.discovery.oracle import DistributionOracle, GraphOracle, Oracle
from bngui.algorithms.structure.discovery.orientation import orient
from bngui.algorithms.structure.discovery.rules import default_names, guarded, named_rules
from bngui.algorithms.structure.discovery.skeleton import Skeleton
from bngui.algorithms.structure.discovery.synthesis import FactsOracle
from bngui.core.arrays import Bools
from bngui.core.dag import Dag
from bngui.core.errors import BnguiWarning, SettingError
from bngui.core.kinds import Names, as_names
from bngui.core.network import Network
from bngui.core.run import Run
from bngui.data.coercion import Data, as_dataset
from bngui.data.dataset import Dataset
from bngui.document.constraints import Constraints

Source = Dataset | Dag | Network | str | Oracle

DEFAULT_ALPHA = 0.01


def pc(
    source: Source | Data,
    alpha: float = DEFAULT_ALPHA,
    rules: bool | Iterable[str] = True,
    *,
    statistic: str = "g2",
    hidden: Names = (),
    constraints: Constraints | None = None,
    max_order: int | None = None,
) -> Run[Discovery]:
    """Find the equivalence class that fits the independencies of `source` (Spirtes and Glymour, 1991).

    The source is a table (tested by `statistic` at the level `alpha`), a graph (d-separation), a network
    (its exact distribution), or facts as text, such as ``"A ⊥ B; A ~ B | C"``. The search does not see the
    nodes or columns `hidden`, and tries no conditioning set larger than `max_order`.

    ``rules=False`` is PC-stable. ``True`` adds the separator rules that are safe for the source: all of them
    for an exact one, and for a table those that measurement shows to help. A list of names picks them.

    A step ends each order of tests and each kind of orientation; `Discovery.at` goes back test by test.
    An edge whose test the rows do not allow is removed, listed in `.untested`, and named in a warning.

    >>> found = pc(Dag.parse("A -> C <- B; C -> D")).finish()
    >>> found.directed, found.separators["A", "D"]
    ((('A', 'C'), ('B', 'C'), ('C', 'D')), ('C',))
    """
    if not isinstance(source, Source):
        source = as_dataset(source, "source", "a Dataset, a DataFrame, a Dag, a Network or facts as text")
    if not (isinstance(alpha, Real) and 0 < alpha < 1):
        raise SettingError(
            f"The significance level lies between 0 and 1, such as 0.01; it cannot be {alpha!r}."
        )
    if max_order is not None and not (isinstance(max_order, Integral) and max_order >= 0):
        raise SettingError(f"The largest order is a whole number, 0 or more; it cannot be {max_order!r}.")
    oracle = oracle_for(source, statistic, hidden)
    if not isinstance(rules, Iterable):
        rules = default_names(oracle.is_exact, bool(oracle.hidden)) if rules else ()
    chosen = named_rules(rules)
    constraints = constraints or Constraints()
    log = Log(oracle, float(alpha), chosen if oracle.is_exact else guarded(chosen))
    steps = _steps(log, constraints, constraints.allowed(oracle.names), max_order)
    # Whoever brings an oracle, as the window does, reads `caution` for themselves.
    return Run(_with_warning(steps) if isinstance(source, Dataset) else steps)


def oracle_for(source: Source, statistic: str = "g2", hidden: Names = ()) -> Oracle:
    hidden = as_names(hidden, "hidden")
    if isinstance(source, Dataset):
        unseen = source.select(dict.fromkeys(hidden)).names
        data = source.usable()
        return DataOracle(
            data.select(n for n in data.names if n not in unseen) if unseen else data, statistic
        )
    if isinstance(source, Dag):
        return GraphOracle(source, (*hidden, *source.latent))
    if isinstance(source, Network):
        return DistributionOracle(source, (*hidden, *source.dag.latent))
    if hidden:
        raise SettingError("Only a table, a graph or a network has something to hide. Leave `hidden` out.")
    return FactsOracle(source) if isinstance(source, str) else source


def _with_warning(steps: Iterator[Discovery]) -> Iterator[Discovery]:
    for step in steps:
        if step.phase.stage is Stage.PARAMETERS and step.caution:
            warnings.warn(step.caution, BnguiWarning, stacklevel=4)
        yield step


def _steps(log: Log, constraints: Constraints, allowed: Bools, max_order: int | None) -> Iterator[Discovery]:
    names = log.oracle.names
    kept = {(names.index(min(arc)), names.index(max(arc))) for arc in constraints.required}
    banned = {(x, y) for x, y in np.argwhere(np.triu(~allowed & ~allowed.T, 1)).tolist()}
    skeleton = Skeleton(log, kept, banned)
    for _ in skeleton.search(max_order):
        yield Discovery(log, len(log.events), constraints)
    one_way = np.argwhere(allowed & ~allowed.T).tolist()
    for _ in orient(skeleton, {(names[x], names[y]) for x, y in one_way if skeleton.neighbours[x] >> y & 1}):
        yield Discovery(log, len(log.events), constraints)
    log.begin(Stage.PARAMETERS, "Parameters")
    log.events.append(Adoption())
    yield Discovery(log, len(log.events), constraints)

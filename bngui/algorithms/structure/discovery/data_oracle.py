"""Independence tests on a table of cases."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from bngui.algorithms.structure.counting import Counter
from bngui.algorithms.structure.discovery.oracle import NOT_TESTABLE, Grounds, Oracle, Query
from bngui.algorithms.structure.discovery.strata import Strata
from bngui.core.arrays import Floats, Ints
from bngui.core.dag import Dag
from bngui.core.errors import DataError, SettingError
from bngui.core.limits import MAX_TABLE_CELLS
from bngui.core.network import Network
from bngui.core.progress import checkpoint
from bngui.core.wording import counted, no_such
from bngui.data.dataset import Dataset

STATISTICS = {"g2": "G²", "chi2": "χ²"}

_ROWS_BETWEEN_CHECKPOINTS = 20_000_000


@dataclass(frozen=True)
class Measurement:
    """One test. With no degree of freedom it is not `testable`, and `p_value` is 1."""

    statistic: float
    degrees_of_freedom: int
    p_value: float
    testable: bool
    strata: Strata

    @property
    def mutual_information(self) -> float:
        return self.strata.mutual_information


class DataOracle(Oracle):
    """Tests by `statistic`, "g2" or "chi2". A weight counts as that many rows.

    Each test uses the rows that have no gap in its own columns. Degrees of freedom are counted stratum by
    stratum over the states that occur, which suits sparse tables; `classical` takes (rx − 1)(ry − 1)q.
    """

    is_exact = False
    is_faithful = False

    def __init__(self, data: Dataset, statistic: str = "g2", classical: bool = False) -> None:
        if statistic not in STATISTICS:
            raise SettingError(no_such("test statistic", statistic, STATISTICS))
        if not (data.columns and data.total_weight):
            raise DataError("There is nothing to test: the table has no rows, or no usable column.")
        truth = data.truth.dag if data.truth else None
        super().__init__(data.names, truth if truth and all(name in truth for name in data.names) else None)
        self._data, self._statistic, self._classical = data, statistic, classical
        self._counter = Counter.of(data)
        self._columns = np.array(sorted(range(len(data.names)), key=data.names.__getitem__), np.int64)

    def ask(self, queries: Sequence[Query]) -> list[float]:
        flat = np.fromiter(chain.from_iterable(queries), np.int64, len(queries) * len(queries[0]))
        columns = self._columns[flat].reshape(len(queries), -1)
        batch = max(1, _ROWS_BETWEEN_CHECKPOINTS // max(self._data.n_rows, 10_000))
        answers: list[float] = []
        for first in range(0, len(columns), batch):
            checkpoint()
            answers += self._test(columns[first : first + batch])[2].tolist()
        return answers

    def measure(self, query: Query) -> Measurement:
        columns = self._columns[list(query)]
        statistic, freedom, answer = (float(values[0]) for values in self._test(columns[None]))
        testable = answer != NOT_TESTABLE
        return Measurement(
            statistic, int(freedom), min(answer, 1.0), testable, self._strata(columns.tolist())
        )

    def grounds(self, query: Query) -> Grounds:
        found = self.measure(query)
        rows = counted(float(found.strata.cells.sum()), "row")
        if not found.testable:
            return Grounds(f"Not testable: {rows} leave no degree of freedom.", found.strata)
        freedom = counted(found.degrees_of_freedom, "degree of freedom", "degrees of freedom")
        return Grounds(
            f"{STATISTICS[self._statistic]} = {found.statistic:,.2f} with {freedom}, "
            f"{p_text(found.p_value)}. Mutual information {found.mutual_information:.3g} nats, from {rows}.",
            found.strata,
        )

    def parameters(self, dag: Dag) -> Network:
        from bngui.algorithms.parameters.fit import fit

        return fit(dag, self._data)

    def _test(self, columns: Ints) -> tuple[Floats, Floats, Floats]:
        from scipy.special import chdtrc

        from bngui.algorithms.structure.discovery.statistic_kernel import statistics

        statistic, freedom = statistics(*self._counter.arrays, columns, self._statistic == "chi2")
        testable = freedom > 0
        if self._classical:
            states = np.array(self._counter.cardinalities, np.float64)[columns]
            freedom = (states[:, :2] - 1).prod(axis=1) * states[:, 2:].prod(axis=1)
        return statistic, freedom, np.where(testable, chdtrc(np.maximum(freedom, 1), statistic), NOT_TESTABLE)

    def _strata(self, columns: list[int]) -> Strata:
        x, y, *given = columns
        states = tuple(self._data.columns[column].states for column in columns)
        shape = [len(some) for some in states]
        cells, places = np.zeros((0, *shape[:2])), np.zeros((0, len(given)), np.int64)
        if 0 < min(math.prod(shape[2:]), self._data.n_rows) * shape[0] * shape[1] <= MAX_TABLE_CELLS:
            counts, rows = self._counter.extended(x, given, [y])
            occupied = [j for j in np.argsort(rows) if counts[1:, j].any()]
            cells = counts[1:, occupied].transpose(1, 2, 0)
            places = np.array(np.unravel_index(rows[occupied], [1, *shape[2:]])).T[:, 1:]
        return Strata(tuple(self._data.names[c] for c in columns), states, places, cells, are_counts=True)


def independence_test(
    data: Dataset,
    x: str,
    y: str,
    given: Iterable[str] = (),
    *,
    statistic: str = "g2",
    classical: bool = False,
) -> Measurement:
    """Test whether the columns `x` and `y` are independent given the columns `given`.

    A small p-value speaks for dependence. A large one only says that these rows show none.
    """
    names = [x, y, *([given] if isinstance(given, str) else given)]
    if len(set(names)) < len(names):
        raise DataError("A column is named twice. X, Y and the conditioning set must not overlap.")
    oracle = DataOracle(data.select(names), statistic, classical)
    return oracle.measure(tuple(map(oracle.names.index, names)))


def p_text(p_value: float) -> str:
    return "p < 1e-300" if p_value < 1e-300 else f"p = {p_value:.3g}"

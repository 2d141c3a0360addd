"""A sweep over new samples like the document's, or over random parts of its table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from bngui.algorithms.structure.comparison.contest import Contest
from bngui.algorithms.structure.comparison.quality import HELD_OUT_SHARE
from bngui.algorithms.structure.comparison.subsets import other_rows, random_rows
from bngui.algorithms.structure.comparison.sweep import AXES, ROWS, Sweep, sweep
from bngui.analyses.inputs import Inputs
from bngui.analyses.rows import load
from bngui.core.errors import SettingError
from bngui.core.run import Run
from bngui.data.dataset import Dataset
from bngui.document.data_source import DataSource

_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(,\d{3})+(?!,?\d)")


@dataclass(frozen=True)
class Supply:
    """Where the rows of a sweep come from: the sample `source` drawn afresh, or else parts of `data`."""

    data: Dataset
    source: DataSource | None = None

    @classmethod
    def of(cls, inputs: Inputs) -> Self:
        source = inputs.document.data
        # A program may give other rows than the document's own.
        return cls(inputs.data, source if source.sample and inputs.truth else None)

    def method(self, axis: str) -> str:
        """How the rows are had, in a sentence."""
        if self.source:
            size = "" if axis == ROWS else f" of {self.data.n_rows:,} rows"
            return f"Each seed draws a new sample{size}."
        return f"Each seed holds out a random {HELD_OUT_SHARE:.0%} of the rows."

    def basis(self, axis: str) -> Dataset | DataSource:
        """All that the rows depend on. The sample in sight is only one of many, so its seed is no part."""
        if self.source is None or self.source.sample is None:
            return self.data
        return self._source_of(0 if axis == ROWS else self.data.n_rows, seed=0)

    @property
    def most_rows(self) -> int:
        """Of a table, what is not held out."""
        return self.data.n_rows - int(HELD_OUT_SHARE * self.data.n_rows)

    def usual_values(self, axis: str) -> tuple[float, ...]:
        """For a table, the sizes are the usual ones that fit, and the largest."""
        if axis != ROWS or self.source:
            return AXES[axis].values
        fitting = [size for size in (20, *AXES[ROWS].values) if size < 0.8 * self.most_rows]
        return (*fitting[-5:], self.most_rows)

    def sweep(
        self, specs: Sequence[str], contest: Contest, axis: str, values: Sequence[float], repeats: int
    ) -> Run[Sweep]:
        """With no `values`, over the usual ones."""
        data = self.data
        values = values or self.usual_values(axis)
        run = partial(sweep, specs=specs, contest=contest, axis=axis, values=values, repeats=repeats)
        if self.source:
            return run(self._sample, rows=data.n_rows)
        if axis == ROWS and max(values) > self.most_rows:
            raise SettingError(
                f"The table has {data.n_rows:,} rows, of which {HELD_OUT_SHARE:.0%} are held out. "
                f"Choose sample sizes up to {self.most_rows:,}."
            )
        unseen = partial(other_rows, data, self.most_rows)
        return run(partial(random_rows, data), rows=self.most_rows, unseen=unseen)

    def _sample(self, rows: int, seed: int) -> Dataset:
        return load(self._source_of(rows, seed)).data

    def _source_of(self, rows: int, seed: int) -> DataSource:
        """Another sample, with the same gaps and codings."""
        assert self.source is not None
        recipe = self.source.sample and replace(self.source.sample, rows=rows, seed=seed)
        return replace(self.source, sample=recipe, edits=())


def parse_values(text: str) -> list[float]:
    """Numbers between blanks, commas or semicolons. "2,000" is two thousand."""
    words = re.findall(r"[^\s,;]+", _THOUSANDS.sub(lambda found: found[0].replace(",", ""), text))
    try:
        return list(map(float, words))
    except ValueError:
        raise SettingError(f"“{text}” is not a list of numbers, such as 200 2000 20000.") from None

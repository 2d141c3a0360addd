"""What a public function accepts where it wants a table of cases."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeAlias

from bngui.core.kinds import wrong_kind
from bngui.data.dataset import Dataset

if TYPE_CHECKING:
    import pandas as pd

Data: TypeAlias = "Dataset | pd.DataFrame"


def as_dataset(value: Data, name: str = "data") -> Dataset:
    """A `Dataset`, or a pandas frame as `Dataset.from_frame` codes it."""
    if isinstance(value, Dataset):
        return value
    import pandas as pd

    if isinstance(value, pd.DataFrame):
        return Dataset.from_frame(value)
    way_out = "Get one from read_data(path) or sample(network, rows)."
    raise wrong_kind(name, "a Dataset or a DataFrame", value, way_out)

"""What a public function accepts where it wants a table of cases."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeAlias, Union

from bngui.core.kinds import wrong_kind
from bngui.data.dataset import Dataset

if TYPE_CHECKING:
    import pandas as pd

Data: TypeAlias = Union[Dataset, "pd.DataFrame"]  # quoted, so that pandas is loaded only for a frame


def as_dataset(value: Data, name: str = "data", wanted: str = "a Dataset or a DataFrame") -> Dataset:
    """A `Dataset`, or a pandas frame as `Dataset.from_frame` codes it. `wanted` words the error."""
    if isinstance(value, Dataset):
        return value
    import pandas as pd

    if isinstance(value, pd.DataFrame):
        return Dataset.from_frame(value)
    way_out = "Get one from read_data(path) or sample(network, rows)."
    raise wrong_kind(name, wanted, value, way_out)

"""The ways in which values go missing."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from bngui.core.errors import SettingError
from bngui.core.kinds import as_names, as_number, as_text
from bngui.core.wording import listing, no_such


class Way(StrEnum):
    RANDOM = "random"  # missing completely at random (MCAR)
    BY_OTHER = "by-other"  # missing at random (MAR)
    BY_VALUE = "by-value"  # missing not at random (MNAR)
    HIDDEN = "hidden"


@dataclass(frozen=True)
class Forgetting:
    """Forget each cell of `columns` (every column, if none is named) with probability `share`.

    `BY_OTHER` does so only in rows where the column `cause` is in one of `states`, and `BY_VALUE` only
    where the cell itself is. `HIDDEN` takes the whole columns away.
    """

    way: Way = Way.RANDOM
    columns: tuple[str, ...] = ()
    share: float = 0.3
    cause: str = ""
    states: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.way not in list(Way):
            raise SettingError(no_such("way of forgetting", self.way, Way))
        object.__setattr__(self, "way", Way(self.way))
        object.__setattr__(self, "columns", as_names(self.columns, "columns"))
        object.__setattr__(self, "states", as_names(self.states, "states"))
        as_text(self.cause, "cause")
        if not 0 <= as_number(self.share, "share") <= 1:
            raise SettingError(
                f"The missing share lies between 0 and 1 (0.3 is 30%); it cannot be {self.share}."
            )
        if self.way in (Way.BY_VALUE, Way.HIDDEN) and not self.columns:
            raise SettingError("Name the column whose values are to be forgotten.")
        if self.way in (Way.BY_VALUE, Way.BY_OTHER) and not self.states:
            raise SettingError("Name the states in which values are forgotten.")
        if self.way == Way.BY_OTHER and self.cause in ("", *self.columns):
            raise SettingError("Name the other column on which forgetting depends.")

    def renamed(self, column: str, to: str, values: Mapping[str, str]) -> Forgetting:
        if to in (self.cause, *self.columns):
            to = ""
        names = {column: to or column}
        its_states = column == self.cause or (self.way == Way.BY_VALUE and column in self.columns)
        return replace(
            self,
            columns=tuple(names.get(name, name) for name in self.columns),
            cause=names.get(self.cause, self.cause),
            states=tuple(values.get(state) or state for state in self.states) if its_states else self.states,
        )

    def __str__(self) -> str:
        columns = listing(self.columns, 4)
        if self.way == Way.HIDDEN:
            return f"Hide {columns}"
        when = {
            Way.RANDOM: "completely at random",
            Way.BY_OTHER: f"where {self.cause} is {' or '.join(self.states)}",
            Way.BY_VALUE: f"where it is {' or '.join(self.states)}",
        }[self.way]
        rest = "the other cells" if self.way == Way.BY_OTHER else "all cells"
        return f"Forget {self.share:.0%} of {columns or rest} {when}"

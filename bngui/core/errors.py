"""Everything that a user can cause. Each message names the cause and the way out.

An error about a bad value is a `ValueError` too, so ``except ValueError`` catches more than Python's own.
"""

import warnings
from collections.abc import Sequence


class BnguiError(Exception):
    """The base of every error that bad input or a bad request raises."""


class BnguiWarning(UserWarning):
    """Part of the input was unusable or was changed; the message names it."""


def warn(message: str) -> None:
    """Issue a `BnguiWarning`, which the window and the command show to the user."""
    warnings.warn(message, BnguiWarning, stacklevel=3)


class GraphError(BnguiError, ValueError):
    """A graph, or a question about one, is malformed."""


class CycleError(GraphError):
    """The arcs form a directed cycle. `cycle` lists its nodes, with the first repeated at the end."""

    def __init__(self, cycle: Sequence[str]) -> None:
        self.cycle = tuple(cycle)
        shown = self.cycle if len(cycle) <= 12 else (*self.cycle[:6], "…", *self.cycle[-5:])
        super().__init__(
            f"{' → '.join(shown)} is a cycle, and a Bayesian network has none. "
            "Remove or reverse one of these arcs."
        )

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), (self.cycle,)  # pickle would pass the message as the cycle


class NetworkError(BnguiError, ValueError):
    """States or probabilities are malformed, or a needed table is missing."""


class TooLargeError(BnguiError):
    """The request is past a stated limit, and nothing was allocated for it."""


class EvidenceError(BnguiError, ValueError):
    """A finding does not fit the network."""


class ImpossibleEvidenceError(EvidenceError):
    """The findings have probability zero. Retracting any node of `conflict` resolves that conflict."""

    def __init__(self, message: str, conflict: Sequence[str] = ()) -> None:
        self.conflict = tuple(conflict)
        super().__init__(message)


class DataError(BnguiError, ValueError):
    """A table of cases is malformed, or does not fit the network."""


class SettingError(BnguiError, ValueError):
    """An option has a value that makes no sense."""


class FormatError(BnguiError, ValueError):
    """A file or a text cannot be read or written. `line` counts from 1."""

    def __init__(self, cause: str, line: int | None = None, source: str | None = None) -> None:
        self.cause, self.line, self.source = cause, line, source
        place = ", ".join(part for part in (source, line and f"line {line}") if part)
        super().__init__(f"{place}: {cause}" if place else cause)

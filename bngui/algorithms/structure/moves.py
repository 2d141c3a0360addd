"""The single changes from which a search builds a graph, and those that a user makes in its place."""

from dataclasses import dataclass
from numbers import Integral
from typing import Literal, NamedTuple

from bngui.core.dag import Arc, Dag
from bngui.core.errors import SettingError
from bngui.core.wording import Label
from bngui.document.constraints import Constraints

_KINDS = ("add", "delete", "reverse")


class Move(NamedTuple):
    """One change of a graph. A reversal names the arc as it was before."""

    kind: Literal["add", "delete", "reverse"]
    tail: str
    head: str

    def text(self, label: Label = str) -> str:
        return f"{self.kind.capitalize()} {label(self.tail)} → {label(self.head)}"

    def __str__(self) -> str:
        return self.text()

    def applied_to(self, dag: Dag) -> Dag:
        if self.kind == "add":
            return dag.with_arc(self.tail, self.head)
        without = dag.without_arcs([(self.tail, self.head)])
        return without if self.kind == "delete" else without.with_arc(self.head, self.tail)


@dataclass(frozen=True)
class Detour:
    """A step of your own in a search, which then goes on from there.

    Parameters
    ----------
    after
        The number of the last step that is left to the search. Its start is step 0.
    move
        ``("add", tail, head)``, or the same with "delete" or "reverse".
    forbid
        Arcs to rule out from here on. The graph loses those that it has.

    Examples
    --------
    >>> import bngui
    >>> data = bngui.sample(bngui.example("asia"), 500, seed=1)
    >>> mine = Detour(after=1, move=("add", "xray", "asia"))
    >>> list(bngui.learn_structure(data, "add-edges", detours=[mine]))[2].note
    'Add xray → asia (your choice)'
    """

    after: int
    move: Move | None = None
    forbid: tuple[Arc, ...] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.after, Integral) or self.after < 0:
            raise SettingError(f"“after” is the number of a step, 0 or more; it cannot be {self.after!r}.")
        move = self.move
        if move is not None:
            if not isinstance(move, tuple | list) or len(move) != 3 or move[0] not in _KINDS:
                raise SettingError(f"A move is ('add', 'delete' or 'reverse', tail, head), not {move!r}.")
            object.__setattr__(self, "move", Move(*move))
        object.__setattr__(self, "forbid", Constraints(forbidden=self.forbid).forbidden)
        if move is None and not self.forbid:
            raise SettingError("A detour needs a move, or an arc to forbid.")

    def text(self, label: Label = str) -> str:
        """In words, with each node called as `label` says."""
        parts = [] if self.move is None else [self.move.text(label)]
        parts += [f"Forbid {label(tail)} → {label(head)}" for tail, head in self.forbid]
        return "; ".join(parts)

"""The moments of a finished search at which stepping stops."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from bngui.algorithms.structure.discovery.discovery import Discovery
from bngui.algorithms.structure.discovery.log import Arrow, Conflict, Stage
from bngui.core.dag import Arc


class Stride(StrEnum):
    TEST = "test"
    ORDER = "order"
    STAGE = "stage"


class Moment(NamedTuple):
    """`step`, and the position `since` which its events are news."""

    step: Discovery
    since: int
    stride: Stride

    @property
    def is_last(self) -> bool:
        return self.step.position == len(self.step.log.events)


def edge_positions(found: Discovery) -> dict[Arc, int]:
    """Where in the log each arrow was drawn and each conflict found."""
    start = next(phase.start for phase in found.log.phases if phase.stage is not Stage.SKELETON)
    return {
        event.arc if isinstance(event, Arrow) else event.edge: position
        for position, event in enumerate(found.log.events[start:], start + 1)
        if isinstance(event, Arrow | Conflict)
    }


def stops(found: Discovery, stride: Stride) -> Sequence[int]:
    """Positions in the log, from the complete graph to the end."""
    if stride is Stride.TEST:
        return range(found.position + 1)
    phases = found.log.phases
    starts = {
        phase.start if stride is Stride.ORDER else phase.stage: phase.start for phase in reversed(phases)
    }
    return sorted({0, *starts.values(), found.position})

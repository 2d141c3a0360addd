"""What one search cost and got wrong, to set PC-stable beside the rule-guided search."""

import time
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from bngui.algorithms.structure.discovery.discovery import Discovery
from bngui.algorithms.structure.discovery.review import Fault, faults
from bngui.core.run import Run


class Tally(NamedTuple):
    """`seconds` is processor time, which other work does not disturb. `errors` needs a true graph."""

    tests_by_order: Mapping[int, int]
    seconds: float
    conflicts: int
    errors: Mapping[Fault, int] | None


def tally(run: Run[Discovery]) -> Tally:
    start = time.thread_time()
    found = run.finish()
    seconds = time.thread_time() - start
    truth = found.log.oracle.truth
    errors = None if truth is None else Counter(faults(found, truth).values())
    return Tally(found.tests_by_order, seconds, len(found.conflicts), errors)

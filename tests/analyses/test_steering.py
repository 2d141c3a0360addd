"""A search in which the user takes some of the steps."""

from dataclasses import replace

import pytest

import bngui
from bngui import Detour, SettingError
from bngui.algorithms.structure.moves import Move
from bngui.analyses.inputs import Inputs
from bngui.analyses.structure.search import Search

DATA = bngui.sample(bngui.example("asia"), 500, seed=1)
INPUTS = Inputs(rows=DATA)


def graphs(run):
    return [set(step.dag.arcs) for step in run]


def test_a_detour_keeps_the_earlier_steps_and_goes_on_from_its_own():
    plain = list(bngui.learn_structure(DATA, "hill-climbing"))
    steered = graphs(
        bngui.learn_structure(DATA, "hill-climbing", detours=[Detour(2, ("add", "xray", "asia"))])
    )
    rest = bngui.learn_structure(DATA, "hill-climbing", start=plain[2].dag.with_arc("xray", "asia"))
    assert steered == graphs(plain[:3]) + graphs(rest)


def test_an_arc_is_forbidden_only_from_its_detour_on_even_after_an_earlier_detour_replaces_that():
    search = Search(search="hill-climbing")
    plain = graphs(search.steps(INPUTS))
    (arc,) = plain[1]
    forbidding = search.steered(3, INPUTS, forbid=arc)
    assert graphs(forbidding.steps(INPUTS))[:5] == [*plain[:4], plain[3] - {arc}]
    earlier = graphs(forbidding.steered(2, INPUTS, Move("add", "xray", "asia")).steps(INPUTS))
    assert earlier[:3] == plain[:3]
    assert not any(arc in graph for graph in earlier[3:])


def test_detours_lapse_under_another_criterion():
    steered = Search(search="add-edges").steered(0, INPUTS, Move("add", "xray", "asia"))
    assert ("xray", "asia") in steered.steps(INPUTS).finish().dag.arcs
    assert ("xray", "asia") not in replace(steered, score="mdl").steps(INPUTS).finish().dag.arcs


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"detours": [Detour(99, ("add", "xray", "asia"))]}, "ends at step"),
        ({"detours": [Detour(0, ("delete", "xray", "asia"))]}, "no such arc"),
        ({"detours": [("add", "xray", "asia")]}, "a list such as"),
        (
            {
                "detours": [Detour(0, ("add", "xray", "asia"))],
                "constraints": bngui.Constraints(max_parents=0),
            },
            "rule out",
        ),
    ],
)
def test_a_detour_that_cannot_be_taken_is_refused(settings, message):
    with pytest.raises(SettingError, match=message):
        bngui.learn_structure(DATA, "hill-climbing", **settings).finish()

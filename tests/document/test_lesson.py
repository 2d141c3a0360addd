from dataclasses import replace

import pytest

from bngui import Dag, Document, Evidence, GraphError, Network
from bngui.document.drawing import Drawing
from bngui.document.lesson import Lesson, Scene
from bngui.document.question import Question


def network(text, states=("no", "yes")):
    dag = Dag.parse(text)
    return Network(dag, dict.fromkeys(dag.nodes, states))


SCENE = Scene(
    network=network("A -> B"),
    drawing=Drawing({"A": (0, 0), "B": (0, 90)}),
    question=Question(x=("A",), y=("B",)),
    evidence=Evidence({"A": "yes"}),
)


def document(*scenes):
    return Document(network=network("A -> B -> C"), lesson=Lesson(scenes))


def test_a_rename_reaches_an_earlier_stage_of_the_graph_but_not_another_graph():
    other = Scene(network=network("A -> Q"))
    renamed = document(SCENE, other).with_network(network("Z -> B -> C"), {"A": "Z"})
    ours, theirs = renamed.lesson.scenes
    assert (ours.network.dag.arcs, ours.question.x) == ((("Z", "B"),), ("Z",))
    assert ours.evidence.findings == {"Z": "yes"} and ours.drawing.positions["Z"] == (0, 0)
    assert theirs is other


def test_a_renamed_state_carries_through():
    after = network("A -> B -> C", ("no", "sure"))
    (scene,) = document(SCENE).with_network(after, states={"A": {"yes": "sure"}}).lesson.scenes
    assert scene.network.states("A") == ("no", "sure") and scene.evidence.findings == {"A": "sure"}


def test_a_rename_never_merges_two_nodes_of_a_scene():
    larger = Scene(network=network("A -> B -> C -> Z"))
    assert document(larger).with_network(network("Z -> B -> C"), {"A": "Z"}).lesson.scenes == (larger,)


def test_a_removal_leaves_the_scenes_as_they_were():
    assert document(SCENE).with_network(network("C")).lesson.scenes == (SCENE,)


def test_a_scene_cannot_ask_about_a_node_that_it_lacks():
    with pytest.raises(GraphError, match="no node “Q”"):
        replace(SCENE, question=Question(given=("Q",)))

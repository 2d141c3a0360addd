"""Which arcs of a learned graph could as well point the other way."""

from bngui.algorithms.graph.equivalence import cpdag
from bngui.algorithms.graph.meek import meek_closure
from bngui.core.dag import Arc, Dag
from bngui.core.mixed_graph import MixedGraph
from bngui.core.table import Field, Table
from bngui.document.constraints import Constraints

_FIELDS = (
    Field("from", "From", holds_nodes=True),
    Field("to", "To", holds_nodes=True),
    Field(
        "direction",
        "Direction",
        help="“Compelled” if every equivalent graph agrees, and “given” if the constraints leave no choice",
    ),
)


def arcs_table(dag: Dag, constraints: Constraints) -> Table:
    """Each arc, with whether its direction is "given", "compelled" or could be "either way"."""
    kinds = dict.fromkeys(reversible_arcs(dag, constraints), "either way")
    kinds |= dict.fromkeys(given_arcs(dag, constraints), "given")
    return Table("Arcs", _FIELDS, [(*arc, kinds.get(arc, "compelled")) for arc in dag.arcs])


def given_arcs(dag: Dag, constraints: Constraints) -> set[Arc]:
    """The arcs whose direction is background knowledge: they are required, or may not be reversed."""
    return {arc for arc in dag.arcs if arc in constraints.required or constraints.objection(*arc[::-1])}


def reversible_arcs(dag: Dag, constraints: Constraints) -> set[Arc]:
    """The arcs that are reversed in some equivalent graph that keeps the given arcs (Meek, 1995).

    Knowledge spreads: in A – B – C, a given A → B compels B → C, or there would be a new collider.
    """
    pattern = cpdag(dag)
    given = given_arcs(dag, constraints).intersection(pattern.undirected)
    if given:
        still_open = tuple(edge for edge in pattern.undirected if edge not in given)
        pattern = meek_closure(MixedGraph(dag.nodes, (*pattern.directed, *sorted(given)), still_open))
    return set(pattern.undirected)

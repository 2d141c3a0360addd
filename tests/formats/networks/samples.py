"""One small network, C given A and B, written out by hand in every format and dialect."""

from bngui import Dag, Network

ROWS = [[0.1, 0.9], [0.2, 0.8], [0.3, 0.7], [0.4, 0.6], [0.5, 0.5], [0.6, 0.4]]
NETWORK = Network(
    Dag.parse("A; B; A -> C; B -> C"),
    {"A": ["a0", "a1"], "B": ["b0", "b1", "b2"], "C": ["c0", "c1"]},
    {"A": [0.25, 0.75], "B": [0.2, 0.3, 0.5], "C": ROWS},
)
CHILD_FASTEST = "0.1 0.9 0.2 0.8 0.3 0.7 0.4 0.6 0.5 0.5 0.6 0.4"
CHILD_SLOWEST = "0.1 0.2 0.3 0.4 0.5 0.6 0.9 0.8 0.7 0.6 0.5 0.4"

BIF = """network demo {
}
variable A {
  type discrete [ 2 ] { a0, a1 };
  property position = (10, 20);
}
variable B {
  type discrete [ 3 ] { b0, b1, b2 };
  property position = (30, 120);
}
variable C {
  type discrete [ 2 ] { c0, c1 };
}
probability ( A ) { table 0.25, 0.75; }
probability ( B ) { table 0.2, 0.3, 0.5; }
probability ( C | A, B ) {
  (a1, b2) 0.6, 0.4;
  (a0, b0) 0.1, 0.9;
  (a1, b0) 0.4, 0.6;
  (a0, b2) 0.3, 0.7;
  (a0, b1) 0.2, 0.8;
  (a1, b1) 0.5, 0.5;
}
"""

JAVABAYES = f"""/* a comment with {{ and " */
network "demo" {{ // 3 variables
  property source = "http://example.org/a;b"
  variable "A" {{ type discrete[2] {{ "a0" "a1" }}; property "position = (10, 20)" ; }}
  variable "B" {{ type discrete[3] {{ "b0" "b1" "b2" }}; property "position = (30, 120)" ; }}
  variable "C" {{ type discrete[2] {{ "c0" "c1" }}; property "observed c1" ; }}
}}
probability ( "A" ) {{ default 2.5E-1 .75; }}
probability ( "B" ) {{ table 0.2 // b0
  0.3 0.5 }}
probability ( "C" "A" "B" ) {{ table {CHILD_SLOWEST}; }}"""

XMLBIF = f"""<?xml version="1.0" encoding="US-ASCII"?>
<!DOCTYPE BIF [ <!ELEMENT BIF ( NETWORK )*> <!ATTLIST VARIABLE TYPE (nature|decision) "nature"> ]>
<BIF VERSION="0.3" xmlns="http://example.org/bif"><NETWORK><NAME>demo</NAME>
<VARIABLE><NAME> A </NAME><OUTCOME>a0</OUTCOME><OUTCOME>a1</OUTCOME>
  <PROPERTY>position = (10, 20)</PROPERTY></VARIABLE>
<VARIABLE><NAME>B</NAME><OUTCOME>b0</OUTCOME><OUTCOME>b1</OUTCOME><OUTCOME>b2</OUTCOME>
  <PROPERTY>position = (30, 120)</PROPERTY></VARIABLE>
<VARIABLE><NAME>C</NAME><OUTCOME>c0</OUTCOME><OUTCOME>c1</OUTCOME></VARIABLE>
<DEFINITION><FOR>A</FOR><TABLE>0.25 <!-- a0 --> 0.75</TABLE></DEFINITION>
<DEFINITION><FOR>B</FOR><TABLE>0.2 0.3 0.5</TABLE></DEFINITION>
<DEFINITION><FOR>C</FOR><GIVEN>A</GIVEN><GIVEN>B</GIVEN><TABLE>{CHILD_FASTEST}</TABLE></DEFINITION>
</NETWORK></BIF>
"""

XMLBIF_1998 = (
    XMLBIF.replace('xml version="1.0" encoding="US-ASCII"', 'XML VERSION="1.0"')
    .replace("OUTCOME", "VALUE")
    .replace("DEFINITION", "PROBABILITY")
    .replace(CHILD_FASTEST, CHILD_SLOWEST)
)


def _unbbayes(name, parents, entries):
    given = "".join(f'<CONDLEM NAME="{parent}"/>' for parent in parents)
    cells = "".join(f"<DPI>{entry}</DPI>" for entry in entries.split())
    return f'<POT><PRIVATE NAME="{name}"/><CONDSET>{given}</CONDSET><DPIS>{cells}</DPIS></POT>'


UNBBAYES = f"""<BIF VERSION="0"><NETWORK><VARIABLES>
<VAR NAME="A" TYPE="discrete" XPOS="10" YPOS="20"><STATENAME>a0</STATENAME><STATENAME>a1</STATENAME></VAR>
<VAR NAME="B" XPOS="30" YPOS="120">
  <STATENAME>b0</STATENAME><STATENAME>b1</STATENAME><STATENAME>b2</STATENAME></VAR>
<VAR NAME="C"><STATENAME>c0</STATENAME><STATENAME>c1</STATENAME></VAR></VARIABLES><POTENTIAL>
{_unbbayes("A", "", "0.25 0.75")}{_unbbayes("B", "", "0.2 0.3 0.5")}{_unbbayes("C", "BA", CHILD_FASTEST)}
</POTENTIAL></NETWORK></BIF>"""

NET = """% a comment
net { node_size = (80 40); HR_Desc = "100% made up;
over {two} lines"; }
node A { label = "First"; position = (10 300); states = ("a0  " "a1"); }
discrete node B { position = (30 200); states = (b0 b1 b2); colour = (-256); }
potential ( A | ) { data = (0.25 0.75); experience = (3); }
node C { states = ("c0" "c1"); }
potential (B) { data = ( 0.2 0.3 0.5 ); }
potential (C | A B) {
  data = (((0.1 0.9) (0.2 0.8) (0.3 0.7))  % A=a0
          ((0.4 0.6) (0.5 0.5) (0.6 0.4)));
}
"""

XDSL = f"""<?xml version="1.0" encoding="ISO-8859-1"?>
<smile version="1.0" id="demo"><nodes>
<cpt id="A"><state id="a0"/><state id="a1"/><probabilities>0.25 0.75</probabilities></cpt>
<cpt id="B"><state id="b0"/><state id="b1"/><state id="b2"/><probabilities>0.2 0.3 0.5</probabilities></cpt>
<cpt id="C"><state id="c0"/><state id="c1"/><parents>A B</parents>
  <probabilities>{CHILD_FASTEST}</probabilities></cpt>
</nodes><cases><case name="first"><evidence node="C" state="c1"/></case></cases>
<extensions><genie name="demo">
<node id="A"><name>First</name><interior color="ff9999"/><position>0 10 20 30</position></node>
<node id="B"><interior color="e5f6f7"/><position>20 110 40 130</position></node>
<submodel id="S"><submodel id="T"><node id="C"><position>0 10 20 30</position></node></submodel></submodel>
</genie></extensions></smile>
"""

DNE = r"""// ~->[DNET-1]->~
bnet demo {
comment = "two \
    words";
visual V1 { nodefont = font {shape= "Arial"; size= 9;}; };
define node Plain { kind = NATURE; discrete = TRUE; };
node A (Plain) { states = (a0, a1); statetitles = ("x", ); parents = (); probs = (0.25);
    title = "First"; visual V1 { center = (10, 20); link 1 { path = ((1, 2), (3, 4)); }; }; };
node B { statetitles = ("b0", "b1", "b2"); probs = (0.2, 0.3, 0.5); visual V1 { center = (30, 120); }; };
node Heading { kind = CONSTANT; title = "A caption"; visual V1 { center = (5, 5); }; };
node C { states = (c0, c1); inputs = (, x); parents = (A, B); evidence = #1; belief = (0, 1);
    probs = (((0.1, 0.9), (0.2, 0.8), (0.3, 0.7)),  // a0 ;
             ((0.4, 0.6), (0.5, 0.5), (0.6, 0.4))); // a1 ;
    };
};
"""

DSC = """belief network "demo"
node A { name : "First"; type : discrete [ 2 ] = { "a0", "a1" }; position : (10, 20); }
node B { type = discrete[3] { "b0", "b1", "b2" }; position = (30, 120); }
node C { type : discrete [ 2 ] = { "c0", "c1" }; }
probability ( A ) { 0.25, 0.75; }
probability ( B ) { 0.2, 0.3, 0.5; }
probability ( C | A, B ) {
  (0, 0) : 0.1, 0.9; (1, 0) : 0.4, 0.6; (0, 1) : 0.2, 0.8; (0, 2) : 0.3, 0.7; (1, 2) : 0.6, 0.4;
  default : 0.5, 0.5;
}
"""

UAI = f"BAYES\n3\n2 3 2\n3\n3 0 1 2\n1 0 # a comment\n1 1\n12\n{CHILD_FASTEST}\n2 0.25 0.75\n3\n0.2 0.3 0.5\n"

DAGITTY = """# The model
g <- dagitty('dag {
bb="0,0,1,1"
A [exposure,pos="10,20"]
B [adjusted,pos="30,120"]
{A B} -> C [beta="0.3"]
C [outcome]
}')
"""

OLD_DAGITTY = "A E @10,20\nB A @30,120\nC O\n\nA C @1,2\nB C\n"

TETRAD = """Graph Nodes:
A;B;C

Graph Edges:
1. A --> C dd nl
2. C <-- B

Graph Attributes:
Score: -1
"""

DOT = r"""/* made by hand */ strict DiGraph "demo" {
  rankdir=LR; graph [dpi=100] node [shape=box]
  "" + "A" [label=<<b>First</b>>, pos="10,300!"]
  subgraph cluster_0 { label="inner"; edge [dir=none]; B [pos="30,200"][label="\N"] }
  A:s -> C:n:w  // a port
  C -> B [dir=back]
  A -> B [style=invis]
}
"""

WITH_TABLES = {
    "bif": BIF,
    "javabayes": JAVABAYES,
    "xmlbif": XMLBIF,
    "xmlbif-1998": XMLBIF_1998,
    "unbbayes": UNBBAYES,
    "net": NET,
    "xdsl": XDSL,
    "dne": DNE,
    "dsc": DSC,
}
DRAWN = {**WITH_TABLES, "dagitty": DAGITTY, "old-dagitty": OLD_DAGITTY, "dot": DOT}
ALL = {**DRAWN, "uai": UAI, "tetrad": TETRAD}

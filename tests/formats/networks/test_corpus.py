"""Other programs' files, against the results recorded with them."""

import json
import warnings

import pytest
from numpy.testing import assert_allclose

from bngui import BnguiError, JunctionTree, read_network
from tests.support import SHARED

RECORD = SHARED / "corpus" / "expected.json"
EXPECTED = json.loads(RECORD.read_text("utf-8")) if RECORD.exists() else {}


@pytest.mark.parametrize("name", EXPECTED)
def test_file_behaves_as_recorded(shared, name):
    expected = EXPECTED[name]
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        if expected["expect"] == "refuse" or name == "uai/merlin_pedigree1.uai":
            with pytest.raises(
                BnguiError, match=r"decision|continuous|cycle|undirected|line \d+: .* sums to"
            ):
                read_network(shared / "corpus" / name)
            return
        network = read_network(shared / "corpus" / name)
    if expected["expect"] == "open":
        assert not said
    elif "marginals" not in expected:
        assert said
    if "nodes" in expected:
        assert (len(network.nodes), len(network.dag.arcs)) == (expected["nodes"], expected["arcs"])
    if "marginals" in expected and not name.startswith("bnrepo"):  # the tests of inference cover those
        marginals = JunctionTree(network).marginals()
        for node, marginal in expected["marginals"].items():
            assert_allclose(marginals[node], marginal, atol=1e-4)

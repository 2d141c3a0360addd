import json

import pytest

from bngui import Document, FormatError
from bngui.formats.networks import native
from bngui.formats.networks.migrations import MIGRATIONS, VERSION, migrated


def age(*states):
    return [{"name": "age", "states": list(states)}]


def test_every_version_can_be_reached_and_the_last_is_written():
    assert list(MIGRATIONS) == list(range(2, VERSION + 1))
    assert json.loads(native.write(Document()))["version"] == VERSION


def test_spelled_intervals_get_bounds_in_every_network_of_the_file():
    states = ("> 6e+20", "<= -1.5", "-1.5 to 6e+20")
    new = migrated(
        {
            "network": age(*states),
            "data": {"sample": {"network": age(*states)}, "imputation": {"network": age(*states)}},
            "lesson": {"scenes": [{}, {"network": age(*states)}]},
        },
        1,
    )
    for owner in (new, new["data"]["sample"], new["data"]["imputation"], new["lesson"]["scenes"][1]):
        assert owner["network"][0]["intervals"] == {"bounds": [[6e20, None], [None, -1.5], [-1.5, 6e20]]}


@pytest.mark.parametrize(
    "states", [("<= 1", "> 2"), ("1 to 2", "2 to 3"), ("<= 1", "> 1", "missing"), ("<= 2", "2 to 1", "> 1")]
)
def test_names_that_do_not_cover_the_numbers_once_stay_names(states):
    assert migrated({"network": age(*states)}, 1)["network"] == age(*states)


def test_a_file_of_today_is_left_alone():
    assert migrated({"network": age("<= 1", "> 1")}, VERSION) == {"network": age("<= 1", "> 1")}


@pytest.mark.parametrize("damage", [{"network": 3}, {"network": [{"states": [1, 2]}]}, {"lesson": [[]]}])
def test_a_damaged_old_file_is_called_damaged(damage):
    with pytest.raises(FormatError, match="damaged"):
        native.read(json.dumps({"format": "bngui", "version": 1, **damage}))

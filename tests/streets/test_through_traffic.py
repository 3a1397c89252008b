import pytest

import routing

SHORTCUT = """
    S.A.B.C.T
    .........
    .........
    ..D...E..
"""


@pytest.mark.parametrize("mode", ["drive", "bike", "walk"])
@pytest.mark.parametrize("access", ["destination", "private", "customers"])
def test_a_restricted_street_serves_only_trips_that_start_or_end_there(town, mode, access):
    t = town(SHORTCUT, {"SADECT": {}, "AB": {"access": access}, "BC": {"access": access}})
    net = t.load(mode=mode)
    assert t.way("S", "T", net) == "SADECT"
    assert t.way("S", "BC", net) == "SAB"
    assert t.way("AB", "T", net) == "BCT"
    assert t.way("B", "S", net) == "BAS"
    assert t.letters(routing.route(net, t["S"], t["T"], via=[t["B"]])) == "SABCT"


def test_time_has_no_hidden_penalty(town):
    plain, private = (town("A.B.C", {"AB": {}, "BC": tags}) for tags in ({}, {"access": "private"}))
    assert len({routing.route(t.load(), t["A"], t["C"]).cost for t in (plain, private)}) == 1


def test_a_public_street_behind_a_private_one_can_be_reached_and_left(town):
    t = town("A.B.C.D\n\nE.F", {"ABFEA": {}, "BC": {"access": "private"}, "CD": {}})
    assert (t.way("A", "D"), t.way("D", "A")) == ("ABCD", "DCBA")


def test_from_one_restricted_area_to_another(town):
    ways = {"ADEC": {}, "ABC": {"access": "destination"}} | {
        w: {"access": "private"} for w in ("SD", "ET")
    }
    t = town(SHORTCUT, ways)
    assert t.way("S", "T") == "SDET"


def test_a_private_gate_lets_only_local_traffic_through(town):
    t = town(SHORTCUT, "SADECT ABC", {"B": {"barrier": "gate", "access": "private"}})
    assert t.way("S", "T", weight="length") == "SADECT"
    assert t.way("S", "BC", weight="length") == "SAB"

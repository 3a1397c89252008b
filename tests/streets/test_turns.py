import numpy as np
import pytest
from scipy.sparse import csgraph

import routing
from tests.drawn import at_the_limit, restriction

# From A, the left turn onto BC can be avoided by way of D.
CORNER = """
    ..C.E
    .....
    A.B.D
    .....
    ..F..
"""
CORNER_WAYS = {"AB": {}, "BC": {}, "BD": {}, "DEC": {}, "BF": {}}
LADDER = """
    A.B.C.D.E
    .........
    F.G.H.I.J
"""
LADDER_WAYS = "AB BC CD DE FG GH HI IJ AF BG CH DI EJ"


@pytest.mark.parametrize("weight", ["time", "length"])
def test_a_banned_turn_is_not_dodged_by_turning_round_in_mid_street(town, weight):
    ways = {"AB": {}, "BC": {}, "BD": {}, "DEC": {}}
    t = town(CORNER, ways, relations=[restriction("no_left_turn", "AB", "B", "BC")])
    assert t.way("A", "BC", weight=weight) == "ABDEC"
    assert t.way("AB", "C", weight=weight) == "BDEC"
    assert t.way("D", "BC", weight=weight) == "DB"
    assert t.way("A", "C", t.load(turns=False), weight=weight) == "ABC"
    assert t.way("A", "C", t.load(mode="walk"), weight=weight) == "ABC"


def test_scipy_on_our_csr_obeys_the_rules_too(town):
    t = town(CORNER, "AB BC BD DEC", relations=[restriction("no_left_turn", "AB", "B", "BC")])
    net = t.load()
    at = net.nodes["osmid"].to_numpy()[net.vertex_junction]
    costs = csgraph.dijkstra(
        net.graph("length").csr, indices=np.flatnonzero(at == ord("A")), min_only=True
    )
    assert costs[at == ord("C")].min() == pytest.approx(400, abs=0.1)


def test_only_bans_every_other_exit(town):
    t = town(CORNER, CORNER_WAYS, relations=[restriction("only_straight_on", "AB", "B", "BD")])
    assert t.way("A", "BF") == "ABDECB"  # A legal route may pass a junction twice.
    assert t.way("A", "D") == "ABD"


def test_a_dead_end_is_a_place_to_turn_round(town):
    t = town(CORNER, "AB BC BF", relations=[restriction("no_left_turn", "AB", "B", "BC")])
    assert t.way("A", "C") == "ABFBC"


@pytest.mark.parametrize(
    ("value", "tags", "binds"),
    [
        ("no_left_turn", {}, "drive bike"),
        ("no_left_turn", {"except": "bus; bicycle"}, "drive"),
        ("no_left_turn", {"except": "motorcar"}, "bike"),
        ("", {"restriction:motorcar": "no_left_turn"}, "drive"),
        ("", {"restriction:bicycle": "no_left_turn"}, "bike"),
        ("", {"restriction:hgv": "no_left_turn"}, ""),
        ("no_left_turn", {"type": "restriction:hgv"}, ""),
        ("no_left_turn_on_red", {}, ""),
    ],
)
def test_whom_a_restriction_binds(town, value, tags, binds):
    t = town(CORNER, "AB BC BD DEC", relations=[restriction(value, "AB", "B", "BC", **tags)])
    for mode in ("drive", "bike", "walk"):
        assert t.way("A", "C", t.load(mode=mode)) == ("ABDEC" if mode in binds else "ABC"), mode


def test_no_entry_may_have_several_sources(town):
    tags, members = restriction("no_entry", "AB", "B", "BC")
    t = town(CORNER, CORNER_WAYS, relations=[(tags, [*members, ("way", "BF", "from")])])
    assert (t.way("A", "C"), t.way("F", "C"), t.way("C", "A")) == ("ABDEC", "FBDEC", "CBA")


def test_a_way_that_runs_on_past_the_via_is_settled_by_the_turns_name(town):
    t = town(CORNER, "ABD BC DEC", relations=[restriction("no_left_turn", "ABD", "B", "BC")])
    assert (t.way("A", "C"), t.way("D", "BC")) == ("ABDEC", "DB")


def test_a_restriction_via_a_way_binds_only_the_whole_sequence(town):
    ways = "AB BC CD GH BG CH DI HI"
    t = town(LADDER, ways, relations=[restriction("no_right_turn", "AB", ["BC"], "CH")])
    assert t.way("AB", "CH") == "BGH"
    assert t.way("BC", "CH") == "C"
    assert t.way("BG", "CH", weight="length") in ("BC", "GH")
    assert t.way("AB", "CD") == "BC"
    through = routing.route(t.load(), t["AB"], t["CH"], via=[t["BC"]])
    assert t.letters(through) == "BCDIH"  # Stopping on the way does not wipe the slate.


def test_via_ways_in_any_order_and_restrictions_that_overlap(town):
    bans = [
        restriction("no_straight_on", "AB", ["CD", "BC"], "DE"),
        restriction("no_right_turn", "BC", ["CD"], "DI"),
    ]
    t = town(LADDER, LADDER_WAYS, relations=bans)
    assert t.way("BC", "DE") == "CD"
    for goal in ("DE", "DI"):
        assert "BCD" not in t.way("AB", goal, weight="length")
    assert t.way("CD", "DI") == "D"


def test_only_via_a_way_bans_leaving_it(town):
    t = town(
        LADDER,
        "AB BC CD BG CH DI GH HI",
        relations=[restriction("only_straight_on", "AB", ["BC"], "CD")],
    )
    assert t.way("AB", "GH") == "BCDIH"
    assert t.way("BC", "CH") == "C"


def test_broken_relations_are_counted_and_skipped(town):
    whole = restriction("no_left_turn", "AB", "B", "BC")
    broken = [
        restriction("no_left_turn", "AB", "B", "absent"),
        restriction("no_left_turn", "AB", "D", "BC"),
        restriction("pirouette", "AB", "B", "BC"),
        (whole[0], whole[1][:2]),
    ]
    t = town(CORNER, CORNER_WAYS, relations=broken)
    assert t.way("A", "C") == "ABC"
    assert (t.load().info()["restrictions_broken"], t.load().info()["restrictions"]) == (4, 0)


@pytest.mark.parametrize(
    ("corner", "side", "dearer"),
    [
        ((50, 7), None, "C"),
        ((51.5, -0.1), None, "F"),
        ((35.6, 139.7), None, "F"),
        ((50, 7), "left", "F"),
    ],
)
def test_turning_across_traffic_takes_longer(town, corner, side, dearer):
    t = town(CORNER, "AB BC BD BF", corner=corner)
    time = {c: routing.route(t.load(traffic_side=side), t["A"], t[c]).time for c in "CDF"}
    assert (min(time, key=time.get), max(time, key=time.get)) == ("D", dearer)


def test_roundabouts_tell_the_side_of_the_road(town):
    for ring, side in (("ABCDA", "left"), ("ADCBA", "right")):
        t = town("A.B\n\nD.C", {ring: {"junction": "roundabout"}})
        assert t.load().info()["traffic_side"] == side


def test_signals_make_a_longer_bypass_quicker(town):
    drawing = "A.a.b.c.d.e.f.g.h.i.j" + "." * 19 + "B\n\n\n\n\nC" + "." * 39 + "D"
    signals = {letter: {"highway": "traffic_signals"} for letter in "abcdefghij"}
    t = town(drawing, {way: {"maxspeed": "50"} for way in ("AabcdefghijB", "ACDB")}, signals)
    net = t.load(profile=at_the_limit(delays={"signal": 10}))
    assert routing.route(net, t["A"], t["B"]).time == pytest.approx(180, abs=0.1)
    assert routing.route(net, t["A"], t["B"], weight="length").time == pytest.approx(244, abs=0.1)
    assert t.way("A", "B") == "ACDB"


def test_a_signal_holds_up_only_those_who_face_it(town):
    t = town(
        "A.B.C",
        "ABC",
        {"B": {"highway": "traffic_signals", "traffic_signals:direction": "forward"}},
    )
    there, back = (routing.route(t.load(), t[a], t[b]).time for a, b in ("AC", "CA"))
    assert there - back == pytest.approx(routing.profile().delays["signal"])


def test_every_restriction_in_helsinki_is_obeyed(helsinki):
    from routing.sources.samples import sample_path
    from scripts.benchmarks.legality import check

    counts = check(sample_path("helsinki"), helsinki)
    assert (counts["illegal"], counts["trips"] > 50) == (0, True)
    assert check(sample_path("helsinki"), routing.load("helsinki", turns=False))["illegal"] > 20

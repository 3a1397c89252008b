"""Ways that are easy to miss, and ways that are easy to open to the wrong traveller."""

import pytest
from geopandas.testing import assert_geodataframe_equal

import routing
from tests.drawn import restriction

# By the link from B to C the trip is 300 m, and round it 2,300 m.
CONNECTOR = "A.BmC.D" + "\n" * 20 + "..E.F"
HELSINKI, PARIS, BERLIN, BRUSSELS = (60.2, 24.9), (48.85, 2.3), (52.5, 13.4), (50.85, 4.35)


def users_of(town, tags, node=None, back=False, **where):
    t = town(CONNECTOR, {"AB": {}, "CD": {}, "BEFC": {}, "BmC": tags}, {"m": node or {}}, **where)
    trip = (t["A"], t["D"])[:: -1 if back else 1]
    modes = ("drive", "bike", "walk")
    lengths = [routing.route(t.load(mode=m), *trip, weight="length").length for m in modes]
    assert {round(length, -1) for length in lengths} <= {300, 2300}
    return " ".join(mode for mode, length in zip(modes, lengths, strict=True) if length < 1000)


@pytest.mark.parametrize(
    ("tags", "users"),
    [
        ({"highway": None, "man_made": "pier"}, "bike walk"),
        ({"highway": None, "man_made": "pier", "motor_vehicle": "yes"}, "drive bike walk"),
        ({"highway": None, "railway": "platform"}, "bike walk"),
        ({"highway": None, "public_transport": "platform", "access": "no"}, ""),
        ({"highway": None, "man_made": "breakwater"}, ""),
        ({"highway": None, "man_made": "breakwater", "foot": "yes"}, "walk"),
        ({"highway": None, "barrier": "bollard", "foot": "yes"}, ""),
        ({"route": "ferry"}, "drive bike walk"),
        ({"route": "ferry", "foot": "yes", "bicycle": "yes"}, "bike walk"),
        ({"route": "ferry", "foot": "yes", "motorcar": "yes"}, "drive bike walk"),
        ({"route": "ferry", "foot": "yes", "ferry": "secondary"}, "drive bike walk"),
        ({"route": "ferry", "ferry": "footway"}, "bike walk"),
        ({"route": "ferry", "bicycle": "dismount"}, "bike walk"),
        ({"route": "shuttle_train", "railway": "rail"}, "drive"),
        ({"access": "emergency_vehicle"}, ""),
        ({"motor_vehicle": "hgv;bus"}, "bike walk"),
        ({"access": "bicycle"}, "bike"),
        ({"access": "unknown"}, "drive bike walk"),
        ({"access": "no", "foot": "unknown"}, ""),
        ({"highway": "service", "service": "parking_aisle"}, "bike walk"),
        ({"highway": "service", "service": "driveway"}, "bike walk"),
        ({"highway": "service", "service": "alley"}, "drive bike walk"),
        ({"highway": "elevator", "bicycle": "yes"}, "bike walk"),
        ({"highway": "footway", "foot": "private"}, ""),
        ({"highway": "footway", "foot": "no"}, ""),
        ({"highway": "footway", "access": "no", "foot": "yes"}, "bike walk"),
        ({"highway": "footway", "bicycle": "no"}, "walk"),
        ({"highway": "steps", "conveying": "forward"}, "bike walk"),
    ],
)
def test_who_takes_the_link(town, tags, users):
    assert users_of(town, tags) == users


@pytest.mark.parametrize(
    ("tags", "users"),
    [
        ({"highway": "steps", "conveying": "forward"}, ""),
        ({"highway": "footway", "conveying": "backward"}, "bike walk"),
        ({"highway": "steps", "conveying": "yes", "oneway": "yes"}, ""),
        ({"highway": "steps", "conveying": "reversible"}, "bike walk"),
        ({"highway": "pedestrian", "oneway": "yes"}, "bike walk"),
        ({"highway": "footway", "oneway": "yes", "bicycle": "yes"}, "bike walk"),
        ({"highway": "footway", "oneway:foot": "yes"}, ""),
        ({"oneway": "yes", "bicycle:backward": "yes"}, "bike walk"),
    ],
)
def test_who_takes_it_backwards(town, tags, users):
    assert users_of(town, tags, back=True) == users


@pytest.mark.parametrize(
    ("node", "users"),
    [
        ({"motor_vehicle": "no"}, "bike walk"),
        ({"entrance": "yes", "access": "private"}, ""),
        ({"highway": "elevator", "bicycle": "no", "vehicle": "no"}, "walk"),
        ({"highway": "crossing", "motor_vehicle": "no", "foot": "no"}, "drive bike walk"),
        ({"highway": "crossing", "barrier": "kerb", "vehicle": "no"}, "drive bike walk"),
        ({"highway": "traffic_signals", "vehicle": "no"}, "drive bike walk"),
        ({"amenity": "parking", "access": "customers"}, "drive bike walk"),
        ({"barrier": "bump_gate"}, "drive bike walk"),
        ({"barrier": "gate;bollard"}, "bike walk"),
    ],
)
def test_who_passes_a_node(town, node, users):
    assert users_of(town, {}, node) == users


@pytest.mark.parametrize(
    ("tags", "corner", "users"),
    [
        ({"highway": "cycleway"}, HELSINKI, "bike walk"),
        ({"highway": "cycleway", "foot": "no"}, HELSINKI, "bike"),
        ({"highway": "cycleway"}, BERLIN, "bike"),
        ({"highway": "trunk"}, BERLIN, "drive bike walk"),
        ({"highway": "trunk"}, PARIS, "drive"),
        ({"highway": "trunk_link", "bicycle": "yes"}, BRUSSELS, "drive bike"),
        ({"highway": "trunk", "sidewalk": "both"}, PARIS, "drive walk"),
    ],
)
def test_defaults_follow_the_country(town, tags, corner, users):
    assert users_of(town, tags, corner=corner) == users


SQUARE = """
    ....a.......b....
    .................
    .......h.i.......
    S...w.......e...T
    .......k.j.......
    .................
    ....d.......c....
"""


def plaza(town, kind, hole):
    ways = {"Sw": {"highway": "footway"}, "eT": {"highway": "footway"}}
    if kind != "multipolygon":
        return town(SQUARE, ways | {"abecdwa": kind}, step=12.5)
    ways |= dict.fromkeys(("abec", "awdc", "hijkh"), {"highway": None})  # noqa: RUF024
    members = [("way", "abec", "outer"), ("way", "awdc", "outer"), ("way", "hijkh", "inner")]
    tags = {"type": "multipolygon", "highway": "pedestrian", "name": "Plaza"}
    return town(SQUARE, ways, relations=[(tags, members[: 2 + hole])], step=12.5)


@pytest.mark.parametrize(
    ("kind", "hole", "metres"),
    [
        ("multipolygon", False, 200),
        ("multipolygon", True, 100 + 25 + 2 * (37.5**2 + 12.5**2) ** 0.5),
        ({"highway": "pedestrian", "area": "yes"}, False, 200),
        ({"highway": None, "man_made": "pier"}, False, 200),
        ({"highway": "pedestrian"}, False, 275),
    ],
)
def test_a_square_is_crossed_round_its_holes(town, server, kind, hole, metres):
    t = plaza(town, kind, hole)
    server.elements, box = t.elements, (6.99, 49.99, 7.01, 50.01)
    for mode in ("walk", "bike"):
        net = t.load(mode=mode, bbox=box)
        assert routing.route(net, t["S"], t["T"]).length == pytest.approx(metres, abs=0.1)
        assert_geodataframe_equal(routing.download(bbox=box, mode=mode).edges, net.edges)


def test_a_square_that_is_cut_off_is_walked_only_by_its_outline(town):
    t = plaza(town, "multipolygon", hole=True)
    t.path.write_text(t.path.read_text().replace(f'<node id="{ord("h")}"', '<node id="1"'))
    assert routing.route(t.load(mode="walk"), t["S"], t["T"]).length == pytest.approx(275, abs=0.1)


def test_piers_join_a_ferry_to_the_streets(town, server):
    pier = {"highway": None, "man_made": "pier"}
    t = town("A.B.C.D.E.F", {"AB": {}, "BC": pier, "CD": {"route": "ferry"}, "DE": pier, "EF": {}})
    server.elements = t.elements
    for net in (t.load(mode="walk"), routing.download(point=t["C"], radius=900, mode="walk")):
        assert t.way("A", "F", net) == "ABCDEF"


@pytest.mark.parametrize("value", ["no_left", "No Left Turn", "no_turn", "only_straight"])
def test_the_prefix_of_a_restriction_decides(town, value):
    onto = "BD" if value.startswith("only") else "BC"
    t = town("..C.E\n\nA.B.D", "AB BC BD DEC", relations=[restriction(value, "AB", "B", onto)])
    assert t.way("A", "C") == "ABDEC"


def test_a_parking_aisle_does_not_dodge_a_banned_turn(town):
    ways = {"AP": {}, "PB": {}, "BQ": {}, "QC": {}, "BD": {}, "DEC": {}}
    ways["PQ"] = {"highway": "service", "service": "parking_aisle"}
    t = town("...C.E\n...Q\nA.PB.D", ways, relations=[restriction("no_left_turn", "PB", "B", "BQ")])
    assert (t.way("A", "C"), t.way("A", "PQ")) == ("APBDEC", "AP")


@pytest.mark.parametrize("weight", ["time", "length"])
def test_nobody_turns_round_the_tip_where_carriageways_merge(town, weight):
    drawing = "A" + "." * 23 + "r\n" + "." * 16 + "M....R....s\nB" + "." * 23 + "t"
    one_way = {"highway": "trunk", "oneway": "yes"}
    ways = {"BM": one_way, "MA": one_way, "MR": {"highway": "trunk"}}
    t = town(drawing, ways | {"RtsrR": {"highway": "trunk", "junction": "roundabout"}})
    assert t.way("B", "A", weight=weight) == "BMRtsrRMA"
    assert town(drawing, {"BM": one_way, "MA": one_way}).way("B", "A") == "BMA"


def test_following_a_ring_is_no_turn(town):
    ways = {"ABCDA": {"junction": "roundabout"}, "Aa": {}, "Bb": {}, "Cc": {}, "Dd": {}}
    t = town("...a\n...A\nbB...Dd\n...C\n...c", ways)
    found = routing.route(t.load(), t["a"], t["d"])
    assert (found.edges["delay"] > 0).tolist() == [False, True, False, False, True]


@pytest.mark.parametrize(
    "below",
    [
        {"layer": "-2"},
        {"level": "-1"},
        {"location": "underground"},
        {"indoor": "yes", "level": "2"},
    ],
)
def test_trips_start_on_the_ground(town, below):
    t = town(
        "A.........B\nC.........D",
        {"AB": {}, "BD": {}, "CD": {"highway": "footway", **below}},
        step=10,
    )
    assert routing.snap(t.load(mode="walk"), [t.point(20, -8)])["osmid"][0] == t.way_ids["AB"]

import pytest

import routing
from tests.drawn import at_the_limit

DETOUR = """
    S.A.B.C.T
    .........
    .........
    .........
    ..D...E..
"""


def directions(town, tags, mode, **options):
    """In which directions a way's edges run: "+" along it, "-" against it."""
    edges = town("A.B.C", {"AB": tags, "BC": {}}).load(mode=mode, **options).edges
    return "".join(
        sorted("-" if against else "+" for against in edges["reversed"][edges["osmid"] == 1])
    )


@pytest.mark.parametrize(
    ("tags", "drive", "bike", "walk"),
    [
        ({}, "+-", "+-", "+-"),
        ({"oneway": "yes"}, "+", "+", "+-"),
        ({"oneway": "-1"}, "-", "-", "+-"),
        ({"oneway": "reversible"}, "", "", "+-"),
        ({"oneway": "alternating"}, "+-", "+-", "+-"),
        ({"junction": "roundabout"}, "+", "+", "+-"),
        ({"junction": "circular"}, "+", "+", "+-"),
        ({"junction": "roundabout", "oneway": "no"}, "+-", "+-", "+-"),
        ({"highway": "motorway"}, "+", "", ""),
        ({"highway": "trunk", "motorroad": "yes"}, "+-", "", ""),
        ({"oneway": "yes", "oneway:bicycle": "no"}, "+", "+-", "+-"),
        ({"oneway": "yes", "cycleway:left": "opposite_lane"}, "+", "+-", "+-"),
        ({"oneway": "yes", "cycleway:left": "lane", "cycleway:left:oneway": "-1"}, "+", "+-", "+-"),
        ({"highway": "footway", "oneway:foot": "yes", "bicycle": "no"}, "", "", "+"),
        ({"access": "no"}, "", "", ""),
        ({"access": "No", "bicycle": "Yes"}, "", "+-", ""),
        ({"vehicle": "no", "motorcar": "yes"}, "+-", "", "+-"),
        ({"motor_vehicle": "agricultural;forestry"}, "", "+-", "+-"),
        ({"motor_vehicle:backward": "no"}, "+", "+-", "+-"),
        ({"bicycle": "use_sidepath"}, "+-", "", "+-"),
        ({"highway": "cycleway"}, "", "+-", ""),
        ({"highway": "cycleway", "foot": "designated"}, "", "+-", "+-"),
        ({"highway": "track"}, "", "+-", "+-"),
        ({"highway": "track", "motor_vehicle": "yes"}, "+-", "+-", "+-"),
        ({"highway": "footway", "access": "yes"}, "", "+-", "+-"),
        ({"highway": "busway"}, "", "", ""),
        ({"highway": "construction"}, "", "", ""),
        ({"highway": "service", "area": "yes"}, "", "+-", "+-"),
        ({"route": "ferry", "motor_vehicle": "no"}, "", "+-", "+-"),
        ({"route": "bus"}, "", "", ""),
    ],
)
def test_who_may_go_which_way(town, tags, drive, bike, walk):
    assert [directions(town, tags, mode) for mode in ("drive", "bike", "walk")] == [
        drive,
        bike,
        walk,
    ]


def test_a_reversed_one_way_has_its_shape_reversed(town):
    t = town("A.B\n..C", {"ABC": {"oneway": "-1"}})
    assert (t.way("C", "A"), t.way("A", "C")) == ("CBA", None)


def test_a_roundabout_is_driven_the_long_way_round(town):
    assert town("A.D\n\nB.C", {"ABCDA": {"junction": "roundabout"}}).way("B", "A") == "BCDA"


def speeds(town, tags, **options):
    edges = town("A.........B", {"AB": tags}).load(**options).edges.sort_values("reversed")
    return (3.6 * edges["length"] / edges["time"]).round(2).tolist(), edges["speed_guessed"].any()


@pytest.mark.parametrize(
    ("maxspeed", "speed", "guessed"),
    [
        *(("30 mph", 48.28, False), ("30mph", 48.28, False), ("10 knots", 18.52, False)),
        *(
            ("70|100", 70, False),
            ("50;80;60", 50, False),
            ("7,5", 7.5, False),
            ("50 KM/H", 50, False),
        ),
        *(("RU:urban", 60, False), ("DE:rural", 100, False), ("GB:nsl_single", 96.56, False)),
        *(("DE:zone:30", 30, False), ("DE:zone30", 30, False), ("walk", 6, False)),
        *(("none", 33, True), ("signals", 33, True), ("0", 33, True), ("5000", 33, True)),
    ],
)
def test_every_form_of_maxspeed(town, maxspeed, speed, guessed):
    profile = at_the_limit(speeds={"residential": 33})
    assert speeds(town, {"maxspeed": maxspeed}, profile=profile) == ([speed, speed], guessed)


def test_other_things_that_set_a_speed(town):
    def of(tags, **options):
        return speeds(town, tags, **(options or {"profile": at_the_limit()}))[0]

    assert of({"maxspeed:forward": "80", "maxspeed:backward": "30"}) == [80, 30]
    assert of({"highway": "motorway", "maxspeed": "none"}) == [140]
    assert of({"maxspeed": "100", "surface": "cobblestone"}) == [30, 30]
    assert of({"maxspeed": "50"}, mode="drive") == [40, 40]
    assert (
        of({"bicycle": "dismount"}, mode="bike")
        == of({"highway": "footway"}, mode="bike")
        == [4, 4]
    )
    assert of({"highway": "footway", "bicycle": "yes"}, mode="bike") == [12, 12]
    assert of({"oneway": "alternating"})[0] < of({})[0]
    assert town("A.B", {"AB": {"maxspeed": "0"}}).load().info()["invalid_speed_limits"] == 1


def test_a_street_is_timed_before_anything_is_joined(town):
    t = town("AB........C", {"AB": {"maxspeed": "100"}, "BC": {"maxspeed": "20"}}, step=71.4)
    found = routing.route(t.load(profile=at_the_limit()), t["A"], t["C"])
    assert found.time == pytest.approx(118.3, abs=0.1)


@pytest.mark.parametrize("duration", ["0:20", "00:20:00", "20", "PT20M"])
def test_a_ferry_takes_as_long_as_it_says(town, duration):
    t = town("A.B.......C\n..D", {"ABC": {"route": "ferry", "duration": duration}, "BD": {}})
    found = routing.route(t.load(turns=False), t["A"], t["C"], snap_to="any")
    assert found.time == pytest.approx(1200)


@pytest.mark.parametrize("duration", ["1e9", "1_0", "1:99", "999999", "9" * 400], ids=range(5))
def test_a_ferry_with_no_true_duration_has_a_guessed_speed(town, duration):
    assert speeds(town, {"route": "ferry", "duration": duration}) == ([10, 10], True)


@pytest.mark.parametrize(
    ("tags", "passing"),
    [
        ({"barrier": "bollard"}, "bike walk"),
        ({"barrier": "stile", "access": "permissive"}, "bike walk"),
        ({"barrier": "city_wall"}, ""),
        ({"barrier": "none"}, "drive bike walk"),
        ({"barrier": "bollard", "access": "private"}, ""),
        ({"barrier": "bollard", "bollard": "rising"}, "drive bike walk"),
        ({"barrier": "gate", "motorcar": "yes"}, "drive bike walk"),
        ({"barrier": "gate", "access": "no", "foot": "yes"}, "walk"),
        ({"barrier": "kerb", "kerb": "lowered"}, "drive bike walk"),
        ({"barrier": "something_new"}, "bike walk"),
        ({"barrier": "wall"}, ""),
        ({"highway": "crossing", "bicycle": "no"}, "drive bike walk"),
    ],
)
def test_barriers(town, tags, passing):
    t = town(DETOUR, "SADECT ABC", {"B": tags})
    for mode in ("drive", "bike", "walk"):
        net = t.load(mode=mode)
        assert t.way("S", "T", net) == ("SABCT" if mode in passing else "SADECT"), mode
        assert (t.way("S", "AB", net), t.way("T", "BC", net)) == ("SA", "TC")


@pytest.mark.parametrize(
    ("avoid", "tags", "mode"),
    [
        ("tolls", {"toll": "yes"}, "drive"),
        ("motorways", {"highway": "motorway"}, "drive"),
        ("ferries", {"route": "ferry"}, "bike"),
        ("steps", {"highway": "steps"}, "walk"),
    ],
)
def test_avoiding_something_removes_it(town, avoid, tags, mode):
    assert directions(town, tags, mode) != ""
    assert directions(town, tags, mode, avoid=[avoid]) == ""


def test_preferences_are_a_weight_of_their_own(town):
    t = town(
        "A.......B\nC.......D", {"AB": {"highway": "primary"}, "ACDB": {"highway": "cycleway"}}
    )
    net = t.load(mode="bike")
    assert (t.way("A", "B", net), t.way("A", "B", net, weight="preferred")) == ("AB", "ACDB")
    quiet = routing.route(net, t["A"], t["B"], weight="preferred")
    assert quiet.time == pytest.approx(500 * 3.6 / 16, abs=0.1)


def test_a_profile_file_changes_only_what_it_names(town, tmp_path):
    (path := tmp_path / "slow.toml").write_text('mode = "bike"\n[speeds]\nresidential = 9\n')
    assert speeds(town, {}, profile=path)[0] == [9, 9]
    assert speeds(town, {"highway": "cycleway"}, profile=path)[0] == [16, 16]
    path.write_text("speed = 9")
    with pytest.raises(routing.BadFile, match=r"slow\.toml.*'speed' is not a known"):
        routing.profile(path)


def test_the_side_of_the_road_by_location(town):
    left = {
        "Dublin": (53.3, -6.3),
        "Mumbai": (19.1, 72.9),
        "Sydney": (-33.9, 151.2),
        "Nairobi": (-1.3, 36.8),
    }
    left |= {"Bangkok": (13.7, 100.5), "Singapore": (1.3, 103.8), "Sapporo": (43.1, 141.3)}
    left |= {"Ndola": (-12.96, 28.63), "St Helena": (-15.93, -5.72), "Chatham": (-43.95, -176.56)}
    left |= {"Nong Khai": (17.87, 102.74), "Macau": (22.19, 113.54)}
    right = {
        "Hanoi": (21.03, 105.85),
        "Vinh": (18.67, 105.68),
        "Vientiane": (17.97, 102.6),
        "Gibraltar": (36.14, -5.35),
        "Calais": (50.95, 1.85),
        "Busan": (35.2, 129.1),
        "Taipei": (25, 121.5),
        "Kigali": (-1.95, 30.1),
    }
    right |= {
        "Yangon": (16.8, 96.2),
        "Manila": (14.6, 121),
        "Kabul": (34.5, 69.2),
        "Havana": (23.1, -82.4),
    }
    sides = {
        city: town("A.B", "AB", corner=place).load().info()["traffic_side"]
        for city, place in (left | right).items()
    }
    assert sides == dict.fromkeys(left, "left") | dict.fromkeys(right, "right")

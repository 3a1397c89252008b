import pytest

import routing

ONE_WAY = {"oneway": "yes"}


def told(t, start, goal, **options):
    steps = routing.route(t.load(**options), t[start], t[goal], snap_to="nearest").steps
    return [step.instruction for step in steps[:-1]]


def test_a_u_turn_across_a_median_is_one_step(town):
    avenue = {"name": "Avenue", **ONE_WAY}
    t = town("F.......E...D\nA.......B...C", {"ABC": avenue, "DEF": avenue, "BE": {}}, step=15)
    assert told(t, "A", "F") == ["Head east on Avenue", "Make a U-turn on Avenue"]


def test_an_exit_that_runs_straight_on_is_told_with_its_sign(town):
    ramp = {"highway": "motorway_link", "destination": "Gaia;Porto", "destination:ref": "N 1"}
    ways = {"ABC": {"highway": "motorway", "ref": "A 1"}, "BD": ramp}
    t = town("......C\n\n\nA...B.....D", ways, {"B": {"highway": "motorway_junction", "ref": "12"}})
    assert told(t, "A", "D")[1:] == ["Take exit 12 on the right towards N 1: Gaia / Porto"]
    assert told(t, "A", "C")[1:] == ["Keep left to stay on A 1"]


def test_a_ramp_with_the_motorways_number_is_not_the_motorway(town):
    ramp = {"highway": "motorway_link", "ref": "A 1"}
    ways = {"ABC": {"highway": "motorway", "ref": "A 1"}, "BD": ramp, "DE": ramp, "DF": ramp}
    t = town(
        "A...B.......C\n........D.......E...G\n\n..............F", ways | {"EG": {"name": "Elm"}}
    )
    assert told(t, "A", "G")[1:3] == [
        "Take the exit on the right towards Elm",
        "Keep left towards Elm",
    ]


def test_a_bend_and_a_bridge_get_no_step(town):
    main = {"name": "Main", "highway": "primary"}
    bridge = main | {"name": "Old Bridge", "bridge": "yes"}
    ways = {"ABC": main, "CD": bridge, "DE": main, "BX": {"highway": "service"}}
    t = town("A...B.X\n\n....C\n\n\n\n....D\n\n....E", ways)
    assert told(t, "A", "E") == ["Head east on Main"]


def test_a_staggered_crossing_is_one_step(town):
    ways = {"AB": {"name": "Elm"}, "XBCY": {"name": "Main"}, "CD": {"name": "Oak"}}
    t = town("......X\n\nA.....B\n......C......D\n\n......Y", ways, step=15)
    assert told(t, "A", "D")[1:] == ["Turn right, then at once left onto Oak"]


@pytest.mark.parametrize(
    ("side", "exits"), [("right", ["1st", "2nd", "3rd"]), ("left", ["3rd", "2nd", "1st"])]
)
def test_a_mini_roundabout_is_told(town, side, exits):
    t = town("..N\nW.O.E\n..S", "WOE NOS", {"O": {"highway": "mini_roundabout"}})
    found = [told(t, "W", goal, traffic_side=side)[1] for goal in "SEN"]
    assert found == [f"At the roundabout, take the {exit} exit" for exit in exits]


def test_an_exit_at_the_junction_of_entry_counts_and_a_driveway_does_not(town):
    drawing = """
        ......F......

        A...E...G...K

        ......H......
        ...X..Y......
    """
    ring = {"EHGFE": {"junction": "roundabout"}, "HY": {"highway": "service"}}
    t = town(drawing, ring | {"AE": {}, "EX": ONE_WAY, "GK": {}})
    assert told(t, "A", "X")[1:] == ["At the roundabout, take the 1st exit"]
    assert told(t, "A", "K")[1:] == ["At the roundabout, take the 2nd exit"]


def test_the_first_heading_looks_past_a_kink(town):
    t = town("B" + "." * 30 + "C\nA", "ABC", step=5)
    assert told(t, "A", "C") == ["Head east"]


def test_a_fork_of_two_nameless_streets_is_told(town):
    t = town("........C\n\n\nA...B\n\n\n\n.....D", "ABC BD")
    assert told(t, "A", "C")[1:] == ["Turn slightly left"]


def test_a_road_that_is_mapped_twice_has_no_forks(town):
    main = {"name": "Main", **ONE_WAY}
    t = town("A...B...C...D...E", {"ABCDE": main, "BCD": main})
    assert told(t, "A", "E") == ["Head east on Main"]


def test_steps_name_streets_turns_and_roundabout_exits(town):
    drawing = """
        ........J........
        .................
        ........F........
        ..C...E...G...K.L
        ........H........
        A.B.....I.....M..
    """
    names = {"AB": "First", "BC": "Second", "CE": "Second", "GK": "Third", "KL": "Fourth"}
    ways = {way: {"name": name} for way, name in names.items()} | {"FJ": {}, "BI": {}, "KM": {}}
    t = town(drawing, ways | {"EHGFE": {"junction": "roundabout"}, "HI": {"oneway": "yes"}})
    steps = routing.route(t.load(), t["A"], t["L"]).steps
    assert [step.instruction for step in steps] == [
        "Head east on First",
        "Turn left onto Second",
        "At the roundabout, take the 2nd exit onto Third",
        "Continue onto Fourth",
        "Arrive at the destination",
    ]
    assert (steps[2].exit, steps[1].length) == (2, pytest.approx(300, abs=0.1))
    assert (steps[1].lat, steps[1].lon) == t["B"]


def test_a_turn_is_announced_even_where_it_is_the_only_way_on(town):
    t = town("..C\nA.B\n..D", {"AB": {"name": "Elm"}, "DBC": {"name": "Main", "oneway": "yes"}})
    steps = routing.route(t.load(), t["A"], t["C"], snap_to="nearest").steps
    assert steps[1].instruction == "Turn left onto Main"


def test_a_ramp_is_told_by_where_it_leads(town):
    ways = {"ABC": {"highway": "motorway", "ref": "A 1"}, "BD": {"highway": "motorway_link"}}
    t = town("A...B.....C\n.......D.....E", ways | {"DE": {"highway": "trunk", "ref": "N 2;N 3"}})
    steps = routing.route(t.load(), t["A"], t["E"], snap_to="nearest").steps
    assert [step.instruction for step in steps[1:3]] == [
        "Take the exit on the right towards N 2 / N 3",
        "Merge onto N 2 / N 3",
    ]

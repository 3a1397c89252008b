from itertools import pairwise, permutations
from urllib.parse import quote

import numpy as np
import polyline
import pytest
import requests
import routingpy
import shapely

import routing
from routing.server.osrm.geometries import simplified


def text(*points):
    return ";".join(f"{lon:.8f},{lat:.8f}" for lat, lon in points)


@pytest.fixture
def ask(served, helsinki):
    def asker(net=helsinki):
        address = served(net)

        def get(service, *points, code="Ok", **options):
            reply = requests.get(f"{address}/{service}/v1/driving/{text(*points)}", options)
            assert (reply.status_code, reply.json()["code"]) == (200 if code == "Ok" else 400, code)
            return reply.json()

        return get

    return asker


@pytest.fixture
def points(helsinki):
    some = helsinki.nodes.sample(40, random_state=0)[["lat", "lon"]].to_numpy().round(7) + 5e-5
    costs = routing.matrix(helsinki, some).to_numpy()
    return some[np.isfinite(np.median(costs + costs.T, axis=1))][:12].tolist()


@pytest.fixture
def block(town):
    """P and Q lie on a two-way street, and one can drive round the block."""
    t = town("A...P...Q...B\n\nD...........C", {"APQB": {"name": "Top"}, "BCDA": {"name": "Round"}})
    return t, t.load()


def test_a_route_is_the_librarys_and_its_parts_add_up(ask, helsinki, points):
    get = ask()
    for trip in (points[at : at + 3] for at in range(9)):
        reply = get(
            "route",
            *trip,
            steps="true",
            annotations="true",
            overview="full",
            geometries="polyline6",
        )
        (told,), found = (
            reply["routes"],
            routing.route(helsinki, trip[0], trip[2], via=trip[1], approach=False),
        )
        assert (told["duration"], told["distance"]) == pytest.approx(
            (found.time, found.length), abs=0.2
        )
        line = shapely.LineString(polyline.decode(told["geometry"], 6, geojson=True))
        assert line.hausdorff_distance(found.geometry) < 2e-6
        for leg, ends in zip(told["legs"], pairwise(reply["waypoints"]), strict=True):
            steps, notes = leg["steps"], leg["annotation"]
            assert sum(step["distance"] for step in steps) == pytest.approx(leg["distance"], abs=1)
            assert sum(notes["distance"]) == pytest.approx(leg["distance"], abs=1)
            assert len(notes["nodes"]) == len(notes["duration"]) + 1
            for step, end in zip((steps[0], steps[-1]), ends, strict=True):
                assert step["maneuver"]["location"] == pytest.approx(end["location"], abs=2e-6)
            for step, following in pairwise(steps):
                end = polyline.decode(step["geometry"], 6, geojson=True)[-1]
                assert end == pytest.approx(following["maneuver"]["location"], abs=2e-6)
                assert all(passed["entry"][passed["out"]] for passed in step["intersections"])


def test_steps_nodes_and_bearings_in_a_drawn_town(ask, block):
    t, net = block
    get, start, goal = ask(net), t.point(250, 5), t.point(100, 5)
    (leg,) = get("route", start, goal, annotations="nodes")["routes"][0]["legs"]
    assert (leg["distance"], leg["annotation"]["nodes"]) == (
        pytest.approx(150, abs=0.2),
        [ord(c) for c in "QPA"],
    )
    (leg,) = get("route", start, goal, bearings="90,20;90,20", steps="true")["routes"][0]["legs"]
    assert leg["distance"] == pytest.approx(1250, abs=0.5)
    first, *_, last = (step["maneuver"] for step in leg["steps"])
    assert (first["bearing_after"], last["bearing_before"]) == (90, 90)
    assert leg["steps"][1]["maneuver"]["modifier"] == "right"
    table = get("table", start, start, goal, bearings="90,20;270,20;", annotations="distance")
    assert [row[2] for row in table["distances"]] == pytest.approx([1250, 150, 0], abs=0.5)
    get("route", start, goal, bearings="0,10;", radiuses="50;", code="NoSegment")
    near = get("nearest", start, number=2)["waypoints"]
    assert [(spot["name"], round(spot["distance"])) for spot in near] == [
        ("Top", 5),
        ("Round", 105),
    ]
    assert near[0]["nodes"] == [ord("P"), ord("Q")]


def test_legs_that_go_nowhere_and_coordinates_that_are_no_stops(ask, block):
    t, net = block
    get, (a, b, c) = ask(net), (t.point(east, 0) for east in (50, 100, 500))

    def legs(*points, **options):
        told = get("route", *points, steps="true", annotations="true", **options)["routes"][0][
            "legs"
        ]
        return [(round(leg["distance"]), len(leg["steps"])) for leg in told]

    assert legs(a, a) == [(0, 2)]
    assert legs(a, b, b, c) == [(50, 2), (0, 2), (400, 2)]
    assert legs(a, b, c, waypoints="0;2") == [(450, 2)]
    assert legs(a, c, b, continue_straight="false") == [(450, 2), (400, 2)]
    assert [metres for metres, _ in legs(a, c, b)] == [950, 400]  # Round the block.


def test_a_real_client_gets_the_librarys_matrix(served, helsinki, points):
    on_foot = routing.load("helsinki", mode="walk")
    client = routingpy.OSRM(served(helsinki, on_foot))
    places = [point[::-1] for point in points]
    for profile, net in (("driving", helsinki), ("foot", on_foot)):
        told = client.matrix(places, profile=profile, sources=[3, 1])
        expected = routing.matrix(net, [points[3], points[1]], points, approach=False).to_numpy()
        np.testing.assert_allclose(told.durations, expected, atol=0.3)
        assert client.directions([places[3], places[0]], profile=profile).duration == pytest.approx(
            expected[0, 0], abs=1
        )


@pytest.mark.parametrize("roundtrip", [True, False])
@pytest.mark.parametrize("source", ["any", "first"])
@pytest.mark.parametrize("destination", ["any", "last"])
def test_a_trip_is_the_best_order(ask, points, roundtrip, source, destination):
    get, five = ask(), points[:5]
    reply = get(
        "trip", *five, roundtrip=str(roundtrip).lower(), source=source, destination=destination
    )
    table = get("table", *five)["durations"]

    def time(order):
        return sum(table[a][b] for a, b in pairwise(order + order[:roundtrip]))

    allowed = [
        order
        for order in permutations(range(5))
        if (source == "any" or order[0] == 0) and (destination == "any" or order[-1] == 4)
    ]
    order = tuple(np.argsort([spot["waypoint_index"] for spot in reply["waypoints"]]).tolist())
    assert order in allowed
    assert [time(order), reply["trips"][0]["duration"]] == pytest.approx(
        [min(map(time, allowed))] * 2, abs=0.6
    )


def test_a_trace_is_matched_leg_by_leg(ask, helsinki, points):
    found = routing.route(helsinki, *points[:2], approach=False)
    fixes = shapely.get_coordinates(
        found.geometry.interpolate(np.linspace(0, 1, 30), normalized=True)
    )[:, ::-1]
    fixes[10] += 0.02
    times = ";".join(str(1_700_000_000 + 5 * at) for at in range(30))
    reply = ask()("match", *fixes, timestamps=times, steps="true", annotations="true")
    (matching,) = reply["matchings"]
    assert (matching["distance"], matching["duration"]) == pytest.approx(
        (found.length, found.time), rel=0.03
    )
    assert [spot and spot["waypoint_index"] for spot in reply["tracepoints"]] == [
        *range(10),
        None,
        *range(10, 29),
    ]


def test_a_long_silence_splits_a_trace_unless_told_not_to(ask, block):
    t, net = block
    get, fixes = ask(net), [t.point(east, 0) for east in range(50, 500, 50)]
    times = ";".join(str(10 * at + 5000 * (at > 4)) for at in range(9))
    for gaps, count in (("split", 2), ("ignore", 1)):
        assert len(get("match", *fixes, timestamps=times, gaps=gaps)["matchings"]) == count


def test_a_bearing_does_not_lead_to_a_street_that_is_cut_off(ask, town):
    t = town("A.B.C.D.E.F.G.H\n..X.Y", "AB BC CD DE EF FG GH XY")
    reply = ask(t.load())("route", t["XY"], t["GH"], bearings="90,20;")
    assert reply["waypoints"][0]["distance"] == pytest.approx(50, abs=0.1)


TWO = "24.94,60.166;24.95,60.17"
ENCODED = quote(polyline.encode([(60.166, 24.94), (60.17, 24.95)]))


@pytest.mark.parametrize(
    ("address", "code"),
    [
        ("route/v1/driving", "InvalidUrl"),
        (f"tile/v1/driving/{TWO}", "InvalidService"),
        (f"route/v2/driving/{TWO}", "InvalidVersion"),
        (f"route/v1/foot/{TWO}", "InvalidValue"),
        ("route/v1/driving/nan,60;24,60", "InvalidQuery"),
        ("route/v1/driving/polyline(_)", "InvalidQuery"),
        ("route/v1/driving/24.94,91;24,60", "InvalidValue"),
        ("route/v1/driving/24.94,60.166", "InvalidOptions"),
        ("route/v1/driving/60.166,24.94;24.95,60.17", "NoSegment"),
        (f"route/v1/driving/{TWO}?exclude=toll", "InvalidQuery"),
        (f"route/v1/driving/{TWO}?steps=yes", "InvalidQuery"),
        (f"route/v1/driving/{TWO}?steps=true&steps=false", "InvalidQuery"),
        (f"route/v1/driving/{TWO}?approaches=curb;curb", "InvalidOptions"),
        (f"route/v1/driving/{TWO}?radiuses=5", "InvalidOptions"),
        (f"route/v1/driving/{TWO}?alternatives=9", "TooBig"),
        (f"table/v1/driving/{TWO}?sources=2", "InvalidOptions"),
        ("trip/v1/driving/" + ";".join([TWO] * 51), "TooBig"),
        ("match/v1/driving/1,1;1,1.001", "NoMatch"),
        (
            f"route/v1/car/polyline({ENCODED})?hints=a;b",
            "Ok",
        ),
    ],
)
def test_codes(served, helsinki, address, code):
    reply = requests.get(f"{served(helsinki)}/{address}")
    assert (reply.status_code, reply.json()["code"]) == (200 if code == "Ok" else 400, code)


def test_no_route_is_null_in_a_table(ask, town):
    t = town("A.B.C", {"ABC": {"oneway": "yes"}})
    get = ask(t.load())
    assert get("table", t["A"], t["C"])["durations"][1][0] is None
    get("route", t["C"], t["A"], code="NoRoute")
    get("trip", t["C"], t["A"], code="NoTrips")


def test_a_leap_without_times_is_bridged_when_gaps_are_ignored(ask, town):
    t = town("A" + "." * 50 + "B", "AB")
    fixes = [t.point(east, 0) for east in (50, 100, 150, 200, 2200, 2250, 2300, 2350)]
    (matching,) = ask(t.load())("match", *fixes, gaps="ignore")["matchings"]
    assert matching["distance"] == pytest.approx(2300, abs=1)


def test_an_overview_is_simplified_as_shapely_would(helsinki):
    line = routing.route(helsinki, (60.166, 24.94), (60.174, 24.951)).geometry
    west, south, east, north = line.bounds
    expected = line.simplify(max(east - west, north - south) / 1000, preserve_topology=False)
    assert 2 < len(expected.coords) < len(line.coords)
    assert simplified(np.array(line.coords)).tolist() == np.array(expected.coords).tolist()

import numpy as np
import pytest
import shapely

import routing
from tests.points import awkward_points


def metres(bands):
    local = f"+proj=aeqd +lat_0={bands.total_bounds[1]} +lon_0={bands.total_bounds[0]} +R=6371009"
    return bands.to_crs(local).length.tolist()


def holds(area, point):
    return area.covers(shapely.Point(point[::-1]))


def test_what_a_hull_would_hold_stays_outside(town):
    drawing = "N....X\n\n\n\n\n.....Y\n....Z\n\n\n\nO.........E"
    t = town(drawing, "ON OE NX XY YZ", step=100)
    area = routing.isochrones(t.load(), t["O"], metres=1000).geometry[0]
    assert holds(area.convex_hull, t["Z"])
    assert [holds(area, t[point]) for point in ("Z", "O", "ON", "OE")] == [False, True, True, True]

    area = routing.isochrones(t.load(), t["O"], metres=600).geometry[0]
    assert [holds(area, t.point(east, -1000)) for east in (590, 615)] == [True, False]
    assert metres(
        routing.isochrones(t.load(), t["O"], metres=600, shape="streets")
    ) == pytest.approx([1200], abs=0.5)


def test_bands_nest_and_the_two_directions_cover_opposite_arcs(town):
    t = town("A....B\n\n\n\n\nD....C", {"ABCDA": {"oneway": "yes"}})
    start = t.point(100, 0)
    for direction, near, far, never in (("from", "B", "BC", "D"), ("to", "A", "D", "B")):
        bands = routing.isochrones(t.load(), start, metres=[400, 200], direction=direction)
        small, large = bands.geometry
        assert (bands["metres"].tolist(), large.covers(small), holds(small, start)) == (
            [200, 400],
            True,
            True,
        )
        assert [holds(small, t[near]), holds(small, t[far]), holds(large, t[far])] == [
            True,
            False,
            True,
        ]
        assert not holds(large, t[never])
        lines = routing.isochrones(
            t.load(), start, metres=[200, 400], direction=direction, shape="streets"
        )
        assert metres(lines) == pytest.approx([200, 400], abs=0.5)


def test_what_cannot_be_reached_is_a_hole(town):
    t = town("A.......B\n\n\n\n...E.F\n\n\n\nD.......C", "ABCDA EF", step=30)
    (area,) = routing.isochrones(t.load(), t["A"], minutes=10).geometry[0].geoms
    assert (len(area.interiors), holds(area, t["EF"]), holds(area, t["C"])) == (1, False, True)


@pytest.mark.parametrize("direction", ["from", "to"])
@pytest.mark.parametrize(("mode", "minutes"), [("drive", [1, 2, 3]), ("walk", [3, 6])])
def test_bands_agree_with_the_matrix(mode, minutes, direction):
    net = routing.load("helsinki", mode=mode)
    places, random = awkward_points(net)[[1, 15]], np.random.default_rng(0)
    lines = net.edges.geometry.sample(
        3000, replace=True, weights=net.edges["length"], random_state=0
    )
    points = shapely.line_interpolate_point(
        np.asarray(lines.array), random.random(3000), normalized=True
    )
    side, towards = slice(None, None, 1 if direction == "from" else -1), int(direction == "to")
    anywhere = shapely.points(shapely.get_coordinates(points) + random.normal(0, 1e-4, (3000, 2)))
    times = routing.matrix(net, *(places, list(anywhere))[side]).min(axis=towards)
    ends = (routing.snap(net, places).geometry, list(points))[side]
    on_street = routing.matrix(net, *ends, snap_to="nearest").min(axis=towards)
    areas, streets = (
        routing.isochrones(net, places, minutes=minutes, direction=direction, **options)
        for options in ({}, {"shape": "streets", "approach": False})
    )
    assert areas.is_valid.all()
    assert areas.geometry[1].covers(areas.geometry[0])
    for limit, area, reached in zip(minutes, areas.geometry, streets.geometry, strict=True):
        in_reach, inside = times <= 60 * limit, shapely.covers(area, anywhere)
        assert (in_reach & inside).sum() / (in_reach | inside).sum() > 0.93
        assert (shapely.dwithin(reached, points, 1e-9) != (on_street <= 60 * limit)).sum() <= 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"minutes": 0}, "above 0"),
        ({"minutes": [5, np.nan]}, "above 0"),
        ({"minutes": 5, "metres": 5}, "either"),
        ({"minutes": 5, "weight": "length"}, "not in minutes"),
        ({"minutes": range(1, 999)}, "at most"),
        ({"direction": "in"}, "'from' or 'to'"),
        ({"origin": (24.94, 60.17)}, "swap"),
        ({"origin": []}, "no point"),
    ],
)
def test_bad_requests_are_refused(helsinki, options, message):
    with pytest.raises(routing.RoutingError, match=message):
        routing.isochrones(helsinki, **{"origin": (60.17, 24.94)} | options)


def test_nothing_is_reached_from_a_closed_street(helsinki):
    shut = routing.scenario(helsinki, close=shapely.box(24.9, 60.1, 25, 60.2))
    with pytest.raises(routing.OffNetwork, match="every street is closed"):
        routing.isochrones(shut, (60.169, 24.945), minutes=[1, 2])


def test_no_point_is_in_a_later_band_than_its_streets(la_serena):
    start, random = (-29.9027, -71.2519), np.random.default_rng(0)
    bands = routing.isochrones(la_serena, start, minutes=[5, 15, 60]).geometry
    points = start + random.uniform(-0.02, 0.02, (30_000, 2))
    times = routing.matrix(la_serena, start, points).iloc[0]
    early = points[times < 200]
    inside = np.array([shapely.contains_xy(band, *early[:, ::-1].T) for band in bands])
    assert 1000 < inside[0].sum() < len(early)
    # A few lie within a cell of a street that is reached much later.
    assert (inside[0] != inside[2]).mean() < 0.002


def test_the_way_to_the_street_counts_at_both_ends(town):
    t = town("A...................B", "AB")
    net, home = t.load(mode="walk"), t.point(500, 200)
    near, far = routing.isochrones(net, home, metres=[150, 400]).geometry
    assert [holds(near, p) for p in (home, t.point(500, 60), t.point(500, 0))] == [
        True,
        True,
        False,
    ]
    places = [t.point(690, 0), t.point(715, 0), t.point(640, -50), t.point(670, -50)]
    assert [holds(far, place) for place in places] == [True, False, True, False]
    lines = routing.isochrones(net, home, metres=400, shape="streets", approach=False)
    assert metres(lines) == pytest.approx([800], abs=0.5)


def test_a_place_on_a_closed_street_has_no_area(town):
    steep = town("A B C\n\n\n\n    D", {"ABC": {"name": "Steep"}, "CD": {}})
    net = steep.load(mode="walk")
    weight = routing.Weight(
        net.edges["time"].mask(net.edges["name"] == "Steep", np.inf), unit="seconds"
    )
    for home in (steep["AB"], steep["A"]):
        assert routing.isochrones(net, home, minutes=5, weight=weight).is_empty.all()
        assert routing.catchments(net, [home], minutes=5, weight=weight).is_empty.all()
        (area,) = routing.isochrones(net, [home, steep["C"]], minutes=5, weight=weight).geometry
        assert holds(area, steep["D"])
        assert not holds(area, home)


def test_each_band_covers_the_one_before_to_the_last_digit(la_serena):
    for origin in la_serena.nodes.geometry.sample(12, random_state=0):
        bands = routing.isochrones(la_serena, origin, minutes=[5, 10, 15]).geometry.array
        assert bands[1:].covers(bands[:-1]).all()

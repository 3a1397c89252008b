from itertools import combinations, pairwise

import numpy as np
import pytest
import shapely

import routing
from routing.analysis.siting.p_median import choose


@pytest.fixture
def places(helsinki):
    """Homes and stations, and for each direction the seconds, [home, station]."""
    homes, stations = (
        helsinki.nodes[["lat", "lon"]].sample(n, random_state=n) + 1e-4 for n in (150, 9)
    )
    random = np.random.default_rng(0)
    homes["people"], stations["doctors"], stations["beds"] = (
        random.integers(1, 20, n) for n in (150, 9, 9)
    )
    costs = {
        "to": routing.matrix(helsinki, homes, stations),
        "from": routing.matrix(helsinki, stations, homes).T,
    }
    return homes, stations, {direction: table.to_numpy() for direction, table in costs.items()}


@pytest.mark.parametrize("direction", ["to", "from"])
@pytest.mark.parametrize("k", [2, 9])
def test_nearest_in_each_direction(helsinki, places, direction, k):
    homes, stations, costs = places
    found = routing.nearest(helsinki, homes, stations, k=k, direction=direction)
    assert found["time"].to_numpy() == pytest.approx(np.sort(costs[direction])[:, :k].ravel())


@pytest.mark.parametrize("direction", ["to", "from"])
def test_the_floating_catchment_with_several_limits_and_values(helsinki, places, direction):
    homes, stations, costs = places
    options = {"value": ["doctors", "beds"], "demand": "people", "direction": direction}
    found = routing.accessibility(
        helsinki,
        homes,
        stations,
        minutes=[2, 4],
        decay=lambda minutes: 1 / (1 + minutes),
        **options,
    )
    for limit in (2, 4):
        share = (costs[direction] <= 60 * limit) / (1 + costs[direction] / 60)
        rivals = homes["people"].to_numpy() @ share
        for column in options["value"]:
            expected = share @ np.divide(stations[column], np.where(rivals > 0, rivals, np.inf))
            assert found[f"{column}_{limit}"].to_numpy() == pytest.approx(expected)
    assert "Doctors per head within 2 minutes" in routing.draw(found).get_root().render()


@pytest.mark.parametrize("direction", ["to", "from"])
@pytest.mark.parametrize("limit", [{}, {"minutes": 2}])
def test_catchments_agree_with_nearest(helsinki, places, direction, limit):
    _, stations, _ = places
    options = {"direction": direction, "snap_to": "nearest"}
    streets, areas = (
        routing.catchments(helsinki, stations, shape=shape, **options, **limit)
        for shape in ("streets", "area")
    )
    points = helsinki.edges.geometry.to_crs(3067).interpolate(0.37, normalized=True).to_crs(4326)
    near = routing.nearest(helsinki, points, stations, **options)
    is_served = near["time"] < 60 * limit.get("minutes", np.inf)
    served, own = points[is_served].array, near["facility"][is_served]
    assert np.mean(shapely.distance(streets.geometry[own].array, served) < 1e-7) > 0.995
    assert np.mean(shapely.intersects(areas.geometry[own].array, served)) > 0.93
    assert shapely.area(areas.geometry.array).sum() == pytest.approx(
        areas.union_all().area, rel=1e-9
    )
    assert streets["street_metres"].sum() == pytest.approx(
        streets.to_crs(3067).length.sum(), rel=0.005
    )
    assert streets.index.equals(stations.index) and areas.is_valid.all()  # noqa: PT018


@pytest.mark.parametrize("seed", range(12))
def test_the_choice_is_the_best_of_all(seed):
    random, count = np.random.default_rng(seed), seed % 5 + 1
    cost = random.random((12, 40)) if seed % 2 else 1.0 * (random.random((12, 40)) > 0.2)
    otherwise = random.choice([0.3, 1], 40)
    cost = np.minimum(cost, otherwise)
    least = min(cost[list(some)].min(axis=0).sum() for some in combinations(range(12), count))
    chosen, bound = choose(cost, otherwise, count)
    assert (cost[chosen].min(axis=0).sum(), bound) == pytest.approx((least, least))


@pytest.mark.parametrize("minutes", [None, 2])
def test_siting_beside_what_exists(helsinki, places, minutes):
    homes, stations, costs = places
    chosen = routing.site(
        helsinki,
        homes,
        stations[1:],
        count=2,
        existing=stations[:1],
        demand="people",
        minutes=minutes,
        direction="from",
    )
    is_reached = costs["from"].min(axis=1) < np.inf
    people = homes["people"][is_reached]

    def figure(sites):
        times = costs["from"][is_reached][:, [0, *sites]].min(axis=1)
        return people[times <= 120].sum() if minutes else np.average(times, weights=people)

    best = (max if minutes else min)(map(figure, combinations(range(1, 9), 2)))
    assert figure(stations.index.get_indexer(chosen.index)) == pytest.approx(best)
    assert [chosen.attrs[key] for key in ("before", "after", "proven")] == pytest.approx(
        [figure([]), best, True]
    )
    assert "proven best" in routing.draw(chosen).get_root().render()


def test_a_scrap_of_road_does_not_win_a_site(town, caplog):
    t = town(
        "A.B.C.D.E.F.G.H.I.J.K.L\n\n\nX.Y",
        {way: {} for way in (*map("".join, pairwise("ABCDEFGHIJKL")), "XY")},
    )
    net, plots = t.load(), {"scrap": t["X"], "town": t["K"]}
    chosen = routing.site(net, "junctions", plots, existing=t["A"], snap_to="nearest")
    assert "2 of the homes have no route to a chosen site" in caplog.text
    assert list(chosen.index) == ["town"]
    assert 0 < chosen.attrs["gain"] < np.inf


@pytest.mark.parametrize("k", [1, 3])
def test_of_facilities_that_tie_the_first_is_the_nearest(helsinki, k):
    spots = helsinki.nodes.sample(40, random_state=2)[["lat", "lon"]].to_numpy()
    facilities = np.tile(spots, (5, 1))
    expected = (np.arange(40)[:, None] + 40 * np.arange(k)).tolist()
    one_by_one = [routing.nearest(helsinki, [spot], facilities, k=k) for spot in spots.tolist()]
    assert [near["facility"].tolist() for near in one_by_one] == expected

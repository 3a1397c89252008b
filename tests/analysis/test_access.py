import tracemalloc

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest

import routing
from tests.points import awkward_points


@pytest.fixture(params=[{}, {"mode": "walk"}], ids=["drive", "walk"])
def city(request):
    net = routing.load("helsinki", **request.param)
    points = np.vstack([awkward_points(net, 300), [(0, 0)]])
    return net, points, routing.matrix(net, points).to_numpy()


@pytest.mark.parametrize(("k", "few"), [(1, 100), (3, 100), (20, 100), (3, 2)])
def test_nearest_agrees_with_the_matrix(city, k, few):
    net, points, times = city
    found = routing.nearest(net, points, points[-few:], k=k)
    padded = np.pad(
        np.nan_to_num(times[:, -few:], nan=np.inf, posinf=np.inf),
        ((0, 0), (0, k)),
        constant_values=np.inf,
    )
    expected = np.sort(padded)[:, :k]
    expected[-1] = np.nan
    np.testing.assert_allclose(found["time"], expected.ravel())
    assert found["facility"].notna().tolist() == np.isfinite(expected).ravel().tolist()
    reached = found.dropna(subset="facility")
    np.testing.assert_allclose(
        reached["time"], padded[reached.index, reached["facility"].astype(int)]
    )
    assert not reached.reset_index().duplicated(["index", "facility"]).any()


@pytest.mark.parametrize(
    ("decay", "share"),
    [
        ("step", lambda x: 1.0),
        ("linear", lambda x: 1 - x),
        ("exponential", lambda x: 0.5 ** (2 * x)),
        ("gaussian", lambda x: 0.5 ** (2 * x) ** 2),
    ],
)
@pytest.mark.parametrize("minutes", [0.2, 3])
def test_accessibility_agrees_with_the_matrix(city, decay, share, minutes):
    net, points, times = city
    jobs = np.arange(len(points), dtype=float)
    counted = (
        np.where(times <= 60 * minutes, share(np.minimum(times / (60 * minutes), 1)), 0) * jobs
    )
    for rows, columns in ((slice(None), slice(-70, None)), (slice(-70, None), slice(None))):
        found = routing.accessibility(
            net, points[rows], points[columns], minutes=minutes, decay=decay, value=jobs[columns]
        )
        np.testing.assert_allclose(
            found, [*counted[rows, columns].sum(axis=1)[:-1], np.nan], atol=1e-9
        )


def test_every_junction_and_labels_and_columns(town, caplog):
    t = town("A.B.C", "AB BC")
    net, (lat, lon) = t.load(), np.transpose([t["A"], t["BC"]])
    shops = gpd.GeoDataFrame(
        {"Jobs": [5, 7]}, geometry=gpd.points_from_xy(lon, lat), index=["007", "x"], crs=4326
    )
    found = routing.accessibility(net, None, shops, metres=120, value="jobs")
    assert dict(zip(map(chr, net.nodes["osmid"]), found, strict=True)) == {"A": 5, "B": 12, "C": 7}
    assert routing.accessibility(net, None, shops, metres=120, value=shops["Jobs"][::-1]).equals(
        found
    )
    assert routing.accessibility(net, None, shops, metres=120, value=[np.nan, 1]).max() == 1
    assert "1 of 2 opportunities, first at '007'" in caplog.text
    assert routing.accessibility(net, shops, [], minutes=1).to_dict() == {"007": 0, "x": 0}
    assert routing.nearest(net, shops, shops, k=2)["facility"]["x"].tolist() == ["x", "007"]
    assert routing.nearest(net, shops, [])["time"].tolist() == [np.inf] * 2
    for value, message in (
        ("staff", "no column 'staff'"),
        ([1, -1], "-1 at 'x'"),
        (pd.Series(["1", "many"], ["007", "x"]), "'many'"),
    ):
        with pytest.raises(routing.BadInput, match=message):
            routing.accessibility(net, None, shops, minutes=5, value=value)


def test_a_result_is_an_ordinary_table(town, tmp_path):
    t = town("A.B.C", "AB BC")
    found = routing.nearest(t.load(), None, [t["A"]])
    pd.concat([found, found.copy()]).to_parquet(tmp_path / "nearest.parquet")
    assert len(gpd.read_parquet(tmp_path / "nearest.parquet")) == 6


def test_polygons_keep_their_outlines(helsinki, tmp_path):
    tracts = helsinki.nodes[:5].to_crs(3067).buffer(30)
    routing.write_table(
        routing.accessibility(helsinki, tracts, tracts, minutes=2), tmp_path / "a.gpkg"
    )
    for result in (gpd.read_file(tmp_path / "a.gpkg"), routing.nearest(helsinki, tracts, tracts)):
        assert result.to_crs(3067).area.tolist() == pytest.approx(tracts.area.tolist())


def test_piles_of_points_take_little_memory(helsinki):
    spots = np.random.default_rng(0).uniform((60.166, 24.94), (60.174, 24.95), (10, 2))
    origins, facilities = spots.repeat(2000, axis=0), spots.repeat(400, axis=0)
    routing.nearest(helsinki, origins[:20], facilities[:20])
    tracemalloc.start()
    near = routing.nearest(helsinki, origins, facilities)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (near["time"].max(), peak < 50e6) == (0, True)

import geopandas as gpd
import pytest
import shapely

import routing

CRS = "+proj=aeqd +lat_0=50 +lon_0=7 +R=6371009"


def layer(*lines, crs=CRS, **columns):
    return gpd.GeoDataFrame(
        columns, geometry=[line and shapely.LineString(line) for line in lines], crs=crs
    )


def trip(net, start, end):
    try:
        return routing.route(
            net,
            *([gpd.GeoSeries([shapely.Point(p)], crs=CRS) for p in (start, end)]),
            snap_to="nearest",
        )
    except routing.NoRoute:
        return None


@pytest.mark.parametrize(
    ("side_street", "joins"),
    [
        ([(100, -100), (100, 0), (100, 100)], True),  # At a point within both.
        ([(50, 0.3), (100, 100)], True),  # Ends just short, between two points.
        ([(200.2, 0.2), (100, 100)], True),
        ([(50, -100), (100, 100)], False),  # A bridge.
        ([(50, 3), (100, 100)], False),
    ],
)
def test_which_lines_meet(side_street, joins):
    net = routing.from_lines(layer([(0, 0), (100, 0), (200, 0)], side_street))
    assert (trip(net, (0, 0), (100, 100)) is not None) == joins


@pytest.mark.parametrize(
    "words", [(1, -1, 0), ("FT", "tf", "B"), ("Yes", "reverse", None), ("F", "T", "B")]
)
def test_directions_and_speeds(words, tmp_path):
    lines = [[(0, y), (360, y)] for y in (0, 500, 1000)]
    layer(
        *lines, None, OneWay=[*words, words[0]], speed=[36, 18, None, 1], toll=[1, 2, 3, 4]
    ).to_file(tmp_path / "roads.gpkg")
    net = routing.load(tmp_path / "roads.gpkg")
    times = [
        found and round(found.time)
        for line in lines
        for found in (trip(net, *line), trip(net, *line[::-1]))
    ]
    assert times == [36, None, None, 72, 52, 52]
    assert (sorted(net.edges["toll"]), net.info()["rows_without_a_line"]) == ([1, 2, 3, 3], 1)
    assert len(routing.load(tmp_path / "roads.gpkg", direction=False).edges) == 6


def test_unclear_columns_are_refused():
    line = [(0, 0), (100, 0)]
    with pytest.raises(routing.BadInput, match="'ne'"):
        routing.from_lines(layer(line, direction=["NE"]))
    with pytest.raises(routing.BadInput, match="no column 'kmh'"):
        routing.from_lines(layer(line), speed="kmh")
    with pytest.raises(routing.BadInput, match="names no CRS"):
        routing.from_lines(layer([(4e5, 6e6), (4e5, 6.1e6)], crs=None))
    in_boston = layer([(-71.1, 42.3), (-71.1, 42.301)], crs=4326, speed=[25])
    with pytest.raises(routing.BadInput, match="km/h or mph"):
        routing.from_lines(in_boston)
    assert routing.from_lines(in_boston, speed_unit="mph").edges["time"][0] == pytest.approx(
        9.95, abs=0.01
    )


@pytest.mark.parametrize("closed", ["19th Ave", "State Hwy 1"])
def test_a_road_listed_under_two_names_is_one_street(closed):
    highway = [(400, 0), (300, 0), (200, 0), (100, 0), (0, 0)]
    avenue, detour = highway[3:0:-1], [(0, 0), (200, 300), (400, 0)]
    net = routing.from_lines(layer(highway, avenue, detour, name=["State Hwy 1", "19th Ave", "B"]))
    names = trip(net, (0, 0), (400, 0)).edges["name"].tolist()
    assert names == ["State Hwy 1", "19th Ave", "State Hwy 1"]
    around = trip(routing.scenario(net, close=closed), (0, 0), (400, 0))
    assert around.edges["name"].tolist() == ["B"]


def test_opposite_one_way_lines_on_one_course_both_stay():
    there = [(0, 0), (100, 0)]
    net = routing.from_lines(layer(there, there[::-1], name=["East", "West"], oneway=[1, 1]))
    assert sorted(net.edges["name"]) == ["East", "West"]


def test_the_fullest_column_gives_the_names():
    net = routing.from_lines(layer([(0, 0), (9, 0)], Street_Name=["Elm"], Street=["Elm Ave"]))
    assert set(net.edges["name"]) == {"Elm Ave"}


def test_a_shapefile_without_its_attributes_is_refused(tmp_path):
    layer([(0, 0), (100, 0)], oneway=[1]).to_crs(4326).to_file(tmp_path / "lines.shp")
    (tmp_path / "lines.dbf").unlink()
    with pytest.raises(routing.BadFile, match="dbf file is missing"):
        routing.load(tmp_path / "lines.shp")


@pytest.mark.filterwarnings("ignore:invalid value")
def test_a_line_with_a_missing_coordinate_is_left_out():
    lines = layer([(float("nan"), 50), (7, 50.1)], [(7, 50), (7, 50.01)], crs=4326)
    assert routing.from_lines(lines).info()["rows_without_a_line"] == 1


@pytest.mark.parametrize(("column", "edges"), [("toll", 4), ("OBJECTID", 2)])
def test_twins_with_figures_of_their_own_both_stay(column, edges):
    line = [(0, 0), (100, 0)]
    net = routing.from_lines(layer(line, line, name=["A", "B"], **{column: [5, 1]}))
    assert len(net.edges) == edges

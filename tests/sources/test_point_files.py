import contextlib

import geopandas as gpd
import pandas as pd
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

import routing
from tests.cities import city

CLEAN = "id,lat,lon,jobs\n007,60.17,24.94,1200\nÄ 2,-33.5,-70.25,2.5\n"


def read(tmp_path, content, name="points.csv", **options):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return routing.read_points(tmp_path / name, **options)


def assert_is_the_clean_table(table):
    assert table.index.tolist() == ["007", "Ä 2"]
    assert table.rename(columns=str.lower)["jobs"].tolist() == [1200, 2.5]
    points = table.to_crs(4326).representative_point()
    assert [*points.y, *points.x] == pytest.approx([60.17, -33.5, 24.94, -70.25])


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
        CLEAN.replace("1200", '"1,200"'),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace("\n", "\r").encode("utf-8-sig"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("jobs\n", "jobs\n--,-,-,\n"),
        CLEAN + "Total,,,1202.5\n",
        CLEAN + "Sum:,26.67,-45.31,1202.5\n",
        CLEAN.replace("jobs\n", "jobs\n,(deg),(deg),people\n"),
        CLEAN.replace("\n", ",,\n,,,\n\n"),
        CLEAN.replace("id,lat,lon", "ID,Latitude (deg),LNG"),
        CLEAN.replace("id,lat,lon", "stop_id,stop_lat,stop_lon"),
        CLEAN.replace("id,lat,lon", "Name,Y,X"),
        CLEAN.replace("-33.5,-70.25", "33°30'S,\u221270.25"),
        "sep=,\nClinics, with lat and lon\n\n" + CLEAN,
        'jobs,longitude,latitude,id\n1200,"24,94","60,17",007\n"2,5","-70,25","-33,5",Ä 2',
        "id,WKT,jobs\n007,POINT (24.94 60.17),1200\nÄ 2,POINT (-70.25 -33.5),2.5",
        'id,coordinates,jobs\n007,"60.17, 24.94",1200\nÄ 2,"-33.5, -70.25",2.5',
    ],
    ids=range(21),
)
def test_a_table_as_people_save_it(tmp_path, content):
    assert_is_the_clean_table(read(tmp_path, content))


@pytest.mark.parametrize("suffix", ["gpkg", "shp", "geojson", "parquet"])
def test_gis_files_of_polygons_in_any_crs(tmp_path, suffix):
    table = read(tmp_path, CLEAN).to_crs(3857).reset_index()
    table.geometry = table.buffer(1, cap_style="square")
    (table.to_parquet if suffix == "parquet" else table.to_file)(tmp_path / f"tracts.{suffix}")
    assert_is_the_clean_table(routing.read_points(tmp_path / f"tracts.{suffix}"))


def test_a_workbook_with_a_cover_sheet_and_a_title(tmp_path):
    table = pd.DataFrame(
        {"id": ["007", "Ä 2"], "lat": [60.17, -33.5], "lon": [24.94, -70.25], "jobs": [1200, 2.5]}
    )
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"About": ["Clinics"]}).to_excel(book, sheet_name="Cover")
        table.to_excel(book, sheet_name="Data", startrow=3, startcol=1, index=False)
    assert_is_the_clean_table(routing.read_points(tmp_path / "book.xlsx"))


def test_a_bad_point_keeps_its_row(tmp_path, helsinki):
    read(tmp_path, "id,lat,lon\na,60.17,24.94\nb,,\nc,north,24.94\nd,24.94,60.17\n")
    problems = routing.snap(helsinki, str(tmp_path / "points.csv"))["problem"]
    assert problems.isna().to_dict() == {"a": True, "b": False, "c": False, "d": False}
    assert "swap" in problems["d"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("60.17,24.94\n60.18,24.95", "no header"),
        ("id,lat,lon\n", "no rows"),
        ("id,lat,lon\na,60,17,24,94", "row 2 .* more cells"),
        ("from_lat,from_lon,to_lat,to_lon\n1,2,3,4", "several columns"),
        ("x,y\n385000,6672000", "names no CRS"),
    ],
)
def test_an_unclear_table_names_the_cause(tmp_path, content, message):
    with pytest.raises(routing.RoutingError, match=message) as error:
        read(tmp_path, content)
    assert "points.csv" in str(error.value)


def test_projected_columns_take_a_crs(tmp_path):
    point = read(tmp_path, "x,y\n385000,6672000", crs="EPSG:3067").to_crs(4326).geometry[0]
    assert (point.y, point.x) == pytest.approx((60.17, 24.93), abs=0.01)


@settings(max_examples=200)
@given(
    st.lists(
        st.sampled_from(
            [
                "lat",
                "lon",
                "id",
                "x",
                "wkt",
                "geometry",
                ",",
                ";",
                "\n",
                '"',
                "1",
                ".",
                "e9",
                "\x00",
                "é",
                " ",
                "-",
                "inf",
            ]
        )
    ),
    st.sampled_from(["", "lat,lon\n", "id;lat;lon;", "geometry,"]),
    st.sampled_from(["csv"] * 6 + ["xlsx", "geojson", "parquet"]),
)
def test_rubbish_is_read_or_refused(tmp_path_factory, parts, start, suffix):
    with contextlib.suppress(routing.RoutingError):
        table = read(tmp_path_factory.mktemp("fuzz"), start + "".join(parts), f"points.{suffix}")
        assert len(routing.snap(city("helsinki"), table)) == len(table)


def test_sound_utf_8_is_never_taken_for_windows_text(tmp_path):
    text = (
        "id,name,lat,lon,jobs\n007,Töölö,60.1712,24.9412,1200\n"
        'A2,"Main, St",60.1661,24.9381,2.5\nB3,Kauppatori,60.1674,24.9520,31\n'
    )
    assert read(tmp_path, text)["name"].iloc[0] == "Töölö"


@pytest.mark.parametrize("row", ["Total,48.8,2.3,4", "Total,26.67,3,4", "Total,0,3,4", "9,,,Total"])
def test_a_place_called_total_stays(tmp_path, row):
    assert len(read(tmp_path, f"{CLEAN}{row}\n")) == 3


@pytest.mark.parametrize("header", ["geometry,b,c,lat,lon", "a,a,a.1,lat,lon"])
def test_headings_that_clash(tmp_path, header):
    assert read(tmp_path, f"{header}\n1,2,3,60,24\n").geometry.y.tolist() == [60]


def test_any_column_can_be_written_and_read_again(tmp_path):
    columns = {"id": [360610001001000.0, 2.0], "time": [1.5, float("inf")], "open": [True, False]}
    table = gpd.GeoDataFrame(columns, geometry=[shapely.Point(1, 2)] * 2, crs=4326)
    routing.write_table(table.set_index("id"), path := tmp_path / "out.csv")
    assert path.read_text().splitlines()[1] == "360610001001000.0,1.5,True,2,1"
    assert routing.read_points(path, encoding="utf-8-sig")["time"].tolist() == columns["time"]
    routing.write_table(table.groupby("open").agg({"time": ["min", "max"]}), path)
    assert path.read_text().startswith("open,time min,time max\n")
    routing.write_table(table.geometry.rename(None), path)
    assert path.read_text().startswith("id,lat,lon\n")


def test_results_keep_polygons_and_drop_impossible_points(helsinki, tmp_path):
    area = shapely.Point(24.94, 60.166).buffer(0.001)
    origins = [area, shapely.Point(35, 139), shapely.Point(200, 10)]
    found = routing.nearest(helsinki, origins, "Kaivokatu")
    assert found.geometry.tolist() == [area, None, shapely.Point(-160, 10)]
    routing.write_table(found, tmp_path / "out.geojson")
    assert len(gpd.read_file(tmp_path / "out.geojson")) == 3


@settings(max_examples=30)
@given(st.lists(st.text("aTlo öäåéñßÅ", min_size=1).map("x{}x".format), min_size=1, max_size=5))
def test_accents_survive_in_each_encoding(tmp_path_factory, names):
    text = "id,name,lat,lon\n" + "".join(f"{n},{name},60.1,24.9\n" for n, name in enumerate(names))
    for encoding in ("utf-8", "utf-16", "cp1252"):
        table = read(tmp_path_factory.mktemp("accents"), text.encode(encoding))
        assert table["name"].tolist() == names


def test_text_that_needs_quotes_comes_back_whole(tmp_path):
    names = ['a "b", c', "two\nlines", "plain"]
    table = gpd.GeoDataFrame({"x, y": names}, geometry=[shapely.Point(1, 2)] * 3, crs=4326)
    routing.write_table(table, tmp_path / "out.csv")
    assert pd.read_csv(tmp_path / "out.csv")["x, y"].tolist() == names


@pytest.mark.parametrize(("name", "encoding"), [("Москва", "cp1251"), ("Łódź", "windows-1250")])
def test_another_encoding_can_be_named(tmp_path, caplog, name, encoding):
    content = f"id,lat,lon\n{name},1,2\n".encode(encoding)
    assert read(tmp_path, content, encoding=encoding).index[0] == name
    read(tmp_path, content)
    assert caplog.text.count("set encoding") == 1


def test_a_row_of_a_table_is_a_point(helsinki):
    table = pd.DataFrame({"name": ["a", "b"], "Lat": [60.166, 60.174], "Lon": [24.94, 24.95]})
    by_rows = routing.route(helsinki, table.iloc[0], table.iloc[1])
    assert by_rows.time == routing.route(helsinki, (60.166, 24.94), (60.174, 24.95)).time
    assert len(routing.snap(helsinki, pd.Series({"x": "Kaivokatu", "y": "Bulevardi"}))) == 2


def test_text_written_to_a_spreadsheet_stays_text(tmp_path):
    table = gpd.GeoDataFrame(
        {"=a": ["@b", None], "n": [-1.5, 2]},
        geometry=[shapely.Point(1, 2)] * 2,
        index=["+SUM(1)", "-5"],
        crs=4326,
    )
    routing.write_table(table, tmp_path / "out.csv")
    assert (
        tmp_path / "out.csv"
    ).read_text() == "id,'=a,n,lat,lon\n'+SUM(1),'@b,-1.5,2,1\n-5,,2,2,1\n"


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (("0,125", "1,250"), [0.125, 1.25]),
        (("1,250", "2,5"), [1.25, 2.5]),
        (("1.250", "1.000.000"), [1250, 1e6]),
        (("1,250", "7"), [1250, 7]),
    ],
)
def test_a_column_shows_its_own_decimal_mark(tmp_path, cells, numbers):
    table = read(tmp_path, "lat;lon;n\n" + "".join(f"60.1;24.9;{cell}\n" for cell in cells))
    assert table["n"].tolist() == numbers


@pytest.mark.parametrize(
    ("cells", "words"),
    [(("1,250", "7"), "unclear"), (("1.250", "7"), "unclear"), (("2,5", "many"), "'many'")],
)
def test_a_value_that_cannot_be_read_is_named(tmp_path, helsinki, cells, words):
    rows = "".join(f"{at};385700;6672100;{cell}\n" for at, cell in enumerate(cells))
    table = read(tmp_path, "id;x;y;n\n" + rows, crs=3067)
    with pytest.raises(routing.BadInput, match=words):
        routing.accessibility(helsinki, table, table, minutes=5, value="n")


def test_a_workbook_keeps_its_numbers_beside_decimal_commas(tmp_path):
    pd.DataFrame({"lat": ["60,17"], "lon": ["24,94"], "n": [1.234]}).to_excel(tmp_path / "b.xlsx")
    assert routing.read_points(tmp_path / "b.xlsx")["n"].tolist() == [1.234]


def test_a_stray_quote_does_not_swallow_rows(tmp_path):
    with pytest.raises(routing.BadFile, match="line 2"):
        read(tmp_path, 'lat,lon,name\n60.1,24.9,"Joe\n60.2,24.8,Ann\n60.3,24.7,Bo\n')
    assert len(read(tmp_path, 'lat,lon,name\n60.1,24.9,"Joe\nMain St, 5"\n60.2,24.8,Ann\n')) == 2


def test_a_cut_off_shapefile_is_refused(tmp_path):
    read(tmp_path, CLEAN).to_file(path := tmp_path / "cut.shp")
    path.write_bytes(path.read_bytes()[:-10])
    with pytest.raises(routing.BadFile, match="cut off"):
        routing.read_points(path)


def test_options_meant_for_another_file_do_no_harm(tmp_path):
    assert_is_the_clean_table(read(tmp_path, CLEAN, crs=3067, id_column=["tract", "ID"]))


def test_writing_to_a_geopackage_keeps_its_other_layers(tmp_path):
    table, path = read(tmp_path, CLEAN), tmp_path / "project.gpkg"
    table.to_file(path, layer="survey")
    routing.write_table(table, path)
    routing.write_table(table[:1], path)
    assert [len(gpd.read_file(path, layer=name)) for name in ("survey", "project")] == [2, 1]


def test_text_like_a_formula_comes_back_as_it_was(tmp_path):
    routing.write_table(read(tmp_path, "id,lat,lon\n=A1,60.1,24.9\n"), tmp_path / "out.csv")
    assert routing.read_points(tmp_path / "out.csv").index.tolist() == ["=A1"]


@pytest.mark.parametrize("heading", ["Nr", "Lfd. Nr.", "No.", "number", "#", "Stop"])
def test_a_running_number_is_an_id(tmp_path, heading):
    table = read(tmp_path, f"{heading};Kunde;lat;lon\n1;Aldi;60;24\n2;Aldi;61;24\n")
    assert table.index.tolist() == ["1", "2"]


@pytest.mark.parametrize("rows", ["nr,lat,lon\n1,60,24\n1,61,24", "number,lat,lon\n40,6,2\n7,6,2"])
def test_an_amount_or_a_number_that_repeats_is_no_id(tmp_path, rows):
    assert read(tmp_path, rows).index.tolist() == [0, 1]


def test_an_unsound_reply_from_overpass_is_refused(tmp_path):
    with pytest.raises(routing.BadFile, match="not a sound reply"):
        read(tmp_path, '{"elements": [{"type": "node", "id": [1], "lat": 1}]}', "reply.json")

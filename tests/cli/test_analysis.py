import io
from pathlib import Path

import geopandas as gpd
import pandas as pd
import pytest
import shapely

import routing


@pytest.fixture
def homes(run):
    Path("homes.csv").write_text(
        "Homes\nID;Lat;Lon;People\n007;60,166;24,94;3\n008;60,174;24,95;4\nlost;0;0;5\n"
    )
    return routing.read_points("homes.csv")


def test_build_then_matrix(run, homes, helsinki):
    assert run("build helsinki -o city.routing")[0] == 0
    status, _, messages = run("matrix city.routing homes.csv -o times.csv")
    assert (status, "1 of 3 origins could not be placed" in messages) == (0, True)
    rows = pd.read_csv("times.csv", dtype={"origin": str, "destination": str})
    assert rows["origin"].unique().tolist() == ["007", "008", "lost"]
    assert rows["time"].tolist() == pytest.approx(
        routing.matrix(helsinki, homes).to_numpy().ravel(), nan_ok=True
    )


def printed_table(run, line):
    status, output, messages = run(line)
    assert status == 0, messages
    return pd.read_csv(io.StringIO(output))


def test_routes_and_snap(run, homes, helsinki):
    trips = printed_table(
        run, "routes helsinki homes.csv Kaivokatu --no-geometry --speed primary=5"
    )
    expected = routing.routes(helsinki, homes, "Kaivokatu")["time"].tolist()
    assert trips["time_before"].tolist() == pytest.approx(expected, nan_ok=True)
    assert (trips["time"] > trips["time_before"]).any()
    assert printed_table(run, "snap helsinki homes.csv")["problem"].notna().tolist() == [0, 0, 1]


def test_results_have_the_points_as_given(run, homes, helsinki):
    table = printed_table(run, "nearest helsinki homes.csv Kaivokatu")
    assert table["lat"].tolist() == [60.166, 60.174, 0]
    table = printed_table(run, "accessibility helsinki junctions homes.csv --minutes 1")
    assert table["lat"].tolist() == pytest.approx(helsinki.nodes["lat"].tolist(), abs=1e-12)
    assert len(printed_table(run, "routes helsinki junctions Kaivokatu")) == len(helsinki.nodes)


def test_two_layers_of_one_file(run, homes):
    homes.to_file("all.gpkg", layer="homes")
    homes[:1].to_file("all.gpkg", layer="clinics")
    table = printed_table(run, "nearest helsinki all.gpkg:homes all.gpkg:clinics")
    assert (len(table), table["facility"].dropna().tolist()) == (3, [7, 7])
    assert run("nearest helsinki all.gpkg all.gpkg --layer homes --layer clinics")[0] == 2
    assert "also an input" in run("snap helsinki all.gpkg:homes -o all.gpkg")[2]


@pytest.mark.parametrize(
    ("line", "outputs"),
    [
        ("route helsinki --from=Kaivokatu --to=Bulevardi", ["a.gpx", "a.geojson", "a.html"]),
        ("matrix helsinki homes.csv", ["a.csv", "a.parquet"]),
    ],
)
def test_every_output_is_written(run, homes, line, outputs):
    assert run(line + "".join(f" -o {name}" for name in outputs))[0] == 0
    assert all(Path(name).stat().st_size for name in outputs)


def test_analyses_print_csv(run, homes, helsinki):
    printed = run("accessibility helsinki homes.csv homes.csv --minutes 30 --value people")[1]
    assert printed == "ID,accessibility\n007,7\n008,7\nlost,\n"
    nearest = pd.read_csv(io.StringIO(run("nearest helsinki homes.csv amenity=pharmacy -k 2")[1]))
    assert nearest["facility"].str.startswith("node/").tolist() == [True] * 4 + [False] * 2
    flows = pd.read_csv(io.StringIO(run("flows helsinki homes.csv Kaivokatu --volume People")[1]))
    assert set(flows["flow"]) == {0, 3, 4, 7}
    assert "Apteekki" in run("places helsinki amenity=pharmacy")[1]


@pytest.mark.parametrize(
    "line",
    [
        "isochrones helsinki --to homes.csv --to=60.17,24.945 --minutes 1,2",
        "nearest helsinki junctions homes.csv",
        "accessibility helsinki junctions amenity=cafe --metres 300 --decay gaussian",
        "flows helsinki --samples 20",
    ],
)
def test_a_closure_gives_a_table_and_a_before_and_after_page(run, homes, line):
    gpd.GeoSeries([shapely.box(24.944, 60.167, 24.946, 60.168)], crs=4326).to_file("works.geojson")
    assert (
        run(
            f"{line} --close Kaivokatu --close works.geojson "
            "--speed residential=10 -o out.html -o out.gpkg"
        )[0]
        == 0
    )
    assert "<h2>Before</h2>" in Path("out.html").read_text("utf-8")
    assert gpd.read_file("out.gpkg").crs == 4326


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("matrix helsinki homes.csv -o homes.csv", 2, "also an input"),
        ("matrix helsinki absent.csv -o out.csv", 1, "absent.csv"),
        ("nearest helsinki homes.csv amenity=spaceport", 1, "amenity=spaceport"),
        ("accessibility helsinki homes.csv homes.csv", 2, "--minutes"),
        ("isochrones helsinki --from=60.17,24.94 --minutes five", 2, "--minutes"),
        ("isochrones helsinki --from=60.17,24.94 --close Nowhere", 1, "'Nowhere'"),
        ("nearest helsinki homes.csv shop", 1, "shop: no street is called"),
        ("nearest la-serena homes.csv junctions", 1, "homes.csv: none of the 3 points"),
        ("flows helsinki --volume people", 2, "--volume"),
        ("flows helsinki homes.csv Kaivokatu --samples 5", 2, "--samples"),
        ("accessibility helsinki junctions homes.csv --minutes 5 --half-life 2", 1, "half_life"),
        ("flows helsinki --speed 30", 2, "STREET=KMH"),
        ("flows helsinki --close homes.csv", 1, "homes.csv has no polygons"),
        ("route helsinki --from 60.1 -24.9 --to Kaivokatu", 2, "--from=LAT,LON"),
    ],
)
def test_an_error_is_one_line(run, homes, line, status, message):
    code, _, error = run(line)
    assert (code, error.count("\n"), message in error) == (status, 1, True)


def test_flows_from_one_table_of_trips(run, helsinki):
    Path("trips.csv").write_text(
        "Origin lat,Origin lon,Dest lat,Dest lon,n\n60.166,24.94,60.174,24.95,3\n"
    )
    assert run("flows helsinki trips.csv --volume n -o flows.parquet")[0] == 0
    expected = routing.flows(helsinki, [(60.166, 24.94)], [(60.174, 24.95)], volume=3)
    assert pd.read_parquet("flows.parquet")["flow"].tolist() == expected["flow"].tolist()

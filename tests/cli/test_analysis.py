import io
import runpy
import sys
from pathlib import Path

import geopandas as gpd
import pandas as pd
import pytest
import shapely

import routing

SCRIPTS = Path(__file__).parents[2] / "scripts"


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


def test_analyses_print_csv(run, homes, helsinki):
    printed = run("accessibility helsinki homes.csv homes.csv --minutes 30 --value people")[1]
    assert printed == "ID,accessibility\n007,7.0\n008,7.0\nlost,\n"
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
    ],
)
def test_an_error_is_one_line(run, homes, line, status, message):
    code, _, error = run(line)
    assert (code, error.count("\n"), message in error) == (status, 1, True)


@pytest.mark.parametrize(
    ("script", "words"),
    [("pharmacy_walk", "km of streets"), ("close_a_road", "Closing Ruta 5 Norte")],
)
def test_the_worked_examples(script, words, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [script])
    runpy.run_path(str(SCRIPTS / f"{script}.py"))
    assert words in capsys.readouterr().out
    assert len(list(tmp_path.glob("*.html"))) == 1


def test_flows_from_one_table_of_trips(run, helsinki):
    Path("trips.csv").write_text(
        "Origin lat,Origin lon,Dest lat,Dest lon,n\n60.166,24.94,60.174,24.95,3\n"
    )
    assert run("flows helsinki trips.csv --volume n -o flows.parquet")[0] == 0
    expected = routing.flows(helsinki, [(60.166, 24.94)], [(60.174, 24.95)], volume=3)
    assert pd.read_parquet("flows.parquet")["flow"].tolist() == expected["flow"].tolist()

import os
import signal
import subprocess
import sys
import threading
import time
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

import routing
from routing.matrices import matrix_files, tiles
from tests.points import awkward_points
from tests.terrain import slope, write_raster


@pytest.fixture
def points(helsinki):
    return np.vstack([awkward_points(helsinki, 700), [(0, 0)]])


def as_matrix(path, column="time"):
    rows = pd.read_parquet(path) if path.suffix == ".parquet" else pd.read_csv(path)
    assert rows.columns.tolist() == ["origin", "destination", column]
    return (
        rows.set_index(["origin", "destination"])[column]
        .unstack(fill_value=np.inf)
        .sort_index()
        .sort_index(axis=1)
    )


@pytest.mark.parametrize("suffix", [".parquet", ".csv"])
@pytest.mark.parametrize("options", [{}, {"cutoff": 60}, {"cutoff": 60, "report": "length"}])
def test_a_file_holds_the_matrix(helsinki, points, tmp_path, suffix, options):
    routing.write_matrix(
        helsinki, points, points[-50:], output=(path := tmp_path / f"m{suffix}"), **options
    )
    times, expected = (
        routing.matrix(helsinki, points, points[-50:], report=r)
        for r in (None, options.get("report"))
    )
    expected = expected.mask(times > options.get("cutoff", np.inf), np.inf)
    np.testing.assert_allclose(as_matrix(path, options.get("report", "time")), expected)
    np.testing.assert_allclose(routing.matrix(helsinki, points, points[-50:], **options), expected)
    assert list(tmp_path.iterdir()) == [path]


def test_ids_stay_text(helsinki, points, tmp_path):
    named = dict(zip(["007", "=1+1", 'a,"b"'], points, strict=False))
    routing.write_matrix(helsinki, named, output=tmp_path / "m.csv")
    routing.write_matrix(helsinki, named, output=tmp_path / "m.parquet")
    assert pd.read_csv(tmp_path / "m.csv", dtype=str)["destination"][:3].tolist() == [
        "007",
        "'=1+1",
        'a,"b"',
    ]
    assert pd.read_parquet(tmp_path / "m.parquet")["destination"][:3].tolist() == list(named)


KILLED = """
import os, sys, numpy, routing
from routing.matrices import matrix_files
work = matrix_files._part
matrix_files._part = lambda tiling, n: work(tiling, n) if n < 2 else os.kill(os.getpid(), 9)
net, points = routing.load("helsinki"), numpy.load(sys.argv[1])
routing.write_matrix(net, points, output=sys.argv[2], threads=1)
"""


def test_a_killed_job_resumes_and_another_job_ignores_its_parts(
    helsinki, points, tmp_path, monkeypatch
):
    np.save(tmp_path / "points.npy", points)
    (path := tmp_path / "m.parquet").write_text("old")
    assert (
        subprocess.run([sys.executable, "-c", KILLED, tmp_path / "points.npy", path]).returncode
        == -9
    )
    assert path.read_text() == "old"

    done, work = [], matrix_files._part
    monkeypatch.setattr(matrix_files, "_part", lambda tiling, n: done.append(n) or work(tiling, n))
    for net, blocks in (
        (routing.scenario(helsinki, close="Kaivokatu"), [0, 1, 2]),
        (helsinki, [2]),
    ):
        done.clear()
        routing.write_matrix(net, points, output=path, threads=1)
        assert done == blocks
        np.testing.assert_allclose(as_matrix(path), routing.matrix(net, points))
    assert not list(tmp_path.glob("*.partial"))


def test_memory_follows_the_result_and_too_much_is_refused(la_serena, tmp_path):
    points = la_serena.nodes[["lat", "lon"]].sample(2500, random_state=0).to_numpy()
    routing.matrix(routing.prepare(la_serena), points[:2], report="length")
    tracemalloc.start()
    table = routing.matrix(la_serena, points, report="length")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.5 * 8 * table.size
    with pytest.raises(routing.BadInput, match=r"needs 2,000\.0 GB.*write_matrix"):
        routing.matrix(la_serena, points.repeat(200, axis=0))


def test_a_cluster_gives_the_same_though_a_worker_is_killed(
    helsinki, points, tmp_path, monkeypatch
):
    monkeypatch.setattr(tiles, "_MOST", 32)
    local = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with LocalCluster(**local, silence_logs=50) as cluster, Client(cluster) as client:
        victim, killed_at = next(iter(client.run(os.getpid).values())), []

        def kill_midway():
            while not (pieces := list(tmp_path.glob("*.partial/[0-9]*.npz"))):
                time.sleep(0.001)
            os.kill(victim, signal.SIGKILL)
            killed_at.append(len(pieces))

        threading.Thread(target=kill_midway, daemon=True).start()
        routing.write_matrix(helsinki, points, output=tmp_path / "m.parquet", client=client)
        assert 0 < killed_at[0] < len(points) / 32
        np.testing.assert_allclose(
            as_matrix(tmp_path / "m.parquet"), routing.matrix(helsinki, points)
        )

        for analysis, options in (
            (routing.accessibility, {"minutes": 2}),
            (routing.matrix, {"cutoff": 90}),
        ):
            there = analysis(helsinki, points, points, client=cluster.scheduler_address, **options)
            np.testing.assert_allclose(there, analysis(helsinki, points, points, **options))


def test_a_matrix_on_hills_is_written(town, tmp_path):
    drawn = town("A" + " " * 19 + "B" + " " * 19 + "C", "AB BC")
    net = drawn.load(mode="walk", elevation=write_raster(tmp_path / "ground.tif", slope(0.1)))
    points = [drawn[at] for at in ("A", "AB", "BC")]
    routing.write_matrix(net, points, output=tmp_path / "m.csv")
    np.testing.assert_allclose(as_matrix(tmp_path / "m.csv"), routing.matrix(net, points))

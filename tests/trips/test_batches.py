import multiprocessing
import pickle
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import geopandas as gpd
import numpy as np
import pytest

import routing
from routing.streets import topology
from routing.support.parallel import run_blocks
from tests.points import awkward_points


def one_by_one(net, points, **options):
    """[origin, destination, (time, length)], by a search that shares nothing with the batches."""
    figures = np.full((len(points), len(points), 2), np.inf)
    for at in np.ndindex(figures.shape[:2]):
        try:
            found = routing.route(net, *points[list(at)], algorithm="ucs", **options)
            figures[at] = found.time, found.length
        except routing.NoRoute:
            pass
    return figures


@pytest.mark.parametrize("indexed", [False, True])
@pytest.mark.parametrize("options", [{}, {"turns": False}, {"mode": "bike"}, {"mode": "walk"}])
def test_batches_agree_with_route_pair_by_pair(options, indexed, monkeypatch):
    monkeypatch.setattr(topology, "_SEARCHES_PER_INDEX", 0 if indexed else 10**9)
    net = routing.load("helsinki", **options)
    points = awkward_points(net)
    expected, count = one_by_one(net, points), len(points)
    for few in (slice(None), slice(-6, None)):
        np.testing.assert_allclose(routing.matrix(net, points, points[few]), expected[:, few, 0])
        lengths = routing.matrix(net, points[few], points, report="length")
        np.testing.assert_allclose(lengths, expected[few, :, 1])
    np.testing.assert_allclose(
        routing.matrix(net, points, points[-6:], report="length"), expected[:, -6:, 1]
    )
    table = routing.routes(net, points.repeat(count, axis=0), np.tile(points, (count, 1)))
    np.testing.assert_allclose(table[["time", "length"]], expected.reshape(-1, 2))
    assert table.geometry.isna().tolist() == np.isinf(table["time"]).tolist()
    drawn = table.dropna()
    np.testing.assert_allclose(drawn.to_crs(3879).length, drawn["length"], rtol=0.005, atol=1e-6)
    assert net.info()["indexed"] == indexed


def test_results_keep_the_index_and_tell_unplaced_from_unreachable(town):
    t = town("A.......B..........E.F\n\n\n\nD.......C", "ABCDA EF")
    lat, lon = np.transpose([t["A"], t["E"], t["F"], (51, 7)])
    points = gpd.GeoSeries.from_xy(
        lon, lat, index=["main", "007", "far end", "lost"], crs=4326
    ).to_crs(32632)
    for net in (t.load(), routing.prepare(t.load())):
        table = routing.matrix(net, points, weight="length")
        assert table.index.tolist() == table.columns.tolist() == points.index.tolist()
        assert table.loc["007"].round().tolist()[:3] == [np.inf, 0, 100]
        assert table["lost"].isna().all()
        assert table.loc["lost"].isna().all()
        lengths = routing.routes(net, t["E"], points, geometry=False)["length"]
        np.testing.assert_allclose(lengths[points.index], table.loc["007"])
        assert routing.matrix(net, [], points).shape == (0, 4)
        assert len(routing.routes(net, [], [])) == 0
    with pytest.raises(routing.BadInput, match="do not pair up"):
        routing.routes(net, points, points[:2])


def test_the_index_is_built_when_it_pays_and_then_used():
    net = routing.load("helsinki")
    points = awkward_points(net, 200)
    routing.matrix(net, points[:3], points)
    assert routing.route(net, points[0], points[2]).algorithm == "astar"
    routing.matrix(net, points)
    assert routing.route(net, points[0], points[2], weight="length").algorithm == "index"
    table = routing.compare(net, points[0], points[2], algorithms=["ucs", "index"]).table
    assert table["cost"]["index"] == pytest.approx(table["cost"]["ucs"])
    assert 0 < table["expanded"]["index"] < table["expanded"]["ucs"]


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
def test_a_network_can_be_shared_pickled_and_forked():
    net = routing.load("helsinki")
    points = awkward_points(net, 200)

    def total(network=net):
        return routing.matrix(network, points, threads=2).replace(np.inf, 0).to_numpy().sum()

    with ThreadPoolExecutor(4) as pool:
        totals = list(pool.map(lambda _: total(), range(8)))
    copy = pickle.loads(pickle.dumps(net))
    assert copy.info()["indexed"]
    fork = multiprocessing.get_context("fork")
    answers = fork.SimpleQueue()
    (child := fork.Process(target=lambda: answers.put(total()))).start()
    child.join(60)
    assert child.exitcode == 0
    assert [*totals, total(copy), answers.get()] == pytest.approx([totals[0]] * 10)


def test_ctrl_c_stops_long_work(request):
    # A shell has its background jobs ignore Ctrl-C.
    inherited, done = signal.signal(signal.SIGINT, signal.default_int_handler), []
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))

    def work(block):
        if block.start == 5:
            signal.raise_signal(signal.SIGINT)
        done.append(time.sleep(0.01))

    with pytest.raises(KeyboardInterrupt):
        run_blocks(work, 5000, 1, "Work", threads=2)
    assert len(done) < 2500


CTRL_C_IN_KERNELS = """
import signal, routing
net = routing.prepare(routing.load("la-serena"))
points = net.nodes[["lat", "lon"]].to_numpy()
signal.signal(signal.SIGALRM, signal.default_int_handler)
for work in (routing.routes, routing.matrix):
    work(net, points[:3000:10], points[3000:6000:10], threads=1)
    for attempt in range(40):
        try:
            signal.setitimer(signal.ITIMER_REAL, 0.001 + attempt / 5000)
            for _ in range(20):
                work(net, points[:3000:10], points[3000:6000:10], threads=1)
        except KeyboardInterrupt:
            print("interrupted")
"""


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer")
def test_ctrl_c_within_a_kernel_is_a_keyboard_interrupt():
    done = subprocess.run([sys.executable, "-c", CTRL_C_IN_KERNELS], capture_output=True, text=True)
    assert (done.returncode, "interrupted" in done.stdout) == (0, True), done.stderr

"""Isochrones beside Valhalla, accessibility beside pandana, and betweenness beside igraph."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import igraph
import numpy as np
import pandana
import pandas as pd
import pyarrow.parquet
import shapely

import routing

from .engines import valhalla_engine
from .harness import check_equal, heading, in_turns, ratio_row, row, span, timed
from .inputs import Inputs
from .loading import in_new_process, megabytes

MINUTES = (5, 10, 15)


def run(inputs: Inputs) -> None:
    heading("Analysis")
    overlaps = _isochrones(inputs)
    _beside_pandana(inputs)
    _betweenness(inputs)
    heading("Analysis: accuracy and size", "Work", "Measured")
    for minutes, overlap in zip(MINUTES, overlaps.T, strict=True):
        figures = f"{overlap.mean():.3f}, at worst {overlap.min():.3f}"
        row(f"Street points inside the {minutes}-minute isochrone and in reach, IoU", figures)
    _streaming(inputs)


def _isochrones(inputs: Inputs) -> np.ndarray:
    net = inputs.network("porto")
    valhalla = valhalla_engine(inputs, "porto")
    origins = inputs.residential_points("porto", 20).tolist()

    def theirs(origin: list[float]) -> Any:
        request = {
            "locations": [{"lat": origin[0], "lon": origin[1]}],
            "costing": "auto",
            "polygons": True,
        }
        return valhalla.isochrone(request | {"contours": [{"time": time} for time in MINUTES]})

    contenders = {
        "theirs": theirs,
        "ours": lambda origin: routing.isochrones(net, origin, minutes=MINUTES),
    }
    seconds, answers = in_turns(contenders, origins)
    ratio_row(
        "Isochrones of 5, 10 and 15 minutes, Porto", "Valhalla", seconds["theirs"], seconds["ours"]
    )

    random, edges = np.random.default_rng(0), net.edges
    lines = edges.geometry.sample(
        100_000, replace=True, weights=edges["length"], random_state=0
    ).array
    points = shapely.line_interpolate_point(
        np.asarray(lines), random.random(len(lines)), normalized=True
    )
    xy, overlaps = shapely.get_coordinates(points), []
    for origin, bands in zip(origins, answers["ours"], strict=True):
        times = routing.matrix(net, origin, xy[:, ::-1]).to_numpy()[0]
        assert bands.is_valid.all()
        assert all(bands.geometry[band + 1].covers(bands.geometry[band]) for band in range(2))
        for minutes, area in zip(MINUTES, bands.geometry, strict=True):
            inside = shapely.contains_xy(area, *xy.T)
            in_reach = times <= 60 * minutes
            overlaps.append((inside & in_reach).sum() / max((inside | in_reach).sum(), 1))
    return np.reshape(overlaps, (-1, len(MINUTES)))


@contextmanager
def _silenced() -> Iterator[None]:
    """pandana prints from C++."""
    sys.stdout.flush()
    kept = os.dup(1)
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
    try:
        yield
    finally:
        os.dup2(kept, 1)


def _beside_pandana(inputs: Inputs) -> None:
    """pandana has no turn rules, so answers are checked without them. Both have built an index."""
    plain, ruled = (
        routing.prepare(inputs.network("porto", turns=turns)) for turns in (False, True)
    )
    nodes = plain.nodes
    edges = plain.edges[plain.edges["u"] != plain.edges["v"]]
    chosen = nodes[~nodes["osmid"].duplicated(keep=False)].sample(5000, random_state=0)
    with _silenced():
        peer = pandana.Network(
            nodes["lon"], nodes["lat"], edges["u"], edges["v"], edges[["time"]], twoway=False
        )

    def their_sums(_: Any) -> Any:
        peer.set(pd.Series(chosen.index), name="places")
        return peer.aggregate(600, type="sum", decay="flat", name="places")

    def their_nearest(_: Any) -> Any:
        peer.set_pois("some", 3600, 3, chosen["lon"][:500], chosen["lat"][:500])
        return peer.nearest_pois(3600, "some", num_pois=3)

    def sums(net: routing.Network) -> Any:
        return lambda _: routing.accessibility(net, None, chosen, minutes=10, snap_to="nearest")

    def nearest(net: routing.Network) -> Any:
        return lambda _: routing.nearest(net, None, chosen[:500], k=3, snap_to="nearest")["time"]

    for work, theirs, ours, rounds in (
        ("10-minute accessibility to 5,000 places", their_sums, sums, 1),
        ("3 nearest of 500", their_nearest, nearest, 3),
    ):
        contenders = {"theirs": theirs, "Porto, no turns": ours(plain), "Porto": ours(ruled)}
        warm_up = None if rounds > 1 else ("Porto", "Porto, no turns")
        seconds, answers = in_turns(contenders, range(rounds), warm_up=warm_up)
        expected, found = (np.ravel(answers[name][0]) for name in ("theirs", "Porto, no turns"))
        if ours is nearest:
            found = np.minimum(found, 3600)  # pandana gives its limit for what lies beyond.
        # pandana rounds each edge to a millisecond, which moves a few places across the limit.
        assert np.isclose(expected, found, atol=0.5, rtol=0.002).mean() > 0.99
        for name in ("Porto", "Porto, no turns"):
            ratio_row(
                f"{work}, every junction, {name}", "pandana", seconds["theirs"], seconds[name]
            )


def _betweenness(inputs: Inputs) -> None:
    net = inputs.network("heidelberg", turns=False)
    graph = net.graph("time")
    arcs = np.column_stack([graph.tail, graph.head])
    peer = igraph.Graph(graph.vertices, arcs.tolist(), directed=True)
    routing.betweenness(net, samples=1)
    theirs, expected = timed(lambda: peer.edge_betweenness(weights=graph.weight.tolist()))
    ours, table = timed(lambda: routing.betweenness(net, threads=1))
    # Of parallel edges that tie, igraph credits each and we credit one.
    ends = pd.MultiIndex.from_arrays(arcs.T)
    found = table["betweenness"].to_numpy()[net.arc_edge]
    check_equal(
        *(pd.Series(values, ends).groupby(level=[0, 1]).sum() for values in (found, expected)),
        1e-6,
        1e-6,
    )
    ratio_row("Exact edge betweenness, Heidelberg, no turns", "igraph", theirs, ours)


def _streaming(inputs: Inputs) -> None:
    points, output = inputs.scratch / "points.npy", inputs.scratch / "times.parquet"
    np.save(points, inputs.points_near_streets("porto", 50_000))
    setup = (
        f"source, points, output = {str(inputs.osm('porto'))!r}, {str(points)!r}, {str(output)!r}"
    )
    seconds, peak, _ = in_new_process(setup + STREAM)
    file = pyarrow.parquet.ParquetFile(output)
    some = file.read_row_group(0).to_pandas().sample(1000, random_state=0)
    places = np.load(points)
    again = routing.routes(
        inputs.network("porto"), places[some["origin"]], places[some["destination"]]
    )
    check_equal(some["time"], again["time"])
    figures = f"{megabytes(peak)}, {span(seconds)}, {file.metadata.num_rows:,} rows"
    row("50,000 x 50,000 to Parquet with a 10-minute cut-off", figures)
    output.unlink()


STREAM = """
import numpy, routing
routing.write_matrix(routing.load(source), numpy.load(points), output=output, cutoff=600)
print(0)
"""

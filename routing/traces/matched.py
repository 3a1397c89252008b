"""Traces on a network, as tables."""

from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame
from geopandas.array import GeometryArray

from routing.streets.costing import Costing
from routing.streets.frames import WGS84, edge_labels, point_geometry, text_column
from routing.streets.network import Network
from routing.support.arrays import Array, Floats, Ints, offsets, run_starts
from routing.support.cluster import run_job
from routing.support.sphere import haversine
from routing.tables.traces import Traces
from routing.traces.following import Fixes, Followed, Travelled, follow
from routing.traces.lenient_graph import lenient_graph
from routing.traces.ordering import in_order

_FIXES_PER_BLOCK = 5000


class Parts(NamedTuple):
    trace: Ints
    line: Array
    on_streets: Floats  # Metres.
    off_streets: Floats
    time: Floats


class Matched:
    """`stretch` and `metres` say where each of the caller's rows lies on what was `travelled`."""

    def __init__(
        self,
        net: Network,
        traces: Traces,
        noise: float,
        max_gap: float,
        threads: int | None,
        client: Any,
    ) -> None:
        self.network, self.traces, costing = net, traces, net.costing("time")
        centre_lon = net.topology.lookups.segments.centre_lon
        self.rows, self.fixes, self.problems = in_order(traces, centre_lon)
        opens_a_block = run_starts(self.fixes.first[:-1] // _FIXES_PER_BLOCK)
        cuts = [*np.flatnonzero(opens_a_block).tolist(), len(opens_a_block)]
        lenient_graph(costing)  # Before the threads all want it.
        job = partial(_follow_block, costing, self.fixes, cuts, noise, max_gap)
        blocks = run_job(job, range(len(cuts) - 1), "Matching", client, threads)
        found = _joined([(cuts[block], followed) for block, followed in blocks])
        self.travelled, self.noise = found.travelled, found.noise
        self._excursions = found.excursions
        self.stretch, self.metres = np.full(len(traces.lat), -1), np.full(len(traces.lat), np.nan)
        self.stretch[self.rows], self.metres[self.rows] = found.stretch, found.metres

    @cached_property
    def edge(self) -> Ints:
        """Per stretch. Against a one-way street, it is the edge that leads the other way."""
        edges, course = self.network.layout.street_edges.ravel(), self.travelled.course
        return np.where(edges[course] < 0, edges[course ^ 1], edges[course]).astype(np.int64)

    def _of_fixes(self, values: Array, blank: Any) -> Array:
        return np.append(values, blank).take(self.stretch)

    @cached_property
    def places(self) -> tuple[Floats, Floats]:
        """The latitude and longitude of each fix on its street."""
        layout, course = self.network.layout, self._of_fixes(self.travelled.course, 0)
        along = np.where(course % 2, layout.street_metres[course >> 1] - self.metres, self.metres)
        return layout.shapes.point_at(course >> 1, along)

    @cached_property
    def parts(self) -> Parts:
        travelled, runs = self.travelled, self.travelled.run_starts
        first_point, points, *_ = travelled.lines(self.network.layout, runs)
        is_new = run_starts(travelled.trace[runs[:-1]]) | run_starts(travelled.part[runs[:-1]])
        kept = np.append(is_new, True)
        first, last = runs[kept][:-1], runs[kept][1:] - 1
        stretch, is_after = self._excursions[:, :2].T.astype(np.int64)
        run = np.searchsorted(runs, stretch, side="right") - 1
        off = self._excursions[:, 2:]
        off[:, 0] -= 360 * np.rint((off[:, 0] - points[first_point[run], 0]) / 360)
        at = first_point[run + is_after]
        is_off = np.isin(np.arange(len(points)), first_point)  # The way to each point.
        points, is_off = np.insert(points, at, off, axis=0), np.insert(is_off, at, True)
        starts = (first_point + offsets(np.bincount(run, minlength=len(runs) - 1)))[kept]
        is_off[starts[:-1]] = False
        ends = np.flatnonzero(is_off)
        hops = haversine(*points[ends - 1].T[::-1], *points[ends].T[::-1])
        return Parts(
            travelled.trace[first],
            shapely.from_ragged_array(shapely.GeometryType.LINESTRING, points, (starts,)),
            np.add.reduceat(travelled.end - travelled.begin, first),
            np.bincount(np.searchsorted(starts, ends) - 1, hops, len(first)),
            travelled.left[last] - travelled.entered[first],
        )

    @cached_property
    def lines(self) -> Array:
        """Per trace: a line, several if it has gaps, or None."""
        trace, parts, *_ = self.parts
        lines = np.full(len(self.noise), None, object)
        lines[trace] = parts
        if (is_split := np.bincount(trace)[trace] > 1).any():
            shapely.multilinestrings(parts[is_split], indices=trace[is_split], out=lines)
        return lines

    def fix_table(self) -> GeoDataFrame:
        table, lat, lon = self.traces[:3]
        is_outlier, street = self.stretch < 0, self._of_fixes(self.travelled.course >> 1, -1)
        columns = {
            "lat": lat,
            "lon": lon,
            "edge": pd.arrays.IntegerArray(self._of_fixes(self.edge, 0), is_outlier),
            "street": text_column(self.network.layout.streets.name, street),
            "distance": haversine(lat, lon, *self.places),
            "outlier": is_outlier,
            "part": pd.arrays.IntegerArray(self._of_fixes(self.travelled.part, 0), is_outlier),
        }
        own = pd.DataFrame(
            table.drop(columns=table.geometry.name) if hasattr(table, "to_crs") else table
        )
        own.attrs = {}
        own = own.rename(columns={name: f"{name}_given" for name in list(columns)[2:]})
        return GeoDataFrame(own.assign(**columns), geometry=point_geometry(*self.places))

    def edge_table(self) -> GeoDataFrame:
        travelled, layout = self.travelled, self.network.layout
        length, time = travelled.end - travelled.begin, travelled.left - travelled.entered
        times = self.traces.times
        columns = edge_labels(layout, self.edge) | {
            "length": length,
            "entry_time": times.as_given(travelled.entered) if times else travelled.entered,
            "time": time,
            "speed": np.divide(3.6 * length, time, out=np.full(len(time), np.nan), where=time > 0),
            "wrong_way": ~lenient_graph(self.network.costing("time"))[0].is_legal[travelled.course],
            "part": travelled.part,
        }
        first, points, *_ = travelled.lines(layout, np.arange(len(length) + 1))
        lines = shapely.from_ragged_array(shapely.GeometryType.LINESTRING, points, (first,))
        return GeoDataFrame(
            columns, pd.Index(self.edge, name="edge"), geometry=GeometryArray(lines, WGS84)
        )

    def trace_table(self) -> GeoDataFrame:
        trace, count = self.traces.trace, len(self.noise)
        fixes, parts = (np.bincount(of, minlength=count) for of in (trace, self.parts.trace))

        def total(values: Floats) -> Floats:
            return np.where(parts > 0, np.bincount(self.parts.trace, values, count), np.nan)

        columns = {
            "fixes": fixes,
            "outliers": np.bincount(trace[self.stretch < 0], minlength=count),
            "parts": parts,
            "length": total(self.parts.on_streets + self.parts.off_streets),
            "off_streets": total(self.parts.off_streets),
            "time": total(self.parts.time),
            "noise": self.noise,
            "problem": text_column(self.problems, np.where(parts > 0, -1, np.arange(count))),
        }
        return GeoDataFrame(columns, self.traces.labels, geometry=GeometryArray(self.lines, WGS84))


def _follow_block(
    costing: Costing, fixes: Fixes, cuts: list[int], noise: float, max_gap: float, block: int
) -> Followed:
    return follow(costing, fixes.part(slice(cuts[block], cuts[block + 1])), noise, max_gap)


def _joined(blocks: list[tuple[int, Followed]]) -> Followed:
    """Each comes with the number of its first trace."""
    done, renumbered = 0, []
    for first_trace, (travelled, stretch, metres, noise, excursions) in blocks:
        travelled = travelled._replace(trace=travelled.trace + first_trace)
        stretch = np.where(stretch < 0, -1, stretch + done)
        excursions = excursions + np.array([done, 0, 0, 0])
        renumbered.append((*travelled, stretch, metres, noise, excursions))
        done += len(travelled.trace)
    columns = list(map(np.concatenate, zip(*renumbered, strict=True)))
    return Followed(Travelled(*columns[:-4]), *columns[-4:])

"""Matches a block of traces: the stretches that they travel, and where on them each fix lies."""

from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression

from routing.streets.costing import Costing
from routing.streets.layout import Layout
from routing.streets.segment_tree import SegmentTree, gap_to_segment
from routing.streets.shapes import Shapes
from routing.support.arrays import Bools, Floats, Ints
from routing.support.compiled import kernel
from routing.traces import viterbi
from routing.traces.lenient_graph import LenientGraph, lenient_graph
from routing.traces.likelihood import Model, is_an_excursion, model_of
from routing.traces.observations import estimate_noise, grouped, metres_apart
from routing.trips.legs import Stretches
from routing.trips.lines import Lines, shape_lines

_STEADY_SECONDS = 6.0
_BETWEEN_RUNS = 1.0  # Metres. Positions count on from run to run, but never coincide.


class Fixes(NamedTuple):
    """Those of trace t are from first[t] to first[t + 1], in order. Seconds may be NaN."""

    first: Ints
    lat: Floats
    lon: Floats
    seconds: Floats

    def part(self, traces: slice) -> "Fixes":
        rows = slice(self.first[traces.start], self.first[traces.stop])
        first = self.first[traces.start : traces.stop + 1] - rows.start
        return Fixes(first, *(column[rows] for column in self[1:]))


class Travelled(NamedTuple):
    """A row per stretch. Gaps split a trace into *parts*, and hops split those into *runs*."""

    trace: Ints
    part: Ints  # Within its trace.
    opens: Bools  # A run.
    course: Ints
    begin: Floats  # Metres into the course.
    end: Floats
    entered: Floats  # Seconds, or NaN.
    left: Floats

    @property
    def run_starts(self) -> Ints:
        """The first stretch of each run, and the end of the last."""
        return np.append(np.flatnonzero(self.opens), len(self.opens))

    def lines(self, layout: Layout, first: Ints) -> Lines:
        """A line for the stretches from each of `first` to the next."""
        street = self.course >> 1
        metres = layout.street_metres[street].clip(1e-9)
        begin, end = ((at / metres).clip(0, 1) for at in (self.begin, self.end))
        stretches = Stretches(first, np.arange(len(street)), begin, end, np.zeros(len(street)))
        return shape_lines(layout, stretches, street, self.course % 2 == 1)


class Followed(NamedTuple):
    travelled: Travelled
    stretch: Ints  # Per fix; -1 for an outlier.
    metres: Floats  # Into its course.
    noise: Floats  # Per trace.
    excursions: Floats  # [point, (stretch, 1 if after it and 0 if before, lon, lat)]


def follow(costing: Costing, fixes: Fixes, noise: float, max_gap: float) -> Followed:
    """`noise` and `max_gap` are NaN to judge them by each trace."""
    topology, (graph, idle) = costing.topology, lenient_graph(costing)
    try:
        scratch = idle.pop()
    except IndexError:
        scratch = viterbi.new_scratch(graph)
    streets = (
        topology.lookups.segments,
        topology.layout.shapes,
        np.zeros(len(graph.metres) // 2, np.uint8),
    )
    rows, windows, noises, excursions = _follow_each(
        graph, *streets, fixes, noise, max_gap, scratch
    )
    idle.append(scratch)

    trace, part, opens, course = rows[:4].astype(np.int64)
    unknown = np.full(len(trace), np.nan)
    travelled = Travelled(trace, part, opens > 0, course, rows[4], rows[5], unknown, unknown)
    first = travelled.run_starts
    lengths = travelled.end - travelled.begin
    start = np.cumsum(lengths + _BETWEEN_RUNS * opens) - lengths
    lines = travelled.lines(topology.layout, first)
    lon, lat = lines.points.T.copy()
    position = _positions(lon, lat, lines.spans, start, travelled.begin, fixes, windows)

    placed = np.flatnonzero(~np.isnan(position))
    stretch, metres = np.full(len(position), -1), np.full(len(position), np.nan)
    if len(placed):
        position = isotonic_regression(position[placed]).x  # Nobody goes backwards.
        stretch[placed] = at = (np.searchsorted(start, position + 1e-6) - 1).clip(0)
        metres[placed] = travelled.begin[at] + (position - start[at]).clip(0, lengths[at])
        travelled = _timed(travelled, start, position, at, fixes.seconds[placed])
    return Followed(travelled, stretch, metres, noises, excursions)


@kernel
def _steadied(position: Floats, seconds: Floats, first: Ints) -> Floats:
    """Each is the mean of as many on either side as lie within a few seconds, in its own run."""
    steadied = position.copy()
    for run in range(len(first) - 1):
        for fix in range(first[run], first[run + 1]):
            most, side = min(fix - first[run], first[run + 1] - 1 - fix, 20), 0
            while (
                side < most and seconds[fix + side + 1] - seconds[fix - side - 1] <= _STEADY_SECONDS
            ):
                side += 1
            mean = position[fix - side : fix + side + 1].mean()
            steadied[fix] = max(mean, steadied[max(fix - 1, 0)])
    return steadied


def _timed(
    travelled: Travelled, start: Floats, position: Floats, stretch: Ints, seconds: Floats
) -> Travelled:
    """A run begins at its first fix and ends at its last."""
    first = travelled.run_starts
    fix = np.searchsorted(stretch, first)
    entered = np.interp(start - 1e-6, _steadied(position, seconds, fix), seconds)
    left = np.roll(entered, -1)
    entered[first[:-1]] = seconds[fix[:-1].clip(max=len(seconds) - 1)]
    left[first[1:] - 1] = seconds[fix[1:] - 1]
    return travelled._replace(entered=entered, left=np.maximum(left, entered))


@kernel
def _follow_each(
    graph: LenientGraph,
    tree: SegmentTree,
    shapes: Shapes,
    none_shunned: Ints,
    fixes: Fixes,
    given_noise: float,
    max_gap: float,
    scratch: viterbi.Scratch,
) -> tuple[Floats, Floats, Floats, Floats]:
    """The first columns of `Travelled`, a window for each fix, the noise and the excursions."""
    rows = [(0, 0, False, 0, 0.0, 0.0)][:0]
    excursions = [0.0][:0]
    windows, noises = np.full((len(fixes.lat), 4), -1.0), np.full(len(fixes.first) - 1, given_noise)
    for trace in np.flatnonzero(np.diff(fixes.first)):
        own = slice(fixes.first[trace], fixes.first[trace + 1])
        lat, lon, seconds = fixes.lat[own], fixes.lon[own], fixes.seconds[own]
        if np.isnan(given_noise):
            noises[trace] = estimate_noise(tree, shapes, none_shunned, lat, lon, scratch.tree)
        groups = grouped(lat, lon, noises[trace])
        model = model_of(groups, seconds, noises[trace], max_gap)
        path, courses = viterbi.likeliest_states(graph, tree, shapes, model, scratch)
        spots = _add_stretches(graph, trace, path, courses, rows)
        _add_excursions(model, path, spots, excursions)
        for at, state in enumerate(path):
            group = groups[state.group]
            is_alone = group.first == group.last
            before = at if state.way.kind or is_alone else at - 1
            after = at if at + 1 == len(path) or path[at + 1].way.kind or is_alone else at + 1
            window = windows[own][group.first : group.last + 1]
            window[:, :2], window[:, 2:] = spots[before], spots[after]
    table = np.empty((6, len(rows)))
    for at, row in enumerate(rows):
        table[0, at], table[1, at], table[2, at], table[3, at], table[4, at], table[5, at] = row
    return table, windows, noises, np.array(excursions).reshape(-1, 4)


@kernel
def _add_excursions(
    model: Model, path: list[viterbi.State], spots: Floats, out: list[float]
) -> None:
    """Before the first state, after the last, and where one is come to by a hop."""
    for at in range(len(path) + (len(path) > 0)):
        is_after = at == len(path)
        first = path[at - 1].group + 1 if at else 0
        last = len(model.groups) - 1 if is_after else path[at].group - 1
        is_open = at == 0 or is_after or path[at].way.kind == viterbi.BY_A_HOP
        if is_open and is_an_excursion(model, first, last):
            for group in model.groups[first : last + 1]:
                out.extend([spots[at - is_after, 0], 1.0 * is_after, group.lon, group.lat])


@kernel
def _add_stretches(
    graph: LenientGraph, trace: Any, path: list[viterbi.State], courses: list[int], rows: list[Any]
) -> Floats:
    """Gives each state's stretch, and its metres into the course."""
    part, spots = -1, np.empty((len(path), 2))
    opens, course, begin, end = True, -1, 0.0, 0.0
    for at, state in enumerate(path):
        if state.way.kind != viterbi.BY_STREETS:
            if at:
                rows.append((trace, part, opens, course, begin, end))
            part += at == 0 or state.way.kind == viterbi.AFTER_A_GAP
            opens, course, begin, end = True, state.course, state.metres, state.metres
        turns = state.way.turned + state.way.end - state.way.first
        for turn in range(turns):
            is_round = state.way.turned and turn == 0
            end = end if is_round else graph.metres[course]
            if end > begin or not opens:  # A run does not begin with nothing.
                rows.append((trace, part, opens, course, begin, end))
                opens = False
            onto = course ^ 1 if is_round else courses[state.way.first + turns - 1 - turn]
            course, begin = onto, graph.metres[course] - end
            end = begin
            for earlier in range(at * opens):
                spots[earlier, 1] = begin if spots[earlier, 0] == len(rows) else spots[earlier, 1]
        end = max(end, state.metres)
        spots[at, 0], spots[at, 1] = len(rows), max(begin, state.metres)
    if path:
        rows.append((trace, part, opens, course, begin, end))
    return spots


@kernel
def _positions(
    lon: Floats,
    lat: Floats,
    spans: Ints,
    start: Floats,
    begin: Floats,
    fixes: Fixes,
    windows: Floats,
) -> Floats:
    """Of each fix: the nearest spot of the line between the groups on either side of its own."""
    position = np.full(len(windows), np.nan)
    for fix in np.flatnonzero(windows[:, 0] >= 0):
        first, last = int(windows[fix, 0]), int(windows[fix, 2])
        low = start[first] + windows[fix, 1] - begin[first]
        high = max(start[last] + windows[fix, 3] - begin[last], low)
        position[fix], least = low, np.inf
        narrowing = np.cos(np.radians(fixes.lat[fix]))
        for stretch in range(first, last + 1 if low < high else first):
            along = start[stretch]
            for point in range(spans[stretch, 0], spans[stretch, 1]):
                x = fixes.lon[fix] - 360 * np.rint((fixes.lon[fix] - lon[point]) / 360)
                gap, share = gap_to_segment(
                    lon, lat, np.uint64(point), x, fixes.lat[fix], narrowing
                )
                metres = metres_apart(lat[point], lon[point], lat[point + 1], lon[point + 1])
                if gap < least and along + metres >= low and along <= high:
                    position[fix], least = min(max(along + share * metres, low), high), gap
                along += metres
    return position

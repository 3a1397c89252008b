"""A network at one moment: the rules of its conditional tags, worked out again."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import numpy as np

from routing.profiles.countries import zone_at
from routing.profiles.hours import Clock, ComingYear, Moment
from routing.profiles.node_rules import node_rules
from routing.profiles.rule_arrays import Rule
from routing.profiles.turn_rules import TurnRule
from routing.profiles.way_rules import way_keys, way_rules
from routing.sources.assembly import both_ways, street_times
from routing.sources.hills.gradients import with_gradients
from routing.streets.layout import Source
from routing.streets.network import Network
from routing.streets.tags import TagTable
from routing.support import wording
from routing.support.arrays import Bools, Floats, Ints, positions_in
from routing.support.errors import BadInput


class _Ruled(NamedTuple):
    """The edges that the clock may change, and a value for each."""

    edges: Ints
    time: Floats
    dislike: Floats
    destination_only: Bools
    speed_guessed: Bools


def city_zone(net: Network) -> ZoneInfo:
    _, lat, lon = net.layout.junctions
    return ZoneInfo(zone_at(lat[len(lat) // 2], lon[len(lat) // 2]))


def city_time(net: Network, at: Any) -> datetime:
    """A naive time is on the city's own clock. Text is as in 2027-01-04 08:30."""
    if isinstance(at, np.datetime64):
        at = str(at)
    if isinstance(at, str) and ":" in at:
        with suppress(ValueError):
            at = datetime.fromisoformat(re.sub(r"[ T]+(\d:)", r" 0\1", at.strip().upper()))
    if not isinstance(at, datetime) or at != at or not 1900 < at.year < 9000:
        lacks = ", which lacks a time of day" * isinstance(at, date)
        raise BadInput(f"at must be a date and time, such as 2027-01-04 08:30, not {at!r}{lacks}")
    at = at.to_pydatetime(warn=False) if hasattr(at, "to_pydatetime") else at
    zone = city_zone(net)
    moment: datetime = at.astimezone(zone) if at.tzinfo else at.replace(tzinfo=zone)
    if moment.astimezone(UTC).astimezone(zone).hour != moment.hour:
        raise BadInput(f"there is no {wording.moment(moment)} in {zone}, as the clocks go forward")
    return moment


def at_moment(net: Network, moment: datetime) -> Network:
    """What the user has closed stays closed, and the user's speeds stay."""
    source, values = net.source, net.values()
    about = replace(net.about, moment=moment)
    if not about.follows_the_clock:
        if _timed_rows(source.way_tags, way_keys(net.profile)).any():
            raise BadInput(
                f"{net.name} is a graph, and has lost the edges of other times; load OSM"
            )
        return Network(about, net.topology.changed(net.topology.closed), values)
    ruled = _ruled(net, source, moment)

    def with_new(column: Any, new: Any) -> Any:
        column = column.copy()
        column[ruled.edges] = new
        return column

    dislike = np.where(values.closed, with_new(values.dislike, ruled.dislike), values.dislike)
    values = values.with_edits().retimed(
        dislike, ruled_time=with_new(values.ruled_time, ruled.time)
    )
    is_ruled = (values.ruled_share == 1) & (values.given_time == 0)
    values = replace(
        values, speed_guessed=with_new(values.speed_guessed, ruled.speed_guessed) & is_ruled
    )
    local = with_new(net.layout.edges.destination_only, ruled.destination_only)
    return Network(
        about, net.topology.changed(values.closed, local, _in_force(net, moment)), values
    )


def closed_for_now(net: Network) -> Ints:
    """The edges that are closed at the network's moment, and open most of the time."""
    if net.about.moment is None or not net.about.follows_the_clock:
        return np.zeros(0, np.int64)
    usual = _ruled(net, net.source, None)
    return usual.edges[np.isinf(net.values().ruled_time[usual.edges]) & (usual.time < np.inf)]


def timed_edges(net: Network) -> Ints:
    """Those on which, or on leaving which, the rules may depend on the time."""
    edges = net.layout.edges_of(_timed_streets(net))
    if net.topology.rules is None:
        return edges
    turns = net.topology.rules.restrictions
    return np.append(edges, turns.edges[turns.first[:-1][turns.timing != ""]])


def _timed_streets(net: Network) -> Ints:
    source = net.source
    is_timed = _timed_rows(source.way_tags, way_keys(net.profile))
    is_timed[source.way[net.layout.street_metres == 0]] = True  # Barriers that open and shut.
    return np.flatnonzero(is_timed[source.way])


def _timed_rows(tags: TagTable, keys: frozenset[str]) -> Bools:
    names = tags.key_names().values()
    timed = (key for key in names if key.endswith(":conditional") or key == "opening_hours")
    return tags.marked({key: None for key in timed if key in keys})


def _by_clock(
    moment: datetime | None, lat: Floats, lon: Floats, rules: Callable[[Ints, Clock], Rule]
) -> Rule:
    """The rules of things at these places, each under its own time zone and holidays."""
    every = np.arange(len(lat))
    if moment is None or len(lat) == 0:
        return rules(every, ComingYear())
    zones = np.unique(list(map(zone_at, lat.tolist(), lon.tolist())), return_inverse=True)[1]
    groups = [every[zones == zone] for zone in range(zones.max() + 1)]
    found = [rules(some, Moment(moment, lat[some[0]], lon[some[0]])) for some in groups]
    order = np.argsort(np.concatenate(groups))
    return type(found[0])(*(np.concatenate(column)[order] for column in zip(*found, strict=True)))


def _ruled(net: Network, source: Source, moment: datetime | None) -> _Ruled:
    layout, profile = net.layout, net.profile
    streets, (osmid, lat, lon) = layout.streets, layout.junctions
    street = _timed_streets(net)
    rows, example, way = np.unique(source.way[street], return_index=True, return_inverse=True)
    y, x = (degrees[streets.start[street[example]]] for degrees in (lat, lon))

    def of_ways(some: Ints, clock: Clock) -> Any:
        return way_rules(profile, source.way_tags.take(rows[some]), y[some], x[some], clock)

    rule = _by_clock(moment, y, x, of_ways)
    time = street_times(way, layout.street_metres[street], rule, source.way_is_whole[rows])

    ends = np.column_stack([streets.start[street], streets.end[street]]).ravel()
    marks = positions_in(source.node_osmid, osmid[ends])
    at = np.flatnonzero(marks >= 0)
    gates = _by_clock(
        moment,
        lat[ends[at]],
        lon[ends[at]],
        lambda some, clock: node_rules(profile, source.node_tags.take(marks[at[some]]), clock),
    )
    is_threshold = (osmid[ends[::2]] == osmid[ends[1::2]]) & (layout.street_metres[street] == 0)
    is_a_gate = ~np.asarray(gates.follows_the_clock) | is_threshold[at // 2]
    time[at[is_a_gate & gates.blocks & gates.follows_the_clock] // 2] = np.inf
    local = both_ways(rule.forward_local, rule.backward_local, way)
    local[at[is_a_gate & gates.local] // 2] = True

    exists = layout.street_edges[street] >= 0
    edges = layout.street_edges[street][exists]
    return _Ruled(
        edges,
        with_gradients(layout, profile, edges, time[exists]),
        both_ways(rule.dislike, rule.dislike, way)[exists],
        local[exists],
        both_ways(rule.forward_guessed, rule.backward_guessed, way)[exists],
    )


def _in_force(net: Network, moment: datetime) -> Bools | None:
    if net.topology.rules is None:
        return None
    given, layout = net.topology.rules.restrictions, net.layout
    in_force = given.in_force.copy()
    for at in np.flatnonzero(given.timing != "").tolist():
        value, tags = json.loads(given.timing[at])
        junction = layout.head[given.edges[given.first[at]]]
        clock = Moment(moment, layout.junctions.lat[junction], layout.junctions.lon[junction])
        in_force[at] = TurnRule(tags, net.profile).value(clock) == value
    return in_force

"""Keeps a tour legal all day, though a network has the rules of only one time."""

from calendar import WEDNESDAY
from collections import defaultdict
from datetime import datetime, timedelta

import numpy as np

from routing.analysis.tours.plans import Tour
from routing.analysis.tours.windows import clock, second_of_day
from routing.sources.moments import at_moment, city_zone, timed_edges
from routing.streets.network import Network
from routing.support import wording
from routing.support.arrays import Bools, Ints
from routing.support.errors import BadInput
from routing.support.notices import warn

_QUARTER, _HOUR = 900, 3600  # Seconds. Most signs go by quarters of an hour, and speeds by hours.
_MINUTES_LOOKED_AT = (0, 7, 14)  # Of a quarter, for the signs that do not, as at a school.


def setting_off(net: Network, depart: float) -> Network:
    """The network of that time of its day."""
    moment = net.about.moment
    if moment is None or depart == (now := second_of_day(moment, "at")):
        return net
    if not net.about.has_hourly_speeds:
        return at_moment(net, _that_day(moment, depart))
    if abs(depart - now) >= _HOUR:
        raise BadInput(
            f"depart is {clock(depart)}, but the network has the speeds of "
            f"{wording.moment(moment)}; make the scenario for the time of setting off"
        )
    return net


def stricter(net: Network, plan: Tour, has_start: bool) -> Network | None:
    """Also with the rules of each time at which the plan breaks one. None if it breaks none."""
    if "arrives" not in plan.vehicles or not net.about.follows_the_clock:
        return None
    strictest, timed, day = net, timed_edges(net), net.about.moment or _a_working_day(net)
    for quarter, legs in _driven(plan, has_start).items():
        edges = np.intersect1d(np.concatenate(legs), timed)
        if len(edges) == 0:
            continue
        for minute in _MINUTES_LOOKED_AT:
            then = at_moment(net, _that_day(day, quarter * _QUARTER + 60 * minute))
            if _newly_restricted(strictest, then)[edges].any():
                strictest = _under_both(strictest, then)
    return None if strictest is net else strictest


def check_speeds(net: Network, plan: Tour) -> None:
    if net.about.has_hourly_speeds and net.about.moment and plan.routes:
        now, end = second_of_day(net.about.moment, "at"), plan.vehicles["arrival"].max()
        if end > now + _HOUR:
            warn(f"The plan runs until {clock(end)}, all at the speeds of {clock(now)}.")


def _a_working_day(net: Network) -> datetime:
    today = datetime.now(city_zone(net))
    return today + timedelta(days=(WEDNESDAY - today.weekday()) % 7)


def _that_day(moment: datetime, seconds: float) -> datetime:
    return moment.replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(seconds=seconds)


def _driven(plan: Tour, has_start: bool) -> dict[int, list[Ints]]:
    """The edges of the legs that are under way in each quarter of an hour."""
    driven = defaultdict(list)
    for (vehicle, own), route in zip(plan.vehicles.iterrows(), plan.routes, strict=True):
        stops, skipped = plan.timetable(vehicle), int(not has_start)
        leaves = [own["departure"], *stops["departure"]][skipped:]
        arrives = [*stops["arrival"], own["arrival"]][skipped:]
        legs = np.split(route.stretches.edge, route.stretches.first[1:-1])
        for edges, start, end in zip(legs, leaves, arrives, strict=False):  # It may have no end.
            for quarter in range(int(start // _QUARTER), int(end // _QUARTER) + 1):
                driven[quarter].append(edges)
    return driven


def _newly_restricted(net: Network, then: Network) -> Bools:
    edges = then.topology.closed & ~net.topology.closed
    edges |= then.layout.edges.destination_only & ~net.layout.edges.destination_only
    if net.topology.rules and then.topology.rules:
        turns = then.topology.rules.restrictions
        is_new = turns.in_force & ~net.topology.rules.restrictions.in_force
        edges[turns.edges[turns.first[:-1][is_new]]] = True
    return np.asarray(edges)


def _under_both(net: Network, other: Network) -> Network:
    values = net.values().with_edits()
    values = values.retimed(ruled_time=np.where(other.topology.closed, np.inf, values.ruled_time))
    local = net.layout.edges.destination_only | other.layout.edges.destination_only
    ours, theirs = net.topology.rules, other.topology.rules
    in_force = (
        ours.restrictions.in_force | theirs.restrictions.in_force if ours and theirs else None
    )
    return Network(net.about, net.topology.changed(values.closed, local, in_force), values)

"""What a profile makes of the tags on a way."""

import re
from math import inf, prod
from typing import NamedTuple

import numpy as np

from routing.profiles import tag_values
from routing.profiles.access import ON_FOOT, Access, access_for
from routing.profiles.countries import country_at
from routing.profiles.one_ways import ROUNDABOUTS, SIDES, open_directions
from routing.profiles.profile import Profile
from routing.profiles.tag_values import DIRECTIONS, lowered
from routing.profiles.way_classes import CARRIERS, CLASS_KEYS, way_class
from routing.streets.tags import Tags, TagTable
from routing.support.arrays import Floats

MOTORWAYS = ("motorway", "motorway_link")
_IMPLIED_LIMITS = ("maxspeed:type", "zone:maxspeed", "source:maxspeed")
_RESTRICTED = (Access.PRIVATE, Access.DESTINATION)


class WayRule(NamedTuple):
    """Speeds are km/h along the way's nodes and against them, and 0 where one may not go."""

    forward_speed: float
    backward_speed: float
    forward_local: bool  # Destination-only or private.
    backward_local: bool
    forward_guessed: bool
    backward_guessed: bool
    dislike: float
    duration: float  # Of the whole way, where stated; else 0.
    delay: float  # Spread over the whole way.
    roundabout: bool
    no_stopping: bool
    invalid_limit: bool


class _Travel(NamedTuple):
    speed: float = 0.0
    local: bool = False
    guessed: bool = False


def way_rules(profile: Profile, ways: TagTable, lat: Floats, lon: Floats) -> WayRule:
    """The rule of each way, as a `WayRule` of arrays. `lat` and `lon` are of a point on each."""
    distinct, kinds = ways.kinds(way_keys(profile))
    cases = {(kind, ""): kind for kind in range(len(distinct))}
    varies = {*profile.open_in, *profile.closed_in}
    by_country = np.array([way_class(tags) in varies for tags in distinct], bool)
    for way in np.flatnonzero(by_country[kinds]).tolist():
        kinds[way] = cases.setdefault((kinds[way], country_at(lat[way], lon[way])), len(cases))
    rules = [
        _way_rule(profile, lowered(distinct[kind].items()), country) for kind, country in cases
    ]
    table: Floats = np.array(rules, float).reshape(-1, len(WayRule._fields))
    types = WayRule.__annotations__.values()
    return WayRule(
        *(column.astype(kind)[kinds] for column, kind in zip(table.T, types, strict=True))
    )


def way_keys(profile: Profile) -> frozenset[str]:
    """Every key that a way's rule depends on."""
    travellers = [*profile.access, *ON_FOOT]
    directed = [*travellers, "maxspeed"]
    return frozenset(
        [
            *CLASS_KEYS,
            *("junction", "tunnel", "layer", "level", "location", "indoor", "motorroad"),
            *("oneway", "conveying", "toll", "segregated", "duration", "ferry", "bicycle", "hgv"),
            *_IMPLIED_LIMITS,
            *directed,
            *(f"{key}:{direction}" for key in directed for direction in DIRECTIONS),
            *(f"{prefix}:{key}" for key in travellers for prefix in ("oneway", "toll")),
            *(f"cycleway{side}{suffix}" for side in SIDES for suffix in ("", ":oneway")),
            *(f"sidewalk{side}" for side in SIDES),
            *profile.top_speeds,
            *profile.dislikes,
            *profile.destination_only,
        ]
    )


def _way_rule(profile: Profile, tags: Tags, country: str) -> WayRule:
    kind = way_class(tags)
    forward, backward = (_travel(profile, tags, country, side) for side in range(2))
    limit = tags.get("maxspeed")
    readable = limit in (None, *tag_values.VARIABLE_LIMITS) or tag_values.speed_limit(limit)
    is_fast = kind in MOTORWAYS or tags.get("motorroad") == "yes"
    return WayRule(
        *(forward.speed, backward.speed, forward.local, backward.local),
        *(forward.guessed, backward.guessed),
        dislike=prod(table.get(tags.get(key, ""), 1.0) for key, table in profile.dislikes.items()),
        duration=(kind in CARRIERS and tag_values.duration(tags.get("duration", ""))) or 0.0,
        delay=profile.delays["alternating"] if tags.get("oneway") == "alternating" else 0.0,
        roundabout=tags.get("junction") in ROUNDABOUTS,
        no_stopping=kind in CARRIERS or is_fast or _is_off_the_ground(tags),
        invalid_limit=not readable,
    )


def _is_off_the_ground(tags: Tags) -> bool:
    """Underground, or on an upper floor."""
    layers, floors = (
        re.findall(r"(?<!\d)-?[\d.]+", tags.get(key, "")) for key in ("layer", "level")
    )
    is_below = any(all(n.startswith("-") for n in each) for each in (layers, floors) if each)
    is_indoors = tags.get("indoor", "no") != "no" or tags.get("highway") == "corridor"
    return (
        is_below
        or (is_indoors and bool(floors) and "0" not in floors)
        or tags.get("tunnel", "no") not in ("no", "building_passage")
        or tags.get("location") in ("underground", "underwater")
    )


def _travel(profile: Profile, tags: Tags, country: str, side: int) -> _Travel:
    """In one direction: as the traveller usually goes, or else pushing."""
    if _is_avoided(profile, tags):
        return _Travel()
    travel = _Travel()
    if open_directions(profile.access, profile.is_vehicle, tags)[side]:
        travel = _riding(profile, tags, country, DIRECTIONS[side])
    if not travel.speed:
        travel = _pushing(profile, tags, country, side)
    caps = (table.get(tags.get(key, ""), inf) for key, table in profile.top_speeds.items())
    ends_only = any(tags.get(key) in values for key, values in profile.destination_only.items())
    return travel._replace(speed=min(travel.speed, *caps, inf), local=travel.local or ends_only)


def _is_avoided(profile: Profile, tags: Tags) -> bool:
    tolls = (tags.get(key) for key in (*(f"toll:{key}" for key in profile.access), "toll"))
    found = {
        "tolls": next(filter(None, tolls), "no") != "no",
        "ferries": way_class(tags) in CARRIERS,
        "motorways": tags.get("highway") in MOTORWAYS,
        "steps": tags.get("highway") == "steps",
    }
    return any(found[thing] for thing in profile.avoid)


def _riding(profile: Profile, tags: Tags, country: str, direction: str) -> _Travel:
    access, key = access_for(profile.access, tags, direction)
    if access in (Access.CLOSED, Access.PUSH):
        return _Travel()
    kind, local = way_class(tags), access in _RESTRICTED
    permitted = key not in ("", "access") and access is not None and access >= Access.DESTINATION
    if kind in CARRIERS:
        carries = key not in ("", "access") or _carries_by_default(profile, tags)
        return _Travel(profile.ferry_speed * carries, local, "duration" not in tags)
    if not profile.is_vehicle and key in ("", "access"):
        permitted = _has_footway(tags)
    speed = _class_speed(profile, tags, country, permitted)
    if not (speed and profile.share_of_limit):
        return _Travel(speed, local)
    limit = _speed_limit(tags, direction)
    return _Travel(speed if limit is None else limit * profile.share_of_limit, local, limit is None)


def _class_speed(profile: Profile, tags: Tags, country: str, permitted: bool) -> float:
    kind = way_class(tags)
    if permitted or country in profile.open_in.get(kind, ()):
        return profile.speeds.get(kind, profile.speeds_if_permitted.get(kind, 0))
    is_for_motors = tags.get("motorroad") == "yes" and not profile.is_motorised
    is_closed = is_for_motors or country in profile.closed_in.get(kind, ())
    return 0 if is_closed else profile.speeds.get(kind, 0)


def _pushing(profile: Profile, tags: Tags, country: str, side: int) -> _Travel:
    """Whoever pushes a bike is a walker, unless bikes are banned by name."""
    access, key = access_for(profile.access, tags, DIRECTIONS[side])
    kind, must_push = way_class(tags), access == Access.PUSH
    is_a_way = kind in CARRIERS or _class_speed(profile, tags, country, permitted=True) > 0
    if not (kind in profile.push_on or (must_push and is_a_way)):
        return _Travel()
    on_foot = access_for(ON_FOOT, tags, DIRECTIONS[side])[0]
    is_named = key == profile.access[0]
    if not open_directions(ON_FOOT, False, tags)[side] or (is_named and access == Access.CLOSED):
        return _Travel()
    access = access if is_named else on_foot
    speed = (
        profile.ferry_speed if kind in CARRIERS and profile.pushing_speed else profile.pushing_speed
    )
    return _Travel(speed * (access != Access.CLOSED), access in _RESTRICTED)


def _carries_by_default(profile: Profile, tags: Tags) -> bool:
    """A train is for cars. A boat takes them too, unless it names only walkers and cyclists."""
    if way_class(tags) != "ferry":
        return profile.is_motorised
    if not profile.is_motorised:
        return True

    def takes(traveller: str) -> bool:
        return access_for([traveller], tags)[0] not in (None, Access.CLOSED)

    road = tags.get("ferry", tags.get("highway", ""))
    if road in profile.speeds or takes("hgv"):
        return True
    return not (
        takes("foot") or takes("bicycle") or road in ("footway", "cycleway", "path", "pedestrian")
    )


def _has_footway(tags: Tags) -> bool:
    """Whether the tags describe room for walkers on a way that is otherwise not theirs."""
    sidewalks = (tags.get(f"sidewalk{side}") for side in SIDES)
    has_sidewalk = any(side in ("yes", "both", "left", "right") for side in sidewalks)
    return has_sidewalk or "segregated" in tags


def _speed_limit(tags: Tags, direction: str) -> float | None:
    keys = (f"maxspeed:{direction}", "maxspeed", *_IMPLIED_LIMITS)
    limit = next(filter(None, (tag_values.speed_limit(tags.get(key, "")) for key in keys)), None)
    if limit == inf:
        fast = tags.get("highway") in ("motorway", "trunk")
        return tag_values.MOTORWAY_WITHOUT_LIMIT if fast else None
    return limit

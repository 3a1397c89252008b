"""What a profile makes of the tags on a way."""

from collections.abc import Iterable
from math import inf, prod
from typing import NamedTuple

import numpy as np

from routing.profiles import tag_values
from routing.profiles.access import Access, access_for
from routing.profiles.profile import Profile
from routing.profiles.tag_values import DIRECTIONS, Tags, lowered
from routing.support.arrays import Floats

MOTORWAYS = ("motorway", "motorway_link")
ROUNDABOUTS = ("roundabout", "circular")
_YES, _AGAINST, _NO = ("yes", "true", "1"), ("-1", "reverse"), ("no", "false", "0")
_IMPLIED_LIMITS = ("maxspeed:type", "zone:maxspeed", "source:maxspeed")
_SIDES = ("", ":left", ":right", ":both")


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
    secluded: bool
    invalid_limit: bool


def way_rules(profile: Profile, tags_of_ways: Iterable[Tags]) -> WayRule:
    """The rule of each way, as a `WayRule` of arrays. Ways that are tagged alike are read once."""
    keys = _way_keys(profile)
    known = dict[tuple[tuple[str, str], ...], int]()
    kinds = [
        known.setdefault(tuple([tag for tag in tags.items() if tag[0] in keys]), len(known))
        for tags in tags_of_ways
    ]
    rules = [_way_rule(profile, lowered(tags)) for tags in known]
    table: Floats = np.array(rules, float).reshape(-1, len(WayRule._fields))[kinds]
    types = WayRule.__annotations__.values()
    return WayRule(*(column.astype(kind) for column, kind in zip(table.T, types, strict=True)))


def _way_keys(profile: Profile) -> frozenset[str]:
    """Every key that `_way_rule` looks at."""
    directed = [*profile.access, "maxspeed"]
    return frozenset(
        [
            *("highway", "route", "junction", "tunnel", "motorroad", "duration", "foot", "access"),
            *("oneway", "toll", "segregated"),
            *_IMPLIED_LIMITS,
            *directed,
            *(f"{key}:{direction}" for key in directed for direction in DIRECTIONS),
            *(f"{prefix}:{key}" for key in profile.access for prefix in ("oneway", "toll")),
            *(f"cycleway{side}{suffix}" for side in _SIDES for suffix in ("", ":oneway")),
            *(f"sidewalk{side}" for side in _SIDES),
            *profile.top_speeds,
            *profile.dislikes,
        ]
    )


def _way_rule(profile: Profile, tags: Tags) -> WayRule:
    ferry = tags.get("route") == "ferry"
    highway = tags.get("highway")
    usable = not _is_avoided(profile, tags)
    speeds, local, guessed = [0.0, 0.0], [False, False], [False, False]
    for side, is_open in enumerate(_open_directions(profile, tags)):
        if is_open and usable:
            speeds[side], local[side], guessed[side] = _travel(profile, tags, DIRECTIONS[side])
    limit = tags.get("maxspeed")
    readable = limit in (None, *tag_values.VARIABLE_LIMITS) or tag_values.speed_limit(limit)
    in_tunnel = tags.get("tunnel", "no") not in ("no", "building_passage")
    return WayRule(
        *(speeds[0], speeds[1], local[0], local[1], guessed[0], guessed[1]),
        dislike=prod(table.get(tags.get(key, ""), 1.0) for key, table in profile.dislikes.items()),
        duration=(ferry and tag_values.duration(tags.get("duration", ""))) or 0.0,
        delay=profile.delays["alternating"] if tags.get("oneway") == "alternating" else 0.0,
        roundabout=tags.get("junction") in ROUNDABOUTS,
        secluded=ferry or in_tunnel or highway in MOTORWAYS or tags.get("motorroad") == "yes",
        invalid_limit=not readable,
    )


def _is_avoided(profile: Profile, tags: Tags) -> bool:
    tolls = (tags.get(key) for key in (*(f"toll:{key}" for key in profile.access), "toll"))
    found = {
        "tolls": next(filter(None, tolls), "no") != "no",
        "ferries": tags.get("route") == "ferry",
        "motorways": tags.get("highway") in MOTORWAYS,
        "steps": tags.get("highway") == "steps",
    }
    return any(found[thing] for thing in profile.avoid)


def _open_directions(profile: Profile, tags: Tags) -> tuple[bool, bool]:
    oneway = next(filter(None, (tags.get(f"oneway:{key}") for key in profile.access)), None)
    if oneway is None and profile.is_vehicle:
        implied = tags.get("junction") in ROUNDABOUTS or tags.get("highway") == "motorway"
        oneway = tags.get("oneway", "yes" if implied else "no")
        if implied and oneway not in (*_AGAINST, *_NO, "reversible", "alternating"):
            oneway = "yes"
        if "bicycle" in profile.access and _has_contraflow(tags, oneway):
            oneway = "no"
    if oneway == "reversible":  # It depends on the hour, which we do not know.
        return False, False
    return oneway not in _AGAINST, oneway not in _YES


def _has_contraflow(tags: Tags, oneway: str) -> bool:
    contrary = (*_NO, *(_YES if oneway in _AGAINST else _AGAINST))
    lanes = (
        (tags.get(f"cycleway{side}", "no"), tags.get(f"cycleway{side}:oneway")) for side in _SIDES
    )
    return any(
        lane.startswith("opposite") or (lane not in ("no", "separate") and flow in contrary)
        for lane, flow in lanes
    )


def _travel(profile: Profile, tags: Tags, direction: str) -> tuple[float, bool, bool]:
    """The speed in one direction, whether it is destination-only, and whether it is a guess."""
    access, key = access_for(profile.access, tags, direction)
    highway = tags.get("highway", "")
    permitted = key not in ("", "access") and access is not None and access >= Access.DESTINATION
    if profile.mode == "walk" and access is None:
        permitted = _has_footway(tags)
    if profile.mode != "drive" and tags.get("motorroad") == "yes" and not permitted:
        access = Access.CLOSED

    guessed = False
    if tags.get("route") == "ferry":
        speed = profile.ferry_speed
        guessed = "duration" not in tags
    else:
        speed = profile.speeds.get(highway, profile.speeds_if_permitted.get(highway, 0) * permitted)
        if access == Access.PUSH or (not speed and highway in profile.push_on):
            can_walk = access_for(("foot", "access"), tags)[0] != Access.CLOSED or permitted
            speed = profile.pushing_speed * (can_walk and (speed > 0 or highway in profile.push_on))
        elif speed and profile.share_of_limit:
            limit = _speed_limit(tags, direction)
            guessed = limit is None
            speed = speed if limit is None else limit * profile.share_of_limit
    caps = (table.get(tags.get(key, ""), inf) for key, table in profile.top_speeds.items())
    speed = 0.0 if access == Access.CLOSED else min(speed, *caps, inf)
    return speed, access in (Access.PRIVATE, Access.DESTINATION), guessed


def _has_footway(tags: Tags) -> bool:
    """Whether the tags describe room for walkers on a way that is otherwise not theirs."""
    sidewalks = (tags.get(f"sidewalk{side}") for side in _SIDES)
    has_sidewalk = any(side in ("yes", "both", "left", "right") for side in sidewalks)
    return has_sidewalk or "segregated" in tags


def _speed_limit(tags: Tags, direction: str) -> float | None:
    keys = (f"maxspeed:{direction}", "maxspeed", *_IMPLIED_LIMITS)
    limit = next(filter(None, (tag_values.speed_limit(tags.get(key, "")) for key in keys)), None)
    if limit == inf:
        fast = tags.get("highway") in ("motorway", "trunk")
        return tag_values.MOTORWAY_WITHOUT_LIMIT if fast else None
    return limit

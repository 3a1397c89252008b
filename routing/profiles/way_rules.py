"""What a profile makes of the tags on a way."""

import re
from collections.abc import Callable
from math import prod
from typing import NamedTuple

import numpy as np

from routing.profiles import tag_values
from routing.profiles.access import ON_FOOT
from routing.profiles.conditions import Conditional, has_conditions, with_conditions
from routing.profiles.countries import country_at
from routing.profiles.hours import Clock, ComingYear
from routing.profiles.one_ways import ROUNDABOUTS, SIDES
from routing.profiles.profile import Profile
from routing.profiles.rule_arrays import as_arrays
from routing.profiles.sizes import has_unreadable_limit, size_keys
from routing.profiles.tag_values import DIRECTIONS, THINGS, lowered
from routing.profiles.travel import IMPLIED_LIMITS, MOTORWAYS, Travel, travel
from routing.profiles.way_classes import CLASS_KEYS, way_class
from routing.streets.signs import CARRIERS
from routing.streets.tags import Tags, TagTable
from routing.support.arrays import Floats


class WayRule(NamedTuple):
    """Speeds are km/h along the way's nodes and against them, and 0 where one may not go."""

    forward_speed: float
    backward_speed: float
    forward_local: bool  # Destination-only or private.
    backward_local: bool
    forward_guessed: bool
    backward_guessed: bool
    forward_ever: bool  # Open at some time.
    backward_ever: bool
    follows_the_clock: bool
    unreadable_conditions: int
    dislike: float
    duration: float  # Of the whole way, where stated; else 0.
    delay: float  # Spread over the whole way.
    roundabout: bool
    no_stopping: bool
    invalid_limit: bool
    invalid_size: bool


def way_rules(
    profile: Profile, ways: TagTable, lat: Floats, lon: Floats, clock: Clock | None = None
) -> WayRule:
    """The rule of each way, as a `WayRule` of arrays. `lat` and `lon` are of a point on each."""
    distinct, kinds = ways.kinds(way_keys(profile))
    cases = {(kind, ""): kind for kind in range(len(distinct))}
    varies = {*profile.open_in, *profile.closed_in}
    by_country = np.array([way_class(tags) in varies for tags in distinct], bool)
    for way in np.flatnonzero(by_country[kinds]).tolist():
        kinds[way] = cases.setdefault((kinds[way], country_at(lat[way], lon[way])), len(cases))
    clock = clock or ComingYear()
    rules = [
        _way_rule(profile, lowered(distinct[kind].items()), country, clock)
        for kind, country in cases
    ]
    return as_arrays(WayRule, rules, kinds)


def way_keys(profile: Profile) -> frozenset[str]:
    """Every key that a way's rule depends on."""
    travellers = [*profile.access, *profile.also_barred_by, *ON_FOOT]
    directed = [*travellers, "maxspeed", *(f"maxspeed:{key}" for key in profile.access)]
    changing = [
        "oneway",
        "toll",
        *directed,
        *(f"{key}:{direction}" for key in directed for direction in DIRECTIONS),
        *(f"{prefix}:{key}" for key in travellers for prefix in ("oneway", "toll")),
        *size_keys(profile),
    ]
    return with_conditions(changing) | {
        *CLASS_KEYS,
        *THINGS,
        *("junction", "tunnel", "layer", "level", "location", "indoor", "motorroad"),
        *("conveying", "segregated", "duration", "ferry", "bicycle", "hgv"),
        *IMPLIED_LIMITS,
        *(f"cycleway{side}{suffix}" for side in SIDES for suffix in ("", ":oneway")),
        *(f"sidewalk{side}" for side in SIDES),
        *(["incline"] if profile.steepest else []),
        *profile.top_speeds,
        *profile.dislikes,
        *profile.destination_only,
        *profile.passable,
    }


def _way_rule(profile: Profile, tags: Tags, country: str, clock: Clock) -> WayRule:
    kind, judges = way_class(tags), [_judge(profile, country, side) for side in range(2)]
    if has_conditions(tags):
        given = Conditional(tags, profile)
        forward, backward = (given.mostly(clock, judge, _leniency) for judge in judges)
        ever = [any(each.speed for each in given.possible(judge)) for judge in judges]
        follows_the_clock, unreadable = given.follows_the_clock, given.unreadable
    else:
        forward, backward = (judge(tags, tags) for judge in judges)
        ever, follows_the_clock, unreadable = [forward.speed > 0, backward.speed > 0], False, 0
    dislike = prod(table.get(tags.get(key, ""), 1.0) for key, table in profile.dislikes.items())
    limit = tags.get("maxspeed")
    readable = limit in (None, *tag_values.VARIABLE_LIMITS) or tag_values.speed_limit(limit)
    is_fast = kind in MOTORWAYS or tags.get("motorroad") == "yes"
    return WayRule(
        forward_speed=forward.speed,
        backward_speed=backward.speed,
        forward_local=forward.local,
        backward_local=backward.local,
        forward_guessed=forward.guessed,
        backward_guessed=backward.guessed,
        forward_ever=ever[0],
        backward_ever=ever[1],
        follows_the_clock=follows_the_clock,
        unreadable_conditions=unreadable,
        dislike=max(dislike, 1e-12),  # Or it would make nothing of a barred edge's inf.
        duration=(kind in CARRIERS and tag_values.duration(tags.get("duration", ""))) or 0.0,
        delay=profile.delays["alternating"] if tags.get("oneway") == "alternating" else 0.0,
        roundabout=tags.get("junction") in ROUNDABOUTS,
        no_stopping=kind in CARRIERS or is_fast or _is_off_the_ground(tags),
        invalid_limit=not readable,
        invalid_size=has_unreadable_limit(profile, tags),
    )


def _judge(profile: Profile, country: str, side: int) -> Callable[[Tags, Tags], Travel]:
    def judge(through: Tags, visitors: Tags) -> Travel:
        found = travel(profile, through, country, side)
        if found.speed or visitors == through:
            return found
        return travel(profile, visitors, country, side)._replace(local=True)

    return judge


def _leniency(found: Travel) -> tuple[bool, bool, float]:
    return found.speed > 0, not found.local, found.speed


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

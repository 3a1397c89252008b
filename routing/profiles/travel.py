"""Whether and how fast a traveller goes along a way in one direction, by its plain tags."""

from math import inf
from typing import NamedTuple

from routing.profiles import tag_values
from routing.profiles.access import ON_FOOT, RESTRICTED, Access, access_for, access_of
from routing.profiles.one_ways import SIDES, open_directions
from routing.profiles.profile import Profile
from routing.profiles.sizes import is_too_large
from routing.profiles.tag_values import DIRECTIONS, has_any
from routing.profiles.way_classes import way_class
from routing.streets.signs import CARRIERS
from routing.streets.tags import Tags

MOTORWAYS = ("motorway", "motorway_link")
IMPLIED_LIMITS = ("maxspeed:type", "zone:maxspeed", "source:maxspeed")


class Travel(NamedTuple):
    speed: float = 0.0
    local: bool = False
    guessed: bool = False


def travel(profile: Profile, tags: Tags, country: str, side: int) -> Travel:
    """As the traveller usually goes, or else pushing."""
    if _is_avoided(profile, tags) or is_too_large(profile, tags, DIRECTIONS[side]):
        return Travel()
    found = Travel()
    if open_directions(profile.access, profile.is_vehicle, tags)[side]:
        found = _riding(profile, tags, country, DIRECTIONS[side])
    if not found.speed:
        found = _pushing(profile, tags, country, side)
    caps = [table.get(tags.get(key, ""), inf) for key, table in profile.top_speeds.items()]
    if 0 < profile.steepest < tag_values.incline(tags.get("incline", "")):
        caps.append(0)
    if has_any(tags, profile.passable):
        caps = [cap for cap in caps if cap]
    local = found.local or has_any(tags, profile.destination_only)
    return found._replace(speed=min([found.speed, *caps]), local=local)


def _is_avoided(profile: Profile, tags: Tags) -> bool:
    tolls = (tags.get(key) for key in (*(f"toll:{key}" for key in profile.access), "toll"))
    found = {
        "tolls": next(filter(None, tolls), "no") != "no",
        "ferries": way_class(tags) in CARRIERS,
        "motorways": tags.get("highway") in MOTORWAYS,
        "steps": tags.get("highway") == "steps",
    }
    return any(found[thing] for thing in profile.avoid)


def _riding(profile: Profile, tags: Tags, country: str, direction: str) -> Travel:
    access, key = access_of(profile, tags, direction)
    if access in (Access.CLOSED, Access.PUSH):
        return Travel()
    kind, local = way_class(tags), access in RESTRICTED
    permitted = key not in ("", "access") and access is not None and access >= Access.DESTINATION
    if kind in CARRIERS:
        carries = key not in ("", "access") or _carries_by_default(profile, tags)
        is_guessed = tag_values.duration(tags.get("duration", "")) is None
        return Travel(profile.ferry_speed * carries, local, is_guessed)
    if not profile.is_vehicle and key in ("", "access"):
        permitted = _has_footway(tags)
    speed = _class_speed(profile, tags, country, permitted)
    if not (speed and profile.share_of_limit):
        return Travel(speed, local)
    limit = _speed_limit(profile, tags, direction)
    return Travel(speed if limit is None else limit * profile.share_of_limit, local, limit is None)


def _class_speed(profile: Profile, tags: Tags, country: str, permitted: bool) -> float:
    kind = way_class(tags)
    if permitted or country in profile.open_in.get(kind, ()):
        return profile.speeds.get(kind, profile.speeds_if_permitted.get(kind, 0))
    is_for_motors = tags.get("motorroad") == "yes" and not profile.is_motorised
    is_closed = is_for_motors or country in profile.closed_in.get(kind, ())
    return 0 if is_closed else profile.speeds.get(kind, 0)


def _pushing(profile: Profile, tags: Tags, country: str, side: int) -> Travel:
    """Whoever pushes a bike is a walker, unless bikes are banned by name."""
    access, key = access_of(profile, tags, DIRECTIONS[side])
    kind, must_push = way_class(tags), access == Access.PUSH
    is_a_way = kind in CARRIERS or _class_speed(profile, tags, country, permitted=True) > 0
    if not (kind in profile.push_on or (must_push and is_a_way)):
        return Travel()
    on_foot = access_for(ON_FOOT, tags, DIRECTIONS[side])[0]
    is_named = key == profile.access[0]
    if not open_directions(ON_FOOT, False, tags)[side] or (is_named and access == Access.CLOSED):
        return Travel()
    access = access if is_named else on_foot
    is_carried = kind in CARRIERS and profile.pushing_speed
    speed = profile.ferry_speed if is_carried else profile.pushing_speed
    return Travel(speed * (access != Access.CLOSED), access in RESTRICTED)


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


def _speed_limit(profile: Profile, tags: Tags, direction: str) -> float | None:
    """The lower of the limit for all and that for the traveller's group."""
    general = (f"maxspeed:{direction}", "maxspeed", *IMPLIED_LIMITS)
    own = (f"maxspeed:{key}{end}" for key in profile.access for end in (f":{direction}", ""))
    limits = (
        next(filter(None, (tag_values.speed_limit(tags.get(key, "")) for key in keys)), None)
        for keys in (general, own)
    )
    limit = min(filter(None, limits), default=None)
    if limit == inf:
        fast = tags.get("highway") in ("motorway", "trunk")
        return tag_values.MOTORWAY_WITHOUT_LIMIT if fast else None
    return limit

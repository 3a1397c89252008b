"""What a profile makes of the barriers, signals and access tags on nodes."""

from math import inf
from typing import NamedTuple

from routing.profiles.access import Access, access_for
from routing.profiles.profile import Profile
from routing.profiles.tag_values import DIRECTIONS, Tags, lowered

_OPEN_GATE_SECONDS = 5.0  # A gate that is tagged as open to a mode mostly stands open.


# On a node that is one of these, access tags describe that thing and not the way through it.
_THINGS = (
    "crossing",
    "railway",
    "public_transport",
    "amenity",
    "shop",
    "tourism",
    "leisure",
    "highway",
)
_PASSAGES = (
    "elevator",
    "parking_entrance",
    "ferry_terminal",
    "subway_entrance",
    "train_station_entrance",
)


class NodeRule(NamedTuple):
    """Seconds to pass a node along its way and against it. inf blocks."""

    forward_wait: float
    backward_wait: float
    local: bool


def node_marks(profile: Profile) -> tuple[str, ...]:
    """A node matters only if one of its tags begins so."""
    return ("barrier=", "highway=traffic_signals", *(f"{key}=" for key in profile.access))


def node_rule(profile: Profile, raw_tags: Tags) -> NodeRule | None:
    """None for a node that makes no difference."""
    tags = lowered(raw_tags.items())
    is_a_thing = any(tags[key] not in _PASSAGES for key in _THINGS if key in tags)
    is_beside_the_way = is_a_thing and tags.get("barrier", "no") in ("no", "kerb")
    wait, local = (0.0, False) if is_beside_the_way else _barrier(profile, tags)
    waits = [wait, wait]
    if tags.get("highway") == "traffic_signals":
        facing = tags.get("traffic_signals:direction", tags.get("direction"))
        for side, opposite in enumerate(reversed(DIRECTIONS)):
            waits[side] += profile.delays["signal"] * (facing != opposite)
    return NodeRule(waits[0], waits[1], local) if local or any(waits) else None


def _barrier(profile: Profile, tags: Tags) -> tuple[float, bool]:
    kinds = [kind.strip() for kind in tags.get("barrier", "no").split(";")]
    kind = max(kinds, key=lambda kind: profile.barriers.get(kind, profile.barriers["other"]))
    wait = profile.barriers.get(kind, profile.barriers["other"])
    access, key = access_for(profile.access, tags)
    flat = tags.get("kerb") in ("lowered", "flush", "no")
    if access is None and (tags.get("bollard") == "rising" or (kind == "kerb" and flat)):
        wait = 0.0
    # A bollard's `access=private` says who owns it, not that cars fit past it.
    opened = access == Access.OPEN or (access is not None and key != "access")
    if access == Access.CLOSED or (wait == inf and not opened):
        return inf, False
    if access == Access.OPEN and kind.endswith("gate"):
        wait = min(wait, _OPEN_GATE_SECONDS) if wait < inf else wait
    local = access in (Access.PRIVATE, Access.DESTINATION) or (
        tags.get("locked") == "yes" and kind != "no"
    )
    return (0.0 if wait == inf else wait), local

"""What a profile makes of the barriers, signals and access tags on nodes."""

from math import inf
from typing import NamedTuple

from routing.profiles.access import Access, access_for
from routing.profiles.profile import Profile
from routing.profiles.tag_values import DIRECTIONS, lowered
from routing.streets.tags import Tags

_OPEN_GATE_SECONDS = 5.0  # A gate that is tagged as open to a mode mostly stands open.
_TOO_NARROW_FOR_CARS = (
    "stile",
    "kissing_gate",
    "cycle_barrier",
    "turnstile",
    "full-height_turnstile",
    "horse_stile",
)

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


def node_marks(profile: Profile) -> dict[str, list[str] | None]:
    """A node matters only if it has one of these keys, with one of its values or with any."""
    return {"barrier": None, "highway": ["traffic_signals"], **dict.fromkeys(profile.access)}


def node_keys(profile: Profile) -> set[str]:
    """Every key that a node's rule depends on."""
    signals = ("direction", "traffic_signals:direction")
    return {*_THINGS, *signals, *profile.access, "barrier", "bollard", "kerb", "locked"}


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
    opened &= not (key == "access" and profile.is_motorised and kind in _TOO_NARROW_FOR_CARS)
    if access == Access.CLOSED or (wait == inf and not opened):
        return inf, False
    if access == Access.OPEN and kind.endswith("gate"):
        wait = min(wait, _OPEN_GATE_SECONDS) if wait < inf else wait
    local = access in (Access.PRIVATE, Access.DESTINATION) or (
        tags.get("locked") == "yes" and kind != "no"
    )
    return (0.0 if wait == inf else wait), local

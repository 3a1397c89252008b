"""What a profile makes of the barriers and signals on nodes."""

from math import inf
from typing import NamedTuple

from routing.profiles.access import Access, access_for
from routing.profiles.profile import Profile
from routing.profiles.tag_values import DIRECTIONS, Tags, lowered

NODE_MARKS = ("barrier", "traffic_signals")  # A node whose tags mention neither never matters.
_OPEN_GATE_SECONDS = 5.0  # A gate that is tagged as open to a mode mostly stands open.


class NodeRule(NamedTuple):
    """Seconds to pass a node along its way and against it. inf blocks."""

    forward_wait: float
    backward_wait: float
    local: bool


def node_rule(profile: Profile, raw_tags: Tags) -> NodeRule | None:
    """None for a node that makes no difference."""
    tags = lowered(raw_tags.items())
    wait, local = _barrier(profile, tags) if "barrier" in tags else (0.0, False)
    waits = [wait, wait]
    if tags.get("highway") == "traffic_signals":
        facing = tags.get("traffic_signals:direction", tags.get("direction"))
        for side, opposite in enumerate(reversed(DIRECTIONS)):
            waits[side] += profile.delays["signal"] * (facing != opposite)
    return NodeRule(waits[0], waits[1], local) if local or any(waits) else None


def _barrier(profile: Profile, tags: Tags) -> tuple[float, bool]:
    kind = tags["barrier"]
    wait = profile.barriers.get(kind, profile.barriers["other"])
    access, key = access_for(profile.access, tags)
    flat = tags.get("kerb") in ("lowered", "flush", "no") or tags.get("highway") == "crossing"
    if access is None and (tags.get("bollard") == "rising" or (kind == "kerb" and flat)):
        wait = 0.0
    # A bollard's `access=private` says who owns it, not that cars fit past it.
    opened = access == Access.OPEN or (access is not None and key != "access")
    if access == Access.CLOSED or (wait == inf and not opened):
        return inf, False
    if access == Access.OPEN and kind.endswith("gate"):
        wait = min(wait, _OPEN_GATE_SECONDS) if wait < inf else wait
    local = access in (Access.PRIVATE, Access.DESTINATION) or tags.get("locked") == "yes"
    return (0.0 if wait == inf else wait), local

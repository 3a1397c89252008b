"""What a profile makes of the barriers, signals and access tags on nodes."""

from functools import partial
from math import inf
from typing import NamedTuple

from routing.profiles.access import RESTRICTED, Access, access_of
from routing.profiles.conditions import Conditional, has_conditions, with_conditions
from routing.profiles.hours import Clock, ComingYear
from routing.profiles.profile import Profile
from routing.profiles.rule_arrays import as_arrays
from routing.profiles.sizes import amount, has_unreadable_limit, is_too_large, size_keys
from routing.profiles.tag_values import DIRECTIONS, THINGS, has_any, lowered
from routing.streets.tags import Tags, TagTable

SIGNPOSTED = ("mini_roundabout", "motorway_junction")  # Only directions look at these.

_LOWERED_KERB_METRES = 0.03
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
_THINGS = ("crossing", "railway", "public_transport", "highway", *THINGS)
_PASSAGES = (
    "elevator",
    "parking_entrance",
    "ferry_terminal",
    "subway_entrance",
    "train_station_entrance",
)


class NodeRule(NamedTuple):
    """Waits are the seconds to pass a node along its way and against it, while it is open."""

    forward_wait: float
    backward_wait: float
    blocks: bool
    local: bool
    blocks_crossing: bool  # It stops those who cross the road, and not those who go along it.
    follows_the_clock: bool = False
    unreadable_conditions: int = 0
    invalid_size: bool = False


def node_marks(profile: Profile) -> dict[str, list[str] | None]:
    """A node matters only if it has one of these keys, with one of its values or with any."""
    kerbs = ["kerb:height"] * ("kerb" in profile.blocked_at)
    keys = with_conditions(_changing_keys(profile)) - {"opening_hours", "width", "opening"}
    marks: dict[str, list[str] | None] = {**profile.blocked_at}
    marks["highway"] = ["traffic_signals", *SIGNPOSTED, *profile.blocked_at.get("highway", [])]
    return marks | dict.fromkeys(["barrier", *kerbs, *keys])


def _changing_keys(profile: Profile) -> set[str]:
    return {*profile.access, *profile.also_barred_by, *size_keys(profile), "locked"}


def node_rules(profile: Profile, nodes: TagTable, clock: Clock | None = None) -> NodeRule:
    """The rule of each node, as a `NodeRule` of arrays."""
    signals = ("direction", "traffic_signals:direction")
    fixed = (*_THINGS, *signals, "barrier", "bollard", "kerb", "kerb:height")
    keys = {*with_conditions(_changing_keys(profile)), *fixed, *profile.blocked_at}
    distinct, kind = nodes.kinds({*keys, *profile.passable})
    clock = clock or ComingYear()
    rules = [_node_rule(profile, lowered(tags.items()), clock) for tags in distinct]
    return as_arrays(NodeRule, rules, kind)


def _node_rule(profile: Profile, tags: Tags, clock: Clock) -> NodeRule:
    judge = partial(_judged, profile)
    rule = judge(tags, tags)
    if has_conditions(tags):
        given = Conditional(tags, profile)
        rule = given.mostly(clock, judge, lambda rule: (not rule.blocks, not rule.local))
        best = min(given.possible(judge), key=lambda rule: rule.blocks)
        rule = (best if rule.blocks else rule)._replace(
            blocks=rule.blocks,
            follows_the_clock=given.follows_the_clock and not (best.blocks or _is_a_thing(tags)),
            unreadable_conditions=given.unreadable,
        )
    return rule._replace(invalid_size=has_unreadable_limit(profile, tags))


def _judged(profile: Profile, through: Tags, visitors: Tags) -> NodeRule:
    rule = _plain_rule(profile, through)
    if rule.blocks and visitors != through:
        return _plain_rule(profile, visitors)._replace(local=True)
    return rule


def _is_a_thing(tags: Tags) -> bool:
    is_named = any(tags[key] not in _PASSAGES for key in _THINGS if key in tags)
    return is_named and tags.get("barrier", "no") in ("no", "kerb")


def _plain_rule(profile: Profile, tags: Tags) -> NodeRule:
    if "kerb" not in tags and (height := tags.get("kerb:height")):
        is_low = (amount(height, "height") or 0) <= _LOWERED_KERB_METRES
        tags = {**tags, "kerb": "lowered" if is_low else "raised"}
    is_a_thing, is_passable = _is_a_thing(tags), has_any(tags, profile.passable)
    wait, local = (0.0, False) if is_a_thing else _barrier(profile, tags, is_passable)
    is_an_obstacle = has_any(tags, profile.blocked_at) and not is_passable
    is_a_crossing = "crossing" in tags or tags.get("highway") == "crossing"
    is_in_the_way = not is_a_thing or tags.get("highway") == "steps"
    blocks = wait == inf or is_too_large(profile, tags) or (is_an_obstacle and is_in_the_way)
    waits = [0.0 if blocks else wait] * 2
    if tags.get("highway") == "traffic_signals":
        facing = tags.get("traffic_signals:direction", tags.get("direction"))
        for side, opposite in enumerate(reversed(DIRECTIONS)):
            waits[side] += profile.delays["signal"] * (facing != opposite)
    return NodeRule(waits[0], waits[1], blocks, local, is_an_obstacle and is_a_crossing)


def _barrier(profile: Profile, tags: Tags, is_passable: bool) -> tuple[float, bool]:
    kinds = [kind.strip() for kind in tags.get("barrier", "no").split(";")]
    kind = max(kinds, key=lambda kind: profile.barriers.get(kind, profile.barriers["other"]))
    wait = profile.barriers.get(kind, profile.barriers["other"])
    access, key = access_of(profile, tags)
    flat = tags.get("kerb") in ("lowered", "flush", "no")
    gives_way = tags.get("bollard") == "rising" or (kind == "kerb" and flat)
    if gives_way and (access is None or profile.passable):
        wait = 0.0
    if is_passable and wait == inf:
        wait = 0.0
    # A bollard's `access=private` says who owns it, not that cars fit past it.
    opened = access == Access.OPEN or (access is not None and key != "access")
    opened &= not (key == "access" and profile.is_motorised and kind in _TOO_NARROW_FOR_CARS)
    opened &= not profile.passable  # Then only those tags say that the traveller fits.
    if access == Access.CLOSED or (wait == inf and not opened):
        return inf, False
    if access == Access.OPEN and kind.endswith("gate"):
        wait = min(wait, _OPEN_GATE_SECONDS) if wait < inf else wait
    is_locked = tags.get("locked") == "yes" and kind != "no"
    local = access in RESTRICTED or is_locked
    return (0.0 if wait == inf else wait), local

"""Which way a traveller may go along a way."""

from collections.abc import Sequence

from routing.profiles.access import Access, access_for
from routing.profiles.tag_values import DIRECTIONS
from routing.streets.tags import Tags

ROUNDABOUTS = ("roundabout", "circular")
SIDES = ("", ":left", ":right", ":both")

_YES, _AGAINST, _NO = ("yes", "true", "1"), ("-1", "reverse"), ("no", "false", "0")


def open_directions(keys: Sequence[str], is_vehicle: bool, tags: Tags) -> tuple[bool, bool]:
    """Along its nodes, and against them. `keys` are the traveller's access keys."""
    oneway = next(filter(None, (tags.get(f"oneway:{key}") for key in keys)), None)
    conveying = tags.get("conveying", "no")
    if oneway is None and conveying in DIRECTIONS:
        oneway = "yes" if conveying == "forward" else "-1"
    elif oneway is None and is_vehicle:
        oneway = _for_vehicles(keys, tags)
    elif oneway is None and conveying == "yes":
        oneway = tags.get("oneway")
    if oneway == "reversible":  # It depends on the hour, which we do not know.
        return False, False
    return oneway not in _AGAINST, oneway not in _YES


def _for_vehicles(keys: Sequence[str], tags: Tags) -> str:
    implied = tags.get("junction") in ROUNDABOUTS or tags.get("highway") == "motorway"
    oneway = tags.get("oneway", "")
    if implied and oneway not in (*_AGAINST, *_NO, "reversible", "alternating"):
        oneway = "yes"
    contrary = "forward" if oneway in _AGAINST else "backward"
    is_excepted = access_for([f"{keys[0]}:{contrary}"], tags)[0] == Access.OPEN
    return "no" if is_excepted or ("bicycle" in keys and _has_contraflow(tags, oneway)) else oneway


def _has_contraflow(tags: Tags, oneway: str) -> bool:
    contrary = (*_NO, *(_YES if oneway in _AGAINST else _AGAINST))
    lanes = (
        (tags.get(f"cycleway{side}", "no"), tags.get(f"cycleway{side}:oneway")) for side in SIDES
    )
    return any(
        lane.startswith("opposite") or (lane not in ("no", "separate") and flow in contrary)
        for lane, flow in lanes
    )

"""What kind of way a set of tags describes. Mostly that is its `highway` tag."""

from routing.streets.signs import CARRIERS
from routing.streets.tags import Tags

# The class that each tag gives a way that has no `highway`.
OTHER_WAYS = {
    **{("route", kind): kind for kind in CARRIERS},
    **{("man_made", kind): kind for kind in ("pier", "quay", "breakwater", "groyne", "dyke")},
    ("railway", "platform"): "platform",
    ("public_transport", "platform"): "platform",
    ("leisure", "slipway"): "slipway",
    ("leisure", "track"): "sports_track",
}
CLASS_KEYS = ("highway", *dict.fromkeys(key for key, _ in OTHER_WAYS))
WAY_MARKS = {
    key: None if key == "highway" else [value for other, value in OTHER_WAYS if other == key]
    for key in CLASS_KEYS
}

_AREAS_IF_CLOSED = ("pier", "platform", "quay", "breakwater")


def way_class(tags: Tags) -> str:
    """Empty for what nobody travels on."""
    if tags.get("route") in CARRIERS:
        return tags["route"]
    if "highway" in tags:
        return tags["highway"]
    kinds = (kind for (key, value), kind in OTHER_WAYS.items() if tags.get(key) == value)
    return next(kinds, "")


def is_area(tags: Tags) -> bool:
    """Whether a closed way is a surface to cross, as against a ring to go round."""
    return tags["area"] == "yes" if "area" in tags else way_class(tags) in _AREAS_IF_CLOSED


def is_a_road(tags: Tags) -> bool:
    """As against a path, which may cross one."""
    return way_class(tags) not in ("footway", "path", "cycleway", "crossing", "steps", "bridleway")

"""Limits on the height, width, length and weight of a vehicle."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from math import inf

from routing.profiles.profile import Profile
from routing.profiles.tag_values import DIRECTIONS
from routing.streets.tags import Tags

_LIMITS = {
    "height": ("maxheight",),
    "width": ("maxwidth",),
    "length": ("maxlength",),
    "tonnes": ("maxweight", "maxweightrating", "maxgcweight"),
    "axle_tonnes": ("maxaxleload",),
}
_FOOT, _INCH, _POUND = 0.3048, 0.0254, 0.00045359237
_METRES = {
    **dict.fromkeys(("", "m", "meter", "meters", "metre", "metres"), 1.0),
    **dict.fromkeys(("ft", "feet", "foot", "'"), _FOOT),
    **dict.fromkeys(("in", "inch", "inches", '"'), _INCH),
    **{"mm": 0.001, "cm": 0.01, "km": 1000.0, "yd": 3 * _FOOT, "mi": 1609.344, "nmi": 1852.0},
}
_TONNES = {
    **dict.fromkeys(("", "t", "tonne", "tonnes"), 1.0),
    **dict.fromkeys(("st", "ton", "tons"), 2000 * _POUND),  # The least that a ton may be.
    **dict.fromkeys(("lb", "lbs"), _POUND),
    **{"kg": 0.001, "lt": 2240 * _POUND, "cwt": 112 * _POUND},
}
_MARKS = str.maketrans("\u2032\u2019\u00b4\u2033\u201d", "'''\"\"")
_QUANTITY = re.compile(r"""(\d{1,9}(?:\.\d+)?|\.\d+) ?([a-z]*|['"])\.?""")
_FEET_AND_INCHES = re.compile(
    r"""(\d\d?) ?(?:ft|feet|['"]) ?-?(\d\d?(?:\.\d+)?) ?(?:in\w*|['"])?"""
)
_NO_LIMIT = ("none", "no", "default", "unsigned", "no_sign", "no_indications", "unlimited")

# No sign says more. A height of 350 is in some other unit, or a slip.
_HIGHEST_LIMIT = {"height": 100, "width": 100, "length": 1000, "tonnes": 1000, "axle_tonnes": 1000}

# Metres, for what is known to be low but has no figure.
_BELOW_DEFAULT, _HEIGHT_RESTRICTOR = 3.0, 2.2


@lru_cache(maxsize=4096)
def amount(text: str, size: str) -> float | None:
    """In metres or tonnes, as the size needs; inf for no limit; None if it cannot be read."""
    text = text.strip().lower().translate(_MARKS).replace("''", '"')
    is_weight = "tonnes" in size
    if is_weight and re.search("lb|kg", text):
        text = re.sub(r"[ ,.](?=\d{3}(?!\d))", "", text)
    text = text.replace(",", ".")
    units = _TONNES if is_weight else _METRES
    if not is_weight and (parts := _FEET_AND_INCHES.fullmatch(text)):
        return int(parts[1]) * _FOOT + float(parts[2]) * _INCH
    if (parts := _QUANTITY.fullmatch(text)) and parts[2] in units:
        is_kilograms = is_weight and not parts[2] and float(parts[1]) >= 1000
        return float(parts[1]) * units["kg" if is_kilograms else parts[2]] or None
    if text == "below_default" and size == "height":
        return _BELOW_DEFAULT
    return inf if text in _NO_LIMIT else None


def size_limit(text: str, size: str) -> float | None:
    """As `amount`, if a sign could say so much."""
    limit = amount(text, size)
    return None if limit and _HIGHEST_LIMIT[size] < limit < inf else limit


def size_of(profile: Profile, size: str) -> float:
    """0 where the profile gives none."""
    given = profile.vehicle.get(size, 0.0)
    return min(given, profile.vehicle.get("tonnes", inf)) if size == "axle_tonnes" else given


def size_keys(profile: Profile) -> set[str]:
    groups = (*_signed_for(profile), ":physical", ":lanes")
    directions = ("", *(f":{direction}" for direction in DIRECTIONS))
    return {
        key + group + direction
        for size in profile.vehicle
        for key in _LIMITS[size]
        for group in groups
        for direction in directions
    } | set(_gaps(profile))


def _signed_for(profile: Profile) -> tuple[str, ...]:
    own, *others = profile.access
    return *(f":{key}" for key in (own, *profile.also_barred_by[:1], *others)), ":legal", ""


def _gaps(profile: Profile) -> tuple[str, ...]:
    """A road's width is often a lane's or a guess, so it binds no motor vehicle."""
    return ("width", "opening") if "width" in profile.vehicle and not profile.is_motorised else ()


def is_too_large(profile: Profile, tags: Tags, direction: str = "") -> bool:
    limits = _limits(profile, tags, direction)
    return any(size_of(profile, size) > limit + 1e-9 for size, limit in limits if limit)


def has_unreadable_limit(profile: Profile, tags: Tags) -> bool:
    return any(limit is None for side in DIRECTIONS for _, limit in _limits(profile, tags, side))


def _limits(profile: Profile, tags: Tags, direction: str) -> list[tuple[str, float | None]]:
    """A sign for the traveller's own group replaces the general one. What is physical stays."""
    found = [("width", amount(tags[key], "width") or inf) for key in _gaps(profile) if key in tags]
    signs = list(_signs(profile, tags, direction))
    is_known = any(size == "height" and (limit or inf) < inf for size, limit in signs)
    if tags.get("barrier") == "height_restrictor" and not is_known:
        found.append(("height", _HEIGHT_RESTRICTOR))
    return [*found, *signs]


def _signs(profile: Profile, tags: Tags, direction: str) -> Iterator[tuple[str, float | None]]:
    if not any(key.startswith("max") and not key.startswith("maxspeed") for key in tags):
        return
    for size in profile.vehicle:
        for key, groups in product(
            _LIMITS[size], (_signed_for(profile), [":physical"], [":lanes"])
        ):
            names = (key + group + end for group in groups for end in (f":{direction}", ""))
            if text := next(filter(None, map(tags.get, names)), None):
                limits = [size_limit(part or "none", size) for part in re.split("[;|]", text)]
                best_lane = max(limit or inf for limit in limits)
                yield from ((size, limit) for limit in ([best_lane] if "|" in text else limits))

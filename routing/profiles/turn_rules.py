"""What a profile makes of the tags on a turn restriction."""

import re
from collections.abc import Callable
from functools import partial

from routing.profiles.conditions import Conditional
from routing.profiles.hours import Clock, readable_hours
from routing.profiles.profile import Profile
from routing.profiles.tag_values import lowered
from routing.streets.tags import Tags

_OLD_TIMES = ("day_on", "day_off", "hour_on", "hour_off")


class TurnRule:
    """A value is such as "no_left_turn"; None where nothing binds; empty where none is named."""

    def __init__(self, tags: Tags, profile: Profile) -> None:
        keys = ("restriction", "type", "except", *_OLD_TIMES)
        self.tags = lowered(tag for tag in tags.items() if tag[0].startswith(keys))
        self.conditional = Conditional(_modernised(self.tags), profile)
        self._judge: Callable[[Tags, Tags], str | None] = partial(_value_for, profile)

    @property
    def values(self) -> list[str]:
        """All that bind at some time."""
        return sorted({v for v in self.conditional.possible(self._judge) if v is not None})

    def value(self, clock: Clock) -> str | None:
        return self.conditional.mostly(clock, self._judge, _leniency)


def _leniency(value: str | None) -> tuple[bool, str]:
    return not value, value or ""


def _modernised(tags: Tags) -> Tags:
    if "restriction" not in tags or tags.keys().isdisjoint(_OLD_TIMES):
        return tags
    day_on, day_off, hour_on, hour_off = (tags.get(key, "") for key in _OLD_TIMES)
    spans = zip(hour_on.split(";"), hour_off.split(";"), strict=False)
    hours = ",".join(f"{start}-{end}" for start, end in spans if start)
    days = "-".join(filter(None, (day_on, day_off)))
    if readable_hours(f"{days} {hours}".strip()) is None:
        return tags
    timed = f"{tags['restriction']} @ ({days} {hours})"
    return {**tags, "restriction": "none", "restriction:conditional": timed}


def _value_for(profile: Profile, tags: Tags, _visitors: Tags) -> str | None:
    """The graph does not know where a trip is bound, so visitors obey what all do."""
    vehicles = [key for key in profile.access if key != "access"]
    own = next(filter(None, (tags.get(f"restriction:{key}") for key in vehicles)), None)
    excepted = {word.strip() for word in tags.get("except", "").split(";")}
    for_others = tags.get("type", "").partition(":")[2] not in ("", *vehicles)
    if not excepted.isdisjoint(vehicles) or (for_others and not own):
        return None
    value = own or tags.get("restriction")
    if value is None:
        return None if any(key.startswith("restriction:") for key in tags) else ""
    value = re.sub(r"[-\s]+", "_", value)
    return None if value.endswith("_on_red") or value == "none" else value

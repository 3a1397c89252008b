"""What OpenStreetMap's access tags say of a way or a node."""

import re
from collections.abc import Sequence
from enum import IntEnum

from routing.profiles.profile import Profile
from routing.streets.tags import Tags

ON_FOOT = ("foot", "access")


class Access(IntEnum):
    CLOSED = 0
    PRIVATE = 1
    DESTINATION = 2
    PUSH = 3
    OPEN = 4


RESTRICTED = (Access.PRIVATE, Access.DESTINATION)  # To the trips that start or end there.

_ACCESS_WORDS = {
    Access.OPEN: (
        "yes true 1 allowed permissive tolerated designated official public toll discouraged avoid "
        "optional_sidepath shared lane track opposite sidewalk crossing bridge"
    ),
    Access.PUSH: "dismount",
    Access.DESTINATION: "destination local",
    Access.PRIVATE: (
        "private delivery customers customer permit license residents resident restricted "
        "employees staff students members guests visitors hotel service"
    ),
}
_ACCESS = {word: access for access, words in _ACCESS_WORDS.items() for word in words.split()}
_SAYS_NOTHING = ("", "unknown", "unspecified", "undefined", "fixme", "?")


def names_visitors(text: str) -> bool:
    """Whether a condition is about those who have business there, such as `delivery`."""
    kinds = (_ACCESS.get(word.strip()) for word in re.split("[;,]", text))
    return any(kind in RESTRICTED for kind in kinds)


def access_of(profile: Profile, tags: Tags, direction: str = "") -> tuple[Access | None, str]:
    """As `access_for`, with the bans on other groups that the traveller shares."""
    access, key = access_for(profile.access, tags, direction)
    if key != profile.access[0]:
        for group in profile.also_barred_by:
            theirs = access_for([group], tags, direction)[0]
            if theirs is not None and theirs < (Access.OPEN if access is None else access):
                access, key = theirs, "access"
    return access, key


def access_for(keys: Sequence[str], tags: Tags, direction: str = "") -> tuple[Access | None, str]:
    """What the most specific access tag says, and its key. Of a list, the most lenient counts.

    Any other word, such as `no`, `bus` or `emergency_vehicle`, closes a way unless it is the
    traveller's own name.
    """
    for key in keys:
        for value in (tags.get(f"{key}:{direction}"), tags.get(key)):
            words = {word.strip() for word in (value or "").split(";")}.difference(_SAYS_NOTHING)
            if own := next((name for name in keys if name in words), None):
                return Access.OPEN, own
            if words:
                return max(_ACCESS.get(word, Access.CLOSED) for word in words), key
    return None, ""

"""What OpenStreetMap's access tags say of a way or a node."""

from collections.abc import Sequence
from enum import IntEnum

from routing.streets.tags import Tags

ON_FOOT = ("foot", "access")


class Access(IntEnum):
    CLOSED = 0
    PRIVATE = 1
    DESTINATION = 2
    PUSH = 3
    OPEN = 4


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

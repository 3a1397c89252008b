"""What OpenStreetMap's access tags say of a way or a node."""

from collections.abc import Iterable
from enum import IntEnum

from routing.profiles.tag_values import Tags


class Access(IntEnum):
    CLOSED = 0
    PRIVATE = 1
    DESTINATION = 2
    PUSH = 3
    OPEN = 4


_ACCESS_WORDS = {
    Access.OPEN: "yes permissive designated official public discouraged optional_sidepath",
    Access.PUSH: "dismount",
    Access.DESTINATION: "destination",
    Access.PRIVATE: "private delivery customers permit residents restricted",
    Access.CLOSED: "no agricultural forestry emergency psv bus taxi military use_sidepath",
}
_ACCESS = {word: access for access, words in _ACCESS_WORDS.items() for word in words.split()}


def access_for(keys: Iterable[str], tags: Tags, direction: str = "") -> tuple[Access | None, str]:
    """What the most specific access tag says, and its key. Of a list, the most lenient counts."""
    for key in keys:
        for value in (tags.get(f"{key}:{direction}"), tags.get(key)):
            words = (word.strip() for word in (value or "").split(";"))
            if known := [_ACCESS[word] for word in words if word in _ACCESS]:
                return max(known), key
    return None, ""

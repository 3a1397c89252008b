"""Maneuvers in words."""

from routing.streets.network import Network
from routing.support import wording
from routing.trips import maneuvers as kinds
from routing.trips.maneuvers import SHARP, SLIGHT

# The instruction, and the `maneuver`, `direction`, `name` and `exit` of a step.
Told = tuple[str, str, str, str, int | None]


def phrase(preposition: str, name: str) -> str:
    return f" {preposition} {name}" if name else ""


def turn_direction(angle: int) -> str:
    degree = "slight " if abs(angle) <= SLIGHT else "sharp " if abs(angle) > SHARP else ""
    return degree + ("right" if angle > 0 else "left")


class Instructor:
    """Tells the maneuvers of one leg, given its edges, in their order."""

    def __init__(self, net: Network, edges: list[int]) -> None:
        self._layout, self._signs, self._edges = net.layout, net.topology.lookups.signs, edges
        self._name = self._signs.names[edges[0]]

    def depart(self, compass: str) -> Told:
        return f"Head {compass}{phrase('on', self._name)}", "depart", compass, self._name, None

    def tell(self, at: int, kind: int, onto: int, angle: int, exit: int) -> Told:
        name, side = self._signs.names[self._edges[onto]], "right" if angle > 0 else "left"
        where = phrase("to stay on" if name == self._name else "onto", name)
        self._name, where = name, "" if self._is_nameless_ramp(onto) else where
        match kind:
            case kinds.TURN:
                direction = turn_direction(angle)
                words = f"Turn {direction.replace('slight', 'slightly')}"
                return f"{words}{where or self._towards(onto)}", "turn", direction, name, None
            case kinds.ROUNDABOUT if exit:
                words = f"At the roundabout, take the {wording.ordinal(exit)} exit"
                return (
                    words + (phrase("onto", name) if where else self._towards(onto)),
                    "roundabout",
                    "",
                    name,
                    exit,
                )
            case kinds.ROUNDABOUT:
                return "Enter the roundabout", "roundabout", "", name, None
            case kinds.CONTINUE if self._signs.is_on_ramp(self._edges[at - 1], self._edges[at]):
                return (
                    f"Take the ramp{where}{self._towards(onto)}",
                    "continue",
                    "straight",
                    name,
                    None,
                )
            case kinds.CONTINUE:
                words = f"Continue{where or ' straight' + self._towards(onto)}"
                return words, "continue", "straight", name, None
            case kinds.KEEP:
                number = phrase("at exit", self._exit_number(at)) if self._is_link(at) else ""
                return f"Keep {side}{number}{where}{self._towards(onto)}", "keep", side, name, None
            case kinds.EXIT:
                which = f"exit {number}" if (number := self._exit_number(at)) else "the exit"
                words = f"Take {which} on the {side}{self._towards(onto) or where}"
                return words, "exit", side, name, None
            case kinds.MERGE:
                return f"Merge{phrase('onto', name)}", "merge", "straight", name, None
            case kinds.U_TURN:
                return f"Make a U-turn{phrase('on', name)}", "u-turn", "", name, None
            case kinds.ZIGZAG:
                words = f"Turn {side}, then at once {'left' if angle > 0 else 'right'}{where}"
                return words, "turn", side, name, None
            case kinds.BOARD:
                words = f"Take the {self._highway(at).replace('_', ' ')}"
                return f"{words} ({name})" if name else words, "ferry", "", name, None
        words = f"Leave the {self._highway(at - 1).replace('_', ' ')}{phrase('onto', name)}"
        return words, "continue", "", name, None

    def _highway(self, stretch: int) -> str:
        return str(self._layout.streets.highway[self._layout.edges.street[self._edges[stretch]]])

    def _is_link(self, stretch: int) -> bool:
        return bool(self._signs.is_link[self._edges[stretch]])

    def _is_nameless_ramp(self, stretch: int) -> bool:
        """It may have a number, but that is of the road that it leaves or joins."""
        return self._is_link(stretch) and not self._signs.name[self._edges[stretch]]

    def _exit_number(self, stretch: int) -> str:
        return self._signs.exit_numbers.get(int(self._layout.tail[self._edges[stretch]]), "")

    def _towards(self, start: int) -> str:
        """What the sign says or, for a ramp with no sign and no name, the road that it leads to."""
        if signed := self._signs.destinations[self._edges[start]]:
            return phrase("towards", signed)
        for stretch in range(start, len(self._edges)):
            if not self._is_nameless_ramp(stretch):
                return phrase("towards", self._signs.names[self._edges[stretch]]) * (
                    stretch > start
                )
        return ""

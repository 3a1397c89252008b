"""The last steps that every source shares on the way to a `Network`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from itertools import chain

import numpy as np

from routing.profiles.profile import Profile
from routing.profiles.tag_values import Tags
from routing.profiles.way_classes import way_class
from routing.profiles.way_rules import WayRule
from routing.sources.traffic_side import drives_on_left
from routing.streets.layout import Edges, Layout, Streets, TurnRules
from routing.streets.network import About, Network, Traveller
from routing.streets.topology import Topology
from routing.support import checks
from routing.support.arrays import Array, Bools, Floats, Ints, offsets
from routing.support.errors import BadInput

_ALIASES = frozenset(("name:en", "int_name", "alt_name", "official_name", "short_name"))


@dataclass(frozen=True)
class Recipe:
    """The options that say how streets become a network."""

    profile: Profile
    turns: bool = True
    traffic_side: str | None = None

    def __post_init__(self) -> None:
        checks.flag(self.turns, "turns")
        if self.traffic_side is not None:
            checks.one_of(self.traffic_side, "traffic_side", ("left", "right"))

    @property
    def has_turn_rules(self) -> bool:
        return self.turns and (self.profile.is_vehicle or any(self.profile.delays.values()))

    @property
    def traveller(self) -> Traveller:
        names = (field.name for field in fields(Traveller))
        return Traveller(*(getattr(self.profile, name) for name in names))

    def no_streets(self, name: str, hint: str = "") -> BadInput:
        return BadInput(f"{name} has no streets for mode {self.profile.mode!r}{hint}")

    def network(self, layout: Layout, about: About, bans: Sequence[Sequence[int]] = ()) -> Network:
        rules = None
        if self.has_turn_rules:
            delays, side = self.profile.delays, self.traffic_side
            rules = TurnRules(
                near_side=delays["near_side_turn"],
                across_traffic=delays["turn_across_traffic"],
                u_turn=delays["u_turn"],
                left_hand_traffic=drives_on_left(layout) if side is None else side == "left",
                ban_first=offsets(np.array([len(ban) for ban in bans], np.int64)),
                ban_edges=np.fromiter(chain.from_iterable(bans), np.int64),
            )
        return Network(layout, about, Topology(layout, rules, plain=not self.turns))


def streets_of(ends: Ints, osmid: Ints, tags: Sequence[Tags], way: Ints, rule: WayRule) -> Streets:
    """`osmid`, `tags` and `rule` describe ways, and `way` says which each street is part of."""
    return Streets(
        start=ends[:, 0].copy(),
        end=ends[:, 1].copy(),
        osmid=osmid[way],
        name=_texts(t.get("name", "") for t in tags)[way],
        ref=_texts(t.get("ref", "") for t in tags)[way],
        aliases=_texts(map(_aliases, tags))[way],
        highway=_texts(map(way_class, tags))[way],
        roundabout=np.asarray(rule.roundabout)[way],
        secluded=np.asarray(rule.secluded)[way],
    )


def _aliases(tags: Tags) -> str:
    if _ALIASES.isdisjoint(tags):
        return ""
    return ";".join(tags[key] for key in sorted(_ALIASES & tags.keys()))


def _texts(texts: Iterable[str]) -> Array:
    return np.fromiter(texts, object)


def both_ways(forward: object, backward: object, way: Ints) -> Array:
    """A row per street, of its way's values along the shape and against it."""
    return np.column_stack([np.asarray(forward), np.asarray(backward)])[way]


def edges_of(
    ends: Ints,
    is_open: Bools,
    *,
    length: Floats,
    time: Floats,
    dislike: Floats,
    wait: Floats,
    destination_only: Bools,
    speed_guessed: Bools,
    extra: dict[str, Floats] | None = None,
) -> Edges:
    """Every array has a row per street, and one column for both directions or one for each."""
    street, against = np.nonzero(is_open)
    # By head, which makes the vertices of a graph with turn rules follow the junctions' order.
    order = np.argsort(ends[street, 1 - against], kind="stable")
    street, against = street[order], against[order]

    def per_edge(values: Array) -> Array:
        return np.broadcast_to(values.reshape(len(ends), -1), ends.shape)[street, against]

    return Edges(
        street=street,
        reversed=against.astype(bool),
        length=per_edge(length),
        time=per_edge(time),
        preferred=per_edge(time) * per_edge(dislike),
        wait=per_edge(wait),
        destination_only=per_edge(destination_only),
        speed_guessed=per_edge(speed_guessed),
        closed=np.zeros(len(street), bool),
        extra={name: per_edge(values) for name, values in (extra or {}).items()},
    )


def seconds(metres: Floats, speed: Floats) -> Floats:
    """Speeds are km/h. Where one is 0 the time is of no use, as there is no edge."""
    return np.asarray(3.6 * metres / np.where(speed > 0, speed, 1.0))

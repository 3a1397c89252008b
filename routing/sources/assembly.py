"""The last steps that every source shares on the way to a `Network`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from routing.profiles.profile import Profile
from routing.profiles.way_classes import CLASS_KEYS, way_class
from routing.profiles.way_rules import WayRule
from routing.sources.hills import levelling
from routing.sources.hills.gradients import on_hills
from routing.sources.traffic_side import drives_on_left
from routing.streets.about import About
from routing.streets.edge_values import EdgeValues
from routing.streets.layout import Edges, Layout, Streets
from routing.streets.network import Network
from routing.streets.restrictions import Restriction, Restrictions, TurnRules
from routing.streets.tags import Tags, TagTable
from routing.streets.topology import Topology
from routing.support import checks
from routing.support.arrays import Array, Bools, Floats, Ints
from routing.support.errors import BadInput
from routing.support.groups import Groups

_FASTEST_FERRY = 90.0  # km/h. A duration that implies more is a slip, such as 0:02 for two hours.
_ALIASES = frozenset(("name:en", "int_name", "alt_name", "official_name", "short_name"))


@dataclass(frozen=True)
class BuildOptions:
    """The options that say how streets become a network."""

    profile: Profile
    turns: bool = True
    traffic_side: str | None = None
    elevation: Any = None  # Rasters; or False, to leave out the source's own heights.

    def __post_init__(self) -> None:
        checks.flag(self.turns, "turns")
        if self.traffic_side is not None:
            checks.one_of(self.traffic_side, "traffic_side", ("left", "right"))
        _ = self.rasters  # A slip in a name shows before the long work.

    @cached_property
    def rasters(self) -> list[Path]:
        if self.elevation is None or self.elevation is False:
            return []
        from routing.sources.hills.rasters import raster_files

        return raster_files(self.elevation)

    @property
    def has_turn_rules(self) -> bool:
        return self.turns and (self.profile.is_vehicle or any(self.profile.delays.values()))

    def no_streets(self, name: str, hint: str = "") -> BadInput:
        return BadInput(f"{name} has no streets for mode {self.profile.mode!r}{hint}")

    def network(
        self,
        layout: Layout,
        values: EdgeValues,
        about: About,
        restrictions: Sequence[Restriction] = (),
        junction_heights: Floats | None = None,
    ) -> Network:
        heights = None
        if self.rasters:
            heights = levelling.from_rasters(layout, self.rasters)
        elif junction_heights is not None and self.elevation is None:
            heights = levelling.from_junctions(layout, junction_heights)
        if heights is not None:
            layout, values = on_hills(layout, values, heights, self.profile)
            unknown = {"streets_without_heights": levelling.unknown_streets(heights)}
            about = replace(about, counts=about.counts | unknown)
        rules = None
        if self.has_turn_rules:
            delays, side = self.profile.delays, self.traffic_side
            rules = TurnRules(
                near_side=delays["near_side_turn"],
                across_traffic=delays["turn_across_traffic"],
                u_turn=delays["u_turn"],
                left_hand_traffic=drives_on_left(layout) if side is None else side == "left",
                by_angle_alone=False,
                restrictions=Restrictions.of(restrictions),
            )
        topology = Topology(layout, rules, plain=not self.turns, closed=values.closed)
        return Network(about, topology, values)


def _joined_names(names: Tags) -> str:
    return ";".join(names[key] for key in sorted(names))


def streets_of(
    ends: Ints,
    headings: tuple[Floats, Floats],
    osmid: Ints,
    tags: TagTable,
    way: Ints,
    rule: WayRule,
) -> Streets:
    """`osmid`, `tags` and `rule` describe ways, and `way` says which each street is part of."""
    return Streets(
        start=ends[:, 0].copy(),
        end=ends[:, 1].copy(),
        osmid=osmid[way],
        name=tags.column("name")[way],
        ref=tags.column("ref")[way],
        aliases=tags.mapped(_joined_names, _ALIASES)[way],
        highway=tags.mapped(way_class, CLASS_KEYS)[way],
        start_heading=headings[0],
        end_heading=headings[1],
        roundabout=np.asarray(rule.roundabout)[way],
        no_stopping=np.asarray(rule.no_stopping)[way],
    )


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
) -> tuple[Edges, EdgeValues]:
    """Every array has a row per street, and one column for both directions or one for each."""
    street, against = np.nonzero(is_open)
    # By head, which makes the vertices of a graph with turn rules follow the junctions' order.
    order = Groups(ends[street, 1 - against], int(ends.max()) + 1).members
    street, against = street[order], against[order]

    def per_edge(values: Array) -> Array:
        return np.broadcast_to(values.reshape(len(ends), -1), ends.shape)[street, against]

    edges = Edges(street.astype(np.int32), against > 0, per_edge(wait), per_edge(destination_only))
    seconds = per_edge(time)
    return edges, EdgeValues(
        length=per_edge(length),
        time=seconds,
        preferred=seconds if (dislike == 1).all() else seconds * per_edge(dislike),
        ruled_time=seconds,
        ruled_share=np.ones(len(street)),
        given_time=np.zeros(len(street)),
        speed_guessed=per_edge(speed_guessed),
        added=np.zeros(len(edges.street), bool),
        closed=np.isinf(seconds),
        extra={name: per_edge(values) for name, values in (extra or {}).items()},
    )


def seconds(metres: Floats, speed: Floats) -> Floats:
    """Speeds are km/h. Where one is 0 the time is inf."""
    return np.where(speed > 0, 3.6 * metres / np.where(speed > 0, speed, 1.0), np.inf)


def street_times(way: Ints, metres: Floats, rule: WayRule, is_whole: Bools) -> Floats:
    """Seconds per street and direction. A whole way's duration or delay is shared out by length."""
    speed = both_ways(rule.forward_speed, rule.backward_speed, way)
    whole = np.maximum(np.bincount(way, metres)[way], 1e-9)
    duration, delay = np.asarray(rule.duration)[way], np.asarray(rule.delay)[way]
    stated = ((duration * _FASTEST_FERRY >= 3.6 * whole) & is_whole[way])[:, None] & (speed > 0)
    share = (metres / whole)[:, None]
    moving = np.where(stated, share * duration[:, None], seconds(metres[:, None], speed))
    return np.asarray(moving + share * delay[:, None])

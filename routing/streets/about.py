"""Where a network came from, and whom it is for."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from routing.streets.scenery import Scenery


@dataclass(frozen=True)
class About:
    name: str
    profile: Any  # A `Profile`, whose module comes after this one.
    from_osm: bool = True
    counts: dict[str, int] = field(default_factory=dict)  # Of what was met in reading it.
    area: Any = None  # The polygon that the streets were clipped to.
    scenery: Scenery = field(default_factory=Scenery.none, compare=False)
    follows_the_clock: bool = False  # It has the edges of every moment, not just the usual ones.
    moment: datetime | None = None  # In the city's time zone.
    has_hourly_speeds: bool = False  # They were chosen for that moment.

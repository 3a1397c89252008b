"""Checks lorries' routes against the raw limits, with none of the toolkit's reading of them."""

import re
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import osmium

import routing

from .inputs import Inputs

SIZES = {"maxheight": 4.0, "maxwidth": 2.5, "maxlength": 12.0, "maxweight": 18.0}
_AXES = ((0.001, 0), (0, 0.0015), (0.002, 0.003), (0.002, -0.003))  # Degrees from a limit.


def _is_exceeded(tags: Any) -> bool:
    for key, text in tags:
        name, *rest = key.split(":")
        numbers = [float(number) for number in re.findall(r"\d+\.?\d*", text.replace(",", "."))]
        if name in SIZES and set(rest) <= {"physical", "hgv"} and numbers:
            feet = (numbers[0] + sum(numbers[1:2]) / 12) * 0.3048
            if (feet if re.search("['\"]|ft", text) else numbers[0]) < SIZES[name]:
                return True
    return False


@cache
def _exceeded_limits(path: Path) -> tuple[set[Any], list[tuple[float, float]]]:
    """Their nodes and segments, and the middle of each. One that spares deliveries is left out."""
    barred, middles = set(), []
    file = osmium.FileProcessor(path).with_locations()
    for item in file.with_filter(osmium.filter.EmptyTagFilter()):
        is_spared = any(key.startswith("max") and "destination" in text for key, text in item.tags)
        if item.is_relation() or is_spared or not _is_exceeded(item.tags):
            continue
        places = [item.location] if item.is_node() else [node.location for node in item.nodes]
        if (item.is_node() or "highway" in item.tags) and all(place.valid() for place in places):
            spots = [(place.x, place.y) for place in places]
            barred.update(spots if item.is_node() else map(frozenset, pairwise(spots)))
            middles.append((places[len(places) // 2].lat, places[len(places) // 2].lon))
    return barred, middles


def count_breaches(inputs: Inputs, city: str, mode: str) -> tuple[int, int, int]:
    """The limits that a lorry exceeds; the trips aimed across them; and those that pass one."""
    barred, middles = _exceeded_limits(inputs.osm(city))
    ends = [
        [(lat + side * north, lon + side * east) for lat, lon in middles for north, east in _AXES]
        for side in (1, -1)
    ]
    found = routing.routes(inputs.network(city, mode), ends[0] + ends[1], ends[1] + ends[0])
    lines, breaches = found.geometry.dropna(), 0
    for line in lines:
        spots = [(round(x * 1e7), round(y * 1e7)) for x, y in line.coords[1:-1]]
        passed = (spot for a, spot, b in zip(spots, spots[1:], spots[2:], strict=False) if a != b)
        breaches += not barred.isdisjoint([*passed, *map(frozenset, pairwise(spots))])
    return len(middles), len(lines), breaches

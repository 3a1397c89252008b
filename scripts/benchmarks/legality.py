"""Checks routes against the raw restriction relations, with none of the toolkit's reading of them.

A route is judged by the coordinates that its line passes, which are those of the file's nodes.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import osmium

import routing

from .harness import heading, row
from .inputs import Inputs

CITIES = ("heidelberg", "portland", "london", "singapore-bayfront", "porto")
Spot = tuple[int, int]  # Latitude and longitude in units of 1e-7 degrees.


class Restriction(NamedTuple):
    id: int
    only: bool
    spots: list[Spot]  # The last segment of `from`, the via, and the first segment of `to`.


@cache
def read_restrictions(path: Path) -> list[Restriction]:
    return list(_restrictions(path))


def _restrictions(path: Path) -> Iterator[Restriction]:
    """Those that bind cars, whose ways meet end to end and are not signed as closed to cars."""
    spots, ways, relations = {}, {}, []
    for item in osmium.FileProcessor(path):
        if item.is_node():
            spots[item.id] = (item.location.y, item.location.x)
        elif item.is_way() and len(item.nodes) > 1 and item.tags.get("motor_vehicle") != "no":
            ways[item.id] = [node.ref for node in item.nodes]
        elif item.is_relation() and item.tags.get("type") == "restriction":
            relations.append(
                (item.id, dict(item.tags), [(m.role, m.type, m.ref) for m in item.members])
            )
    for osmid, tags, members in relations:
        value = tags.get("restriction:motorcar", tags.get("restriction", ""))
        exempt = {"motorcar", "motor_vehicle"} & set(tags.get("except", "").split(";"))
        if value.startswith(("no_", "only_")) and not value.endswith("_on_red") and not exempt:
            for nodes in _node_sequences(members, ways):
                if all(node in spots for node in nodes):
                    yield Restriction(osmid, value.startswith("only"), [spots[n] for n in nodes])


def _node_sequences(members: list[Any], ways: dict[int, list[int]]) -> list[list[int]]:
    def of(role: str, kind: str) -> list[int]:
        return [ref for *what, ref in members if what == [role, kind]]

    chain = [*of("from", "w"), *of("via", "w"), *of("to", "w")]
    if len(of("from", "w")) != 1 or len(of("to", "w")) != 1 or not all(w in ways for w in chain):
        return []
    sequences = [ways[chain[0]][-2:], ways[chain[0]][1::-1]]
    for way in chain[1:-1]:
        sequences = [
            s + n[1:] for s in sequences for n in (ways[way], ways[way][::-1]) if n[0] == s[-1]
        ]
    last = ways[chain[-1]]
    sequences = [[*s, n[1]] for s in sequences for n in (last, last[::-1]) if n[0] == s[-1]]
    return [
        s for s in sequences if of("via", "n") == [s[1]] or (of("via", "w") and not of("via", "n"))
    ]


def _between(one: Spot, other: Spot) -> tuple[float, float]:
    return (one[0] + other[0]) / 2e7, (one[1] + other[1]) / 2e7


def _heads_for(spot: Spot, start: Spot, end: Spot) -> bool:
    """Whether `spot` lies on the way from `start` to `end`."""
    step, along = complex(*end) - complex(*start), complex(*spot) - complex(*start)
    share = along / step
    return 0 < share.real < 1.001 and abs(share.imag * step) < 3


def violates(line: list[Spot], restriction: Restriction) -> bool:
    before, *via, after = restriction.spots
    for at in (at for at in range(1, len(line) - 1) if line[at] == via[0]):
        if not _heads_for(line[at - 1], via[0], before):
            continue
        onward = list(zip(line[at + 1 :], via, [*via[1:], after], strict=False))
        follows = all(_heads_for(spot, start, end) for spot, start, end in onward)
        if not follows if restriction.only else follows and len(onward) == len(via):
            return True
    return False


def breaks_any(found: routing.Route, restrictions: list[Restriction]) -> bool:
    line = [(round(lat * 1e7), round(lon * 1e7)) for lon, lat in found.geometry.coords]
    if abs(complex(*line[-1]) - complex(*line[-2])) < 30:
        line.pop()  # A few centimetres do not show which street they are on.
    passed = set(line)
    return any(rule.spots[1] in passed and violates(line, rule) for rule in restrictions)


def check(path: Path, net: routing.Network) -> Counter[str]:
    """Drive from each restriction's `from` way to its `to` way, and judge that by all of them."""
    restrictions = read_restrictions(path)
    counts = Counter[str]()
    for restriction in restrictions:
        spots = restriction.spots
        trips = [(_between(*spots[:2]), _between(*spots[-2:]))]
        if restriction.only:  # The trip that tempts is the one to anywhere else.
            via = (spots[1][0] / 1e7, spots[1][1] / 1e7)
            trips += [(trips[0][0], (via[0] + a, via[1] + b)) for a, b in _AROUND]
        counts["restrictions"] += 1
        for trip in trips:
            try:
                found = routing.route(net, *trip, snap_to="nearest", approach=False)
            except (routing.NoRoute, routing.OffNetwork):
                counts["no route"] += 1
                continue
            counts["trips"] += 1
            counts["illegal"] += breaks_any(found, restrictions)
    return counts


_AROUND = [(0.0003, 0), (-0.0003, 0), (0, 0.0004), (0, -0.0004)]


def run(inputs: Inputs) -> None:
    heading(
        "Turn restrictions",
        "City",
        "Restrictions",
        "Trips",
        "No route",
        "Illegal",
        "Illegal without turn rules",
    )
    for city in CITIES:
        counts, plain = (
            check(inputs.osm(city), inputs.network(city, turns=t)) for t in (True, False)
        )
        figures = (counts[key] for key in ("restrictions", "trips", "no route", "illegal"))
        row(city.title(), *figures, plain["illegal"])
        assert counts["illegal"] == 0

"""Trips on a drawn town by NetworkX, on streets that are split at the points.

It knows only the drawing and the manual's rules. Each way must be one street.
"""

import math
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

import networkx as nx

RADIUS = 6_371_009
AT_A_NODE = 0.02  # Metres.


def metres(one, other):
    (lat1, lon1), (lat2, lon2) = (map(math.radians, point) for point in (one, other))
    east = math.cos(lat1) * math.cos(lat2) * math.sin((lon2 - lon1) / 2) ** 2
    return 2 * RADIUS * math.asin(math.sqrt(math.sin((lat2 - lat1) / 2) ** 2 + east))


class Piece(NamedTuple):
    """Of a way, in one direction."""

    start: tuple
    end: tuple
    way: str
    number: int
    forward: bool


class Oracle:
    def __init__(
        self, town, points, *, speed, approach_speed, one_ways, private_streets, turn_rules
    ):
        """`speed` gives a way's km/h from its tags."""
        self.town, self.points, self.turn_rules = town, points, turn_rules
        self.speed, self.approach_speed = speed, approach_speed
        self.private_streets = private_streets
        self.feet, cuts = [], defaultdict(set)
        for point in points:
            _, foot, segment = min(self._feet_of(point))
            self.feet.append(foot)
            cuts[segment].add(foot)
        self.leaving, self.ways_at = defaultdict(list), defaultdict(set)
        for way, tags in town.ways.items():
            line = [town[way[0]]]
            for a, b in pairwise(way):
                inside = cuts[way, a, b] - {town[a], town[b]}
                line += [*sorted(inside, key=lambda foot, a=a: metres(town[a], foot)), town[b]]
            for number, (start, end) in enumerate(pairwise(line)):
                self.ways_at[start].add(way)
                self.ways_at[end].add(way)
                self.leaving[start].append(Piece(start, end, way, number, True))
                if not (one_ways and tags.get("oneway") == "yes"):
                    self.leaving[end].append(Piece(end, start, way, number, False))

    def _feet_of(self, point):
        narrowing = math.cos(math.radians(point[0]))
        for way in self.town.ways:
            for a, b in pairwise(way):
                start, end = self.town[a], self.town[b]
                step, away = (
                    complex(to[0] - start[0], (to[1] - start[1]) * narrowing) for to in (end, point)
                )
                share = min(max((away / step).real, 0), 1)
                foot = tuple(s + share * (e - s) for s, e in zip(start, end, strict=True))
                foot = next((node for node in (start, end) if metres(node, foot) < AT_A_NODE), foot)
                yield metres(point, foot), foot, (way, a, b)

    def _is_private(self, piece):
        return self.private_streets and self.town.ways[piece.way].get("access") == "private"

    def _onward(self, piece, stage):
        """A trip leaves private streets (stage 0), passes public ones (1), and enters (2)."""
        ahead = self.leaving[piece.end]
        back = piece._replace(start=piece.end, end=piece.start, forward=not piece.forward)
        others = [after for after in ahead if after != back]
        can_go_on = any(self._is_private(piece) or not self._is_private(after) for after in others)
        if self.turn_rules and can_go_on:
            ahead = others
        private = [(after, 0 if stage == 0 else 2) for after in ahead if self._is_private(after)]
        return private + [
            (after, 1) for after in ahead if not self._is_private(after) and stage < 2
        ]

    def _cost(self, piece, weight):
        length = metres(piece.start, piece.end)
        return (
            length if weight == "length" else 3.6 * length / self.speed(self.town.ways[piece.way])
        )

    def costs(self, weight, approach):
        """[origin][destination]"""
        graph = nx.DiGraph()
        for start, pieces in list(self.leaving.items()):
            for piece in pieces:
                first = (piece, 0 if self._is_private(piece) else 1)
                graph.add_edge(("from", start), first, weight=self._cost(piece, weight))
                for stage in range(3):
                    graph.add_edge((piece, stage), ("to", piece.end), weight=0)
                    for after in self._onward(piece, stage):
                        graph.add_edge((piece, stage), after, weight=self._cost(after[0], weight))
        graph.add_edges_from(((("from", foot), ("to", foot)) for foot in self.feet), weight=0)
        per_metre = 1 if weight == "length" else 3.6 / self.approach_speed
        table = []
        for origin, start in zip(self.points, self.feet, strict=True):
            reached = nx.single_source_dijkstra_path_length(graph, ("from", start))
            table.append([])
            for goal, end in zip(self.points, self.feet, strict=True):
                cost = reached.get(("to", end), math.inf)
                gaps = (metres(origin, start) + metres(goal, end)) * approach
                if self.ways_at[start] & self.ways_at[end] and metres(origin, goal) < gaps:
                    cost, gaps = 0, metres(origin, goal)
                table[-1].append(cost + gaps * per_metre)
        return table

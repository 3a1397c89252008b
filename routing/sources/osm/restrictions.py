"""Turns OpenStreetMap's restriction relations into runs of edges."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import product

import numpy as np

from routing.profiles.hours import ComingYear
from routing.profiles.profile import Profile
from routing.profiles.turn_rules import TurnRule
from routing.sources.osm.extract import Extract, Relation
from routing.streets.layout import Layout
from routing.streets.restrictions import Restriction
from routing.support.arrays import Ints

EdgeRun = tuple[int, ...]  # Edges, one after another.

_OBEYED, _BROKEN, _IRRELEVANT = "restrictions", "restrictions_broken", "restrictions_not_for_mode"

# The degrees to the right that each word stands for. It settles only what the members leave open.
_TURNS = {"left": (-179, -20), "right": (20, 179), "straight": (-45, 45)}
_MOST_STEPS = 10_000  # In tracing one relation's via ways; tangles beyond that are broken.


def restricted_runs(
    extract: Extract, layout: Layout, profile: Profile
) -> tuple[list[Restriction], dict[str, int]]:
    """With how many relations had each outcome."""
    reader, clock = _Reader(extract, layout), ComingYear()
    runs: set[Restriction] = set()
    counts = Counter({_OBEYED: 0, _BROKEN: 0, _IRRELEVANT: 0})
    for relation in extract.restrictions:
        ways = (member.ref for member in relation.members if member.kind == "w")
        if extract.area and reader.ways_in_source.isdisjoint(ways):
            continue
        rule, outcome = TurnRule(relation.tags, profile), _IRRELEVANT
        is_timed = rule.conditional.follows_the_clock
        for value in rule.values:
            outcome, found = reader.read(relation, value)
            timing = json.dumps([value, rule.tags]) if is_timed else ""
            in_force = not is_timed or value == rule.value(clock)
            is_only = value.startswith("only")
            runs.update(Restriction(run, is_only, timing, in_force) for run in found)
        counts[outcome] += 1
        counts["unreadable_conditions"] += rule.conditional.unreadable
    return sorted(runs), dict(counts)


class _Reader:
    def __init__(self, extract: Extract, layout: Layout) -> None:
        self.layout = layout
        members = [m.ref for relation in extract.restrictions for m in relation.members]
        self.ways_in_source = set(extract.ways.osmid[np.isin(extract.ways.osmid, members)].tolist())
        self.way = layout.streets.osmid[layout.edges.street]
        self._by_way = np.argsort(self.way, kind="stable")
        self._ways_in_order = self.way[self._by_way]

    def edges_of(self, way: int) -> Ints:
        start, end = (self._ways_in_order.searchsorted(way, side) for side in ("left", "right"))
        return self._by_way[start:end]

    def read(self, relation: Relation, value: str) -> tuple[str, list[EdgeRun]]:
        sources, via_nodes, via_ways, targets = (
            [member.ref for member in relation.members if (member.kind, member.role) == wanted]
            for wanted in (("w", "from"), ("n", "via"), ("w", "via"), ("w", "to"))
        )
        well_formed = (
            value.startswith(("no_", "only_"))
            and (len(sources) == 1 or value == "no_entry")
            and (len(targets) == 1 or value == "no_exit")
            and len(via_nodes) + bool(via_ways) == 1
        )
        pairs = [
            (source, target)
            for source, target in product(sources, targets)
            if self.ways_in_source.issuperset((source, *via_ways, target))
        ]
        if not well_formed or not pairs:
            return _BROKEN, []
        outcomes, runs = set(), []
        for source, target in pairs:
            paths = self._meant(list(self._paths(source, via_nodes, set(via_ways), target)), value)
            if len(paths) == 1:
                runs += paths
                outcomes.add(_OBEYED)
            elif paths or self._falls_apart([source, *via_ways, target], via_nodes):
                outcomes.add(_BROKEN)
        return next((kind for kind in (_OBEYED, _BROKEN) if kind in outcomes), _IRRELEVANT), runs

    def _paths(
        self, source: int, via_nodes: list[int], via_ways: set[int], target: int
    ) -> Iterator[EdgeRun]:
        """Every way of driving from `source` through the whole via onto `target`."""
        layout, street = self.layout, self.layout.edges.street
        waiting: list[EdgeRun] = [
            (edge,)
            for edge in self.edges_of(source).tolist()
            if not via_nodes or layout.junctions.osmid[layout.head[edge]] == via_nodes[0]
        ]
        for _ in range(_MOST_STEPS):
            if not waiting:
                return
            path = waiting.pop()
            through = {int(self.way[edge]) for edge in path[1:]} == via_ways
            for edge in layout.leaving[layout.head[path[-1]]].tolist():
                if through and self.way[edge] == target:
                    yield (*path, edge)
                elif self.way[edge] in via_ways and street[edge] not in street[list(path)]:
                    waiting.append((*path, edge))

    def _meant(self, paths: list[EdgeRun], value: str) -> list[EdgeRun]:
        """Several paths fit where a way runs on past the via. The turn's name may pick one."""
        if len(paths) < 2:
            return paths
        before, after = (np.array([path[end] for path in paths]) for end in (0, -1))
        turn = value.split("_")[1]
        angle = self.layout.turn_angle(before, after)
        back = self.layout.is_u_turn(before, after)
        if turn in ("u", "uturn"):
            fits = back if back.any() else np.abs(angle) > 120
        else:
            least, most = _TURNS.get(turn, (-180, 180))
            fits = (least <= angle) & (angle <= most) & ~back
        return [path for path, fit in zip(paths, fits, strict=True) if fit] or paths

    def _falls_apart(self, ways: list[int], via_nodes: list[int]) -> bool:
        """Whether the members fail to touch, as against being closed or one-way for this mode."""
        layout = self.layout
        edges = [self.edges_of(way) for way in ways]
        nodes = [
            set(layout.junctions.osmid[np.append(layout.tail[e], layout.head[e])]) for e in edges
        ]
        if not all(nodes):
            return False
        if via_nodes:
            return any(via_nodes[0] not in of_way for of_way in nodes)
        via = set().union(*nodes[1:-1])
        return via.isdisjoint(nodes[0]) or via.isdisjoint(nodes[-1])

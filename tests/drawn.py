"""Street maps drawn in text. A letter is a node, and one character is 50 m in each direction."""

import math
import textwrap
from xml.etree import ElementTree

import routing

METRES_PER_DEGREE = 6_371_009 * math.pi / 180
EXACT = ("ucs", "astar", "bidirectional", "alt")
NO_DELAYS = {"signal": 0, "near_side_turn": 0, "turn_across_traffic": 0, "u_turn": 0}


def at_the_limit(**changes):
    """A car that travels at the full speed limit and never waits."""
    return routing.profile("drive", share_of_limit=1, delays=NO_DELAYS).changed(**changes)


def restriction(value, source, via, target, **tags):
    """`via` is a node's letter, or a list of ways."""
    members = [("way", source, "from"), ("way", target, "to")]
    members += [("node", via, "via")] if isinstance(via, str) else [("way", w, "via") for w in via]
    return {"type": "restriction", **({"restriction": value} if value else {}), **tags}, members


class Town:
    """`ways` maps a string of node letters to tags, or is such strings with spaces between."""

    def __init__(self, folder, drawing, ways, nodes=None, relations=(), corner=(50, 7), step=50):
        self.corner, self.step = corner, step
        self.points = {
            letter: self.point(column * step, -row * step)
            for row, line in enumerate(textwrap.dedent(drawing).strip("\n").splitlines())
            for column, letter in enumerate(line)
            if letter.isalnum()
        }
        self.ways = dict.fromkeys(ways.split(), {}) if isinstance(ways, str) else ways  # noqa: RUF024
        self.way_ids = {letters: number for number, letters in enumerate(self.ways, 1)}
        self.elements = self._elements(nodes or {}, relations)
        self.path = folder / f"town-{len(list(folder.iterdir()))}.osm"
        self.path.write_bytes(as_xml(self.elements))

    def point(self, east, north):
        lat, lon = self.corner
        narrowing = math.cos(math.radians(lat))
        lat, lon = lat + north / METRES_PER_DEGREE, lon + east / METRES_PER_DEGREE / narrowing
        return round(lat, 7), round(lon, 7)

    def __getitem__(self, letters):
        """A node, or the point halfway between two."""
        points = [self.points[letter] for letter in letters]
        return tuple(sum(degrees) / len(points) for degrees in zip(*points, strict=True))

    def _elements(self, node_tags, relations):
        def ref(kind, name):
            return ord(name) if kind == "node" else self.way_ids.get(name, 9999)

        nodes = [
            {"type": "node", "id": ord(c), "lat": lat, "lon": lon, "tags": node_tags.get(c, {})}
            for c, (lat, lon) in self.points.items()
        ]
        ways = [
            {
                "type": "way",
                "id": self.way_ids[letters],
                "nodes": [ord(letter) for letter in letters],
                "tags": _way_tags(tags),
            }
            for letters, tags in self.ways.items()
        ]
        rules = [
            {
                "type": "relation",
                "id": number,
                "tags": tags,
                "members": [{"type": k, "ref": ref(k, n), "role": role} for k, n, role in members],
            }
            for number, (tags, members) in enumerate(relations, 1)
        ]
        return nodes + ways + rules

    def load(self, **options):
        return routing.load(self.path, **options)

    def letters(self, route):
        """The nodes that a route's line passes."""
        known = {point: letter for letter, point in self.points.items()}
        passed = (known.get((round(y, 7), round(x, 7)), "") for x, y in route.geometry.coords)
        return "".join(passed)

    def way(self, origin, destination, net=None, **options):
        """The best route's nodes, or None. Every exact algorithm must agree on its cost."""
        net, trip, found = net or self.load(), (self[origin], self[destination]), []
        for algorithm in (*EXACT, "index"):
            try:
                found.append(routing.route(net, *trip, algorithm=algorithm, **options))
            except routing.NoRoute:
                found.append(None)
        costs = [route.cost if route else math.inf for route in found]
        assert all(math.isclose(cost, costs[0], rel_tol=1e-5) for cost in costs), costs
        return found[0] and self.letters(found[0])


def _way_tags(tags):
    """A way is a residential street, unless it has a route or its highway is None."""
    tags = tags if "route" in tags else {"highway": "residential", **tags}
    return {key: value for key, value in tags.items() if value is not None}


def as_xml(elements):
    root = ElementTree.Element("osm", version="0.6")
    for element in elements:
        plain = {key: str(element[key]) for key in ("id", "lat", "lon") if key in element}
        item = ElementTree.SubElement(root, element["type"], plain)
        for node in element.get("nodes", []):
            ElementTree.SubElement(item, "nd", ref=str(node))
        for member in element.get("members", []):
            ElementTree.SubElement(item, "member", {k: str(v) for k, v in member.items()})
        for key, value in element.get("tags", {}).items():
            ElementTree.SubElement(item, "tag", k=key, v=value)
    return ElementTree.tostring(root, "utf-8")

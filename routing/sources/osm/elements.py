"""OSM data one element at a time, as Overpass's JSON has it. XML is read into the same form."""

from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from pathlib import Path
from typing import IO, Any
from xml.parsers import expat

import numpy as np

from routing.sources.osm.objects import NODE, WAY, Objects, OsmData
from routing.streets.tags import TagTable
from routing.support.arrays import offsets
from routing.tables.json_files import check_complete

Element = dict[str, Any]

# The key that marks a node as the centre of what has its other tags. Its value is like "way/123".
CENTRE_OF = "@centre_of"

_UNNAMED_NODES = -(2**60)
_KINDS = ("node", "way", "relation")
_ELEMENTS_PER_BLOCK = 20_000
_NOWHERE = 999.0  # Degrees, for a node that has no location.
_NO_TAGS: dict[str, str] = {}


def xml_elements(file: IO[bytes], path: Path) -> Iterator[Element]:
    """Not by osmium, which keeps what an editor has deleted and refuses what Overpass adds."""
    found: list[Element] = []
    remark: list[str] = []
    element: Element = {}
    shaped: Element = {}  # The way or member that points belong to.

    def start(name: str, attributes: Element) -> None:
        nonlocal element, shaped
        if name == "nd":
            if "ref" in attributes:
                shaped["nodes"].append(attributes["ref"])
            shaped["geometry"].append(attributes if "lat" in attributes else None)
        elif name == "tag":
            element.setdefault("tags", {})[attributes["k"]] = attributes["v"]
        elif name in _KINDS:
            element = shaped = attributes
            is_deleted = element.get("action") == "delete" or element.get("visible") == "false"
            element["type"], element["visible"] = name, not is_deleted
            if name != "node":
                element |= {"nodes": [], "geometry": [], "members": []}
            found.append(element)
        elif name == "member":
            shaped = attributes | {"nodes": [], "geometry": []}
            element["members"].append(shaped)
        elif name == "remark":
            parser.CharacterDataHandler = remark.append
        elif name == "center":
            element["center"] = attributes
        elif name != "bounds":
            element = {}

    def root(name: str, _: Element) -> None:
        if name != "osm":
            raise ValueError(f"it begins with <{name}> and not <osm>")
        parser.StartElementHandler = start

    parser = expat.ParserCreate()
    parser.StartElementHandler = root
    while text := file.read(2**20):
        parser.Parse(text)
        yield from found[:-1]  # The last may go on.
        del found[:-1]
    parser.Parse(b"", True)
    check_complete("".join(remark).strip(), path)
    yield from found


def osmium_elements(path: Path, kind: str) -> Iterator[Element]:
    import osmium

    # A path and not text, which osmium cannot open on Windows unless it is ASCII. An absolute one,
    # because it would fetch a name that starts with "http:".
    try:
        yield from _from_osmium(osmium.FileProcessor(osmium.io.File(path.absolute(), kind)))
    except osmium.InvalidLocationError as error:
        raise ValueError(str(error)) from None


def _from_osmium(items: Iterable[Any]) -> Iterator[Element]:
    for item in items:
        tags = item.tags
        element = {"id": item.id, "version": item.version, "visible": item.visible}
        element["tags"] = dict(tags) if len(tags) else _NO_TAGS
        if item.is_node():
            at = item.location
            element["type"], element["lat"], element["lon"] = "node", at.y / 1e7, at.x / 1e7
        elif item.is_way():
            element["type"], element["nodes"] = "way", [node.ref for node in item.nodes]
        elif item.is_relation():
            element["type"] = "relation"
            element["members"] = [
                {"type": m.type, "ref": m.ref, "role": m.role} for m in item.members
            ]
        else:
            continue
        yield element


def as_data(elements: Iterable[Element], has_inner_shapes: bool = True) -> OsmData:
    stream = iter(_with_inner_shapes(elements) if has_inner_shapes else elements)
    blocks = []
    while some := list(islice(stream, _ELEMENTS_PER_BLOCK)):
        by_kind = ([element for element in some if element["type"] == kind] for kind in _KINDS)
        blocks.append([_objects(kind, each) for kind, each in enumerate(by_kind) if each])
    return OsmData([block.copy for block in blocks])


def _with_inner_shapes(elements: Iterable[Element]) -> Iterator[Element]:
    """`out geom` gives a way's nodes, and a relation's ways, inside it and often without ids.

    `out center` gives only their centres.
    """
    node_at: dict[tuple[float, float], int] = {}
    named, unnamed, new_id = [], [], count(_UNNAMED_NODES)
    for element in elements:
        if element["type"] == "node":
            if "lat" in element:
                named.append((element["lat"], element["lon"], element["id"]))
            yield element
            continue
        if centre := element.get("center"):
            tags = element.get("tags", _NO_TAGS) | {CENTRE_OF: f"{element['type']}/{element['id']}"}
            yield {**centre, "type": "node", "id": next(new_id), "tags": tags}
        shape = element.get("geometry") or []
        if element["type"] == "way" and not element.get("nodes") and any(shape):
            unnamed.append(element)
            continue
        for osmid, point in zip(element.get("nodes") or [], shape, strict=False):
            if point:
                node_at[_spot(point)] = osmid
                yield {"type": "node", "id": osmid, "lat": point["lat"], "lon": point["lon"]}
        unnamed += [
            {"type": "way", "id": member["ref"], "geometry": member["geometry"], "version": -1}
            for member in element.get("members", [])
            if any(member.get("geometry") or [])
        ]
        yield element
    if unnamed:
        node_at = {(float(lat), float(lon)): osmid for lat, lon, osmid in named[::-1]} | node_at
    for way in unnamed:
        for point in filter(None, way["geometry"]):
            if _spot(point) not in node_at:
                node_at[_spot(point)] = next(new_id)
                yield {**point, "type": "node", "id": node_at[_spot(point)]}
        yield way | {"nodes": [node_at[_spot(p)] if p else next(new_id) for p in way["geometry"]]}


def _spot(point: Element) -> tuple[float, float]:
    return float(point["lat"]), float(point["lon"])


def _objects(kind: int, elements: list[Element]) -> Objects:
    def column(key: str, default: Any, dtype: Any) -> Any:
        # Unlike np.array, this refuses a list where a number belongs.
        return np.fromiter([element.get(key, default) for element in elements], dtype)

    members = [member for element in elements for member in element.get("members") or []]
    # Roles are among the texts of tags, so they follow as more rows.
    roles = [{"": member.get("role", "")} for member in members]
    tags = TagTable.of([*(element.get("tags", _NO_TAGS) for element in elements), *roles])
    own = (
        column("id", None, np.int64),
        column("version", 0, np.int64),
        ~column("visible", True, bool),
    )
    objects = Objects(kind, *own, tags.take(np.arange(len(elements))))
    if kind == NODE:
        return objects._replace(
            lat=column("lat", _NOWHERE, float), lon=column("lon", _NOWHERE, float)
        )
    lists = [
        e.get("nodes", []) if kind == WAY else [m["ref"] for m in e.get("members", [])]
        for e in elements
    ]
    return objects._replace(
        first=offsets(np.array(list(map(len, lists)))),
        refs=np.fromiter(chain.from_iterable(lists), np.int64),
        ref_kinds=np.array(["nwr".index(member["type"][0]) for member in members], np.int64),
        roles=tags.value[len(tags.value) - len(members) :],
    )

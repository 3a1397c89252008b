"""OSM data as Overpass's JSON has it, and the kinds of XML that osmium would misread."""

import re
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import count
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from routing.sources.osm.opl import Text, escaped
from routing.support.files import opened, unpacking
from routing.tables.json_files import check_complete

Element = dict[str, Any]

# What comes of reading elements of the wrong shape.
MALFORMED = (KeyError, IndexError, TypeError, ValueError, AttributeError, OverflowError)

# osmium keeps what an editor has deleted, and skips or refuses what Overpass adds.
_MARKS = (b"'delete'", b'"delete"', b"<remark", b'generator="Overpass', b"<center")
_UNNAMED_NODES = -(2**60)


def needs_own_reading(path: Path) -> bool:
    with unpacking(path), opened(path) as file:
        blocks = iter(lambda: file.read(2**22) + file.readline(2**10), b"")
        return any(
            any(mark in block for mark in _MARKS) or re.search(rb"<nd [^>]*lat=", block[: 2**16])
            for block in blocks
        )


def xml_elements(path: Path) -> Iterator[Element]:
    with unpacking(path), opened(path) as file:
        for _, item in ElementTree.iterparse(file):
            if item.tag == "remark":
                check_complete(item.text, path)
            if item.tag in ("node", "way", "relation"):
                yield _element(item)
                item.clear()


def _element(item: Any) -> Element:
    def shape(parent: Any) -> list[Any]:
        return [dict(nd.attrib) if "lat" in nd.attrib else None for nd in parent.findall("nd")]

    is_deleted = item.get("action") == "delete" or item.get("visible") == "false"
    refs = [nd.get("ref") for nd in item.findall("nd")]
    return {
        **item.attrib,
        "type": item.tag,
        "visible": not is_deleted,
        "tags": {tag.get("k"): tag.get("v") for tag in item.findall("tag")},
        "nodes": [] if None in refs else refs,
        "geometry": shape(item),
        "members": [{**m.attrib, "geometry": shape(m)} for m in item.findall("member")],
    }


def as_text(elements: Iterable[Element]) -> Text:
    return Text(BytesIO("".join(map(_line, _with_inner_shapes(elements))).encode()))


def _with_inner_shapes(elements: Iterable[Element]) -> Iterator[Element]:
    """`out geom` gives a way's nodes, and a relation's ways, inside it and often without ids."""
    node_at: dict[tuple[float, float], int] = {}
    unnamed, new_id = [], count(_UNNAMED_NODES)
    for element in elements:
        shape = element.get("geometry") or []
        if element["type"] == "way" and not element.get("nodes") and any(shape):
            unnamed.append(element)
            continue
        for osmid, point in zip(element.get("nodes") or [], shape, strict=False):
            if point:
                node_at[_spot(point)] = osmid
                yield {"type": "node", "id": osmid, "lat": point["lat"], "lon": point["lon"]}
        if element["type"] == "node" and "lat" in element:
            node_at.setdefault(_spot(element), element["id"])
        unnamed += [
            {"type": "way", "id": member["ref"], "geometry": member["geometry"], "version": -1}
            for member in element.get("members", [])
            if any(member.get("geometry") or [])
        ]
        yield element
    for way in unnamed:
        for point in filter(None, way["geometry"]):
            if _spot(point) not in node_at:
                node_at[_spot(point)] = next(new_id)
                yield {**point, "type": "node", "id": node_at[_spot(point)]}
        yield way | {"nodes": [node_at[_spot(p)] if p else next(new_id) for p in way["geometry"]]}


def _spot(point: Element) -> tuple[float, float]:
    return float(point["lat"]), float(point["lon"])


def _line(element: Element) -> str:
    kind = element["type"]
    if kind == "node":
        lat, lon = (
            f"{float(element[key]):.7f}" if key in element else "" for key in ("lat", "lon")
        )
        rest = f"x{lon} y{lat}"
    elif kind == "way":
        rest = "N" + ",".join(f"n{int(node)}" for node in element.get("nodes", []))
    elif kind == "relation":
        rest = "M" + ",".join(
            f"{escaped(member['type'][0])}{int(member['ref'])}@{escaped(member.get('role', ''))}"
            for member in element.get("members", [])
        )
    else:
        return ""
    tags = ",".join(f"{escaped(k)}={escaped(str(v))}" for k, v in element.get("tags", {}).items())
    state = f"v{int(element.get('version', 0))} d{'V' if element.get('visible', True) else 'D'}"
    return f"{kind[0]}{int(element['id'])} {state} T{tags} {rest}\n"

"""What a JSON file holds: GeoJSON, a list of records, or a reply from Overpass."""

import json
from pathlib import Path
from typing import Any

from routing.support.errors import BadFile
from routing.support.files import content_of
from routing.support.notices import warn

# What comes of reading elements of the wrong shape.
MALFORMED = (KeyError, IndexError, TypeError, ValueError, AttributeError, OverflowError)


def read_json(path: Path) -> Any:
    try:
        return json.loads(content_of(path), strict=False)
    except (ValueError, RecursionError) as error:
        raise BadFile(f"cannot read {path} as JSON; it may be cut off: {error}") from None


def is_overpass(content: Any) -> bool:
    return isinstance(content, dict) and isinstance(content.get("elements"), list)


def check_complete(remark: object, path: Path) -> None:
    """Overpass tells of a time-out only in a remark, after what it had found by then."""
    if remark:
        words = " ".join(str(remark).split())
        raise BadFile(f"{path} holds only part of the data. Overpass said: {words}")


def records_in(content: Any, path: Path) -> list[dict[str, Any]] | None:
    """The rows of a plain table, by itself or as the only list in an object. None for GeoJSON."""
    if is_overpass(content):
        check_complete(content.get("remark"), path)
        return _overpass_rows(content["elements"], path)
    if isinstance(content, dict) and "features" not in content and "type" not in content:
        lists = [value for value in content.values() if value and _are_objects(value)]
        content = lists[0] if len(lists) == 1 else None
        if content is None:
            raise BadFile(f"{path} is neither GeoJSON nor a list of records")
    if isinstance(content, dict):
        return None
    if not _are_objects(content):
        raise BadFile(f"{path} is neither GeoJSON nor a list of records such as {{'lat': ...}}")
    return None if content and content[0].get("type") == "Feature" else content


def _are_objects(content: Any) -> bool:
    return isinstance(content, list) and all(isinstance(item, dict) for item in content)


def _overpass_rows(elements: list[Any], path: Path) -> list[dict[str, Any]]:
    """Not for the nodes that are only there to give a way its shape."""
    try:
        nodes = {e.get("id"): e for e in elements if e.get("type") == "node" and "lat" in e}
        wanted = [element for element in elements if element.get("tags")] or elements
        return [_overpass_row(element, nodes) for element in wanted]
    except MALFORMED:
        raise BadFile(f"{path} is not a sound reply from Overpass") from None


def _overpass_row(element: dict[str, Any], nodes: dict[int, Any]) -> dict[str, Any]:
    points = element.get("geometry") or map(nodes.get, element.get("nodes", []))
    shape = [(point["lon"], point["lat"]) for point in points if point]
    at, box = element.get("center", element), element.get("bounds")
    if "lat" not in at and shape:
        lons, lats = zip(*shape, strict=True)
        box = {"minlat": min(lats), "maxlat": max(lats), "minlon": min(lons), "maxlon": max(lons)}
    if "lat" not in at and box:  # The middle of the box is what Overpass calls the centre.
        at = {axis: (box[f"min{axis}"] + box[f"max{axis}"]) / 2 for axis in ("lat", "lon")}
    own = {
        "id": f"{element.get('type')}/{element.get('id')}",
        "lat": at.get("lat"),
        "lon": at.get("lon"),
    }
    return {**element.get("tags", {}), **own}


def whole_geojson(content: Any, path: Path) -> bytes | None:
    """GeoJSON of which GDAL will skip no feature, or None if the file is that already."""
    collection = {"features": content} if isinstance(content, list) else content
    features = collection.get("features")
    if not isinstance(features, list) or "fields" in collection or "geometryType" in collection:
        return None  # One feature, or Esri's JSON.
    mended = [_as_feature(feature) for feature in features]
    if flawed := sum(new is not old for new, old in zip(mended, features, strict=True)):
        warn(f"{flawed:,} of the {len(features):,} features of {path} are not sound GeoJSON.")
    elif collection.get("type") == "FeatureCollection":
        return None
    return json.dumps({"type": "FeatureCollection"} | collection | {"features": mended}).encode()


def _as_feature(given: Any) -> dict[str, Any]:
    item: dict[str, Any] = given if isinstance(given, dict) else {}
    if item.get("type") == "Feature" and "geometry" in item:
        return item
    geometry = item if "coordinates" in item else item.get("geometry")
    return {"properties": {}} | item | {"type": "Feature", "geometry": geometry}

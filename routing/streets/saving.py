"""Saves a network, as named arrays and a header."""

from dataclasses import asdict
from os import PathLike
from typing import Any

import numpy as np

from routing.index import storing
from routing.index.metric import Metric
from routing.streets import container
from routing.streets.about import About
from routing.streets.edge_values import EdgeValues
from routing.streets.tags import TagTable
from routing.streets.topology import Topology
from routing.support.arrays import Array
from routing.support.files import check_suffix

FACTS = ("from_osm", "follows_the_clock", "has_hourly_speeds")
HEIGHTS = ("first", "metres", "factors")

Saved = tuple[About, Topology, EdgeValues, dict[str, Metric]]  # The last by the name of a weight.


def save(path: str | PathLike[str], saved: Saved) -> None:
    about, topology, values, metrics = saved
    check_suffix(path, ".routing")
    layout, rules, columns = topology.layout, topology.rules, dict(vars(values))
    segments = topology.lookups.segments
    tables = {
        "extra": columns.pop("extra"),
        "values": columns,
        "junctions": layout.junctions._asdict(),
        "shapes": layout.shapes._asdict(),
        "streets": vars(layout.streets) | {"stranded": topology.stranded},
        "edges": vars(layout.edges) | {"removed": topology.closed},
        "moves": topology.moves._asdict(),
        "restrictions": rules.restrictions._asdict() if rules else {},
        "index": {} if topology.rank is None else {"rank": topology.rank},
        "segments": {name: getattr(segments, name).ravel() for name in ("names", "boxes")},
        "heights": {
            name: getattr(layout.heights, name).ravel() for name in HEIGHTS if layout.heights
        },
        "scenery": about.scenery._asdict(),
        **{f"index.{name}": storing.as_arrays(metric) for name, metric in metrics.items()},
    }
    if source := layout.source:
        tables["source"] = {
            name: array for name, array in source._asdict().items() if "tags" not in name
        }
        tables["way_tags"], tables["node_tags"] = map(
            _tag_arrays, (source.way_tags, source.node_tags)
        )
    header: dict[str, Any] = {
        "about": {name: getattr(about, name) for name in ("name", "counts", *FACTS)}
        | {"moment": about.moment and about.moment.isoformat()}
        | {"profile": asdict(about.profile), "area": about.area and about.area.wkb_hex},
        "plain": topology.plain,
        "rules": rules and rules[:-1],
        "texts": {},
    }
    arrays = {
        f"{table}.{name}": array
        for table, columns in tables.items()
        for name, array in columns.items()
    }
    for name, array in arrays.items():
        if array.dtype == object:  # Each distinct text is stored once.
            codes: dict[Any, int] = {}
            coded = (codes.setdefault(text, len(codes)) for text in array)
            arrays[name] = np.fromiter(coded, np.int32, len(array))
            header["texts"][name] = list(codes)
    container.write(path, header, arrays)


def _tag_arrays(tags: TagTable) -> dict[str, Array]:
    texts = {"codes": tags.texts.codes, "start": tags.texts.start, "end": tags.texts.end}
    return {"first": tags.first, "key": tags.key, "value": tags.value} | texts

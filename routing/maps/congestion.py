"""A table of learned speeds as a map of how slow the streets are at one time."""

from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd

from routing.maps.overlays import Overlay
from routing.sources.moments import city_time
from routing.streets.frames import edge_lines
from routing.streets.network import Network
from routing.support.errors import BadInput
from routing.tables.marks import row_names
from routing.tables.provenance import provenance
from routing.tables.speed_tables import read_speeds
from routing.tables.weeks import minute_of_day

_MONDAY = 2024, 1, 1


def is_learned(table: Any) -> bool:
    return type(table) is pd.DataFrame and {"edge", "congestion", "traces"} <= set(table.columns)


def congestion_overlay(table: pd.DataFrame, network: Network | None, at: Any) -> Overlay:
    """Only streets that a trace has used, each in its slower direction."""
    note = provenance(table)
    if network is None and note and isinstance(note.network, Network):
        network = note.network
    if network is None:
        raise BadInput("these speeds do not say which network they are for; give network=")
    layout = network.layout
    table = table[table["edge"].isin(table["edge"][table["traces"] > 0])]
    speeds, when = read_speeds(table), ""
    if not table["edge"].between(0, len(layout.tail) - 1).all() or (
        speeds.ways is not None
        and (layout.streets.osmid[layout.edges.street[table["edge"]]] != speeds.ways).any()
    ):
        raise BadInput("these speeds are for another network's edges")
    if speeds.is_hourly:
        moment = _moment(network, at) if at is not None else _worst_hour(table, speeds)
        table = table.iloc[speeds.rows_at(moment)[0]]
        when = f" at {moment:%H:%M}" + f" on a {moment:%A}" * ("weekday" in table)
    elif at is not None:
        raise BadInput("at is for speeds by the hour, and these have none")
    table = table.assign(street=layout.edges.street[table["edge"]]).sort_values("congestion")
    table = table.drop_duplicates("street", keep="last").set_index("street")
    names = pd.Series(layout.streets.name[table.index]).replace("", None)
    return Overlay(
        "layer",
        f"Congestion{when}",
        "time taken, over that on empty roads",
        edge_lines(layout, table["edge"].to_numpy()),
        table["congestion"].to_numpy(float),
        row_names(table.index, names, ""),
        table.index,
        network,
        remark=note.remark if note else "",
    )


def _moment(network: Network, at: Any) -> datetime:
    """A time of day alone is a Monday's."""
    minute = minute_of_day(str(at))
    if minute is None:
        return city_time(network, at)
    return datetime(*_MONDAY, *divmod(minute % 1440, 60))


def _worst_hour(table: pd.DataFrame, speeds: Any) -> datetime:
    hours = [datetime(*_MONDAY, hour) for hour in range(24)]
    slowness = np.log(table["congestion"].to_numpy(float).clip(0.01))
    return max(hours, key=lambda hour: slowness[speeds.rows_at(hour)[0]].sum())

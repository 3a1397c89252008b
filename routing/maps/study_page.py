"""The report on a study."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from routing.comparisons.verdicts import fewer
from routing.maps import charts, palettes
from routing.maps.base_map import BaseMap, Window
from routing.maps.page import Look, Page
from routing.maps.shapes import beside_streets
from routing.search.algorithms import ALGORITHMS

if TYPE_CHECKING:
    from routing.comparisons.study import Study

_MOST_TRIPS_DRAWN = 500


def study_page(study: Study, look: Look) -> Page:
    net, table = study.network, study.table
    # A trip's length is that of its best route, so that all its dots stand above one another.
    best = table.loc[table.groupby("trip")["cost"].idxmin()].set_index("trip")
    km = best["length"].to_numpy() / 1000
    axes = {
        "length": charts.linear_axis(km),
        "nodes": charts.log_axis(table["junctions"].to_numpy()),
        "time": charts.log_axis(table["search_ms"].to_numpy()),
        "excess": charts.linear_axis(
            table.groupby("algorithm")["excess"].quantile(0.95).to_numpy() * 100, "%"
        ),
    }
    x = axes["length"].place(km)
    series = [_series(name, rows, x, axes) for name, rows in table.groupby("algorithm", sort=False)]

    ends = best[["from_lat", "from_lon", "to_lat", "to_lon"]].to_numpy()[:_MOST_TRIPS_DRAWN]
    points = beside_streets(net, ends.reshape(-1, 2))
    context = {
        "study": study,
        "trips": len(best),
        "axes": axes,
        "series": series,
    }
    data = {"trips": points.round(5).reshape(-1, 2, 2).tolist()}
    base = BaseMap(net, Window.round(*points.T))
    return Page("study", _verdict(study), base, look, data=data, context=context)


def _series(name: str, rows: Any, x: Any, axes: dict[str, charts.Axis]) -> dict[str, Any]:
    y = axes["nodes"].place(rows["junctions"].to_numpy())
    return {
        "name": name,
        "title": ALGORITHMS[name].title,
        "short": ALGORITHMS[name].short_name,
        "colour": palettes.distinct(len(ALGORITHMS))[list(ALGORITHMS).index(name)].css,
        "dots": np.column_stack([x, y])[:_MOST_TRIPS_DRAWN].round(1).tolist(),
        "trend": charts.trend(x, y),
        "time": charts.spread(axes["time"], rows["search_ms"].to_numpy()),
        "excess": charts.spread(axes["excess"], rows["excess"].to_numpy() * 100),
    }


def _verdict(study: Study) -> str:
    summary = study.summary
    exact = summary[summary["optimal"] == 1]
    work = (exact if len(exact) > 1 else summary)["junctions"].round().astype(int).sort_values()
    lean, busy = work.index[0], work.index[-1]
    if lean == busy:
        return f"On average {ALGORITHMS[lean].short_name} expanded {work[lean]:,} nodes."
    ending = " and always found the same cost" if len(exact) > 1 else ""
    return f"On average {fewer(lean, work[lean], busy, work[busy])}{ending}."

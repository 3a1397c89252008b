"""When each vehicle is where."""

from typing import Any

import numpy as np
import pandas as pd
from geopandas import GeoDataFrame

from routing.analysis.tours.solving import Problem
from routing.analysis.tours.windows import clock
from routing.support.arrays import Array
from routing.tables.marks import name_column
from routing.trips.locating import Located
from routing.trips.route import Route


class Timetable:
    """Seconds count from midnight or, with no time of day at all, from setting off."""

    def __init__(self, problem: Problem, located: Located, reasons: Array, has_clock: bool) -> None:
        self._problem = problem
        self._located = located
        self._reasons = reasons
        self._has_clock = has_clock
        self._stops, self._vehicles = np.full((len(reasons), 5), np.nan), dict[int, Any]()
        names = name_column(located.given.table)
        self._names = located.labels.to_flat_index() if names is None else names.fillna("").array

    def add(self, vehicle: int, order: Array, route: Route) -> list[str]:
        """Gives what to call each stop. A vehicle sets off as late as saves it from waiting."""
        problem = self._problem
        legs = problem.time[np.append(0, order + 2), np.append(order + 2, 1)]
        service, (opens, closes) = problem.service[order], problem.windows[order].T
        unhindered = np.cumsum(legs[:-1] + service) - service
        sets_off = max(problem.day[0], min((opens - unhindered).max(), (closes - unhindered).min()))
        begins = unhindered + np.maximum.accumulate(np.maximum(opens - unhindered, sets_off))
        leaves = begins + service
        arrives = np.append(sets_off, leaves[:-1]) + legs[:-1]
        waits = (begins - arrives).round(6) + 0.0  # Never -0.
        self._stops[order, 0] = vehicle
        self._stops[order, 1:] = np.column_stack(
            [np.arange(len(order)) + 1, arrives, waits, leaves]
        )
        self._reasons[order] = None
        figures = len(order), problem.demand[order].sum(), route.time, route.length
        self._vehicles[vehicle] = *figures, sets_off, leaves[-1] + legs[-1]
        names = [f"stop {number} ({self._names[stop]})" for number, stop in enumerate(order, 1)]
        if not self._has_clock:
            return names
        return [
            f"{name} at {clock(arrival)}"
            + (f", and wait until {clock(begin)}" if wait >= 60 else "")
            for name, arrival, wait, begin in zip(names, arrives, waits, begins, strict=True)
        ]

    def tables(self) -> tuple[GeoDataFrame, pd.DataFrame]:
        located, columns = self._located, ["vehicle", "order", "arrival", "wait", "departure"]
        stops = pd.DataFrame(self._stops, located.labels, columns).astype(
            dict.fromkeys(columns[:2], "Int64")
        )
        columns = ["stops", "load", "time", "length", "departure", "arrival"]
        vehicles = pd.DataFrame(
            self._vehicles.values(), pd.Index(self._vehicles, name="vehicle"), columns
        )
        if self._has_clock:
            for table in (stops, vehicles):
                for name, column in (("arrives", "arrival"), ("leaves", "departure")):
                    table[name] = table[column].map(clock, na_action="ignore").array
        stops["reason"] = pd.array(self._reasons, "str")
        if (given := located.given.table) is not None and given.ndim == 2:
            own = given.select_dtypes(exclude="geometry")
            names = {name: f"{name}_given" if name in stops else str(name) for name in own}
            stops = stops.assign(**{new: own[name].array for name, new in names.items()})
        return GeoDataFrame(stops, geometry=located.geometry()), vehicles

"""A plan for a fleet: who goes where and when."""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from routing.support import wording
from routing.support.errors import BadFile
from routing.support.files import write_text
from routing.trips.route import Route


class Tour:
    """`routes` has one for each row of `vehicles`. `time` is the seconds that they take together.

    `stops` has the caller's rows, with `vehicle`, `order`, `arrival` and `departure`. `unserved`
    has those that are left out, with the `reason`. `length` and `cost` are totals like `time`.
    """

    def __init__(self, routes: list[Route], stops: Any, vehicles: Any) -> None:
        self.routes, self.stops, self.vehicles = routes, stops, vehicles
        self.unserved = stops[stops["reason"].notna().to_numpy()].loc[:, "reason":]
        self.time, self.length, self.cost = (
            float(np.sum([getattr(route, total) for route in routes]))
            for total in ("time", "length", "cost")
        )

    def __repr__(self) -> str:
        return f"<Tour: {self.headline}>"

    @property
    def headline(self) -> str:
        """The plan in one line."""
        served = wording.counted(len(self.stops) - len(self.unserved), "stop")
        of = f" of {len(self.stops):,}" if len(self.unserved) else ""
        by = f" by {wording.counted(len(self.routes), 'vehicle')}" if len(self.routes) > 1 else ""
        travel = f"{wording.duration(self.time)} of travel, {wording.distance(self.length)}"
        return f"{served}{of}{by}: {travel}"

    def timetable(self, vehicle: int) -> Any:
        """One vehicle's stops, in order."""
        own = self.stops[self.stops["vehicle"].isin([vehicle]).to_numpy()]
        return own.sort_values("order").drop(columns=["vehicle", "reason"])

    def save(self, folder: str | PathLike[str]) -> None:
        """Write each driver's timetable (.csv), directions (.txt) and line (.gpx) into a folder."""
        from routing.tables.table_files import write_table

        folder = Path(folder).expanduser()
        try:
            folder.mkdir(exist_ok=True)
        except OSError as error:
            raise BadFile(f"cannot make the folder {folder}: {error.strerror}") from None
        names = {f"vehicle-{vehicle}" for vehicle in self.vehicles.index}
        if old := [file for file in folder.glob("vehicle-*.gpx") if file.stem not in names]:
            raise BadFile(
                f"{old[0]} is of another plan, and would pass for this one's; use a new folder"
            )
        for vehicle, route in zip(self.vehicles.index, self.routes, strict=True):
            path = folder / f"vehicle-{vehicle}"
            table, own = self.timetable(vehicle), self.vehicles.loc[vehicle]
            if "arrives" in own:  # A driver goes by the clock.
                table = table.drop(columns=["arrival", "departure"])
                table = table.assign(wait=(table["wait"] / 60).round(1))
                table = table.rename(columns={"wait": "wait_minutes"})
            seconds = dict.fromkeys(("arrival", "wait", "departure"), 0)
            write_table(table.round(seconds), path.with_suffix(".csv"))
            hours = f", from {own['leaves']} to {own['arrives']}" if "arrives" in own else ""
            lines = (
                f"{wording.distance(s.length) if s.length else '':>9}  {s.instruction}\n"
                for s in route.steps
            )
            write_text(
                path.with_suffix(".txt"),
                f"Vehicle {vehicle}{hours}, {route.timing}\n\n{''.join(lines)}",
            )
            route.save(path.with_suffix(".gpx"))
        write_table(self.unserved, folder / "unserved.csv")

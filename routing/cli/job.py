"""What a command works on: its network, its shared options, and the points that it is given."""

import os
from typing import TYPE_CHECKING, Any

import typer

import routing
from routing.tables.coordinates import typed_point
from routing.tables.file_names import file_and_layer, is_point_file, looks_like_path

if TYPE_CHECKING:
    from routing.streets.network import Network
    from routing.tables.point_files import PointReader


class Job:
    """The groups of options in `wiring` fill it in."""

    loaded: "Network"
    net: "Network"  # That, under any scenario.
    source: dict[str, Any]  # For `routing.places`.
    reader: "PointReader"

    def __init__(self) -> None:
        self.before: Network | None = None  # What results on `net` are set beside.
        self.page: dict[str, Any] = {}  # For `routing.draw`.
        self.snapping: dict[str, Any] = {}
        self.weight: dict[str, Any] = {}

    def refuse_point_options(self, reason: str) -> None:
        from routing.support import checks

        checks.unused(reason, **self.snapping)
        self.reader.refuse_unused()

    def points(self, *texts: str, must_be_placed: bool = True) -> list[Any]:
        """For each text: those in a file or with an OSM tag; or one point; or every junction."""
        found = {text: self._points(text) for text in dict.fromkeys(texts)}
        self.reader.refuse_unused()
        if must_be_placed:
            for text, points in found.items():
                self._require_a_place(points, text)
        return [found[text] for text in texts]

    def _points(self, text: str) -> Any:
        path, layer = file_and_layer(text)
        if "=" in text and not os.path.exists(path):
            if len(found := routing.places(**self.source, tags=text)) == 0:
                raise routing.BadInput(f"nothing in {self.net.name} has the tag {text}")
            return found
        is_file = os.path.isfile(path) or is_point_file(path)
        is_file |= looks_like_path(path) and " " not in path
        return self.reader.points(path, layer) if is_file and not typed_point(text) else text

    def trips(self, origins: str, destinations: str | None) -> list[Any]:
        """The two ends of some trips. Without `destinations`, one table holds both."""
        if destinations is not None:
            return self.points(origins, destinations)
        ends = self.reader.trips(*file_and_layer(origins))
        self.reader.refuse_unused()
        for points in ends:
            self._require_a_place(points, origins)
        return list(ends)

    def traces(self, files: Any, by: Any, time: str | None, time_format: str | None) -> Any:
        from routing.tables.traces import read_traces

        traces = read_traces(files, by or None, time, time_format, self.reader)
        self.reader.refuse_unused()
        return traces

    def _require_a_place(self, points: Any, text: str) -> None:
        from routing.trips.locating import Snapping, require_one_on_network

        require_one_on_network(self.net, points, text, Snapping(**self.snapping, threads=None))

    def joined_points(self, texts: list[str]) -> Any:
        """All the points that several arguments stand for."""
        from routing.tables.points import as_points
        from routing.trips.locating import is_every_junction

        found = self.points(*texts)
        if len(found) == 1:
            return found[0]
        if any(map(is_every_junction, found)):
            raise typer.BadParameter("'junctions' cannot be joined with other points")
        return [point for some in found for point in as_points(some, "points").each()]

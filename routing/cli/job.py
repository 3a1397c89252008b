"""The network that a command works on, and the options that commands share."""

import os
from contextlib import suppress
from typing import Annotated, Any, Literal

import typer

import routing
from routing.cli.options import Tiles, numbers


def _option(panel: str, help: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel=panel, **more)


class Job:
    """Each `add_` method's parameters are a group of options, which a command may ask for."""

    def __init__(self) -> None:
        self.tiles: str | None = None
        self._reading: dict[str, Any] = {}
        self.snapping: dict[str, Any] = {}

    @property
    def has_scenario(self) -> bool:
        return self.net is not self.unchanged

    def add_network(
        self,
        network: Annotated[
            str, typer.Argument(help="A file, la-serena, helsinki, or a place to download.")
        ],
        mode: Annotated[
            Literal["drive", "bike", "walk"] | None, _option("Network", "Default: drive.")
        ] = None,
        profile: Annotated[
            str | None, _option("Network", "A TOML file; see `routing profile`.", metavar="FILE")
        ] = None,
        avoid: Annotated[str, _option("Network", "Any of tolls, ferries, motorways, steps.")] = "",
        turns: Annotated[bool, _option("Network", "Obey turn rules and count delays.")] = True,
        traffic_side: Annotated[
            Literal["left", "right"] | None, _option("Network", "Default: detected.")
        ] = None,
        bbox: Annotated[str | None, _option("Network", "Clip a file.", metavar="W,S,E,N")] = None,
        radius: Annotated[
            float | None, _option("Network", "Metres round a place, or LAT,LON.")
        ] = None,
        lines: Annotated[
            list[str] | None,
            _option(
                "Network",
                "For centrelines: direction=COLUMN, speed=COLUMN and the like. Repeatable.",
            ),
        ] = None,
    ) -> None:
        from routing.sources.samples import is_local
        from routing.tables.file_names import file_and_layer
        from routing.tables.points import typed_coordinates

        avoided = [thing.strip() for thing in avoid.lower().split(",") if thing.strip()]
        choices: dict[str, Any] = {
            "mode": mode,
            "profile": profile,
            "avoid": avoided,
            "turns": turns,
            "traffic_side": traffic_side,
        }
        network, layer = file_and_layer(network)
        point = typed_coordinates(network)
        if point is None and is_local(network):
            if radius is not None:
                raise typer.BadParameter(
                    "it is for downloads; clip a file with --bbox", param_hint="--radius"
                )
            self._where: dict[str, Any] = {
                "source": network,
                "bbox": numbers(bbox, "--bbox") if bbox else None,
            }
            choices |= dict(map(_line_option, lines or [])) | ({"layer": layer} if layer else {})
            self.net = routing.load(**self._where, **choices)
        elif bbox is not None or lines:
            raise typer.BadParameter(
                f"it is for files, and {network!r} is none",
                param_hint="--bbox" if bbox else "--lines",
            )
        else:
            self._where = {"source": None if point else network, "point": point, "radius": radius}
            self.net = routing.download(
                self._where["source"], point=point, radius=radius, **choices
            )
        self.unchanged = self.net

    def add_scenario(
        self,
        close: Annotated[
            list[str] | None,
            _option(
                "What if",
                "Close a street by name, class, way/ID or a file of polygons. Repeatable.",
            ),
        ] = None,
        speed: Annotated[list[str] | None, _option("What if", "STREET=KMH. Repeatable.")] = None,
    ) -> None:
        if close or speed:
            speeds = dict(map(_street_speed, speed or []))
            closed = [_to_close(what) for what in close or []]
            self.net = routing.scenario(self.net, close=closed, speeds=speeds)

    def add_snapping(
        self,
        snap_to: Annotated[
            Literal["street", "any", "nearest"],
            _option(
                "Points", "'any' allows motorways, tunnels and ferries; 'nearest' also fragments."
            ),
        ] = "street",
        max_distance: Annotated[
            float, _option("Points", "Metres that a point may be from a street.", min=0)
        ] = 1000,
    ) -> None:
        self.snapping = {"snap_to": snap_to, "max_distance": max_distance}

    def add_points(
        self,
        id_column: Annotated[
            list[str] | None, _option("Points", "Default: one such as id or name. Repeatable.")
        ] = None,
        crs: Annotated[
            str | None, _option("Points", "For files that are not in degrees and name none.")
        ] = None,
        layer: Annotated[
            list[str] | None,
            _option("Points", "The layer or sheet of all files. For one, write FILE:LAYER."),
        ] = None,
        encoding: Annotated[
            str | None, _option("Points", "Of text that is not Unicode or Windows-1252.")
        ] = None,
    ) -> None:
        if layer and len(set(layer)) > 1:
            raise typer.BadParameter("for several, write FILE:LAYER", param_hint="--layer")
        self._reading = {"id_column": id_column, "crs": crs, "encoding": encoding}
        self._reading["layer"] = layer[0] if layer else None

    def add_page(self, tiles: Tiles = None) -> None:
        self.tiles = tiles

    def points(self, text: str, must_be_placed: bool = True) -> Any:
        """From a file or an OSM tag; or one point; or every junction."""
        from routing.trips.locating import JUNCTIONS

        if text.lower() == "junctions":
            return JUNCTIONS
        points = self._points(text)
        return self._usable(points, text) if must_be_placed else points

    def _points(self, text: str) -> Any:
        from routing.tables.file_names import is_point_file, looks_like_path
        from routing.tables.points import typed_coordinates

        path, reading = self._file(text)
        if "=" in text and not os.path.exists(path):
            if len(found := routing.places(**self._where, tags=text)) == 0:
                raise routing.BadInput(f"nothing in {self.net.name} has the tag {text}")
            return found
        is_file = os.path.exists(path) or is_point_file(path)
        is_file |= looks_like_path(path) and " " not in path
        if is_file and not typed_coordinates(text):
            return routing.read_points(path, **reading)
        return [text]

    def trips(self, origins: str, destinations: str | None) -> tuple[Any, Any]:
        """The two ends of some trips. Without `destinations`, one table holds both."""
        from routing.tables.point_files import read_trips

        if destinations is not None:
            return self.points(origins), self.points(destinations)
        path, reading = self._file(origins)
        starts, goals = read_trips(path, **reading)
        return self._usable(starts, origins), self._usable(goals, origins)

    def _file(self, text: str) -> tuple[str, dict[str, Any]]:
        """A file's name, and the options for reading it."""
        from routing.tables.file_names import file_and_layer

        path, layer = file_and_layer(text)
        return path, self._reading | ({"layer": layer} if layer else {})

    def _usable(self, points: Any, text: str) -> Any:
        from routing.trips.locating import Snapping, require_a_place

        require_a_place(self.net, points, text, Snapping(**self.snapping, threads=None))
        return points

    def places(self, texts: list[str]) -> Any:
        """All the points that several arguments stand for."""
        from routing.trips.locating import JUNCTIONS

        found = [self.points(text) for text in texts]
        if len(found) == 1:
            return found[0]
        if any(some is JUNCTIONS for some in found):
            raise typer.BadParameter("'junctions' cannot be joined with other points")
        lists = (some if isinstance(some, list) else some.to_crs(4326).geometry for some in found)
        return [point for some in lists for point in some]


def _to_close(text: str) -> Any:
    """The polygons in a file, or else the text itself."""
    from routing.sources.area import from_polygon
    from routing.tables.file_names import file_and_layer, is_point_file

    path, layer = file_and_layer(text)
    if not is_point_file(path):
        return text
    shapes = routing.read_points(path, layer=layer)
    if not shapes.geom_type.str.contains("Polygon").any():
        raise routing.BadInput(f"{text} has no polygons, which are what --close takes from a file")
    return from_polygon(shapes, text)


def _street_speed(text: str) -> tuple[str, float]:
    street, _, kmh = text.rpartition("=")
    with suppress(ValueError):
        if street.strip():
            return street, float(kmh)
    raise typer.BadParameter(f"{text!r} is not STREET=KMH", param_hint="--speed")


def _line_option(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not equals:
        raise typer.BadParameter(f"{text!r} is not KEY=VALUE", param_hint="--lines")
    if key == "tolerance":
        return key, numbers(value, "--lines")[0]
    return key, False if value.lower() == "false" else value

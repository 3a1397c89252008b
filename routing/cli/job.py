"""The network that a command works on, and the options that commands share."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated, Any, Literal

import typer

import routing
from routing.cli.options import Breaks, Column, Theme, Tiles, Title, known_mode, numbers
from routing.profiles import MODES
from routing.sources.samples import is_local
from routing.tables.coordinates import typed_point
from routing.tables.file_names import file_and_layer, is_point_file, looks_like_path


def _option(panel: str, help: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel=panel, **more)


class Job:
    """Each `add_` method's parameters are a group of options, which a command may ask for."""

    def __init__(self) -> None:
        self.page: dict[str, Any] = {}  # For `routing.draw`.
        self.snapping: dict[str, Any] = {}
        self.weight: dict[str, Any] = {}

    @property
    def has_scenario(self) -> bool:
        return self.net is not self.unchanged

    def add_network(
        self,
        network: Annotated[
            str, typer.Argument(help="A file, la-serena, helsinki, or a place to download.")
        ],
        mode: Annotated[
            str | None,
            _option("Network", f"One of {', '.join(MODES)}. Default: drive.", callback=known_mode),
        ] = None,
        profile: Annotated[
            str | None, _option("Network", "A TOML file; see `routing profile`.", metavar="FILE")
        ] = None,
        vehicle: Annotated[
            list[str] | None,
            _option(
                "Network", "Such as height=3.8,tonnes=12; also width and length.", metavar="SIZES"
            ),
        ] = None,
        elevation: Annotated[
            list[str] | None,
            _option(
                "Network", "Heights: .tif, .hgt, .hgt.zip or a folder. Repeatable.", metavar="FILE"
            ),
        ] = None,
        avoid: Annotated[str, _option("Network", "Any of tolls, ferries, motorways, steps.")] = "",
        turns: Annotated[
            bool | None,
            _option(
                "Network", "Obey turn rules and count delays (the default).", "--turns/--no-turns"
            ),
        ] = None,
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
        avoided = [thing.strip() for thing in avoid.lower().split(",") if thing.strip()]
        choices: dict[str, Any] = {
            "mode": mode,
            "profile": _with_vehicle(mode, profile, vehicle) if vehicle else profile,
            "elevation": elevation or None,
            "avoid": avoided,
            "traffic_side": traffic_side,
        }
        choices |= {} if turns is None else {"turns": turns}
        network, layer = file_and_layer(network)
        point = typed_point(network)
        if point is None and is_local(network):
            if radius is not None:
                raise typer.BadParameter(
                    "it is for downloads; clip a file with --bbox", param_hint="--radius"
                )
            self._where: dict[str, Any] = {
                "source": network,
                "bbox": None if bbox is None else numbers(bbox, "--bbox"),
            }
            choices |= _once_each(map(_line_option, lines or []), "--lines") | (
                {"layer": layer} if layer else {}
            )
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
        self.loaded = self.unchanged = self.net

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
        add: Annotated[
            str | None, _option("What if", "A file of lines, for new streets.", metavar="FILE")
        ] = None,
        at: Annotated[
            str | None, _option("When", "Such as '2027-01-04 08:30', on the city's clock.")
        ] = None,
        speeds: Annotated[
            str | None, _option("When", "A table of speeds by way, nodes or edge.", metavar="FILE")
        ] = None,
    ) -> None:
        if at is not None or speeds is not None:
            self.net = self.unchanged = routing.scenario(self.net, at=at, speeds=speeds)
        if close or speed or add:
            changed = _once_each(map(_street_speed, speed or []), "--speed")
            self.net = routing.scenario(self.net, close=close, speeds=changed, add=add)

    def add_weight(
        self,
        weight: Annotated[
            str | None,
            typer.Option(help="time, length, preferred or a numeric edge column. Default: time."),
        ] = None,
        unit: Annotated[
            Literal["seconds", "metres"] | None, typer.Option(help="What that column is in.")
        ] = None,
    ) -> None:
        if weight is not None:
            self.weight = {"weight": routing.Weight(weight, unit)}
        elif unit is not None:
            raise typer.BadParameter("it needs --weight", param_hint="--unit")

    def add_snapping(
        self,
        snap_to: Annotated[
            Literal["street", "any", "nearest"] | None,
            _option(
                "Points", "'any' allows motorways, tunnels and ferries; 'nearest' also fragments."
            ),
        ] = None,
        max_distance: Annotated[
            float | None,
            _option("Points", "Metres that a point may be from a street. Default: 1000.", min=0),
        ] = None,
    ) -> None:
        given = {"snap_to": snap_to, "max_distance": max_distance}
        self.snapping = {name: value for name, value in given.items() if value is not None}

    def add_approach(
        self,
        approach: Annotated[bool, _option("Points", "Count the way to the street.")] = True,
    ) -> None:
        self.snapping |= {} if approach else {"approach": False}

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
        from routing.tables.point_files import PointReader

        self._reader = PointReader(id_column, crs, layer[0] if layer else None, encoding)

    def refuse_point_options(self, reason: str) -> None:
        from routing.support import checks

        checks.unused(reason, **self.snapping)
        self._reader.refuse_unused()

    def add_page(self, title: Title = None, theme: Theme = None, tiles: Tiles = None) -> None:
        self.page |= {"title": title, "theme": theme, "tiles": tiles}

    def add_colours(self, column: Column = None, breaks: Breaks = None) -> None:
        self.page |= {
            "column": column,
            "breaks": None if breaks is None else numbers(breaks, "--breaks"),
        }

    def points(self, *texts: str, must_be_placed: bool = True) -> list[Any]:
        """For each text: those in a file or with an OSM tag; or one point; or every junction."""
        found = [self._points(text) for text in texts]
        self._reader.refuse_unused()
        for points, text in zip(found, texts, strict=True):
            if must_be_placed:
                self._require_a_place(points, text)
        return found

    def _points(self, text: str) -> Any:
        path, layer = file_and_layer(text)
        if "=" in text and not os.path.exists(path):
            if len(found := routing.places(**self._where, tags=text)) == 0:
                raise routing.BadInput(f"nothing in {self.net.name} has the tag {text}")
            return found
        is_file = os.path.isfile(path) or is_point_file(path)
        is_file |= looks_like_path(path) and " " not in path
        return self._reader.points(path, layer) if is_file and not typed_point(text) else text

    def trips(self, origins: str, destinations: str | None) -> list[Any]:
        """The two ends of some trips. Without `destinations`, one table holds both."""
        if destinations is not None:
            return self.points(origins, destinations)
        ends = self._reader.trips(*file_and_layer(origins))
        self._reader.refuse_unused()
        for points in ends:
            self._require_a_place(points, origins)
        return list(ends)

    def traces(self, files: Any, by: Any, time: str | None, time_format: str | None) -> Any:
        from routing.tables.traces import read_traces

        traces = read_traces(files, by or None, time, time_format, self._reader)
        self._reader.refuse_unused()
        return traces

    def _require_a_place(self, points: Any, text: str) -> None:
        from routing.trips.locating import Snapping, require_one_on_network

        require_one_on_network(self.net, points, text, Snapping(**self.snapping, threads=None))

    def places(self, texts: list[str]) -> Any:
        """All the points that several arguments stand for."""
        from routing.tables.points import as_points
        from routing.trips.locating import is_every_junction

        found = self.points(*texts)
        if len(found) == 1:
            return found[0]
        if any(map(is_every_junction, found)):
            raise typer.BadParameter("'junctions' cannot be joined with other points")
        return [point for some in found for point in as_points(some, "points").each()]


def _once_each(pairs: Iterable[tuple[str, Any]], option: str) -> dict[str, Any]:
    given: dict[str, Any] = {}
    for key, value in pairs:
        if given.setdefault(key, value) != value:
            raise typer.BadParameter(f"{key} is given twice", param_hint=option)
    return given


def _with_vehicle(mode: str | None, profile: str | None, given: list[str]) -> Any:
    from routing.profiles.profile import chosen_profile
    from routing.profiles.sizes import amount

    def size(text: str) -> tuple[str, float]:
        name, _, value = text.strip().lower().partition("=")
        name = "tonnes" if name == "weight" else name
        if not (figure := amount(value, name)):
            hint = f"; for that, use --mode {name}" * (name in MODES)
            raise typer.BadParameter(
                f"{text!r} is not such as height=3.8{hint}", param_hint="--vehicle"
            )
        return name, figure

    texts = (text for some in given for text in re.split(r"[,;]\s*(?=[A-Za-z])", some))
    return chosen_profile(mode, profile, ()).changed(
        vehicle=_once_each(map(size, texts), "--vehicle")
    )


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
        return key, numbers(value.replace(",", "."), "--lines")[0]
    return key, False if value.lower() == "false" else value

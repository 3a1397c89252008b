"""NETWORK, and the options that say how to read it."""

import re
from typing import Annotated, Any, Literal

import typer

import routing
from routing.cli.job import Job
from routing.cli.options import (
    known_mode,
    numbers,
    once_each,
    panel_option,
)
from routing.profiles import MODES
from routing.sources.samples import is_local
from routing.tables.coordinates import typed_point
from routing.tables.file_names import file_and_layer


def add_network(
    job: Job,
    network: Annotated[
        str, typer.Argument(help="A file, la-serena, helsinki, or a place to download.")
    ],
    mode: Annotated[
        str | None,
        panel_option("Network", f"One of {', '.join(MODES)}. Default: drive.", callback=known_mode),
    ] = None,
    profile: Annotated[
        str | None, panel_option("Network", "A TOML file; see `routing profile`.", metavar="FILE")
    ] = None,
    vehicle: Annotated[
        list[str] | None,
        panel_option(
            "Network", "Such as height=3.8,tonnes=12; also width and length.", metavar="SIZES"
        ),
    ] = None,
    elevation: Annotated[
        list[str] | None,
        panel_option(
            "Network", "Heights: .tif, .hgt, .hgt.zip or a folder. Repeatable.", metavar="FILE"
        ),
    ] = None,
    avoid: Annotated[str, panel_option("Network", "Any of tolls, ferries, motorways, steps.")] = "",
    turns: Annotated[
        bool | None,
        panel_option(
            "Network", "Obey turn rules and count delays (the default).", "--turns/--no-turns"
        ),
    ] = None,
    traffic_side: Annotated[
        Literal["left", "right"] | None, panel_option("Network", "Default: detected.")
    ] = None,
    bbox: Annotated[str | None, panel_option("Network", "Clip a file.", metavar="W,S,E,N")] = None,
    radius: Annotated[
        float | None, panel_option("Network", "Metres round a place, or LAT,LON.")
    ] = None,
    lines: Annotated[
        list[str] | None,
        panel_option(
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
    if turns is not None:
        choices["turns"] = turns
    network, layer = file_and_layer(network)
    point = typed_point(network)
    if point is None and is_local(network):
        if radius is not None:
            raise typer.BadParameter(
                "it is for downloads; clip a file with --bbox", param_hint="--radius"
            )
        job.source = {"source": network, "bbox": None if bbox is None else numbers(bbox, "--bbox")}
        choices |= once_each(map(_line_option, lines or []), "--lines")
        if layer:
            choices["layer"] = layer
        job.net = job.loaded = routing.load(**job.source, **choices)
    elif bbox is not None or lines:
        raise typer.BadParameter(
            f"it is for files, and {network!r} is none", param_hint="--bbox" if bbox else "--lines"
        )
    else:
        place = None if point else network
        job.source = {"source": place, "point": point, "radius": radius}
        job.net = job.loaded = routing.download(place, point=point, radius=radius, **choices)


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
        vehicle=once_each(map(size, texts), "--vehicle")
    )


def _line_option(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not equals:
        raise typer.BadParameter(f"{text!r} is not KEY=VALUE", param_hint="--lines")
    if key == "tolerance":
        return key, numbers(value.replace(",", "."), "--lines")[0]
    return key, False if value.lower() == "false" else value

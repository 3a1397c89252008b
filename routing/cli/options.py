"""Arguments that several commands share."""

import functools
import inspect
import os
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import routing

_NETWORK = "Network"  # The heading in --help.

Origin = Annotated[str, typer.Option("--from", help="LAT,LON, a street, or 'A St & B St'.")]
Destination = Annotated[str, typer.Option("--to", help="LAT,LON, a street, or 'A St & B St'.")]
Weight = Annotated[str, typer.Option(help="time, length, preferred or a numeric edge column.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Tiles = Annotated[str | None, typer.Option(help="Use online tiles, such as OpenStreetMap.")]
Inflation = Annotated[float, typer.Option(min=1, help="What weighted-astar multiplies h by.")]
MaxDistance = Annotated[
    float, typer.Option(min=0, help="Metres that a point may be from a street.")
]
SnapTo = Annotated[
    Literal["street", "any", "nearest"],
    typer.Option(help="'any' allows motorways, tunnels and ferries; 'nearest' also fragments."),
]


def known_algorithms(names: str | None) -> str | None:
    from routing.trips.finders import FINDERS

    names = names and names.lower()
    for name in [] if names is None else names.split(","):
        if name.strip() not in FINDERS:
            raise typer.BadParameter(f"{name!r} is not one of {', '.join(FINDERS)}")
    return names


def algorithms_option(help: str) -> Any:
    return typer.Option(help=help, callback=known_algorithms)


def output_option(*suffixes: str, names: tuple[str, ...] = ("--output", "-o")) -> Any:
    """A file to write. It is checked before the work starts, so that none is wasted."""

    def check(given: Any) -> Any:
        for path in given if isinstance(given, list) else [given] if given else []:
            if path.suffix.lower() not in suffixes:
                raise typer.BadParameter(f"{path} must end in {' or '.join(suffixes)}")
            if not path.expanduser().parent.is_dir():
                raise routing.BadFile(f"cannot write {path}: there is no folder {path.parent}")
        return given

    return typer.Option(
        *names, help=f"Write {' or '.join(suffixes)}.", callback=check, metavar="FILE"
    )


def numbers(text: str, option: str) -> list[float]:
    try:
        return [float(part) for part in text.split(",")]
    except ValueError:
        raise typer.BadParameter(
            f"{text!r} is not numbers with commas between", param_hint=option
        ) from None


def _network_option(help: str, **more: Any) -> Any:
    return typer.Option(help=help, rich_help_panel=_NETWORK, **more)


def open_network(
    network: Annotated[
        str, typer.Argument(help="A file, la-serena, helsinki, or a place to download.")
    ],
    mode: Annotated[
        Literal["drive", "bike", "walk"] | None, _network_option("Default: drive.")
    ] = None,
    profile: Annotated[Path | None, _network_option("A TOML file; see `routing profile`.")] = None,
    avoid: Annotated[str, _network_option("Any of tolls,ferries,motorways,steps.")] = "",
    turns: Annotated[bool, _network_option("Obey turn rules and count delays.")] = True,
    traffic_side: Annotated[
        Literal["left", "right"] | None, _network_option("Default: detected.")
    ] = None,
    bbox: Annotated[str | None, _network_option("Clip a file.", metavar="W,S,E,N")] = None,
    radius: Annotated[float | None, _network_option("Metres round a place, or LAT,LON.")] = None,
) -> Any:
    from routing.sources.paths import is_local
    from routing.trips.points import typed_coordinates

    options: dict[str, Any] = {
        "mode": mode,
        "profile": profile,
        "avoid": [thing.strip() for thing in avoid.lower().split(",") if thing.strip()],
        "turns": turns,
        "traffic_side": traffic_side,
    }
    point = typed_coordinates(network)
    if point is None and is_local(network):
        if radius is not None:
            raise typer.BadParameter(
                "it is for downloads; clip a file with --bbox", param_hint="--radius"
            )
        return routing.load(network, bbox=numbers(bbox, "--bbox") if bbox else None, **options)
    if bbox is not None:
        raise typer.BadParameter(f"it clips a file, and {network!r} is none", param_hint="--bbox")
    return routing.download(None if point else network, point=point, radius=radius, **options)


def on_a_network(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command NETWORK and its options in place of its first parameter."""
    network, *network_options = inspect.signature(open_network).parameters.values()
    own = list(inspect.signature(command).parameters.values())[1:]
    last = [option.replace(kind=option.KEYWORD_ONLY) for option in network_options]

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        _protect_inputs(arguments)
        chosen = {parameter.name: arguments.pop(parameter.name) for parameter in (network, *last)}
        command(open_network(**chosen), **arguments)

    parameters = [network, *own, *last]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _protect_inputs(arguments: dict[str, Any]) -> None:
    written = arguments.get("output") or []
    inputs = [
        value
        for name, value in arguments.items()
        if name != "output" and isinstance(value, str | Path)
    ]
    for output in written if isinstance(written, list) else [written]:
        if output.exists() and any(
            os.path.isfile(path) and output.samefile(path) for path in inputs
        ):
            raise typer.BadParameter(f"{output} is also an input", param_hint="--output")

"""Arguments that several commands share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import routing
from routing.profiles import MODES

Origin = Annotated[str, typer.Option("--from", help="LAT,LON, a street, or 'A St & B St'.")]
Destination = Annotated[str, typer.Option("--to", help="LAT,LON, a street, or 'A St & B St'.")]
OtherEnds = Annotated[
    str | None,
    typer.Argument(help="The same rows' other ends, or one for all. Default: to_lat, to_lon."),
]
Origins = Annotated[str, typer.Argument(help="A file of points, or 'junctions' for all of them.")]
Targets = Annotated[
    str, typer.Argument(help="A file of points, or an OSM tag such as amenity=clinic.")
]
PAGES = (".html", ".png", ".pdf")


def panel_option(panel: str, help: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel=panel, **more)


Title = Annotated[str | None, panel_option("Page", "In place of the page's own heading.")]
Theme = Annotated[
    Literal["dark", "light"] | None, panel_option("Page", "Default: dark, but light on paper.")
]
Tiles = Annotated[str | None, panel_option("Page", "Use online tiles, such as OpenStreetMap.")]
Column = Annotated[str | None, panel_option("Page", "What to colour by, such as facility.")]
Breaks = Annotated[
    str | None, panel_option("Page", "The limits between colours, with commas between.")
]
Direction = Annotated[
    Literal["to", "from"], typer.Option(help="Whether trips lead to the facilities.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Inflation = Annotated[
    float | None, typer.Option(min=1, help="What weighted-astar multiplies h by. Default: 1.5.")
]


def is_page(path: Path) -> bool:
    return path.suffix.lower() in PAGES


def known_mode(mode: str | None) -> str | None:
    if mode not in (None, *MODES):
        raise typer.BadParameter(f"{mode!r} is not one of {', '.join(MODES)}")
    return mode


def known_algorithms(names: str | None) -> str | None:
    from routing.trips.finders import FINDERS

    names = names and names.lower()
    for name in [] if names is None else names.split(","):
        if name.strip() not in FINDERS:
            raise typer.BadParameter(f"{name!r} is not one of {', '.join(FINDERS)}")
    return names


def algorithms_option(help: str) -> Any:
    return typer.Option(help=help, callback=known_algorithms)


def output_option(*suffixes: str) -> Any:
    """A file to write. It is checked before the work starts, so that none is wasted."""

    def check(given: Any) -> Any:
        for path in filter(None, listed(given)):
            if path.suffix.lower() not in suffixes:
                raise typer.BadParameter(f"{path} must end in {' or '.join(suffixes)}")
            if not path.expanduser().parent.is_dir():
                raise routing.BadFile(f"cannot write {path}: there is no folder {path.parent}")
        return given

    return typer.Option(
        "--output", "-o", help=f"Write {' or '.join(suffixes)}.", callback=check, metavar="FILE"
    )


Outputs = Annotated[
    list[Path] | None, output_option(*PAGES, ".csv", ".parquet", ".geojson", ".gpkg")
]
Threads = Annotated[int | None, typer.Option(min=1, help="Default: all cores.")]
Scheduler = Annotated[str | None, typer.Option(help="The address of a Dask scheduler to run on.")]


def numbers(text: str, option: str) -> list[float]:
    try:
        return [float(part) for part in text.split(",")]
    except ValueError:
        raise typer.BadParameter(
            f"{text!r} is not numbers with commas between", param_hint=option
        ) from None


def once_each(pairs: Iterable[tuple[str, Any]], option: str) -> dict[str, Any]:
    given: dict[str, Any] = {}
    for key, value in pairs:
        if given.setdefault(key, value) != value:
            raise typer.BadParameter(f"{key} is given twice", param_hint=option)
    return given


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def one_or_all(values: list[Any]) -> Any:
    return values[0] if len(values) == 1 else values

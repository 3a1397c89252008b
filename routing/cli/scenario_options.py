"""The options that change a network, and say what it is then compared with."""

from contextlib import suppress
from typing import Annotated, Any

import typer

import routing
from routing.cli.job import Job
from routing.cli.options import once_each, panel_option


def add_scenario(
    job: Job,
    close: Annotated[
        list[str] | None,
        panel_option(
            "What if",
            "Close a street by name, class, way/ID or a file of polygons. Repeatable.",
        ),
    ] = None,
    speed: Annotated[list[str] | None, panel_option("What if", "STREET=KMH. Repeatable.")] = None,
    add: Annotated[
        str | None, panel_option("What if", "A file of lines, for new streets.", metavar="FILE")
    ] = None,
    at: Annotated[
        str | None, panel_option("When", "Such as '2027-01-04 08:30', on the city's clock.")
    ] = None,
    speeds: Annotated[
        str | None, panel_option("When", "A table of speeds by way, nodes or edge.", metavar="FILE")
    ] = None,
) -> None:
    """What if is compared with the same moment and speeds, and else speeds with empty roads."""
    if close or speed or add:
        changed = once_each(map(_street_speed, speed or []), "--speed")
        job.before = then = _at(job.net, at, speeds)
        job.net = routing.scenario(then, close=close, speeds=changed, add=add)
    elif speeds is not None:
        job.before = _at(job.net, at, None)
        job.net = routing.scenario(job.before, speeds=speeds)
    else:
        job.net = _at(job.net, at, None)


def add_before(
    job: Job,
    alone: Annotated[
        bool, panel_option("What if", "Do not set it beside the same without it.", "--alone")
    ] = False,
) -> None:
    if alone:
        if job.before is None:
            raise typer.BadParameter(
                "it needs --close, --speed, --add or --speeds", param_hint="--alone"
            )
        job.before = None


def _at(net: Any, at: str | None, speeds: str | None) -> Any:
    return net if at is speeds is None else routing.scenario(net, at=at, speeds=speeds)


def _street_speed(text: str) -> tuple[str, float]:
    street, _, kmh = text.rpartition("=")
    with suppress(ValueError):
        if street.strip():
            return street, float(kmh)
    raise typer.BadParameter(f"{text!r} is not STREET=KMH", param_hint="--speed")

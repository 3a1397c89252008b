"""The groups of options for weights, points and pages."""

from typing import Annotated, Literal

import typer

import routing
from routing.cli.job import Job
from routing.cli.options import Breaks, Column, Theme, Tiles, Title, numbers, panel_option


def add_weight(
    job: Job,
    weight: Annotated[
        str | None,
        typer.Option(help="time, length, preferred or a numeric edge column. Default: time."),
    ] = None,
    unit: Annotated[
        Literal["seconds", "metres"] | None, typer.Option(help="What that column is in.")
    ] = None,
) -> None:
    if weight is not None:
        job.weight = {"weight": routing.Weight(weight, unit)}
    elif unit is not None:
        raise typer.BadParameter("it needs --weight", param_hint="--unit")


def add_snapping(
    job: Job,
    snap_to: Annotated[
        Literal["street", "any", "nearest"] | None,
        panel_option(
            "Points", "'any' allows motorways, tunnels and ferries; 'nearest' also fragments."
        ),
    ] = None,
    max_distance: Annotated[
        float | None,
        panel_option("Points", "Metres that a point may be from a street. Default: 1000.", min=0),
    ] = None,
) -> None:
    given = {"snap_to": snap_to, "max_distance": max_distance}
    job.snapping = {name: value for name, value in given.items() if value is not None}


def add_approach(
    job: Job,
    approach: Annotated[bool, panel_option("Points", "Count the way to the street.")] = True,
) -> None:
    job.snapping |= {} if approach else {"approach": False}


def add_points(
    job: Job,
    id_column: Annotated[
        list[str] | None, panel_option("Points", "Default: one such as id or name. Repeatable.")
    ] = None,
    crs: Annotated[
        str | None, panel_option("Points", "For files that are not in degrees and name none.")
    ] = None,
    layer: Annotated[
        list[str] | None,
        panel_option("Points", "The layer or sheet of all files. For one, write FILE:LAYER."),
    ] = None,
    encoding: Annotated[
        str | None, panel_option("Points", "Of text that is not Unicode or Windows-1252.")
    ] = None,
) -> None:
    if layer and len(set(layer)) > 1:
        raise typer.BadParameter("for several, write FILE:LAYER", param_hint="--layer")
    from routing.tables.point_files import PointReader

    job.reader = PointReader(id_column, crs, layer[0] if layer else None, encoding)


def add_page(job: Job, title: Title = None, theme: Theme = None, tiles: Tiles = None) -> None:
    job.page |= {"title": title, "theme": theme, "tiles": tiles}


def add_colours(job: Job, column: Column = None, breaks: Breaks = None) -> None:
    job.page |= {
        "column": column,
        "breaks": None if breaks is None else numbers(breaks, "--breaks"),
    }

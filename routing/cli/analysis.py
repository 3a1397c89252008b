"""Commands that answer questions about many points."""

from typing import Annotated, Any, Literal

import typer

import routing
from routing.cli import options
from routing.cli.job import Job
from routing.cli.network_options import add_network
from routing.cli.options import Origins, Outputs, Scheduler, Targets, Threads, numbers, one_or_all
from routing.cli.printing import print_frame, write_page
from routing.cli.reports import give, report_on
from routing.cli.wiring import on_a_network, refuse_without_a_page
from routing.support.notices import warn
from routing.tables.coordinates import typed_point


def _limits(minutes: str | None, metres: str | None) -> dict[str, Any]:
    given = {"minutes": minutes, "metres": metres}
    return {unit: numbers(text, f"--{unit}") for unit, text in given.items() if text is not None}


@on_a_network("weight", "scenario", "before", "snapping", "approach", "points", "page")
def isochrones(
    job: Job,
    *,
    origins: Annotated[
        list[str] | None, typer.Option("--from", help="A point, a file or a tag. Repeatable.")
    ] = None,
    goals: Annotated[
        list[str] | None, typer.Option("--to", help="The same, for trips towards them.")
    ] = None,
    minutes: Annotated[
        str | None, typer.Option(help="With commas between. Default: 5,10,15.")
    ] = None,
    metres: Annotated[str | None, typer.Option(help="In place of minutes.")] = None,
    shape: Literal["area", "streets"] = "area",
    output: Outputs = None,
) -> None:
    """What lies within so many minutes or metres."""
    if bool(origins) == bool(goals):
        raise typer.BadParameter("give one of --from and --to")
    points = job.joined_points(origins or goals or [])
    direction = "from" if origins else "to"
    choices: dict[str, Any] = {
        **_limits(minutes, metres),
        "direction": direction,
        "shape": shape,
        **job.weight,
        **job.snapping,
    }
    report_on(job, lambda net: routing.isochrones(net, points, **choices), output)


@on_a_network("weight", "scenario", "before", "snapping", "approach", "points", "page", "colours")
def nearest(
    job: Job,
    origins: Origins,
    facilities: Targets,
    *,
    k: Annotated[int, typer.Option("--k", "-k", min=1, help="How many for each origin.")] = 1,
    direction: options.Direction = "to",
    output: Outputs = None,
) -> None:
    """The nearest facilities of each origin."""
    starts, goals = job.points(origins, facilities)
    report_on(
        job,
        lambda net: routing.nearest(
            net, starts, goals, k=k, direction=direction, **job.weight, **job.snapping
        ),
        output,
    )


@on_a_network("weight", "scenario", "before", "snapping", "approach", "points", "page", "colours")
def accessibility(
    job: Job,
    origins: Origins,
    opportunities: Targets,
    *,
    minutes: Annotated[
        str | None, typer.Option(help="One, or several with commas between.")
    ] = None,
    metres: Annotated[str | None, typer.Option(help="In place of minutes.")] = None,
    decay: Literal["step", "linear", "exponential", "gaussian"] = "step",
    half_life: Annotated[float | None, typer.Option(help="Default: half the limit.")] = None,
    value: Annotated[
        list[str] | None, typer.Option(help="The opportunities' column to add up. Repeatable.")
    ] = None,
    demand: Annotated[
        str | None, typer.Option(help="The origins' column of people, to share each value among.")
    ] = None,
    direction: options.Direction = "to",
    threads: Threads = None,
    scheduler: Scheduler = None,
    output: Outputs = None,
) -> None:
    """How many opportunities each origin has within reach."""
    if (minutes is None) == (metres is None):
        raise typer.BadParameter("give one of --minutes and --metres")
    ends = job.points(origins, opportunities)
    choices: dict[str, Any] = {
        **{unit: one_or_all(limits) for unit, limits in _limits(minutes, metres).items()},
        "demand": demand,
        "direction": direction,
        "decay": decay,
        "half_life": half_life,
        "value": one_or_all(value) if value else None,
    }
    choices |= {**job.weight, "threads": threads, "client": scheduler, **job.snapping}
    report_on(job, lambda net: routing.accessibility(net, *ends, **choices), output)


@on_a_network("weight", "scenario", "before", "snapping", "approach", "points", "page", "colours")
def flows(
    job: Job,
    origins: Annotated[str | None, typer.Argument(help="A file of points, a row a trip.")] = None,
    destinations: options.OtherEnds = None,
    *,
    volume: Annotated[str | None, typer.Option(help="The column with each trip's volume.")] = None,
    samples: Annotated[
        int | None, typer.Option(min=1, help="For betweenness: junctions to set out from.")
    ] = None,
    threads: Threads = None,
    output: Outputs = None,
) -> None:
    """Load trips onto the streets. Without any, give the betweenness of each edge."""
    choices: dict[str, Any] = {**job.weight, "threads": threads}
    if origins is None and volume is not None:
        raise typer.BadParameter("it needs a file of trips", param_hint="--volume")
    if origins is not None and samples is not None:
        raise typer.BadParameter(
            "it is for betweenness, which takes no trips", param_hint="--samples"
        )
    if origins is None:
        job.refuse_point_options("is for trips, and betweenness takes none")
        report_on(job, lambda net: routing.betweenness(net, samples=samples, **choices), output)
        return
    ends = job.trips(origins, destinations)
    choices |= {"volume": volume, **job.snapping}
    report_on(job, lambda net: routing.flows(net, *ends, **choices), output)


def places(
    source: Annotated[str, typer.Argument(help="An OSM file, a sample, or a place to download.")],
    tags: Annotated[list[str], typer.Argument(help="Such as amenity=clinic or shop.")],
    *,
    radius: Annotated[float | None, typer.Option(help="Metres round a place.")] = None,
    title: options.Title = None,
    theme: options.Theme = None,
    tiles: options.Tiles = None,
    column: options.Column = None,
    output: Outputs = None,
) -> None:
    """Facilities from OpenStreetMap, by tag."""
    page = {"title": title, "theme": theme, "tiles": tiles, "column": column}
    refuse_without_a_page(page, output)
    point = typed_point(source)
    found = routing.places(None if point else source, tags=tags, point=point, radius=radius)
    if len(found) == 0:
        warn(f"Nothing in {source} has the tag {' or '.join(tags)}.")
    if not output:
        print_frame(found[["name", "geometry"]])
        return
    job = Job()
    if any(map(options.is_page, output)):
        add_network(job, source, mode="walk", radius=radius)
    give(output, lambda: found, lambda path: write_page(found, path, network=job.net, **page))

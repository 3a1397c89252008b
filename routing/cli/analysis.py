"""Commands that answer questions about many points."""

from typing import Annotated, Any, Literal

import typer

import routing
from routing.cli import options
from routing.cli.job import Job
from routing.cli.options import Outputs, Scheduler, Threads, numbers
from routing.cli.printing import print_frame, write_file, write_page
from routing.cli.reports import report_on
from routing.cli.wiring import on_a_network
from routing.support.notices import notify

Origins = Annotated[str, typer.Argument(help="A file of points, or 'junctions' for all of them.")]
Targets = Annotated[
    str, typer.Argument(help="A file of points, or an OSM tag such as amenity=clinic.")
]
LimitWeight = Annotated[
    str | None, typer.Option("--weight", help="Default: time, or with --metres length.")
]


def _limits(minutes: str | None, metres: str | None) -> dict[str, Any]:
    given = {"minutes": minutes, "metres": metres}
    return {unit: numbers(text, f"--{unit}") for unit, text in given.items() if text is not None}


@on_a_network("scenario", "snapping", "points", "page")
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
    weight: LimitWeight = None,
    output: Outputs = None,
) -> None:
    """What lies within so many minutes or metres."""
    if bool(origins) == bool(goals):
        raise typer.BadParameter("give one of --from and --to")
    places = job.places(origins or goals or [])
    direction = "from" if origins else "to"
    choices: dict[str, Any] = {
        **_limits(minutes, metres),
        "direction": direction,
        "shape": shape,
        "weight": weight,
        **job.snapping,
    }
    report_on(job, lambda net: routing.isochrones(net, places, **choices), output)


@on_a_network("scenario", "snapping", "points", "page")
def nearest(
    job: Job,
    origins: Origins,
    facilities: Targets,
    *,
    k: Annotated[int, typer.Option("--k", "-k", min=1, help="How many for each origin.")] = 1,
    weight: options.Weight = "time",
    output: Outputs = None,
) -> None:
    """The nearest facilities of each origin."""
    ends = job.points(origins), job.points(facilities)
    report_on(
        job, lambda net: routing.nearest(net, *ends, k=k, weight=weight, **job.snapping), output
    )


@on_a_network("scenario", "snapping", "points", "page")
def accessibility(
    job: Job,
    origins: Origins,
    opportunities: Targets,
    *,
    minutes: float | None = None,
    metres: float | None = None,
    decay: Literal["step", "linear", "exponential", "gaussian"] = "step",
    half_life: Annotated[float | None, typer.Option(help="Default: half the limit.")] = None,
    value: Annotated[str | None, typer.Option(help="The opportunities' column to add up.")] = None,
    weight: LimitWeight = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
    output: Outputs = None,
) -> None:
    """How many opportunities each origin has within reach."""
    if (minutes is None) == (metres is None):
        raise typer.BadParameter("give one of --minutes and --metres")
    ends = job.points(origins), job.points(opportunities)
    choices: dict[str, Any] = {
        "minutes": minutes,
        "metres": metres,
        "decay": decay,
        "half_life": half_life,
        "value": value,
    }
    choices |= {"weight": weight, "threads": threads, "client": scheduler, **job.snapping}
    report_on(job, lambda net: routing.accessibility(net, *ends, **choices), output)


@on_a_network("scenario", "snapping", "points", "page")
def flows(
    job: Job,
    origins: Annotated[str | None, typer.Argument(help="A file of points, a row a trip.")] = None,
    destinations: options.OtherEnds = None,
    *,
    volume: Annotated[str | None, typer.Option(help="The column with each trip's volume.")] = None,
    samples: Annotated[
        int | None, typer.Option(min=1, help="For betweenness: junctions to set out from.")
    ] = None,
    weight: options.Weight = "time",
    threads: Threads = None,
    output: Outputs = None,
) -> None:
    """Load trips onto the streets. Without any, give the betweenness of each edge."""
    choices: dict[str, Any] = {"weight": weight, "threads": threads}
    if origins is None and volume is not None:
        raise typer.BadParameter("it needs a file of trips", param_hint="--volume")
    if origins is not None and samples is not None:
        raise typer.BadParameter(
            "it is for betweenness, which takes no trips", param_hint="--samples"
        )
    if origins is None:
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
    tiles: options.Tiles = None,
    output: Outputs = None,
) -> None:
    """Facilities from OpenStreetMap, by tag."""
    found = routing.places(source, tags=tags, radius=radius)
    if len(found) == 0:
        notify(f"Nothing in {source} has the tag {' or '.join(tags)}.")
    for path in output or []:
        if path.suffix.lower() == ".html":
            (job := Job()).add_network(source, mode="walk", radius=radius)
            write_page(found, path, tiles, network=job.net)
        else:
            write_file(found, path)
    if not output:
        print_frame(found[["name", "geometry"]])

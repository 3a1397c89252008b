"""Commands that route or place many points."""

from pathlib import Path
from typing import Annotated

import typer

import routing
from routing.cli import options
from routing.cli.job import Job
from routing.cli.options import Outputs, Scheduler, Threads, output_option
from routing.cli.reports import report_on
from routing.cli.wiring import on_a_network
from routing.support.notices import notify


@on_a_network("weight", "scenario", "snapping", "approach", "points")
def matrix(
    job: Job,
    origins: Annotated[str, typer.Argument(help="A file of points.")],
    destinations: Annotated[str | None, typer.Argument(help="Default: the origins.")] = None,
    *,
    output: Annotated[list[Path], output_option(".csv", ".parquet")],
    report: Annotated[
        str | None, typer.Option(help="Give this of each route instead, such as length.")
    ] = None,
    cutoff: Annotated[
        float | None, typer.Option(min=0, help="Leave out dearer pairs (seconds, for time).")
    ] = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
) -> None:
    """The cost from every origin to every destination. If stopped, the same command resumes."""
    ends = job.points(origins) if destinations is None else job.points(origins, destinations)
    choices = {**job.weight, "report": report, "cutoff": cutoff, **job.snapping}
    for path in output:
        routing.write_matrix(
            job.net, *ends, output=path, threads=threads, client=scheduler, **choices
        )
        notify(f"Wrote {path}")
    if timing := job.net.timing_of_costs(
        job.net.costing(report or job.weight.get("weight", "time"))
    ):
        notify(f"Trips: {timing}.")


@on_a_network("weight", "scenario", "before", "snapping", "approach", "points", "page", "colours")
def routes(
    job: Job,
    origins: Annotated[str, typer.Argument(help="A file of points, a row a trip.")],
    destinations: options.OtherEnds = None,
    *,
    geometry: Annotated[bool, typer.Option(help="Without, only the figures.")] = True,
    threads: Threads = None,
    output: Outputs = None,
) -> None:
    """The time, length and line of each trip in a table."""
    if not geometry and any(map(options.is_page, output or [])):
        raise typer.BadParameter("a page needs the lines", param_hint="--no-geometry")
    ends = job.trips(origins, destinations)
    choices = {**job.weight, "geometry": geometry, "threads": threads, **job.snapping}
    report_on(job, lambda net: routing.routes(net, *ends, **choices), output)


@on_a_network("snapping", "points", "page", "colours")
def snap(
    job: Job,
    points: Annotated[str, typer.Argument(help="A file of points.")],
    *,
    output: Outputs = None,
) -> None:
    """Where on the network each point lies, or why it has no place."""
    (given,) = job.points(points, must_be_placed=False)
    report_on(job, lambda net: routing.snap(net, given, **job.snapping), output)

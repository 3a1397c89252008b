"""Commands that choose: the order of stops, who serves whom, and where to build."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import routing
from routing.cli import options
from routing.cli.job import Job
from routing.cli.options import Origins, Outputs, Targets, Threads, numbers, one_or_all
from routing.cli.printing import write_page
from routing.cli.reports import give, report_on, result_before
from routing.cli.wiring import on_a_network
from routing.support.notices import notify

Minutes = Annotated[float | None, typer.Option(help="A limit.")]
Metres = Annotated[float | None, typer.Option(help="In place of minutes.")]


def _text(help: str) -> Any:
    return typer.Option(help=help)


@on_a_network("weight", "scenario", "before", "snapping", "approach", "points", "page")
def tour(
    job: Job,
    stops: Annotated[str, typer.Argument(help="A file of points.")],
    *,
    start: Annotated[
        str | None, _text("A point. Default: the first stop, whichever is best.")
    ] = None,
    end: Annotated[str | None, _text("A point. Default: the last stop.")] = None,
    vehicles: Annotated[int | None, typer.Option(min=1)] = None,
    capacity: Annotated[str | None, _text("One for all, or one each with commas between.")] = None,
    demand: Annotated[str | None, _text("A column, or a number. Default: 1.")] = None,
    service_minutes: Annotated[str, _text("At each stop: a column, or a number.")] = "0",
    window: Annotated[str | None, _text("A column of such as 09:00-12:00.")] = None,
    earliest: Annotated[str | None, _text("A column of times of day.")] = None,
    latest: Annotated[str | None, _text("A column of times of day.")] = None,
    depart: Annotated[str | None, _text("When vehicles may set off, such as 08:00.")] = None,
    finish: Annotated[str | None, _text("When they must be done.")] = None,
    shift_minutes: Annotated[float | None, _text("The most for one vehicle.")] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    effort: Annotated[float, _text("Search so many times as long.")] = 1,
    drivers: Annotated[
        Path | None, _text("A folder for each driver's timetable, directions and GPX.")
    ] = None,
    output: Outputs = None,
) -> None:
    """Order stops for one vehicle or a fleet."""
    from routing.support.labels import as_number

    plan_on: Callable[..., Any] = partial(
        routing.tour,
        stops=job.points(stops)[0],
        start=start,
        end=end,
        vehicles=vehicles,
        capacity=None if capacity is None else one_or_all(numbers(capacity, "--capacity")),
        demand=as_number(demand),
        service_minutes=as_number(service_minutes),
        window=window,
        earliest=earliest,
        latest=latest,
        depart=depart,
        finish=finish,
        shift_minutes=shift_minutes,
        seed=seed,
        effort=effort,
        **job.weight,
        **job.snapping,
    )
    plan = plan_on(job.net)
    notify(f"{plan.headline}; {job.net.timing()}.")
    if before := result_before(job, plan_on):
        notify(f"Before: {before.headline}.")
    if output or drivers is None:
        give(
            output,
            lambda: _stops_in_order(plan, before),
            lambda path: write_page(plan, path, before=before, **job.page),
        )
    if drivers is not None:
        plan.save(drivers)
        notify(f"Wrote {drivers}")


def _stops_in_order(plan: Any, before: Any) -> Any:
    table = plan.stops.copy()
    if before is not None:
        for column in ("vehicle", "order", "arrival"):
            after = table.columns.get_loc(column) + 1
            table.insert(after, f"{column}_before", before.stops[column].array)
    return table.sort_values(["vehicle", "order"])


@on_a_network("weight", "scenario", "before", "snapping", "approach", "points", "page")
def catchments(
    job: Job,
    facilities: Targets,
    *,
    direction: options.Direction = "from",
    minutes: Minutes = None,
    metres: Metres = None,
    shape: Literal["area", "streets"] = "area",
    output: Outputs = None,
) -> None:
    """Which facility serves which streets."""
    (points,) = job.points(facilities)
    choices: dict[str, Any] = {
        "direction": direction,
        "minutes": minutes,
        "metres": metres,
        "shape": shape,
    }
    choices |= {**job.weight, **job.snapping}
    report_on(job, lambda net: routing.catchments(net, points, **choices), output)


@on_a_network("weight", "scenario", "snapping", "approach", "points", "page")
def site(
    job: Job,
    homes: Origins,
    candidates: Targets,
    *,
    count: Annotated[int, typer.Option(min=1, help="How many to choose.")] = 1,
    existing: Annotated[str | None, _text("A file or a tag, for those that are there.")] = None,
    demand: Annotated[str | None, _text("The homes' column of people.")] = None,
    minutes: Annotated[float | None, _text("Cover the most within so many.")] = None,
    metres: Metres = None,
    direction: options.Direction = "to",
    threads: Threads = None,
    output: Outputs = None,
) -> None:
    """Choose where to build, for the least mean time or the most people in reach."""
    origins, sites, *built = job.points(homes, candidates, *filter(None, [existing]))
    chosen = routing.site(
        job.net,
        origins,
        sites,
        count=count,
        existing=built[0] if built else None,
        demand=demand,
        minutes=minutes,
        metres=metres,
        direction=direction,
        threads=threads,
        **job.weight,
        **job.snapping,
    )
    give(output, lambda: chosen, lambda path: write_page(chosen, path, **job.page))

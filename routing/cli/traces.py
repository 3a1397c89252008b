"""Commands about GPS traces."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from routing.cli import options
from routing.cli.job import Job
from routing.cli.options import Outputs, Scheduler, Threads, is_page, one_or_all, output_option
from routing.cli.printing import print_frame, write_page
from routing.cli.reports import give
from routing.cli.wiring import on_a_network

Traces = Annotated[
    list[str], typer.Argument(help="GPX files, a folder, or a table of fixes or lines.")
]
By = Annotated[
    list[str] | None, typer.Option(help="The column that tells traces apart. Repeatable.")
]
Noise = Annotated[
    float | None, typer.Option(help="The fixes' error in metres. Default: estimated.")
]
MaxGap = Annotated[float | None, typer.Option(help="Seconds without a fix that split a line.")]
Time = Annotated[str | None, typer.Option(help="The column of times.")]
TimeFormat = Annotated[str | None, typer.Option(help="Such as '%d/%m/%Y %H:%M:%S'.")]


def _matched(job: Job, files: list[str], reading: tuple[Any, ...], *matching: Any) -> Any:
    from routing.traces.matching import matched_traces

    return matched_traces(job.net, job.traces(one_or_all(files), *reading), *matching)


@on_a_network("scenario", "points", "page")
def match(
    job: Job,
    traces: Traces,
    *,
    by: By = None,
    rows: Annotated[
        Literal["traces", "fixes", "edges"], typer.Option(help="What a table has a row for.")
    ] = "traces",
    noise: Noise = None,
    max_gap: MaxGap = None,
    time: Time = None,
    time_format: TimeFormat = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
    output: Outputs = None,
) -> None:
    """Put GPS traces on the streets."""
    from routing.traces.matching import table_of

    matched = _matched(job, traces, (by, time, time_format), noise, max_gap, threads, scheduler)
    table = table_of(matched, rows)
    if not output:
        print_frame(table if rows == "fixes" else table.drop(columns="geometry"))
        return

    def page(path: Path) -> None:
        write_page(table if rows == "traces" else table_of(matched, "traces"), path, **job.page)

    give(output, lambda: table, page)


@on_a_network("points", "page")
def speeds(
    job: Job,
    traces: Traces,
    *,
    output: Annotated[list[Path], output_option(*options.PAGES, ".csv", ".parquet")],
    at: Annotated[
        str | None, typer.Option(help="The time that a page shows. Default: the slowest.")
    ] = None,
    by: By = None,
    noise: Noise = None,
    max_gap: MaxGap = None,
    time: Time = None,
    time_format: TimeFormat = None,
    seed: Annotated[int, typer.Option(min=0, help="Chooses the traces to hold back.")] = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
) -> None:
    """Learn speeds by street and hour from GPS traces, for --speeds."""
    from routing.traces.learning import speeds_of

    if at is not None and not any(map(is_page, output)):
        raise typer.BadParameter("it is for a page; add -o NAME.html", param_hint="--at")
    matched = _matched(job, traces, (by, time, time_format), noise, max_gap, threads, scheduler)
    table = speeds_of(matched, seed)
    give(
        output,
        lambda: table.set_index("edge"),
        lambda path: write_page(table, path, at=at, **job.page),
    )

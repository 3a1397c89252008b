"""Commands about trips."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

import routing
from routing.cli import options
from routing.cli.job import Job
from routing.cli.options import algorithms_option, output_option
from routing.cli.printing import print_json, print_table, write_page
from routing.cli.reports import give, result_before
from routing.cli.serving import run_server
from routing.cli.wiring import on_a_network
from routing.support import wording
from routing.support.notices import notify

# From La Serena's Plaza de Armas across the bay to Coquimbo.
_DEMO_TRIP = ((-29.9027, -71.2519), (-29.9673, -71.3376))


def demo(
    output: Annotated[Path | None, output_option(*options.PAGES)] = None,
    title: options.Title = None,
    theme: options.Theme = None,
    live: Annotated[bool, typer.Option("--live", help="Open the explorer on it.")] = False,
) -> None:
    """Contrast uniform-cost search and A* on a trip across La Serena, in la-serena.html."""
    if live:
        from routing.support import checks  # It loads NumPy, which --help does without.

        checks.unused("is for a saved page, not --live", output=output, title=title, theme=theme)
        start, goal = (f"{lat},{lon}" for lat, lon in _DEMO_TRIP)
        opening = f"from={start}&to={goal}&weight=length"
        run_server([routing.load("la-serena")], port=0, opening=opening)
        return
    comparison = routing.compare(routing.load("la-serena"), *_DEMO_TRIP, weight="length")
    _print_comparison(comparison)
    write_page(comparison, output or Path("la-serena.html"), title=title, theme=theme)


@on_a_network("weight", "scenario", "snapping", "approach", "page")
def compare(
    job: Job,
    origin: options.Origin,
    destination: options.Destination,
    *,
    algorithms: Annotated[str, algorithms_option("With commas between.")] = "ucs,astar",
    inflation: options.Inflation = None,
    output: Annotated[list[Path] | None, output_option(*options.PAGES)] = None,
    as_json: options.AsJson = False,
) -> None:
    """Run several searches on one trip, and map what each expanded."""
    comparison = routing.compare(
        job.net,
        origin,
        destination,
        algorithms=algorithms,
        **job.weight,
        inflation=inflation,
        **job.snapping,
    )
    for path in output or []:
        write_page(comparison, path, **job.page)
    if as_json:
        print_json(comparison.summary())
    else:
        _print_comparison(comparison)


def _print_comparison(comparison: Any) -> None:
    rows = [
        (
            name,
            wording.cost(figures["cost"], comparison.weight),
            wording.distance(figures["length"]),
            wording.duration(figures["time"]),
            f"{figures['junctions']:,}",
            f"{figures['expanded']:,}",
            wording.milliseconds(figures["search_ms"]),
        )
        for name, figures in comparison.figures.items()
    ]
    print_table([("algorithm", "cost", "length", "time", "nodes", "states", "search"), *rows])
    print(f"Trips: {comparison.timing}.")
    print(comparison.verdict)


@on_a_network("weight", "scenario", "before", "snapping", "approach", "page")
def route(
    job: Job,
    origin: options.Origin,
    destination: options.Destination,
    *,
    via: Annotated[list[str] | None, typer.Option(help="A stop on the way. Repeatable.")] = None,
    turn_at_stops: Annotated[
        bool, typer.Option("--turn-at-stops", help="Set off either way from each.")
    ] = False,
    alternatives: Annotated[
        int | None, typer.Option(min=1, help="Give up to so many other routes too.")
    ] = None,
    algorithm: Annotated[str | None, algorithms_option("Default: a saved index, or astar.")] = None,
    inflation: options.Inflation = None,
    output: Annotated[list[Path] | None, output_option(*options.PAGES, ".geojson", ".gpx")] = None,
    as_json: options.AsJson = False,
) -> None:
    """Find a route, with turn-by-turn directions."""
    from routing.support import checks
    from routing.tables.points import as_points

    if alternatives is not None:
        checks.unused(
            "does not go with --alternatives",
            via=via or None,
            algorithm=algorithm,
            inflation=inflation,
        )
        routes = routing.alternatives(
            job.net, origin, destination, count=alternatives + 1, **job.weight, **job.snapping
        )
        _give_alternatives(job, routes, output or [], as_json)
        return
    choices: dict[str, Any] = {
        "via": [stop for text in via or [] for stop in as_points(text, "via").each()],
        **job.weight,
        "turn_at_stops": turn_at_stops,
        "inflation": inflation,
        **job.snapping,
    }

    def find(net: Any) -> Any:
        # One search is over long before an index has a scenario's weights.
        default = None if net is job.loaded else "astar"
        return routing.route(net, origin, destination, algorithm=algorithm or default, **choices)

    found, before = find(job.net), None
    with suppress(routing.NoRoute, routing.OffNetwork):  # A new street may be the only way.
        before = result_before(job, find)
    _give_route(job, found, before, output or [], as_json)


def _give_route(job: Job, found: Any, before: Any, output: list[Path], as_json: bool) -> None:
    for path in output:
        if options.is_page(path):
            write_page(found, path, before=before, **job.page)
        else:
            found.save(path)
            notify(f"Wrote {path}")
    if as_json:
        earlier = before and {"cost": before.cost, "time": before.time, "length": before.length}
        print_json(found.summary() | ({} if job.before is None else {"before": earlier}))
        return
    was = ""
    if job.before is not None:
        was = f" (before: {_time_and_length(before) if before else 'no route'})"
    hills = "" if found.ascent is None else f", {wording.climbs(found.ascent, found.descent)}"
    print(f"{_time_and_length(found)}{was}{hills}; {found.timing}")
    steps = [(wording.distance(s.length) if s.length else "", s.instruction) for s in found.steps]
    print_table(steps, text_columns=[1])


def _give_alternatives(job: Job, routes: list[Any], output: list[Path], as_json: bool) -> None:
    from routing.trips.route import save_routes

    for path in output:
        if options.is_page(path):
            write_page(routes, path, **job.page)
        else:
            save_routes(routes, path)
            notify(f"Wrote {path}")
    if as_json:
        print_json([route.summary() for route in routes])
        return
    print_table([(f"Via {route.label}", _time_and_length(route)) for route in routes], [0, 1])
    print(f"Trips: {routes[0].timing}.")


def _time_and_length(found: Any) -> str:
    return f"{wording.duration(found.time)}, {wording.distance(found.length)}"


@on_a_network("weight", "scenario", "page")
def study(
    job: Job,
    *,
    trips: Annotated[int, typer.Option(min=1)] = 500,
    algorithms: Annotated[
        str | None, algorithms_option("With commas between. Default: all searches.")
    ] = None,
    inflation: options.Inflation = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    output: Annotated[list[Path] | None, output_option(*options.PAGES, ".csv")] = None,
    as_json: options.AsJson = False,
) -> None:
    """Run the searches on many random trips. Give -o twice for both the report and the table."""
    result = routing.study(
        job.net, trips=trips, algorithms=algorithms, **job.weight, inflation=inflation, seed=seed
    )
    if output:
        give(
            output,
            lambda: result.table.set_index("trip"),
            lambda path: write_page(result, path, **job.page),
        )
    if as_json:
        print_json(result.summary.to_dict("index"))
        return
    rows = [
        (
            str(row.Index),
            f"{row.junctions:,.0f}",
            wording.milliseconds(row.search_ms),
            *map(wording.percent, (row.optimal, row.mean_excess, row.worst_excess)),
        )
        for row in result.summary.itertuples()
    ]
    print_table([("algorithm", "nodes", "search", "optimal", "mean excess", "worst excess"), *rows])

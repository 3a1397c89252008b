"""The command that runs the server."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

import routing
from routing.cli.job import Job
from routing.cli.wiring import on_a_network


@on_a_network("scenario")
def serve(
    job: Job,
    *,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any that is free.")] = 5000,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    workers: Annotated[int, typer.Option(min=1, max=64, help="Processes.")] = 1,
    also: Annotated[
        list[Path] | None, typer.Option(help="A saved network for another mode. Repeatable.")
    ] = None,
    allow_host: Annotated[
        list[str] | None, typer.Option(help="A name by which clients may call it. Repeatable.")
    ] = None,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(
            help="A site whose pages may use it, such as http://localhost:8000. Repeatable."
        ),
    ] = None,
) -> None:
    """Explore searches live in a browser, and answer OSRM's HTTP requests."""
    networks = [job.net, *map(routing.load, also or [])]
    origins = [origin.rstrip("/") for origin in allow_origin or []]
    run_server(networks, host, port, workers=workers, hosts=allow_host or [], origins=origins)


def run_server(*arguments: Any, **options: Any) -> None:
    from routing.server import running

    with suppress(KeyboardInterrupt):  # That is how it is meant to end.
        running.serve(*arguments, **options)

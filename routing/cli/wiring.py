"""Gives a command its network, and the groups of options that go with it."""

import functools
import inspect
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import typer

from routing.cli import network_options, scenario_options, shared_options
from routing.cli.job import Job
from routing.cli.options import is_page, listed
from routing.tables.file_names import file_and_layer

# Each takes a `Job` to fill in. Its other parameters are the options.
_GROUPS: dict[str, Callable[..., None]] = {
    "network": network_options.add_network,
    "scenario": scenario_options.add_scenario,
    "before": scenario_options.add_before,
    "weight": shared_options.add_weight,
    "snapping": shared_options.add_snapping,
    "approach": shared_options.add_approach,
    "points": shared_options.add_points,
    "page": shared_options.add_page,
    "colours": shared_options.add_colours,
}


def on_a_network(*groups: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command NETWORK and these groups of options, and pass it a `Job` in their place."""
    adders = [_GROUPS[group] for group in ("network", *groups)]
    parameters = [list(inspect.signature(adder).parameters.values())[1:] for adder in adders]

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(command)
        def run(**arguments: Any) -> None:
            _protect_inputs(arguments)
            refuse_without_a_page(arguments, arguments.get("output"))
            job = Job()
            for adder, group in zip(adders, parameters, strict=True):
                adder(job, **{parameter.name: arguments.pop(parameter.name) for parameter in group})
            command(job, **arguments)

        network, *shared = (parameter for group in parameters for parameter in group)
        own = list(inspect.signature(command).parameters.values())[1:]
        signature = [
            network,
            *own,
            *(option.replace(kind=option.KEYWORD_ONLY) for option in shared),
        ]
        run.__signature__ = inspect.Signature(signature)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in signature}
        return run

    return decorate


def refuse_without_a_page(arguments: dict[str, Any], output: list[Path] | None) -> None:
    for option in ("title", "theme", "tiles", "column", "breaks"):
        if arguments.get(option) is not None and not any(map(is_page, output or [])):
            raise typer.BadParameter("it is for a page; add -o NAME.html", param_hint=f"--{option}")


def _protect_inputs(arguments: dict[str, Any]) -> None:
    outputs = [path for path in listed(arguments.get("output")) if path and path.exists()]
    given = [
        item for name, value in arguments.items() if name != "output" for item in listed(value)
    ]
    names = [file_and_layer(str(item))[0] for item in given if isinstance(item, str | Path)]
    inputs = list(filter(os.path.isfile, names))
    for output in outputs:
        if any(map(output.samefile, inputs)):
            raise typer.BadParameter(f"{output} is also an input", param_hint="--output")

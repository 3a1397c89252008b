"""Commands about networks."""

from pathlib import Path
from typing import Annotated, Any

import typer

import routing
from routing.cli import options
from routing.cli.job import Job
from routing.cli.options import output_option
from routing.cli.printing import print_json, print_table, write_page
from routing.cli.wiring import on_a_network
from routing.support import wording
from routing.support.notices import notify


@on_a_network("scenario", "page")
def info(
    job: Job,
    *,
    output: Annotated[list[Path] | None, output_option(*options.PAGES)] = None,
    as_json: options.AsJson = False,
) -> None:
    """Describe a network, with what was skipped or guessed in reading it."""
    for path in output or []:
        write_page(job.net, path, **job.page)
    facts = job.net.info()
    if as_json:
        print_json(facts)
        return
    facts["bbox"] = ",".join(f"{side:.5f}" for side in facts["bbox"])
    facts["speeds_guessed"] = f"{wording.percent(facts['speeds_guessed'])} of the length"
    rows = [(key.replace("_", " "), _in_words(value)) for key, value in facts.items()]
    print_table(rows, text_columns=[0, 1])


@on_a_network("scenario")
def build(
    job: Job, *, output: Annotated[list[Path], output_option(".routing", ".graphml")]
) -> None:
    """Save a network with its index, in a file that opens quickly; or as GraphML for OSMnx."""
    for path in output:
        if path.suffix.lower() == ".graphml":
            from routing.sources.graphs.exporting import write_graphml

            write_graphml(job.net, path)
        else:
            routing.prepare(job.net).save(path)
        notify(f"Wrote {path}")


def _in_words(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value if isinstance(value, str) else f"{value:,}"


def profile(mode: Annotated[str, typer.Argument(callback=options.known_mode)] = "drive") -> None:
    """Print a built-in profile, to copy, change and pass as --profile."""
    from routing.profiles.built_in import built_in_text

    print(built_in_text(mode), end="")

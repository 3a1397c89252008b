"""Gives the result of an analysis in each form that was asked for."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from routing.cli.job import Job
from routing.cli.options import is_page
from routing.cli.printing import print_frame, write_file, write_page
from routing.support.notices import notify, silenced


def report_on(job: Job, analyse: Callable[[Any], Any], output: list[Path] | None) -> None:
    """Write each output, or else print. A scenario is set beside the network as it is."""
    from routing.tables.provenance import provenance, with_before

    result = analyse(job.net)
    with silenced():  # It would only say the same again.
        before = analyse(job.unchanged) if job.has_scenario else None
    if (note := provenance(result)) and note.timing:
        notify(f"Trips: {note.timing}.")
    table = result if before is None else with_before(result, before)
    for path in output or []:
        if is_page(path):
            write_page(result, path, before=before, **job.page)
        else:
            write_file(table, path)
    if not output:
        print_frame(table)

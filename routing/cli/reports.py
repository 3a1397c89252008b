"""Gives a result in each form that was asked for."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from routing.cli.job import Job
from routing.cli.options import is_page
from routing.cli.printing import print_frame, write_file, write_page
from routing.support.notices import notify, silenced


def give(output: list[Path] | None, table: Callable[[], Any], page: Callable[[Path], None]) -> None:
    """Write each output, or else print the table, which is made only if it is needed."""
    table = cache(table)
    for path in output or []:
        if is_page(path):
            page(path)
        else:
            write_file(table(), path)
    if not output:
        print_frame(table())


def result_before(job: Job, work: Callable[[Any], Any]) -> Any:
    """The same work on the network that the job's is set beside, if there is one."""
    with silenced():  # It would only say the same again.
        return None if job.before is None else work(job.before)


def report_on(job: Job, analyse: Callable[[Any], Any], output: list[Path] | None) -> None:
    from routing.tables.provenance import provenance, with_before

    result, before = analyse(job.net), cache(lambda: result_before(job, analyse))
    note = provenance(result)
    if note and note.timing:
        notify(f"Trips: {note.timing}.")

    def table() -> Any:
        is_compared = job.before is not None and note and note.changing
        return with_before(result, before()) if is_compared else result

    give(output, table, lambda path: write_page(result, path, before=before(), **job.page))

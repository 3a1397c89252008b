"""A progress bar for work that turns out to be long."""

import time
from collections.abc import Iterable, Iterator, Sized
from typing import TypeVar

Item = TypeVar("Item")

_PATIENCE = 1.0  # Seconds.


def progress(items: Iterable[Item], what: str, total: int | None = None) -> Iterator[Item]:
    """The items. After a second a bar appears, if standard error is a terminal or a notebook."""
    total = len(items) if isinstance(items, Sized) else total
    start, remaining = time.monotonic(), iter(items)
    for done, item in enumerate(remaining, 1):
        yield item
        if time.monotonic() - start > _PATIENCE:
            from rich.console import Console
            from rich.progress import track

            console = Console(stderr=True)
            hidden = not (console.is_terminal or console.is_jupyter)
            yield from track(
                remaining, what, total, done, console=console, transient=True, disable=hidden
            )

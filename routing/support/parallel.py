"""Long work, in blocks on all cores.

Kernels release the GIL, so threads suffice. They are started afresh for each job, which survives
`fork`, and the main thread only waits, which lets Ctrl-C through.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from routing.support import checks
from routing.support.progress import progress

Result = TypeVar("Result")


def thread_count(threads: int | None) -> int:
    """All the cores that we may use, unless `threads` or NUMBA_NUM_THREADS says otherwise."""
    if threads is None:
        import numba

        return int(numba.config.NUMBA_NUM_THREADS)
    return checks.whole_number(threads, "threads", 1)


def blocks(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def in_blocks(
    work: Callable[[slice], Result], count: int, size: int, what: str, threads: int | None
) -> Iterator[Result]:
    """The results of `work` on each block of `size` items, in order."""
    parts = blocks(count, size)
    threads = thread_count(threads)
    if len(parts) < 2 or threads == 1:
        yield from map(work, progress(parts, what))
        return
    pool = ThreadPoolExecutor(threads)
    try:
        # Only a few blocks run ahead, so that results do not pile up behind a slow consumer.
        ahead = 4 * threads
        running = [pool.submit(work, part) for part in parts[:ahead]]
        for position in progress(range(len(parts)), what):
            if position + ahead < len(parts):
                running.append(pool.submit(work, parts[position + ahead]))
            yield running.pop(0).result()
    finally:
        pool.shutdown(cancel_futures=True)


def run_blocks(
    work: Callable[[slice], object], count: int, size: int, what: str, threads: int | None
) -> None:
    for _ in in_blocks(work, count, size, what, threads):
        pass

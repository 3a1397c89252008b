"""Runs the blocks of a job here, or on a Dask cluster."""

import pickle
import secrets
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, TypeVar

from routing.support.errors import BadInput, RoutingError
from routing.support.notices import warn
from routing.support.parallel import in_blocks
from routing.support.progress import progress

Result = TypeVar("Result")

_CONNECT_SECONDS = 10


def run_job(
    job: Callable[[int], Result], blocks: Sequence[int], what: str, client: Any, threads: int | None
) -> Iterator[tuple[int, Result]]:
    """Each block's number and result, in order. `client` is a Dask client, its address, or None."""
    if client is None:
        results = in_blocks(lambda one: job(blocks[one.start]), len(blocks), 1, what, threads)
    else:
        results = progress(_on_cluster(job, blocks, client), what, len(blocks))
    return zip(blocks, results, strict=True)


def _on_cluster(
    job: Callable[[int], Result], blocks: Sequence[int], client: Any
) -> Iterator[Result]:
    try:
        import distributed
    except ImportError:
        raise BadInput("a cluster needs Dask: pip install 'road-routing[dask]'") from None
    if isinstance(client, str):
        try:
            own_client = distributed.Client(client, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise BadInput(f"cannot reach the scheduler {client}: {error}") from None
        with own_client:
            yield from _on_cluster(job, blocks, own_client)
        return
    if not isinstance(client, distributed.Client):
        raise BadInput(f"client must be a Dask client or a scheduler's address, not {client!r}")

    # A plugin reaches each worker once, including one that replaces a lost worker, as scattered
    # data would not. Dask runs a lost worker's blocks again by itself.
    name = f"routing-{secrets.token_hex(8)}"
    held = _Held(pickle.dumps(job))
    plugin = type("Job", (distributed.WorkerPlugin,), {"held": held})()
    running: list[Any] = []
    try:
        client.register_plugin(plugin, name=name)
        threads = sum(client.nthreads().values())
        if not threads:
            warn(f"The scheduler {client.scheduler.address} has no workers. Waiting for one.")
        ahead = 4 * max(threads, 1)
        waiting = iter(blocks)
        for _ in blocks:
            more = islice(waiting, ahead - len(running))
            running += [client.submit(_run_block, name, block, pure=False) for block in more]
            yield running.pop(0).result()
    except (distributed.KilledWorker, distributed.client.FutureCancelledError, OSError) as error:
        raise RoutingError(f"the cluster could not finish the job: {error}") from None
    finally:
        if client.status == "running":
            client.cancel(running)
            client.unregister_worker_plugin(name)


class _Held:
    """A job as bytes, which the scheduler can pass on without our kernels."""

    def __init__(self, pickled: bytes) -> None:
        self._pickled = pickled

    @cached_property
    def job(self) -> Any:
        return pickle.loads(self._pickled)


def _run_block(name: str, block: int) -> Any:
    import distributed

    return distributed.get_worker().plugins[name].held.job(block)

"""Costs from every origin to every destination."""

from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from routing.matrices.costs import MatrixJob, cost_matrix
from routing.matrices.tiles import Tiling
from routing.streets.network import Network, checked_network
from routing.streets.snapping import MAX_DISTANCE
from routing.streets.weights import WeightLike
from routing.support import checks
from routing.support.arrays import Floats
from routing.support.cluster import run_job
from routing.support.errors import BadInput
from routing.support.memory import check_room
from routing.trips.locating import Snapping, locate, locate_origins

_THE_ORIGINS: Any = ...  # None would not do: as origins, it means every junction.


def matrix(
    net: Network,
    origins: Any,
    destinations: Any = _THE_ORIGINS,
    *,
    weight: WeightLike = "time",
    report: WeightLike | None = None,
    cutoff: float | None = None,
    approach: bool = True,
    snap_to: str = "street",
    max_distance: float = MAX_DISTANCE,
    threads: int | None = None,
    client: Any = None,
) -> pd.DataFrame:
    """The cost from each origin (row) to each destination (column), by default the origins again.

    `report` gives another weight along those routes, such as the length of the fastest. No route,
    or a cost above `cutoff`, is inf. A point that is not on the network is NaN. `client` is a Dask
    client or a scheduler's address. For what does not fit in memory, see `write_matrix`.
    """
    snapping = Snapping(snap_to, max_distance, threads, approach)
    job, labels = _job(net, origins, destinations, weight, report, cutoff, snapping)
    rows, columns = map(len, labels)
    advice = "stream it to a file with routing.write_matrix"
    check_room(8 * rows * columns, f"a matrix of {rows:,} x {columns:,}", advice)
    table = cost_matrix(job, threads) if client is None else _from_tiles(Tiling(job), client)
    return pd.DataFrame(table, index=labels[0], columns=labels[1], copy=False)


def write_matrix(
    net: Network,
    origins: Any,
    destinations: Any = _THE_ORIGINS,
    *,
    output: str | PathLike[str],
    weight: WeightLike = "time",
    report: WeightLike | None = None,
    cutoff: float | None = None,
    approach: bool = True,
    snap_to: str = "street",
    max_distance: float = MAX_DISTANCE,
    threads: int | None = None,
    client: Any = None,
) -> None:
    """Write a `matrix` of any size as .parquet or .csv, with a row per pair.

    Pairs above `cutoff` have no row. If the job is stopped, the same call resumes it.
    """
    from routing.matrices import matrix_files

    path = matrix_files.checked_output(output)
    snapping = Snapping(snap_to, max_distance, threads, approach)
    job, labels = _job(net, origins, destinations, weight, report, cutoff, snapping)
    matrix_files.write_tiles(
        Tiling(job), labels, (job.report or job.costing).name, path, client, threads
    )


def _job(
    net: Network,
    origins: Any,
    destinations: Any,
    weight: WeightLike,
    report: WeightLike | None,
    cutoff: float | None,
    snapping: Snapping,
) -> tuple[MatrixJob, tuple[pd.Index, pd.Index]]:
    limit = np.inf if cutoff is None else checks.number(cutoff, "cutoff", "a cost")
    costing = checked_network(net).costing(weight)
    if isinstance(report, list | tuple) and any(isinstance(name, str) for name in report):
        raise BadInput(f"report must be one weight, not {report!r}")
    is_own_time = isinstance(report, str) and report == "time" and costing.is_travel_time
    reported = None if report is None or is_own_time else net.costing(report)
    starts = locate_origins(net, origins, snapping)
    goals = (
        starts
        if destinations is _THE_ORIGINS
        else locate(net, destinations, "destinations", snapping)
    )
    job = MatrixJob(costing, reported, starts.snaps, goals.snaps, limit)
    return job, (starts.labels, goals.labels)


def _from_tiles(tiling: Tiling, client: Any) -> Floats:
    origins, destinations = tiling.job.origins.street, tiling.job.destinations.street
    table = np.full((len(origins), len(destinations)), np.inf)
    for _, (rows, columns, values) in run_job(
        tiling.tile, range(len(tiling)), "Matrix", client, None
    ):
        table[np.ix_(rows, columns)] = values
    table[origins < 0] = table[:, destinations < 0] = np.nan
    return table

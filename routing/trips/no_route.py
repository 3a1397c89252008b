"""Says why a trip has no route."""

from routing.streets.costing import Costing
from routing.streets.network import Network
from routing.streets.snapping import Snaps
from routing.support import wording
from routing.support.errors import NoRoute
from routing.support.sphere import wrap


def stop_roles(stops: int) -> list[str]:
    return ["origin", *(f"via point {number}" for number in range(1, stops - 1)), "destination"]


def no_route(net: Network, costing: Costing, stops: Snaps, stop: int) -> NoRoute:
    """For the leg that ends at `stop`."""
    roles, ends = stop_roles(len(stops.street)), [stop - 1, stop]
    start, end = (f"{roles[at]} ({stops.lat[at]:.5f}, {wrap(stops.lon[at]):.5f})" for at in ends)
    message = f"no legal {net.mode} route leads from the {start} to the {end}"
    stranded = [roles[at] for at in ends if net.topology.stranded[stops.street[at]]]
    if stranded:
        message += f"; the {stranded[0]} is on a street cut off from the rest"
    elif len(set(net.topology.island[net.layout.streets.start[stops.street[ends]]])) > 1:
        message += "; no street or ferry in the network joins their two parts"
    if costing.closed.any():
        message += "; note that some streets are closed"
        if net.about.moment:
            message += f" on {wording.moment(net.about.moment)}"
        if net.profile.steepest and net.layout.heights:
            message += ", and those that the heights make too steep are among them"
    return NoRoute(message)

"""One application with both faces."""

from collections.abc import Sequence
from contextlib import suppress

from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.routing import Route, Router

from routing.server.explorer import Explorer
from routing.server.osrm.asking import Asked, Refusal
from routing.server.osrm.endpoint import Endpoint
from routing.server.osrm.services import SERVICES
from routing.streets.network import Network, prepare
from routing.support.errors import BadInput, RoutingError
from routing.support.sphere import wrap


def application(
    networks: Sequence[Network], hosts: Sequence[str], origins: Sequence[str]
) -> Router:
    """The explorer shows the first network. Only pages from `origins` may read the answers."""
    by_mode = by_their_modes(networks)
    for net in networks:
        _warm_up(prepare(net))
    explorer = Explorer(networks[0])
    routes = [
        Route("/", explorer.page),
        Route("/explorer/{question}", explorer.answer),
        Route("/{rest:path}", Endpoint(by_mode), methods=["GET"]),
    ]
    # Without the check, a page could point a name of its own at this machine and read from it.
    guards = [Middleware(TrustedHostMiddleware, allowed_hosts=hosts, www_redirect=False)]
    if origins:
        guards.append(Middleware(CORSMiddleware, allow_origins=origins, allow_headers=["*"]))
    return Router(routes, middleware=guards)


def by_their_modes(networks: Sequence[Network]) -> dict[str, Network]:
    by_mode = {net.mode: net for net in networks}
    if len(by_mode) < len(networks):
        raise BadInput("two of the networks have one mode; serve one for each mode")
    return by_mode


def _warm_up(net: Network) -> None:
    """Quick requests share one thread, so none may be the first to need a kernel or a table."""
    lat, lon = (degrees[net.layout.tail[[0, -1]]] for degrees in net.layout.junctions[1:])
    first, last = (f"{x:f},{y:f}" for y, x in zip(lat, wrap(lon), strict=True))
    for service, coordinates, query in (
        ("route", f"{first};{last};{first}", "steps=true&annotations=true"),
        ("route", f"{first};{last}", "alternatives=true"),
        ("route", f"{first};{first}", "steps=true"),
        ("nearest", first, ""),
    ):
        with suppress(Refusal, RoutingError):
            SERVICES[service](net, Asked(coordinates, query))

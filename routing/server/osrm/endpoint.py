"""From a request to the service that answers it."""

from collections.abc import Mapping
from typing import Any

import orjson
from starlette.concurrency import run_in_threadpool
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from routing.server.osrm.asking import Asked, Refusal
from routing.server.osrm.services import SERVICES
from routing.streets.network import Network
from routing.support.errors import NoRoute, RoutingError

_MODES = {
    **dict.fromkeys(("driving", "car"), "drive"),
    **dict.fromkeys(("cycling", "bicycle"), "bike"),
    **dict.fromkeys(("walking", "foot"), "walk"),
}
_QUICK, _FEW = ("route", "nearest"), 4  # A thread would cost these more than their work.


def as_json(content: Any, status: int = 200) -> Response:
    body = orjson.dumps(content, option=orjson.OPT_SERIALIZE_NUMPY)
    return Response(body, status, media_type="application/json")


class Endpoint:
    """A bare ASGI application, since a short route would feel the cost of a `Request`."""

    def __init__(self, networks: Mapping[str, Network]) -> None:
        self._networks = networks

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        query = scope["query_string"].decode("latin-1")
        response = await _answer(self._networks, scope["path_params"]["rest"], query)
        await response(scope, receive, send)


async def _answer(networks: Mapping[str, Network], path: str, query: str) -> Response:
    try:
        parts = path.split("/", 3)
        if len(parts) < 4:
            raise Refusal("InvalidUrl", "The address is /SERVICE/v1/PROFILE/COORDINATES.")
        name, version, profile, coordinates = parts
        if name not in SERVICES:
            raise Refusal("InvalidService", f"The services are {', '.join(SERVICES)}.")
        if version != "v1":
            raise Refusal("InvalidVersion", "The version is v1.")
        if (net := networks.get(_MODES.get(profile, profile))) is None:
            raise Refusal("InvalidValue", f"The profiles here are {', '.join(networks)}.")
        asked = Asked(coordinates, query)

        def work() -> Response:
            return as_json({"code": "Ok", **SERVICES[name](net, asked)})

        is_quick = name in _QUICK and len(asked.points) <= _FEW
        return work() if is_quick else await run_in_threadpool(work)
    except Refusal as refusal:
        return as_json({"code": refusal.code, "message": refusal.message}, 400)
    except RoutingError as error:
        code = "NoRoute" if isinstance(error, NoRoute) else "InvalidValue"
        return as_json({"code": code, "message": str(error)}, 400)

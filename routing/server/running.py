"""Listens, in one process or several."""

import gc
import json
import os
import socket
import webbrowser
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import uvicorn
from starlette.routing import Router
from uvicorn.supervisors import Multiprocess

from routing.server.app import application, by_their_modes
from routing.sources.loading import load
from routing.streets.network import Network, prepare
from routing.support.errors import BadInput
from routing.support.notices import notify

_SETTINGS = "ROUTING_WORKER_SETTINGS"
_LOOPBACK = ("127.0.0.1", "localhost")
_UVICORN: dict[str, Any] = {
    "log_level": "warning",
    "access_log": False,
    "lifespan": "off",
    "proxy_headers": False,
    "server_header": False,
    "ws": "none",
    "timeout_graceful_shutdown": 5,
}


def serve(
    networks: Sequence[Network],
    host: str = "127.0.0.1",
    port: int = 5000,
    *,
    workers: int = 1,
    hosts: Sequence[str] = (),
    origins: Sequence[str] = (),
    opening: str | None = None,
) -> None:
    """Until Ctrl-C. `opening` is a query for the explorer, to open in the user's browser."""
    by_their_modes(networks)
    hosts = [host, *_LOOPBACK, *hosts]
    try:
        listener = socket.create_server((host, port), backlog=2048)
    except OSError as error:
        raise BadInput(
            f"cannot listen on {host}:{port} ({error.strerror}); try another --port"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    address = f"http://{host}:{listener.getsockname()[1]}/"
    with listener, TemporaryDirectory() as folder:
        app = _settled(application(networks, hosts, origins)) if workers == 1 else None
        if app is None:  # Each worker maps the same files, so they share the memory.
            files = [str(Path(folder, f"{net.mode}.routing")) for net in networks]
            for net, file in zip(networks, files, strict=True):
                prepare(net).save(file)
            os.environ[_SETTINGS] = json.dumps([files, hosts, origins])
        notify(f"Serving {networks[0].name} at {address} until Ctrl-C.")
        if opening is not None:
            webbrowser.open(f"{address}?{opening}")
        if app is None:
            config = uvicorn.Config(
                f"{__name__}:worker_app", factory=True, workers=workers, **_UVICORN
            )
            Multiprocess(config, sockets=[listener]).run()
        else:
            uvicorn.Server(uvicorn.Config(app, **_UVICORN)).run([listener])


def worker_app() -> Router:
    files, hosts, origins = json.loads(os.environ[_SETTINGS])
    return _settled(application(list(map(load, files)), hosts, origins))


def _settled(app: Router) -> Router:
    """What exists now stays. What comes later holds large arrays, so it must be collected soon."""
    gc.freeze()
    gc.set_threshold(2000, 2, 2)
    return app

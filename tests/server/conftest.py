import socket
import threading

import pytest
import uvicorn

from routing.server.app import application


@pytest.fixture
def served():
    """Serves networks on loopback, and gives the address."""
    servers = []

    def serve(*networks, origins=()):
        listener = socket.create_server(("127.0.0.1", 0))
        app = application(networks, ["127.0.0.1"], origins)
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning", lifespan="off", ws="none"))
        servers.append((server, threading.Thread(target=server.run, args=([listener],))))
        servers[-1][1].start()
        return f"http://127.0.0.1:{listener.getsockname()[1]}"

    yield serve
    for server, thread in servers:
        server.should_exit = True
        thread.join()

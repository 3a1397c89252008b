import re
import signal
import subprocess
import sys

import pytest
import requests

from routing.cli.trips import demo

NEAREST = "/nearest/v1/driving/24.94,60.166"


def test_other_hosts_and_origins_get_nothing_unless_allowed(served, helsinki):
    def allowed(address, origin):
        reply = requests.get(address + NEAREST, headers={"Origin": origin})
        return reply.headers.get("Access-Control-Allow-Origin")

    plain, opened = served(helsinki), served(helsinki, origins=["http://maps.test"])
    assert requests.get(plain + NEAREST, headers={"Host": "other.test"}).status_code == 400
    assert allowed(plain, "http://maps.test") is allowed(opened, "http://other.test") is None
    assert allowed(opened, "http://maps.test") == "http://maps.test"


@pytest.mark.parametrize("setting", ["from", "close", "weight"])
def test_a_request_cannot_name_a_file(served, helsinki, tmp_path, setting):
    (file := tmp_path / "points.csv").write_text("lat,lon\n60.166,24.94\n")
    reply = requests.get(f"{served(helsinki)}/explorer/view", {setting: str(file)})
    assert reply.status_code == 400
    assert re.match("(start: )?no street is called|weight must", reply.json()["problem"])


@pytest.mark.skipif(sys.platform == "win32", reason="It has no SIGINT to send.")
@pytest.mark.parametrize("workers", ["1", "2"])
def test_the_command_answers_and_stops_cleanly(workers):
    command = [
        sys.executable,
        "-m",
        "routing",
        "serve",
        "helsinki",
        "--port",
        "0",
        "--workers",
        workers,
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            line = next(line for line in process.stderr if line.startswith("Serving"))
            address = re.search(r"(http://127\.0\.0\.1:\d+)/", line)[1]
            assert requests.get(address + NEAREST).json()["code"] == "Ok"
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == ("", 0)


def test_the_live_demo_opens_the_explorer_on_its_trip(monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    monkeypatch.setattr("routing.server.running._settled", lambda app: app)
    monkeypatch.setattr(
        "uvicorn.Server.run", lambda self, sockets: opened.append(sockets[0].getsockname())
    )
    demo(live=True)
    address, (host, port) = opened
    assert address.startswith(f"http://{host}:{port}/?from=-29.9027,-71.2519&to=")

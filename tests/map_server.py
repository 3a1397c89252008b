"""A stand-in for Overpass and Nominatim, on loopback."""

import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlparse

FREE = "Connected as: 1\nRate limit: 2\n2 slots available now.\n"


class MapServer(ThreadingHTTPServer):
    """`scripted` holds (status, body) replies that come before any normal one."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.elements, self.places, self.scripted, self.status = [], [], [], FREE
        self.queries, self.agents = [], []

    def answer(self, query):
        if "rel(bw)" in query:
            return [element for element in self.elements if element["type"] == "relation"]
        if "highway" not in query:
            return self.elements
        classes = re.search(r'"highway"~"(.*?)"', query)[1]
        ways = [
            way
            for way in self.elements
            if way["type"] == "way"
            and (
                re.search(classes, way["tags"].get("highway", ""))
                or way["tags"].get("route") == "ferry"
            )
        ]
        used = {node for way in ways for node in way["nodes"]}
        return [e for e in self.elements if e["type"] == "node" and e["id"] in used] + ways


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        is_status = urlparse(self.path).path.endswith("/status")
        self._send(200, self.server.status if is_status else self.server.places)

    def do_POST(self):
        query = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())["data"][0]
        self.server.queries.append(query)
        scripted = self.server.scripted
        self._send(
            *(scripted.pop(0) if scripted else (200, {"elements": self.server.answer(query)}))
        )

    def _send(self, status, body):
        self.server.agents.append(self.headers["User-Agent"])
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass

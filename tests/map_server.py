"""A stand-in for Overpass and Nominatim, on loopback."""

import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlparse

import numpy as np
import shapely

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
        found = {}
        for kind, filters, corners in re.findall(
            r"(node|way|rel)\w*(\[.*?\])\(poly:'(.*?)'", query
        ):
            area = shapely.Polygon(np.array(corners.split(), float).reshape(-1, 2))
            for element in self.elements:
                if element["type"].startswith(kind) and _passes(element.get("tags", {}), filters):
                    whole = list(self._with_members(element))
                    if any(
                        shapely.intersects_xy(area, e["lat"], e["lon"]) for e in whole if "lat" in e
                    ):
                        found |= {(e["type"], e["id"]): e for e in whole}
        return list(found.values())

    def _with_members(self, element):
        yield element
        wanted = {("node", node) for node in element.get("nodes", [])}
        wanted |= {(member["type"], member["ref"]) for member in element.get("members", [])}
        for other in self.elements if wanted else []:
            if (other["type"], other["id"]) in wanted:
                yield from self._with_members(other)


def _passes(tags, filters):
    return all(
        key in tags and (re.search(value, tags[key]) if how == "~" else value in ("", tags[key]))
        for key, how, value in re.findall(r'\["(.*?)"(?:([=~])"(.*?)")?\]', filters)
    )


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

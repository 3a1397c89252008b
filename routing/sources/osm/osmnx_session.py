"""Lends OSMnx our settings for the length of a download, and makes its requests safe.

Left alone, OSMnx builds on partial replies, retries for ever in silence, and rebinds
`socket.getaddrinfo` for the whole process.

Its public functions give graphs and tables, and not the raw replies that restrictions and barriers
are in. Its private names are therefore used, here alone, and pyproject.toml bounds its version.
"""

import html
import json
import math
import re
import socket
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib.metadata import version
from typing import Any, TypeVar
from urllib.parse import unquote, urlparse

import osmnx as ox
import platformdirs
import requests
from osmnx import _nominatim, _overpass
from rich.console import Console

from routing.support.errors import DownloadError
from routing.support.notices import notify, warn

Result = TypeVar("Result")

ATTEMPTS = 3
_BUSY = (429, 502, 503, 504)
_BUSY_WORDS = ("duplicate_query", "rate_limited", "too busy")
_PAUSE, _LONGEST_PAUSE = 30, 120  # Overpass asks for at least 30 s after a refusal.
_CONNECT_SECONDS = 8
_OFFLINE_HINT = "Without a network, use an OSM file or a sample: la-serena or helsinki."
_one_at_a_time = threading.Lock()  # OSMnx's settings are global, and the servers ask for it too.


class _Busy(Exception):
    def __init__(self, response: requests.Response) -> None:
        asked = response.headers.get("Retry-After", "")
        self.pause = min(max(int(asked) if asked.isdigit() else 0, _PAUSE), _LONGEST_PAUSE)
        reason = _complaint(response) or f"HTTP {response.status_code}"
        super().__init__(f"{_host(response.url)} is busy ({reason})")


def _host(url: str) -> str:
    return urlparse(url).hostname or url


def _complaint(response: requests.Response) -> str:
    """Overpass sends some errors as a page, even with status 200."""
    if not response.content[:100].lstrip().startswith(b"<"):
        return ""
    found = re.search(r"(?:runtime|parse|static) error:([^<]*)", response.text)
    return " ".join(html.unescape(found[1]).split())[:300] if found else ""


def _has_every_node(elements: list[Any]) -> bool:
    try:
        nodes = {element["id"] for element in elements if element["type"] == "node"}
        return all(nodes.issuperset(way["nodes"]) for way in elements if way["type"] == "way")
    except (KeyError, TypeError):
        return False


class Session:
    def __init__(self) -> None:
        memory = ox.settings.overpass_memory
        self._query_settings = ox.settings.overpass_settings.format(
            timeout=math.ceil(ox.settings.requests_timeout),  # Overpass takes whole numbers only.
            maxsize="" if memory is None else f"[maxsize:{int(memory)}]",
        )
        self._minds_slots = ox.settings.overpass_rate_limit
        self._users_request_options = ox.settings.requests_kwargs
        self._used_a_slot = False

    def settings(self) -> dict[str, Any]:
        """What we change. A folder or resolver that the user chose stands."""
        now = ox.settings
        hooks = self._users_request_options.get("hooks", {})
        theirs = hooks.get("response", [])
        checks = [*(theirs if isinstance(theirs, list | tuple) else [theirs]), self._check]
        changes = {
            "http_user_agent": f"road-routing/{version('road-routing')} {now.http_user_agent}",
            "requests_kwargs": self._users_request_options
            | {"hooks": hooks | {"response": checks}},
            "requests_timeout": (min(_CONNECT_SECONDS, now.requests_timeout), now.requests_timeout),
            "overpass_rate_limit": False,  # OSMnx would poll without end; see `_wait_for_slot`.
        }
        if now.cache_folder == "./cache":
            changes["cache_folder"] = platformdirs.user_cache_path("road-routing") / "downloads"
        if (now.doh_url_template or "").startswith("https://8.8.8.8/"):
            changes["doh_url_template"] = None  # Offline, that lookup hangs for minutes.
        return changes

    def overpass(self, query: str, what: str) -> list[dict[str, Any]]:
        """The elements that answer a query."""
        self._wait_for_slot()
        request = OrderedDict(data=f"{self._query_settings};{query}")
        reply = self._ask(
            lambda: _overpass._overpass_request(request), what, ox.settings.overpass_url
        )
        source = "downloaded" if self._used_a_slot else "read from the cache"
        elements: list[dict[str, Any]] = reply["elements"]
        notify(f"{what.capitalize()}: {len(elements):,} objects {source}.")
        return elements

    def geocode(self, place: str) -> Any:
        request = partial(_nominatim._download_nominatim_element, place, limit=50)
        return self._ask(request, repr(place), ox.settings.nominatim_url)

    def _ask(self, request: Callable[[], Result], what: str, url: str) -> Result:
        """Make a request through OSMnx, with a spinner and a few visible retries."""
        attempt = 1
        while True:
            try:
                with Console(stderr=True).status(f"Fetching {what}"):
                    return request()
            except _Busy as busy:
                if attempt == ATTEMPTS:
                    raise DownloadError(f"{busy}; gave up after {ATTEMPTS} attempts") from None
                attempt += 1
                warn(f"{busy}. Attempt {attempt} of {ATTEMPTS} in {busy.pause} s.")
                time.sleep(busy.pause)
            except requests.ReadTimeout:
                problem = f"{_host(url)} did not answer in time (ox.settings.requests_timeout)"
                raise DownloadError(f"{problem}; try a smaller area or an OSM file") from None
            except requests.RequestException as error:
                problem = f"cannot get {what} from {_host(url)} ({type(error).__name__})"
                raise DownloadError(f"{problem}. {_OFFLINE_HINT}") from None
            except (json.JSONDecodeError, OSError) as error:
                problem = f"the download cache {ox.settings.cache_folder} is unusable ({error})"
                raise DownloadError(f"{problem}; delete it or make it writable") from None

    def _check(self, response: requests.Response, **_: Any) -> None:
        """Sees each reply before OSMnx can cache it or build on it."""
        host = _host(response.url)
        if response.is_redirect:
            return
        complaint = _complaint(response)
        if response.status_code in _BUSY or any(words in complaint for words in _BUSY_WORDS):
            raise _Busy(response)
        if complaint or not response.ok:
            reason = complaint or f"HTTP {response.status_code} {response.reason}"
            raise DownloadError(f"{host} refused: {reason}")
        try:
            reply = response.json()
        except ValueError:
            raise DownloadError(f"{host} sent a reply that is cut off or is not JSON") from None
        from_overpass = urlparse(response.url).path.endswith("/interpreter")
        self._used_a_slot = from_overpass
        if isinstance(reply, dict) and "remark" in reply:
            problem = (
                f"{host} sent only part of the data ({' '.join(str(reply['remark']).split())})"
            )
            raise DownloadError(f"{problem}; try a smaller area or an OSM file")
        items = reply.get("elements") if from_overpass and isinstance(reply, dict) else reply
        if not isinstance(items, list) or from_overpass != isinstance(reply, dict):
            raise DownloadError(f"{host} sent a reply that holds no map data")
        if ">;" in unquote(str(response.request.body)) and not _has_every_node(items):
            raise DownloadError(f"{host} sent only part of the data: some ways lack their nodes")

    def _wait_for_slot(self) -> None:
        """Between two of our queries, wait for as long as the server says."""
        used, self._used_a_slot = self._used_a_slot, False
        if not (used and self._minds_slots):
            return
        with suppress(requests.RequestException):  # The query itself will tell.
            status = requests.get(
                f"{ox.settings.overpass_url.rstrip('/')}/status",
                headers={"User-Agent": ox.settings.http_user_agent},
                timeout=_CONNECT_SECONDS,
                **self._users_request_options,
            ).text
            waits = [
                int(wait) for wait in re.findall(r"Slot available after.* in (\d+) sec", status)
            ]
            if waits and "available now" not in status:
                pause = min(min(waits) + 1, _LONGEST_PAUSE)
                warn(f"Waiting {pause} s for a free slot on the Overpass server.")
                time.sleep(pause)


@contextmanager
def osmnx_session() -> Iterator[Session]:
    with _one_at_a_time:
        session, resolver = Session(), socket.getaddrinfo
        changes = session.settings()
        before = {name: getattr(ox.settings, name) for name in changes}
        vars(ox.settings).update(changes)
        try:
            yield session
        finally:
            vars(ox.settings).update(before)
            socket.getaddrinfo = resolver

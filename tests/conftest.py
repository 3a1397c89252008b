import functools
import os
import shutil
import threading
import time

import platformdirs
import pytest
from hypothesis import settings

from tests.cities import city
from tests.drawn import Town
from tests.map_server import MapServer

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture
def town(tmp_path_factory):
    return functools.partial(Town, tmp_path_factory.mktemp("towns"))


@pytest.fixture
def helsinki():
    return city("helsinki")


@pytest.fixture
def la_serena():
    return city("la-serena")


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)(
            "Chromium is not on PATH"
        )
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a page from disk, offline. Any error or outside request fails the test."""
    contexts, problems = [], []

    def open_page(page, width=1280, height=800, before="", **options):
        path = tmp_path / f"page-{len(contexts)}.html"
        page.save(path)
        contexts.append(
            browser.new_context(
                viewport={"width": width, "height": height}, offline=True, **options
            )
        )
        tab = contexts[-1].new_page()
        tab.on("pageerror", problems.append)
        tab.on(
            "request",
            lambda r: r.url.startswith(("file:", "data:", "blob:")) or problems.append(r.url),
        )
        tab.add_init_script(before)
        tab.goto(path.as_uri())
        tab.wait_for_selector("body[data-ready]")
        return tab

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture
def server(monkeypatch, tmp_path):
    """OSMnx pointed at a stand-in. `server.pauses` gathers the waits, which are skipped."""
    import osmnx as ox

    server = MapServer()
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    server.pauses = []
    monkeypatch.setattr(time, "sleep", server.pauses.append)
    monkeypatch.setattr(ox.settings, "overpass_url", f"{server.url}/api")
    monkeypatch.setattr(ox.settings, "nominatim_url", server.url)
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda name: tmp_path / "cache" / name)
    yield server
    server.shutdown()
    server.server_close()

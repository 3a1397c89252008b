"""Pictures, paper and tiles."""

import io
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import folium
import numpy as np
import pytest
from PIL import Image

import routing
from tests.maps.looking import SPY_ON_CANVASES, pixels, texts

TRIP = (60.166, 24.94), (60.174, 24.95)
TILE = (200, 20, 200)


def share_of(picture, colour):
    return (np.abs(np.asarray(picture)[..., :3].astype(int) - colour).max(axis=2) < 12).mean()


@pytest.fixture
def tile_server():
    class Tiles(BaseHTTPRequestHandler):
        def do_GET(self):
            content = io.BytesIO()
            Image.new("RGB", (256, 256), TILE).save(content, "PNG")
            self.send_response(200 if re.fullmatch(r"/good/\d+/\d+/\d+", self.path) else 404)
            self.send_header("Access-Control-Allow-Origin", "*")
            self.end_headers()
            self.wfile.write(content.getvalue() if "good" in self.path else b"")

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Tiles) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        yield lambda folder: folium.TileLayer(
            f"{url}/{folder}/{{z}}/{{x}}/{{y}}", attr="A stand-in"
        )
        server.shutdown()


def saved_by_the_button(tab):
    with tab.expect_download() as download:
        tab.get_by_label("Save as a picture").click()
    return Image.open(download.value.path())


def test_a_png_has_the_map_and_a_pdf_all_directions(browser, la_serena, tmp_path):
    stops = la_serena.nodes.sample(12, random_state=0)
    page = routing.draw(routing.route(la_serena, stops[:1], stops[-1:], via=stops[1:-1]))
    page.save(tmp_path / "a #1.PNG", size=(1000, 600))
    picture = Image.open(tmp_path / "a #1.PNG")
    assert (picture.width, picture.height > 2400) == (2000, True)
    assert share_of(picture.crop((0, 200, 2000, 1200)), (0x22, 0xE4, 0xFF)) > 0.002
    page.save(tmp_path / "route.pdf")
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "route.pdf").read_bytes())) >= 2
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize(
    ("program", "words"), [("nowhere", "needs Chromium"), ("false", "did not draw")]
)
def test_without_a_browser_the_error_is_clear_and_the_old_file_stays(
    helsinki, tmp_path, monkeypatch, program, words
):
    monkeypatch.setenv("ROUTING_BROWSER", program)
    (path := tmp_path / "map.png").write_text("old")
    with pytest.raises(routing.BadFile, match=words):
        routing.draw(helsinki).save(path)
    assert ([*tmp_path.iterdir()], path.read_text()) == ([path], "old")


def test_the_button_saves_the_view_in_the_chosen_theme(show, helsinki):
    tab = show(routing.draw(routing.route(helsinki, *TRIP)))
    tab.get_by_label("Switch between light and dark").click()
    before = pixels(tab.locator(".map"))
    picture = saved_by_the_button(tab)
    assert share_of(picture, (0xF8, 0xF7, 0xF3)) > 0.4
    assert share_of(picture, (0xD8, 0xEB, 0xCF)) > 0.005  # Parks.
    assert share_of(picture, (0x0B, 0x63, 0xD6)) > 0.001  # The route.
    assert (pixels(tab.locator(".map")) == before).mean() > 0.99


def test_tiles_replace_the_base_map_unless_they_fail(browser, helsinki, tile_server, tmp_path):
    def opened(folder):
        page = routing.draw(routing.compare(helsinki, *TRIP), tiles=tile_server(folder))
        page.save(path := tmp_path / f"{folder}.html")
        tab = browser.new_page()
        tab.add_init_script(SPY_ON_CANVASES)
        tab.goto(path.as_uri())
        tab.wait_for_selector("body[data-ready]")
        tab.wait_for_timeout(400)
        return page, tab

    page, tab = opened("good")
    assert all(share_of(pixels(panel), TILE) > 0.3 for panel in tab.locator(".map").all())
    assert "Kluuvi" not in texts(tab)
    assert share_of(saved_by_the_button(tab), TILE) > 0.2
    page.save(tmp_path / "tiles.png")
    assert share_of(Image.open(tmp_path / "tiles.png"), TILE) > 0.2
    tab.close()
    tab = opened("bad")[1]
    assert texts(tab).count("Kluuvi") == 2
    tab.close()

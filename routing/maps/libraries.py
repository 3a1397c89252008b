"""The JavaScript libraries that a page carries, so that it needs no internet."""

import base64
import json
from functools import cache
from pathlib import Path

import xstatic.pkg.jquery
import xstatic.pkg.leaflet

_LEAFLET = Path(xstatic.pkg.leaflet.BASE_DIR)
_LEAFLET_NOTICE = "/*! Leaflet is used under the BSD 2-Clause licence: https://leafletjs.com */"


def _image(name: str) -> str:
    encoded = base64.b64encode((_LEAFLET / "images" / name).read_bytes()).decode()
    return f"data:image/png;base64,{encoded}"


@cache
def libraries() -> str:
    """Leaflet and jQuery, which Folium's popups need, with their pictures inside them."""
    css = (_LEAFLET / "leaflet.css").read_text(encoding="utf-8")
    for name in ("layers.png", "layers-2x.png", "marker-icon.png"):
        css = css.replace(f"images/{name}", _image(name))
    icon = {
        "imagePath": "",
        "iconUrl": _image("marker-icon.png"),
        "iconRetinaUrl": _image("marker-icon-2x.png"),
        "shadowUrl": _image("marker-shadow.png"),
    }
    leaflet = (_LEAFLET / "leaflet.js").read_text(encoding="utf-8").partition("//# sourceMap")[0]
    jquery = Path(xstatic.pkg.jquery.BASE_DIR, "jquery.min.js").read_text(encoding="utf-8")
    return (
        f"<style>{css}</style>\n<script>{_LEAFLET_NOTICE}\n{leaflet}</script>\n"
        f"<script>{jquery}</script>\n"
        f"<script>L.Icon.Default.imagePath = ''; L.Icon.Default.mergeOptions({json.dumps(icon)});\n"
        # Stands in for folium.Icon's plugin until that loads, which offline it never does.
        "L.AwesomeMarkers = {icon: () => new L.Icon.Default()};</script>"
    )

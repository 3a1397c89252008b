"""The Folium map that every page is.

Folium runs whatever it renders through Jinja a second time, so a street name could be template
code. Our markup is therefore rendered here, with escaping, and handed over as finished text.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import folium
import jinja2
from branca.element import Element, Figure, MacroElement

from routing.maps import browser
from routing.maps.base_map import BaseMap
from routing.maps.captions import network_facts
from routing.maps.changes import Change, changes_of
from routing.maps.libraries import libraries
from routing.support import checks, wording
from routing.support.errors import BadInput
from routing.support.files import check_suffix, write_text

_ASSETS = Path(__file__).with_name("assets")
_ICON_LINKS = ("awesome_markers", "awesome_markers_css", "awesome_markers_font_css")
_NOTEBOOK_HEIGHT = "720px"
_AGAIN = "routing_other_panels_"
_SHARED_SCRIPTS = (
    *("basics", "packing", "colours", "sheets", "chains", "room", "base_map", "labels", "changes"),
    *("routes", "tips", "views", "media", "picture", "page"),
)
_STYLES = (
    "page.css",
    "maps.css",
    "panels.css",
    "playback.css",
    "route.css",
    "study.css",
    "diagram.css",
    "explorer.css",
)

_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_ASSETS), autoescape=True, undefined=jinja2.StrictUndefined
)
_templates.globals["say"] = wording


class Look(NamedTuple):
    """The user's choices for any page."""

    title: str | None = None
    theme: str | None = None  # None is dark on a screen and light on paper.
    tiles: Any = None

    def checked(self) -> "Look":
        if not (self.title is None or (isinstance(self.title, str) and self.title.strip())):
            raise BadInput(f"title must be some text, not {self.title!r}")
        if self.theme is not None:
            checks.one_of(self.theme, "theme", ("dark", "light"))
        return self


class _Verbatim(Element):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.text = text

    def render(self, **_: Any) -> str:
        return self.text


class _Script(MacroElement):
    """Takes its turn among the map's layers."""

    def __init__(self, code: str) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.code = code

    def render(self, **_: Any) -> None:  # type: ignore[override]
        _figure_of(self).script.add_child(_Verbatim(self.code), name=self.get_name())


class Page(folium.Map):
    """A `folium.Map` with our layout round it. A layer added to it shows in every panel."""

    def __init__(
        self,
        kind: str,
        heading: str,
        base: BaseMap,
        look: Look,
        *,
        data: dict[str, Any],
        context: dict[str, Any],
        scripts: Sequence[str] = (),
        changes: list[list[Change]] | None = None,
    ) -> None:
        """`kind` names the template and the script, which get `context` and `data`.

        `changes` has a list for each map, or one for all. By default they are the base map's.
        """
        south, west, north, east = base.window
        super().__init__(
            location=((south + north) / 2, (west + east) / 2),
            tiles=None,
            zoom_control=False,
            zoom_snap=0.125,
            zoom_delta=0.5,
            fade_animation=False,
        )
        self.default_js, self.default_css = [], []
        figure = _figure_of(self)
        figure.title = escape(look.title or heading)
        figure.height = _NOTEBOOK_HEIGHT
        changes = changes or [changes_of(base.network)]
        self._body = _templates.get_template(f"{kind}.html").render(
            {"eyebrow": network_facts([base.network])[0]} | context,
            kind=kind,
            heading=heading,
            look=look,
            base=base,
            changes=changes,
            map_id=self.get_name(),
        )
        shared = {
            "hasTiles": look.tiles is not None,
            "fromOsm": base.network is None or base.network.about.from_osm,
            "changes": [[change.data(base) for change in some] for some in changes],
        }
        payload = json.dumps(base.data() | shared | data, allow_nan=False).replace("<", "\\u003c")
        code = "\n".join(_asset(f"{name}.js") for name in (*_SHARED_SCRIPTS, *scripts, kind))
        self._setup = _Script(
            "var routingPage = (function (firstMap, data) {\n'use strict';\n"
            f"{code}\nreturn page;\n}})({self.get_name()}, {payload});"
        ).add_to(self)
        if look.tiles is not None:
            _tile_layer(look.tiles).add_to(self)

    def render(self, **kwargs: Any) -> None:  # type: ignore[override]
        figure, name = _figure_of(self), self.get_name()
        figure.header.add_child(_Verbatim(libraries()), name="routing_libraries")
        if any(isinstance(element, folium.Icon) for element in _descendants(self)):
            self.default_js = [link for link in folium.Map.default_js if link[0] in _ICON_LINKS]
            self.default_css = [link for link in folium.Map.default_css if link[0] in _ICON_LINKS]
        super().render(**kwargs)
        figure.header.add_child(_Verbatim(_asset("head.html")), name=name)
        figure.header.add_child(
            _Verbatim(f"<style>{''.join(map(_asset, _STYLES))}</style>"),
            name="routing_css",
        )
        figure.html.add_child(_Verbatim(self._body), name=name)
        self._copy_layers_to_other_panels()

    def _copy_layers_to_other_panels(self) -> None:
        """A user's layers name the first map, so their code runs again under that name."""
        figure, name = _figure_of(self), self.get_name()
        scripts = _children(figure.script)
        names = list(scripts)[list(scripts).index(self._setup.get_name()) + 1 :]
        for earlier in (each for each in names if each.startswith(_AGAIN)):
            figure.script.add_child(_Verbatim(""), name=earlier)
        later = [scripts[each] for each in names]
        if later and self._body.count('class="map"') > 1:
            layers = "\n".join(element.render() for element in later)
            again = f"routingPage.maps.slice(1).forEach(function ({name}) {{\n{layers}\n}});"
            # Under a new name it follows the layers added since the last rendering.
            figure.script.add_child(_Verbatim(again), name=f"{_AGAIN}{len(scripts)}")

    def save(self, outfile: Any, close_file: bool = True, size: Any = None, **kwargs: Any) -> None:
        """Write the page as .html or, through your own browser, as .png or .pdf.

        `size` is the width and least height of a PNG's layout; it gets twice as many pixels.
        A file that is already there survives any failure.
        """
        is_name = isinstance(outfile, str | PathLike)
        suffix = Path(outfile if is_name else str(getattr(outfile, "name", ""))).suffix.lower()
        if suffix != ".png":
            checks.unused("is for .png", size=size)
        if suffix in browser.SUFFIXES and not is_name:
            raise BadInput(f"to write {suffix}, give the file's name and not an open file")
        if suffix in browser.SUFFIXES:
            browser.save_still(self.get_root().render(**kwargs), outfile, size)
        elif is_name:
            check_suffix(outfile, ".html", *browser.SUFFIXES)
            write_text(outfile, self.get_root().render(**kwargs))
        else:
            super().save(outfile, close_file, **kwargs)


def page_part(macro: str, *arguments: Any) -> str:
    """One of those in parts.html."""
    return str(getattr(_templates.get_template("parts.html").module, macro)(*arguments))


def _figure_of(element: Element) -> Figure:
    figure = element.get_root()
    assert isinstance(figure, Figure)
    return figure


def _children(element: Element) -> Mapping[str, Element]:
    """Branca has no public way to read them. pyproject.toml bounds Folium's version for this."""
    return element._children


def _descendants(element: Element) -> Iterator[Element]:
    for child in _children(element).values():
        yield child
        yield from _descendants(child)
    if isinstance(icon := getattr(element, "icon", None), Element):
        yield icon


def _tile_layer(tiles: Any) -> Any:
    try:
        return tiles if isinstance(tiles, folium.TileLayer) else folium.TileLayer(tiles)
    except ValueError:
        raise BadInput(
            f"tiles must be a provider such as 'OpenStreetMap' or a TileLayer, not {tiles!r}"
        ) from None


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")

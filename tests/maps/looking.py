"""Helpers for looking at pages."""

import io

import numpy as np
import shapely
from PIL import Image

SCREENS = (360, 640), (844, 390), (768, 1024), (1366, 768)

NASTY = "O'Neil `${1+1}` \\1 <b>x</b> </script> <!--<script> {{7*7}} {% {#"


def pixels(element):
    return np.asarray(Image.open(io.BytesIO(element.screenshot())).convert("RGB")).astype(int)


def warm_share(element):
    red, _, blue = pixels(element).T
    return np.mean((red > 150) & (red > blue + 30))


# Run before a page, it keeps the corners of each text that is on a canvas.
SPY_ON_CANVASES = """
const { fillText } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
  const m = this.measureText(text), transform = this.getTransform();
  const [left, right] = [x - m.actualBoundingBoxLeft, x + m.actualBoundingBoxRight];
  const [top, bottom] = [y - m.actualBoundingBoxAscent, y + m.actualBoundingBoxDescent];
  const corners = [[left, top], [right, top], [right, bottom], [left, bottom]];
  this.canvas.texts.push([text, corners.map(([x, y]) => transform.transformPoint({ x, y }))]);
  fillText.call(this, text, x, y);
};
const width = Object.getOwnPropertyDescriptor(HTMLCanvasElement.prototype, "width");
Object.defineProperty(HTMLCanvasElement.prototype, "width", {
  get: width.get, set(value) { this.texts = []; width.set.call(this, value); },
});
"""

_CANVAS_TEXTS = """[...document.querySelectorAll("canvas")].flatMap((canvas) => {
  const box = canvas.getBoundingClientRect(), scale = box.width / canvas.width;
  return (canvas.texts ?? []).map(([text, corners]) =>
    [text, corners.map(({ x, y }) => [box.left + x * scale, box.top + y * scale]), clipOf(canvas)]);
})"""

# Each line of text, its corners, and the box that it must stay in.
_ALL_TEXTS = """() => {
  function clipOf(element) {
    const clip = [0, -1e9, document.documentElement.clientWidth, 1e9];
    for (; element !== document.body; element = element.parentElement) {
      const style = getComputedStyle(element), box = element.getBoundingClientRect();
      if (style.overflowX === "visible") continue;
      clip[0] = Math.max(clip[0], box.left);
      clip[2] = Math.min(clip[2], box.right);
      if (style.overflowY === "auto") return clip;
      clip[1] = Math.max(clip[1], box.top);
      clip[3] = Math.min(clip[3], box.bottom);
    }
    return clip;
  }
  const found = CANVAS_TEXTS, range = document.createRange();
  const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode, parent = node.parentElement;
    const list = parent.closest(".trace, .itineraries");
    if (!node.data.trim() || parent.closest(".tip")) continue;
    if (!parent.checkVisibility({ visibilityProperty: true })) continue;
    range.selectNode(node);
    for (const { left, right, top, bottom, height } of range.getClientRects()) {
      const box = list?.getBoundingClientRect();
      const from = list?.querySelector("th")?.getBoundingClientRect().bottom ?? box?.top;
      const hasScrolled = list?.scrollHeight > list?.clientHeight + 1 && !parent.closest("th")
        && (top < from || bottom > box.bottom);
      const [high, low] = [top + height / 5, bottom - height / 5]; // Letters are less high.
      const corners = [[left, high], [right, high], [right, low], [left, low]];
      if (!hasScrolled) found.push([node.data, corners, clipOf(parent)]);
    }
  }
  return found;
}""".replace("CANVAS_TEXTS", _CANVAS_TEXTS)


def settle(tab):
    for _ in range(3):
        tab.evaluate("new Promise(requestAnimationFrame)")
    tab.wait_for_function("!routingPage.settling")


def go_to(tab, place, zoom):
    view = [float(degrees) for degrees in place], zoom
    tab.evaluate(
        "([place, zoom]) => void routingPage.maps[0].setView(place, zoom, {animate: false})", view
    )
    settle(tab)


def texts(tab):
    return [text for text, _, _ in tab.evaluate(_ALL_TEXTS)]


def layout_faults(tab):
    """Texts that are cut off, or lie under another or under a button. Needs SPY_ON_CANVASES."""
    words, corners, clips = zip(*tab.evaluate(_ALL_TEXTS), strict=True)
    shapes = shapely.buffer(shapely.polygons(corners), -0.6, join_style="mitre")
    is_cut = ~shapely.contains(shapely.box(*np.transpose(clips)), shapes) & ~shapely.is_empty(
        shapes
    )
    faults = [f"cut off: {words[at]}" for at in np.flatnonzero(is_cut)]
    tree = shapely.STRtree(shapes)
    pairs = tree.query(shapes, predicate="intersects").T
    faults += [f"{words[a]} on {words[b]}" for a, b in pairs if a < b]
    for button in tab.locator(".fit:visible, .tools button:visible, #play:visible").all():
        x, y, width, height = button.bounding_box().values()
        under = tree.query(shapely.box(x, y, x + width, y + height), predicate="intersects")
        faults += [f"a button on {words[at]}" for at in under]
    return faults


def point_at(tab, place, panel=0):
    """What each panel then says, in one line."""
    at = tab.evaluate(
        f"routingPage.maps[{panel}].latLngToContainerPoint({list(map(float, place))})"
    )
    tab.locator(".map").nth(panel).hover(position=at)
    return tips(tab)


def tips(tab):
    return [" ".join(text.split()) for text in tab.locator(".tip:visible").all_inner_texts()]


def colour_at(tab, place):
    at = tab.evaluate(f"routingPage.maps[0].latLngToContainerPoint({list(map(float, place))})")
    return pixels(tab.locator(".map").first)[at["y"] + 1, at["x"] + 1]


def counts(tab):
    return [int(text.replace(",", "")) for text in tab.locator(".count").all_inner_texts()]


def legend(tab, panel=0):
    return tab.locator(".legend-keys").nth(panel).locator("li").all_inner_texts()

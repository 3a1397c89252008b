// What pointing at a map says.

const POINTING_PIXELS = 10, TIP_GAP = 14, TIP_EDGE = 4;

/**
 * A page gives a map `describe(place, reach)`, in grid units. It returns null or {title, rows, at, isStreet},
 * where `at` is the place of a point that was hit. The other panels then describe that place too.
 */
class Tips {
  constructor(base) {
    this.base = base;
    for (const map of page.maps) {
      map.tip = map.getContainer().appendChild(element("div", { className: "tip", hidden: true, role: "tooltip" }));
      map.ring = L.circleMarker([0, 0], { radius: 6, weight: 2, fill: false, interactive: false, className: "ring" });
      map.on("mousemove click", ({ originalEvent, latlng }) => {
        const isOnControl = originalEvent.target.closest?.(".leaflet-control");
        this.point(originalEvent.buttons || isOnControl ? null : { map, latlng });
      });
      map.on("mouseout movestart zoomstart", () => this.point(null));
    }
  }

  point(pointed) {
    this.pointed = pointed;
    this.refresh();
  }

  refresh() {
    if (!this.pointed) return page.maps.forEach((map) => this.show(map, null));
    const { map: leader, latlng } = this.pointed;
    const place = latLngToGrid(latlng), reach = POINTING_PIXELS / pixelsPerUnit(leader);
    const found = leader.describe?.(place, reach);
    const spot = found?.at ?? place, street = this.base.streetAt(spot, reach);
    for (const map of page.maps) {
      const told = map === leader ? found : found && map.describe(spot, found.at ? data.binSide || 0.5 : reach);
      const where = street ? this.aboutStreet(street, map, told, spot, reach) : "";
      this.show(map, told || (where && map === leader) ? { ...told, where, place: spot } : null);
    }
  }

  /** Its name, unless that has been said, and what a scenario did to it. */
  aboutStreet(street, map, told, spot, reach) {
    const isTitle = told?.title === street.name;
    if (told?.isStreet && !isTitle) return "";
    const isThatStreet = ({ lines }) => Math.abs(lines.nearest(spot, reach)?.gap - street.gap) < 1e-6;
    const states = map.changes.filter(isThatStreet).map(({ state }) => state);
    const isNamed = !isTitle && (map === this.pointed.map || states.length);
    return [isNamed && street.name, ...states].filter(Boolean).join(": ");
  }

  show(map, content) {
    const { tip, ring } = map;
    tip.hidden = !content;
    if (content?.at) ring.setLatLng(gridToLatLng(content.at)).addTo(map); else ring.remove();
    if (!content) return;
    const { where, title, rows = [], place } = content;
    tip.replaceChildren(
      ...[title, where].filter(Boolean).map((text, at) => element(at ? "small" : "strong", { dir: "auto" }, text)),
      ...rows.flatMap(([name, value]) => [element("span", {}, name), element("b", { dir: "auto" }, value)]));
    this.place(map, map.latLngToContainerPoint(gridToLatLng(place)));
  }

  /** Above the point if there is room, and always inside as much of the map as is on the screen. */
  place(map, { x, y }) {
    const { tip } = map, { top } = map.getContainer().getBoundingClientRect(), size = map.getSize();
    const highest = Math.max(-top, 0) + TIP_EDGE, lowest = Math.min(size.y, innerHeight - top) - TIP_EDGE - tip.offsetHeight;
    const above = y - TIP_GAP - tip.offsetHeight, below = y + TIP_GAP;
    const fitsUpOrDown = above >= highest || below <= lowest;
    const beside = x > size.x / 2 ? x - TIP_GAP - tip.offsetWidth : x + TIP_GAP;
    tip.style.left = `${clamp(fitsUpOrDown ? x - tip.offsetWidth / 2 : beside, TIP_EDGE, size.x - TIP_EDGE - tip.offsetWidth)}px`;
    tip.style.top = `${clamp(above >= highest ? above : below, highest, lowest)}px`;
    tip.hidden = lowest < highest && map !== this.pointed.map;
  }
}

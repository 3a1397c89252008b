// What the explorer shows in place of searches: directions, or the reach from the start.

class TripViews {
  constructor() {
    this.aside = document.querySelector("aside");
    this.layers = L.layerGroup().addTo(firstMap);
  }

  show({ routes = [], bands = [] }) {
    this.layers.clearLayers();
    this.aside.replaceChildren(...routes.map((route, at) => this.itinerary(route, at === 0)));
    if (bands.length) this.aside.append(element("ul", {}, ...bands.map((band, at) => this.band(band, bands.length - at))));
  }

  itinerary(route, isBest) {
    const row = ([words, distance]) => element("li", {}, element("span", { dir: "auto" }, words), element("small", {}, distance));
    const summary = element("summary", {}, element("b", {}, route.name), " ", element("small", {}, route.figures));
    const details = element("details", { name: "route", open: isBest }, summary, element("ol", {}, ...route.steps.map(row)));
    const line = drawRoute(route).addTo(this.layers);
    const stress = () => line.setStyle({ opacity: details.open ? 1 : 0.35 })[details.open ? "bringToFront" : "bringToBack"]();
    details.addEventListener("toggle", stress);
    stress();
    return details;
  }

  /** The nearer a band, the more of them lie on one another there. */
  band({ name, rings }, layers) {
    L.polygon(rings, { className: "band", weight: 1, fillOpacity: 0.16, interactive: false }).addTo(this.layers);
    return element("li", {}, name, element("i", { style: `opacity: ${1 - 0.84 ** layers}` }));
  }
}

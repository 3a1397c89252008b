// Routes beside their directions. Pointing at a step marks it on the map, and choosing it goes there.

const STEP_ZOOM = 16.5;

class RouteView {
  constructor(route, section) {
    Object.assign(this, { route, section });
    const turns = route.steps.slice(1, -1).map(
      (place) => L.circleMarker(place, { radius: 3.5, weight: 1.5, fillOpacity: 1, className: "turn", interactive: false }));
    this.line = drawRoute(route, 4).addTo(firstMap);
    this.line.eachLayer((part) => tint(part.getElement(), route.colour));
    this.arrows = L.polygon(arrowsAlong(firstMap, route.line), { weight: 1, fillOpacity: 1, fillRule: "nonzero", className: "arrows", interactive: false, smoothFactor: 0 });
    this.details = L.layerGroup([this.arrows, ...turns]);
    firstMap.on("settle", () => this.arrows.setLatLngs(arrowsAlong(firstMap, route.line)));
    section.querySelectorAll(".steps button").forEach((button, step) => {
      const mark = () => stepRing.setLatLng(route.steps[step]).addTo(firstMap);
      button.addEventListener("mouseenter", mark);
      button.addEventListener("focus", mark);
      button.addEventListener("click", () => firstMap.setView(route.steps[step], Math.max(firstMap.getZoom(), STEP_ZOOM)));
    });
  }

  /** The chosen route lies on top, and has the arrows and the marks at turns. */
  choose(isChosen) {
    this.section.classList.toggle("chosen", isChosen);
    this.details.remove();
    if (!isChosen) return;
    this.line.bringToFront();
    this.details.addTo(firstMap);
    tint(this.arrows.getElement(), this.route.colour);
  }
}

const stepRing = L.circleMarker([0, 0], { radius: 9, weight: 3, fill: false, interactive: false, className: "ring" });

/** Of a tour's stops, those at the nearest place. */
function describeStops(stops, place, reach) {
  const gapTo = (stop) => latLngToGrid(stop.place).distanceTo(place);
  const [nearest] = stops.filter((stop) => gapTo(stop) <= reach).sort((a, b) => gapTo(a) - gapTo(b));
  if (!nearest) return null;
  const here = stops.filter((stop) => areTogether(stop, nearest));
  return { title: here.map(({ title }) => title).join("; "), rows: here.flatMap(({ rows }) => rows), at: latLngToGrid(nearest.place) };
}

openPage(() => {
  L.polyline(data.before, { className: "before", weight: 3, dashArray: "7 6", interactive: false }).addTo(firstMap);
  const sections = document.querySelectorAll(".itinerary");
  const views = data.routes.map((route, at) => new RouteView(route, sections[at]));
  const choose = (chosen) => views.forEach((view) => view.choose(view === chosen));
  document.querySelectorAll(".choice").forEach((button, at) => button.addEventListener("click", () => choose(views[at])));
  choose(views[0]);
  const pins = data.routes.flatMap((route) => route.pins ?? tripPins(route.stops));
  drawPins(firstMap, pins);
  firstMap.describe = (place, reach) => describeStops(pins.filter(({ kind }) => kind === "stop"), place, reach);
  for (const { line, streets } of data.routes) {
    firstMap.labels.lines.push(line);
    streets.filter(Boolean).forEach((name) => firstMap.labels.favouredStreets.add(name));
  }
});

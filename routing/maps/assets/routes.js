// The lines of routes, and the pins at their stops. Their colours come from maps.css.

const ARROW_PIXELS = 90;

/** `offStreet` numbers the points that are come to off the street. Those parts are dotted. */
function drawRoute({ line, offStreet }, width = 3.2) {
  const style = { interactive: false, smoothFactor: 0.5 };
  const streets = [0, ...offStreet].map((start, at) => line.slice(start, offStreet[at]));
  const gaps = offStreet.map((point) => line.slice(point - 1, point + 1));
  return L.featureGroup([
    L.polyline(line, { ...style, weight: width + 3.5, opacity: 0.85, className: "casing" }),
    L.polyline(streets, { ...style, weight: width, className: "route" }),
    L.polyline(gaps, { ...style, weight: 3.2, dashArray: "0.1 7", className: "approach" }),
  ]);
}

/** Arrowheads along a line, which say which way it runs. */
function arrowsAlong(map, line) {
  const samples = sampled(line.map((place) => map.project(place)), ARROW_PIXELS / 30), heads = [];
  const shown = map.getPixelBounds();
  for (let at = 15; at < samples.length - 5; at += 30) {
    if (!shown.contains(samples[at])) continue;
    const { angle } = between(samples[at - 1], samples[at + 1]);
    const corner = (turn) => samples[at].add([8 * Math.cos(angle + turn), 8 * Math.sin(angle + turn)]);
    heads.push([[0, 2.3, -2.3].map((turn) => map.unproject(corner(turn)))]);
  }
  return heads;
}

/** Stops that are one place share a pin, so that the goal of a round trip does not hide its start. */
function drawPins(map, trips) {
  const pins = [];
  for (const stops of trips) {
    stops.forEach((place, at) => {
      const [kind, label] = at === 0 ? ["start", "start"] : at === stops.length - 1 ? ["goal", "goal"] : ["via", `stop ${at}`];
      const twin = pins.find((pin) => L.latLng(pin.place).distanceTo(place) < 5);
      if (twin) twin.labels.add(label); else pins.push({ place, kind, labels: new Set([label]) });
    });
  }
  for (const { place, kind, labels } of pins) {
    const text = [...labels].join(" and ").replace(/./, (first) => first.toUpperCase());
    const icon = L.divIcon({ className: `pin ${kind}`, html: element("span", {}, text), iconSize: [12, 12] });
    L.marker(place, { icon, interactive: false, keyboard: false }).addTo(map);
  }
}

/** Each on whichever side of its pin has room. */
function placePinLabels(map, room) {
  const pins = [...map.getContainer().querySelectorAll(".pin")];
  for (const pin of pins) room.take(room.boxOf(pin), 1);
  for (const pin of pins) {
    const label = pin.firstChild, centre = room.boxOf(pin);
    const box = room.claim([12, 22].flatMap((gap) => boxesBeside(centre, label.offsetWidth, label.offsetHeight, gap)));
    label.style.visibility = box ? "" : "hidden";
    if (box) label.style.translate = `calc(${box.x - centre.x}px - 50%) calc(${box.y - centre.y}px - 50%)`;
  }
}

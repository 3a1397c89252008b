// The lines of routes, and the pins at their stops. Their colours come from maps.css.

const ARROW_PIXELS = 90, SAME_PLACE_METRES = 5;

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

function tripPins(stops) {
  return stops.map((place, at) => {
    if (at === 0) return { place, kind: "start", label: "start" };
    return at === stops.length - 1 ? { place, kind: "goal", label: "goal" } : { place, kind: "via", label: `stop ${at}` };
  });
}

function pinIcon(kind, label, side) {
  return L.divIcon({ className: `pin ${kind}`, html: element("span", {}, label), iconSize: [side, side] });
}

const areTogether = (one, other) => L.latLng(one.place).distanceTo(other.place) < SAME_PLACE_METRES;

/** Those of one place and colour share a pin, so that the goal of a round trip does not hide its start. */
function drawPins(map, pins) {
  const groups = [];
  for (const pin of pins) {
    const twins = groups.find(([first]) => first.colour === pin.colour && areTogether(first, pin));
    if (twins) twins.push(pin); else groups.push([pin]);
  }
  for (const group of groups) {
    const [{ place, kind, colour }] = group, labels = new Set(group.map(({ label }) => label));
    const icon = pinIcon(kind, capitalised([...labels].join(" and ")), 12);
    const marker = L.marker(place, { icon, interactive: false, keyboard: false }).addTo(map);
    if (colour) tint(marker.getElement(), colour);
  }
}

/** `colour` is a Colour's `css`. */
function tint(shape, colour) {
  shape.classList.add("tinted");
  shape.style.cssText += colour;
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

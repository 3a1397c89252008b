// What every page has: its maps, the streets under them, and a way to paint on them.

const page = { maps: [], ready: false };

/** Undoes `pack` in packing.py. Lists and objects are unpacked member by member. */
async function unpack(packed) {
  if (typeof packed !== "string") {
    if ("unit" in packed) {
      return Float64Array.from(await unpack(packed.values), (value) => value * packed.unit);
    }
    const entries = Object.entries(packed).map(async ([key, part]) => [key, await unpack(part)]);
    return Object.fromEntries(await Promise.all(entries));
  }
  const text = atob(packed);
  const deflated = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) deflated[i] = text.charCodeAt(i);
  const stream = new Response(deflated).body.pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const n = bytes.length / 4;
  const values = new Int32Array(n);
  for (let i = 0, sum = 0; i < n; i++) {
    const zigzag = bytes[i] | (bytes[n + i] << 8) | (bytes[2 * n + i] << 16) | (bytes[3 * n + i] << 24);
    values[i] = sum = (sum + ((zigzag >>> 1) ^ -(zigzag & 1))) | 0;
  }
  return values;
}

function gridToLatLng(x, y) {
  const { left, top, unit } = data.grid;
  return L.CRS.EPSG3857.pointToLatLng(L.point(left + x * unit, top + y * unit), 0);
}

function latLngToGrid(latLng) {
  const { left, top, unit } = data.grid;
  return L.CRS.EPSG3857.latLngToPoint(latLng, 0).subtract([left, top]).divideBy(unit);
}

/** A canvas that Leaflet moves and scales like a picture. It lies in a pane of its own. */
function canvasOverlay(map, pane, zIndex) {
  map.createPane(pane).style.zIndex = zIndex;
  const canvas = document.createElement("canvas");
  return L.svgOverlay(canvas, [[0, 0], [0, 0]], { pane }).addTo(map);
}

/** A canvas larger than its map, so that panning needs no painting until the margin is used up. */
class Sheet {
  constructor(map, pane, zIndex, paint) {
    this.map = map;
    this.overlay = canvasOverlay(map, pane, zIndex);
    this.canvas = this.overlay.getElement();
    this.context = this.canvas.getContext("2d");
    this.paint = paint;
    map.on("moveend", () => this.follow());
    this.follow();
  }

  follow() {
    const { map, canvas } = this;
    const zoom = map.getZoom();
    const shown = map.getPixelBounds();
    if (zoom === this.zoom && this.covered.contains(shown)) return;
    const margin = map.getSize().multiplyBy(0.35).round();
    const covered = L.bounds(shown.min.subtract(margin), shown.max.add(margin));
    const size = covered.getSize();
    const sharpness = Math.min(window.devicePixelRatio, 2);
    const scale = data.grid.unit * 2 ** zoom;
    const corner = latLngToGrid(map.unproject(covered.min, zoom));
    this.zoom = zoom;
    this.covered = covered;
    // In grid units, but for `scale`, the pixels per unit, and `detail`, the zoom by the ground.
    this.view = {
      left: corner.x, right: corner.x + size.x / scale,
      top: corner.y, bottom: corner.y + size.y / scale,
      scale, detail: Math.log2(100000 * scale / data.grid.metres),
    };
    canvas.width = Math.max(size.x * sharpness, 1);
    canvas.height = Math.max(size.y * sharpness, 1);
    this.context.scale(sharpness, sharpness);
    this.context.lineJoin = "round";
    this.overlay.setBounds(L.latLngBounds(map.unproject(covered.min), map.unproject(covered.max)));
    this.paint(this);
  }

  clear() {
    this.context.clearRect(0, 0, this.canvas.width, this.canvas.height);
  }
}

// By rank: colour, and width in pixels when a neighbourhood fills the map.
const STREET_STYLES = [
  ["#2f4a68", 1], ["#2a3447", 0.8], ["#3a465e", 1.1], ["#55637f", 1.6], ["#7d8aa6", 2.2],
];

class Streets {
  constructor({ end, rank, x, y }) {
    Object.assign(this, { end, x, y });
    this.boxes = new Int32Array(4 * end.length);
    this.byRank = STREET_STYLES.map(() => []);
    for (let street = 0, point = 0; street < end.length; street++) {
      let left = Infinity, top = Infinity, right = -Infinity, bottom = -Infinity;
      for (; point < end[street]; point++) {
        left = Math.min(left, x[point]); right = Math.max(right, x[point]);
        top = Math.min(top, y[point]); bottom = Math.max(bottom, y[point]);
      }
      this.boxes.set([left, top, right, bottom], 4 * street);
      if (rank) this.byRank[rank[street]].push(street);
    }
  }

  /** Strokes the streets in a list, leaving out points that are less than a pixel apart. */
  stroke({ context, view }, list, colour, width, least = 0.45) {
    const { end, x, y, boxes } = this;
    const { left, top, right, bottom, scale } = view;
    const zoomed = width * Math.min(2 ** ((view.detail - 14.5) / 2.6), 3);
    context.strokeStyle = colour;
    context.lineWidth = Math.max(zoomed, least);
    context.lineCap = zoomed > 1.5 ? "round" : "butt";
    context.beginPath();
    let drawn = 0;
    for (const street of list) {
      const box = 4 * street;
      if (boxes[box] > right || boxes[box + 1] > bottom || boxes[box + 2] < left || boxes[box + 3] < top) continue;
      const last = end[street] - 1;
      let from = street ? end[street - 1] : 0;
      context.moveTo((x[from] - left) * scale, (y[from] - top) * scale);
      for (let to = from + 1; to <= last; to++) {
        if (to < last && (Math.abs(x[to] - x[from]) + Math.abs(y[to] - y[from])) * scale < 2) continue;
        context.lineTo((x[to] - left) * scale, (y[to] - top) * scale);
        from = to;
      }
      // One huge path is slower than many small ones.
      if (++drawn % 200 === 0) { context.stroke(); context.beginPath(); }
    }
    context.stroke();
  }

  /** Panels show the same view, so all but the first copy its picture. */
  paintBase(sheet) {
    const twin = this.lastPainted;
    if (twin && twin !== sheet && twin.zoom === sheet.zoom && twin.covered.equals(sheet.covered)) {
      const size = sheet.covered.getSize();
      sheet.context.drawImage(twin.canvas, 0, 0, size.x, size.y);
      return;
    }
    STREET_STYLES.forEach(([colour, width], rank) => {
      sheet.context.setLineDash(rank === 0 ? [5, 5] : []);
      this.stroke(sheet, this.byRank[rank], colour, width);
    });
    this.lastPainted = sheet;
  }
}

/** Red and white like a barrier, over all else, with a key on the map. */
async function drawClosed(map, packed) {
  const streets = new Streets(await unpack(packed)), all = [...streets.end.keys()];
  // Dashes would start afresh on every short street, so the checks belong to the page.
  const tile = Object.assign(document.createElement("canvas"), { width: 12, height: 12 });
  const pen = tile.getContext("2d");
  for (const [x, y] of [[0, 0], [0, 6], [6, 0], [6, 6]]) {
    Object.assign(pen, { fillStyle: x === y ? "#f0182c" : "#fff" }).fillRect(x, y, 6, 6);
  }
  new Sheet(map, "closed", 450, (sheet) => {
    streets.stroke(sheet, all, sheet.context.createPattern(tile, "repeat"), 3.4, 3);
  });
  const key = L.control({ position: "topleft" });
  key.onAdd = () => Object.assign(L.DomUtil.create("div", "closed-key"), { textContent: "Closed" });
  key.addTo(map);
}

function addMap(map) {
  map.attributionControl.setPrefix(false);
  if (data.fromOsm) {
    map.attributionControl.addAttribution(
      '© <a href="https://www.openstreetmap.org/copyright">OpenStreetMap</a> contributors, ODbL');
  }
  map.setMaxZoom(19);
  L.control.zoom({ position: "topright" }).addTo(map);
  L.control.scale({ imperial: false }).addTo(map);
  page.maps.push(map);
}

/** Keeps all maps on one view. */
function linkMaps() {
  let relaying = false;
  function relay(leader, centre, zoom, animate) {
    if (relaying) return;
    relaying = true;
    for (const map of page.maps) {
      const gap = map.project(map.getCenter(), zoom).distanceTo(map.project(centre, zoom));
      if (map !== leader && (map.getZoom() !== zoom || gap >= 1)) map.setView(centre, zoom, { animate });
    }
    relaying = false;
  }
  for (const map of page.maps) {
    map.on("zoomanim", (event) => relay(map, event.center, event.zoom, true));
    map.on("move moveend", () => relay(map, map.getCenter(), map.getZoom(), false));
  }
}

/** `offStreet` numbers the points that are come to off the street. Those parts are dotted. */
function drawRoute({ line, offStreet }, colour = "#22e4ff") {
  const style = { interactive: false, smoothFactor: 0.5 };
  const streets = [0, ...offStreet].map((start, at) => line.slice(start, offStreet[at]));
  const gaps = offStreet.map((point) => line.slice(point - 1, point + 1));
  return L.layerGroup([
    L.polyline(line, { ...style, color: "#04121c", weight: 7, opacity: 0.85 }),
    L.polyline(streets, { ...style, color: colour, weight: 3.2, className: "route" }),
    L.polyline(gaps, { ...style, color: colour, weight: 3.2, dashArray: "0.1 7", className: "approach" }),
  ]);
}

/** `label` is ours, never a user's. */
function drawPin(map, place, kind, label) {
  const html = `<span>${label}</span>`;
  const icon = L.divIcon({ className: `pin ${kind}`, html, iconSize: [12, 12] });
  return L.marker(place, { icon, interactive: false, keyboard: false }).addTo(map);
}

/** Sets up the maps at once, so that users' layers find them, and then the page's own drawing. */
function openPage(drawRest) {
  for (const element of document.querySelectorAll(".map")) {
    const isFirst = element === firstMap.getContainer();
    addMap(isFirst ? firstMap : L.map(element, firstMap.options));
  }
  const fit = () => page.maps.forEach((map) => {
    const margin = Math.min(map.getSize().y * 0.05, 30);
    const padding = { paddingTopLeft: [margin + 14, margin + 14], paddingBottomRight: [margin + 14, margin] };
    map.fitBounds(data.window, { ...padding, maxZoom: 17, animate: false });
  });
  fit();
  linkMaps();
  // A notebook may lay the page out only after it has loaded.
  let wasHidden = firstMap.getSize().y === 0;
  new ResizeObserver(() => {
    page.maps.forEach((map) => map.invalidateSize({ pan: false }));
    if (wasHidden && firstMap.getSize().y > 0) { wasHidden = false; fit(); }
  }).observe(firstMap.getContainer());

  unpack(data.streets).then(async (arrays) => {
    const streets = new Streets(arrays);
    if (!data.hasTiles) {
      for (const map of page.maps) new Sheet(map, "streets", 210, (sheet) => streets.paintBase(sheet));
    }
    await drawRest(streets);
    // One entry serves all maps, or each has its own.
    for (const [at, map] of page.maps.entries()) {
      const closed = data.closed[at % data.closed.length];
      if (closed) await drawClosed(map, closed);
    }
    page.ready = true;
    document.body.dataset.ready = "true";
  });
}

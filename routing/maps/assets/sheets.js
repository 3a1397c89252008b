// Canvases that lie on a map. What is painted on them is in the whole-number units of `data.grid`.

function gridToLatLng({ x, y }) {
  const { left, top, unit } = data.grid;
  return L.CRS.EPSG3857.pointToLatLng(L.point(left + x * unit, top + y * unit), 0);
}

function latLngToGrid(latLng) {
  const { left, top, unit } = data.grid;
  return L.CRS.EPSG3857.latLngToPoint(L.latLng(latLng), 0).subtract([left, top]).divideBy(unit);
}

const pixelsPerUnit = (map) => data.grid.unit * 2 ** map.getZoom();

/** The zoom by the ground: at 15, a pixel is 3 m wherever on Earth it is. */
const detailOf = (map) => Math.log2((100000 * pixelsPerUnit(map)) / data.grid.metres);

/** An element that Leaflet moves and scales like a picture. It lies in a pane of its own. */
function elementLayer(map, element, pane, zIndex) {
  map.createPane(pane).style.zIndex = zIndex;
  return L.svgOverlay(element, [[0, 0], [0, 0]], { pane }).addTo(map);
}

/** By default larger than its map, so that panning needs no painting until the margin is used up. */
class Sheet {
  constructor(map, pane, zIndex, paint, margin = 0.3) {
    this.canvas = document.createElement("canvas");
    this.context = this.canvas.getContext("2d");
    Object.assign(this, { map, paint, margin, layer: elementLayer(map, this.canvas, pane, zIndex) });
    if (margin) map.on("move moveend", (event) => this.follow(event.type === "moveend"));
    map.on(margin ? "restyle" : "settle", () => this.cover());
    this.cover();
  }

  /** While a pinch goes on, Leaflet scales what is there. */
  follow(hasEnded) {
    const { map } = this;
    if (map.getZoom() === this.zoom ? !this.covered.contains(map.getPixelBounds()) : hasEnded) this.cover();
  }

  cover() {
    const { map, canvas } = this;
    const shown = map.getPixelBounds(), margin = map.getSize().multiplyBy(this.margin).round();
    const covered = L.bounds(shown.min.subtract(margin), shown.max.add(margin));
    const size = covered.getSize(), scale = pixelsPerUnit(map);
    const sharpness = frame.dataset.medium === "screen" ? Math.min(window.devicePixelRatio, 2) : 2;
    const corner = latLngToGrid(map.unproject(covered.min));
    this.zoom = map.getZoom();
    this.covered = covered;
    this.view = {
      left: corner.x, right: corner.x + size.x / scale,
      top: corner.y, bottom: corner.y + size.y / scale,
      scale, detail: detailOf(map),
    };
    canvas.width = Math.max(size.x * sharpness, 1);
    canvas.height = Math.max(size.y * sharpness, 1);
    this.context.scale(sharpness, sharpness);
    this.context.lineJoin = "round";
    this.layer.setBounds(L.latLngBounds(map.unproject(covered.min), map.unproject(covered.max)));
    this.paint(this);
  }

  clear() {
    this.context.clearRect(0, 0, this.canvas.width, this.canvas.height);
  }

  pixel(x, y) {
    return L.point((x - this.view.left) * this.view.scale, (y - this.view.top) * this.view.scale);
  }
}

/** Panels show the same view, so all but the first can copy its picture. */
function paintedOnce(paint) {
  let twin, theme;
  return (sheet) => {
    const isAlike = twin && twin !== sheet && theme === frame.dataset.theme && twin.zoom === sheet.zoom;
    if (isAlike && twin.covered.equals(sheet.covered) && twin.canvas.width === sheet.canvas.width) {
      const size = sheet.covered.getSize();
      sheet.context.drawImage(twin.canvas, 0, 0, size.x, size.y);
      return;
    }
    paint(sheet);
    [twin, theme] = [sheet, frame.dataset.theme];
  };
}

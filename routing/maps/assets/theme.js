// Areas, lines and points, coloured by class.

const POINTING_PIXELS = 10;
const MARK = "#22e4ff", MOST_MARKS_ON_TOP = 5000;

class ThemePanel {
  constructor(map, panel, arrays) {
    Object.assign(this, { map, panel, arrays });
    this.lines = new Streets(arrays.lines);
    this.approaches = new Streets(arrays.approaches);
    this.byClass = Object.fromEntries(["areas", "lines", "points"].map((kind) => {
      const lists = panel.colours.map(() => []);
      arrays[kind].feature.forEach((feature, chain) => lists[arrays.class[feature]].push(chain));
      return [kind, lists];
    }));
    // Areas are painted solid and shown through as a whole, so that nested ones do not blend.
    new Sheet(map, "areas", 205, (sheet) => this.paintAreas(sheet)).canvas.style.opacity = 0.82;
    this.sheet = new Sheet(map, "features", 230, (sheet) => this.paint(sheet));
    this.tip = L.tooltip({ direction: "top", offset: [0, -6], className: "node-tip value-tip", opacity: 1 });
    map.on("mousemove click", (event) => event.originalEvent.buttons || this.describe(event.latlng));
    map.on("mouseout", () => this.tip.remove());
  }

  paintAreas({ context, view }) {
    const { end, feature, x, y } = this.arrays.areas;
    for (const rank of this.panel.order) {
      context.fillStyle = this.panel.colours[rank];
      this.byClass.areas[rank].forEach((ring, at, rings) => {
        if (feature[ring] !== feature[rings[at - 1]]) context.beginPath();
        for (let point = ring ? end[ring - 1] : 0, isFirst = true; point < end[ring]; point++, isFirst = false) {
          context[isFirst ? "moveTo" : "lineTo"]((x[point] - view.left) * view.scale, (y[point] - view.top) * view.scale);
        }
        if (feature[ring] !== feature[rings[at + 1]]) context.fill("evenodd");
      });
    }
  }

  paint(sheet) {
    const { colours, order, widens } = this.panel, { points, marks } = this.arrays;
    const few = this.arrays.lines.end.length < 200;
    // A great many marks go underneath, where they hide no result.
    const isBeneath = marks.x.length > MOST_MARKS_ON_TOP;
    if (isBeneath) this.dots(sheet, marks, marks.x.keys(), MARK, true);
    order.forEach((rank, turn) => {
      const width = widens ? 0.7 + (2.6 * turn ** 1.5) / Math.max(order.length - 1, 1) ** 1.5 : few ? 3 : 1;
      this.lines.stroke(sheet, this.byClass.lines[rank], colours[rank], 1.8 * width, width);
      this.dots(sheet, points, this.byClass.points[rank], colours[rank]);
    });
    if (isBeneath) return;
    sheet.context.setLineDash([1.5, 4]);
    this.approaches.stroke(sheet, marks.x.keys(), MARK, 0.8, 1.2);
    sheet.context.setLineDash([]);
    this.dots(sheet, marks, marks.x.keys(), MARK, true);
  }

  /** The more dots there are, and the further out the view, the smaller they are. A ring shows what it lies on. */
  dots({ context, view }, { x, y }, list, colour, isRing) {
    const room = Math.sqrt(((view.right - view.left) * (view.bottom - view.top)) / Math.max(x.length, 1));
    this.spacing ??= new Map();
    if (!this.spacing.has(x)) this.spacing.set(x, room);
    const size = this.spacing.get(x) * view.scale;
    const radius = isRing ? Math.min(Math.max(0.11 * size, 0.8), 7) : Math.min(Math.max(0.13 * size, 1), 5.5);
    context.fillStyle = colour;
    for (const point of list) {
      if (x[point] < view.left || x[point] > view.right || y[point] < view.top || y[point] > view.bottom) continue;
      const across = (x[point] - view.left) * view.scale, down = (y[point] - view.top) * view.scale;
      if (radius < 1.6) {
        context.fillRect(across - radius, down - radius, 2 * radius, 2 * radius);
        continue;
      }
      context.beginPath();
      context.arc(across, down, radius, 0, 2 * Math.PI);
      if (!isRing) context.fill();
      for (const [strokeStyle, share] of isRing ? [["#04121c", 0.55], [colour, 0.3]] : []) {
        Object.assign(context, { strokeStyle, lineWidth: Math.max(radius * share, 1) }).stroke();
      }
    }
  }

  /** The nearest point or line, or else the topmost area round a place. -1 for none. */
  featureAt(place) {
    let nearest = -1, least = (POINTING_PIXELS / this.sheet.view.scale) ** 2;
    for (const { end, feature, x, y } of [this.arrays.points, this.arrays.lines]) {
      for (let chain = 0, point = 0; chain < end.length; chain++) {
        for (; point < end[chain]; point++) {
          const next = Math.min(point + 1, end[chain] - 1), east = x[next] - x[point], south = y[next] - y[point];
          const across = place.x - x[point], down = place.y - y[point];
          const share = Math.min(Math.max((across * east + down * south) / (east * east + south * south || 1), 0), 1);
          const gap = (across - share * east) ** 2 + (down - share * south) ** 2;
          if (gap < least) { least = gap; nearest = feature[chain]; }
        }
      }
    }
    if (nearest >= 0) return nearest;
    const { end, feature, x, y } = this.arrays.areas, around = new Set();
    for (let ring = 0, point = 0; ring < end.length; ring++, point++) {
      for (; point < end[ring] - 1; point++) {
        if (y[point] > place.y === y[point + 1] > place.y) continue;
        const crossing = x[point] + ((place.y - y[point]) * (x[point + 1] - x[point])) / (y[point + 1] - y[point]);
        if (crossing > place.x && !around.delete(feature[ring])) around.add(feature[ring]);
      }
    }
    const height = (area) => this.panel.order.indexOf(this.arrays.class[area]);
    return [...around].sort((a, b) => height(b) - height(a))[0] ?? -1;
  }

  describe(latLng) {
    const feature = this.featureAt(latLngToGrid(latLng)), { value, endless } = this.arrays;
    const figure = endless[feature] ? "no route"
      : `${value[feature]?.toLocaleString("en", { maximumSignificantDigits: 4 })} ${data.legend}`;
    const words = document.createElement("div");
    words.textContent = [this.panel.labels[feature], data.legend && figure].filter(Boolean).join("\n");
    if (feature < 0 || !words.textContent) this.tip.remove();
    else this.tip.setLatLng(latLng).setContent(words).addTo(this.map);
  }
}

openPage(async () => {
  page.panels = await Promise.all(data.panels.map(async (panel, at) =>
    new ThemePanel(page.maps[at], panel, await unpack(panel.arrays))));
});

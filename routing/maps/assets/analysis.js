// Areas, lines and points, coloured by class.

const MOST_MARKS_ON_TOP = 5000, MOST_MARKS_NAMED = 40, BESIDE_METRES = 30;
const SMALLEST_AREA_PIXELS = 5; // What is smaller is drawn as a dot.

class AnalysisPanel {
  constructor(map, panel, arrays, shapes) {
    Object.assign(this, { map, panel, arrays, shapes });
    this.marks = new Chains(arrays.marks);
    this.approaches = new Chains(arrays.approaches);
    this.byClass = Object.fromEntries(Object.entries(shapes).map(([kind, chains]) =>
      [kind, chains.grouped(panel.colours.length, (chain) => arrays.class[chains.feature[chain]])]));
    // Areas are painted solid and shown through as a whole, so that nested ones do not blend.
    if (shapes.areas.end.length) new Sheet(map, "areas", 205, (sheet) => this.paintAreas(sheet)).canvas.style.opacity = 0.88;
    new Sheet(map, "features", 230, (sheet) => this.paint(sheet));
    map.showsDifference = panel.isDifference;
    map.describe = (place, reach) => this.describe(place, reach);
    map.labels.first.push((labels) => this.keepMarksClear(labels));
    map.labels.last.push((labels) => this.nameMarks(labels));
  }

  colour(classNumber) {
    return this.panel.colours[classNumber][frame.dataset.theme];
  }

  paintAreas(sheet) {
    const { areas } = this.shapes;
    for (const classNumber of this.panel.order) areas.fill(sheet, this.byClass.areas[classNumber], this.colour(classNumber));
    if (data.kind === "isochrones") return;
    const outlined = areas.all.filter((ring) => this.pixelsAcross(ring, sheet.view) > 2 * SMALLEST_AREA_PIXELS);
    areas.stroke(sheet, outlined, palette().halo, 0, 0.7);
  }

  pixelsAcross(ring, { scale }) {
    const { boxes } = this.shapes.areas, box = 4 * ring;
    return Math.max(boxes[box + 2] - boxes[box], boxes[box + 3] - boxes[box + 1]) * scale;
  }

  paint(sheet) {
    const { order } = this.panel, { points, lines, areas } = this.shapes, { marks } = this;
    // A great many marks go underneath, where they hide no result.
    const areMany = marks.end.length > MOST_MARKS_ON_TOP;
    if (areMany) this.rings(sheet);
    // Nobody lives in a tunnel or on a motorway, so its value must not hide that of the street above.
    for (const classNumber of order) lines.stroke(sheet, this.byClass.lines[classNumber].filter((line) => lines.isBeneath[line]), this.colour(classNumber), 0.7);
    order.forEach((classNumber, turn) => {
      const colour = this.colour(classNumber), [width, least] = this.lineWidths(order.length > 1 ? turn / (order.length - 1) : 0.5);
      lines.stroke(sheet, this.byClass.lines[classNumber].filter((line) => !lines.isBeneath[line]), colour, 1.8 * width, least);
      dots(sheet, points, this.byClass.points[classNumber], colour, this.radius(points, sheet.view, 0.13, 1, 5.5));
      if (data.kind === "isochrones") return;
      const isSpeck = (ring) => areas.feature[ring] !== areas.feature[ring - 1] && this.pixelsAcross(ring, sheet.view) < SMALLEST_AREA_PIXELS;
      dots(sheet, areas, this.byClass.areas[classNumber].filter(isSpeck), colour, this.radius(areas, sheet.view, 0.13, 1, 3.5));
    });
    if (areMany) return;
    sheet.context.setLineDash([1.5, 4]);
    this.approaches.stroke(sheet, this.approaches.all, palette().mark, 0.8, 1.2);
    sheet.context.setLineDash([]);
    this.rings(sheet);
  }

  /** The usual and the least, for a class so far up the order. Flows widen, and a few lines are bold. */
  lineWidths(share) {
    if (data.kind === "flows") return Array(2).fill(0.7 + 2.6 * share ** 1.5);
    return this.shapes.lines.end.length < 200 ? [3, 3] : [1.15, 0.5];
  }

  /** The more dots there are, and the further out the view, the smaller they are. */
  radius(chains, { scale }, share, least, most) {
    const [a, b] = data.window.map(latLngToGrid), side = Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y), 400 / data.grid.metres);
    return clamp((1.6 * share * side * scale) / Math.sqrt(chains.end.length), least, most);
  }

  rings(sheet) {
    const { context } = sheet, { marks } = this, radius = this.radius(marks, sheet.view, 0.11, 0.8, 7);
    context.beginPath();
    for (const mark of marks.all) {
      if (marks.touches(mark, sheet.view)) circle(context, sheet.pixel(marks.x[mark], marks.y[mark]), radius);
    }
    for (const [strokeStyle, share] of [[palette().halo, 0.6], [palette().mark, 0.32]]) {
      Object.assign(context, { strokeStyle, lineWidth: Math.max(radius * share, 1) }).stroke();
    }
  }

  /** The marks or, where there are none, the points of a table. None if too many are in view. */
  fewInView({ view }) {
    const chains = this.marks.end.length ? this.marks : this.shapes.points;
    const shown = chains.all.filter((chain) => chains.touches(chain, view));
    return [chains, shown.length <= MOST_MARKS_NAMED ? shown : []];
  }

  keepMarksClear({ sheet, room }) {
    const [chains, shown] = this.fewInView(sheet);
    for (const at of shown) room.take({ ...sheet.pixel(chains.x[at], chains.y[at]), width: 14, height: 14 });
  }

  nameMarks(labels) {
    const [chains, shown] = this.fewInView(labels.sheet), isShown = new Set(shown);
    const counts = (mark) => isShown.has(mark) && this.arrays.marks.isNamed[mark];
    if (chains === this.marks) labels.spots(chains, "600 11px", "mark", { gap: 11, counts });
  }

  /** The nearest point or line, or else the topmost area round a place, or else the nearest speck. */
  featureAt(place, reach) {
    const { points, lines, areas } = this.shapes, { order } = this.panel;
    const nearest = (chains) => chains.nearest(place, reach, (chain) => !chains.isBeneath[chain]) ?? chains.nearest(place, reach);
    const [found] = [points, lines].map((chains) => ({ chains, ...nearest(chains) }))
      .filter(({ gap }) => gap !== undefined).sort((a, b) => a.gap - b.gap);
    if (found) return found.chains.feature[found.chain];
    const height = (area) => order.indexOf(this.arrays.class[area]);
    const [around] = areas.around(place).sort((a, b) => height(b) - height(a) || b - a);
    if (around !== undefined || data.kind === "isochrones") return around;
    const view = { scale: pixelsPerUnit(this.map) };
    return areas.feature[areas.nearest(place, reach, (ring) => this.pixelsAcross(ring, view) < SMALLEST_AREA_PIXELS)?.chain];
  }

  describe(place, reach) {
    const { labels, values, facilities } = this.arrays, { marks } = this;
    const mark = marks.nearest(place, 0.8 * reach)?.chain, feature = this.featureAt(place, reach);
    const value = values[feature] ?? data.beyond;
    const name = this.panel.isDifference ? `Change in ${data.legend.replace(/./, (first) => first.toLowerCase())}` : data.legend;
    const rows = [
      ...(mark === undefined ? [] : [[`${data.noun} here`, marks.names[mark]]]),
      ...(data.legend && value ? [[name, value]] : []),
      ...(facilities[feature] ? [[data.noun, facilities[feature]]] : []),
    ];
    const isStreet = data.kind === "flows" && feature !== undefined;
    return rows.length || labels[feature] ? { title: labels[feature], rows, isStreet } : null;
  }
}

/** At the first point of each chain. */
function dots(sheet, chains, list, colour, radius) {
  const { context, view } = sheet;
  Object.assign(context, { fillStyle: colour, strokeStyle: palette().halo, lineWidth: 1 });
  for (const chain of list) {
    if (!chains.touches(chain, view)) continue;
    const at = sheet.pixel(chains.x[chains.start(chain)], chains.y[chains.start(chain)]);
    if (radius < 1.6) {
      context.fillRect(at.x - radius, at.y - radius, 2 * radius, 2 * radius);
      continue;
    }
    context.beginPath();
    circle(context, at, radius);
    context.fill();
    if (radius > 3) context.stroke();
  }
}

openPage(async (base) => {
  const shapes = await Promise.all(data.shapes.map(async (packed) =>
    Object.fromEntries(Object.entries(await unpack(packed)).map(([kind, arrays]) => [kind, new Chains(arrays)]))));
  const arrays = await Promise.all(data.panels.map(({ packed }) => unpack(packed)));
  page.panels = data.panels.map((panel, at) => new AnalysisPanel(page.maps[at], panel, arrays[at], shapes[panel.shapes]));
  document.querySelectorAll(".largest button").forEach((button, at) => {
    const place = data.largest[at], street = base.streetAt(latLngToGrid(place), BESIDE_METRES / data.grid.metres);
    if (street?.name && !["flows", "routes"].includes(data.kind)) button.firstChild.append(`, ${street.name}`);
    button.addEventListener("click", () => firstMap.setView(place, Math.max(firstMap.getZoom(), 16)));
  });
});

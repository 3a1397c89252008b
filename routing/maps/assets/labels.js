// Names on the map. They are laid out afresh for each view, so none is cut or lies on another.

const LABEL_FONT = getComputedStyle(frame).fontFamily;
// The kind, the details between which it is named, and its size.
const SETTLEMENTS = [
  ["city", 0, 13.5, 15], ["town", 7.5, 14.5, 13.5], ["district", 10, 16, 12.5],
  ["village", 10.5, 16, 12], ["neighbourhood", 12, 16.5, 11.5],
];
const STREETS_NAMED_FROM = [13, 15.5, 13.8, 12.8, 11]; // The detail, by rank.
const SAME_NAME_PIXELS = 320, LABEL_STRIDE = 14;

/** A page adds to `first`, `last` and `lines`: its own names, and what must stay clear. */
class Labels {
  constructor(map, base) {
    Object.assign(this, { map, base, first: [], last: [], lines: [], favouredStreets: new Set() });
  }

  addToMap() {
    new Sheet(this.map, "labels", 460, (sheet) => this.paint(sheet), 0);
    this.map.on("zoomstart", () => (this.map.getPane("labels").style.visibility = "hidden"));
  }

  paint(sheet) {
    const { map, base } = this, { detail } = sheet.view;
    map.getPane("labels").style.visibility = "";
    Object.assign(this, { sheet, room: new Room(map), written: new Map() });
    Object.assign(sheet.context, { textAlign: "center", textBaseline: "middle", lineWidth: 3.5 });
    placePinLabels(map, this.room);
    for (const write of this.first) write(this);
    const streets = map.hasBase ? this.streetLines() : [], offLines = new Room(map);
    const lines = this.lines.map((line) => line.map((place) => map.latLngToContainerPoint(place)));
    // The streets of a route are named beside it, and all else keeps off it.
    for (const line of lines) offLines.takeLine(line, 4);
    const isOnALine = (point) => offLines.taken[offLines.cell(point.x, point.y)];
    for (const line of streets) if (this.favouredStreets.has(line.name)) this.along(line, "600 11.5px", "text", 12, isOnALine);
    for (const line of lines) this.room.takeLine(line, 5);
    if (map.hasBase && base.spots.city) {
      for (const [kind, from, to, size] of SETTLEMENTS) {
        if (detail >= from && detail < to) this.spots(base.spots[kind], `600 ${size}px`, "text", { margin: 14 });
      }
    }
    for (const write of this.last) write(this);
    if (map.hasBase && base.spots.city) this.nature(detail);
    for (const line of streets) if (detail >= STREETS_NAMED_FROM[line.rank]) this.along(line, "11px", "streetName", 7 + Math.max(detail - 14, 0));
  }

  nature(detail) {
    const { spots, ground } = this.base, pixelsPerMetre = this.sheet.view.scale / data.grid.metres;
    for (const kind of detail > 14 ? ["river", "stream"] : ["river"]) {
      for (const line of this.joined(ground[kind], ground[kind].all)) this.along(line, "italic 12px", "waterName", 0);
    }
    for (const kind of ["water", "park"]) {
      const counts = (spot) => spots[kind].metres[spot] * pixelsPerMetre > 45;
      this.spots(spots[kind], "italic 11.5px", `${kind}Name`, { counts, margin: 6 });
    }
  }

  measure(text, font) {
    const { context } = this.sheet;
    context.font = `${font} ${LABEL_FONT}`;
    return [context.measureText(text).width + 4, Number(font.match(/[\d.]+(?=px)/)) + 4];
  }

  isRepeat(text, place) {
    return this.written.get(text)?.some((other) => L.point(other).distanceTo(place) < SAME_NAME_PIXELS);
  }

  /** In one piece, so that scripts whose letters join, or run from the right, come out as they should. */
  write(text, box, colour) {
    const { context } = this.sheet;
    context.save();
    context.translate(box.x, box.y);
    context.rotate(box.angle ?? 0);
    Object.assign(context, { strokeStyle: palette().halo, fillStyle: palette()[colour] });
    context.strokeText(text, 0, 0);
    context.fillText(text, 0, 0);
    context.restore();
    this.written.set(text, [...(this.written.get(text) ?? []), L.point(box.x, box.y)]);
  }

  /** Names points: on the spot if there is room, or given a `gap`, only beside it. */
  spots(points, font, colour, { gap = 0, margin = 3, counts = () => true, say = String } = {}) {
    for (const spot of points.all) {
      if (!points.touches(spot, this.sheet.view) || !counts(spot)) continue;
      const text = say(points.names[spot]), at = this.sheet.pixel(points.x[spot], points.y[spot]);
      if (!gap && this.isRepeat(text, at)) continue;
      const [width, height] = this.measure(text, font), beside = boxesBeside(at, width, height, gap || 3);
      const box = this.room.claim(gap ? beside : [{ ...at, width, height }, ...beside], margin);
      if (box) this.write(text, box, colour);
    }
  }

  /** Names a line on its straight stretches, `lift` above it. */
  along({ name, points, length }, font, colour, lift, suits = () => true) {
    if (length < 3 * name.length) return;
    const [width, height] = this.measure(name, font), span = Math.min(width, length);
    if (span < 0.85 * width) return;
    const samples = sampled(points, LABEL_STRIDE / 2), count = Math.min(Math.ceil((2 * span) / LABEL_STRIDE), samples.length - 1);
    const middle = (samples.length - 1 - count) / 2;
    const starts = [...Array(samples.length - count).keys()].sort((a, b) => Math.abs(a - middle) - Math.abs(b - middle));
    for (const start of starts) {
      const stretch = samples.slice(start, start + count + 1), [from, to] = [stretch[0], stretch.at(-1)];
      const { x, y, angle } = from.x <= to.x ? between(from, to) : between(to, from);
      if (this.room.cell(x, y) < 0 || this.isRepeat(name, [x, y])) continue;
      if (!suits(stretch[count >> 1])) continue;
      if (stretch.some((point) => L.LineUtil.pointToSegmentDistance(point, from, to) > 3 + width / 50)) continue;
      const sides = [lift, -lift].map((up) => ({ x: x + up * Math.sin(angle), y: y - up * Math.cos(angle), angle, width, height }));
      const box = this.room.claim(sides, 5);
      if (box) this.write(name, box, colour);
    }
  }

  /** Those of the streets in view that are worth naming, the most important first. */
  streetLines() {
    const { streets } = this.base, { detail } = this.sheet.view;
    const isFavoured = (street) => this.favouredStreets.has(streets.names[streets.feature[street]]);
    const named = streets.all.filter((street) => detail >= STREETS_NAMED_FROM[streets.rank[street]] || (this.favouredStreets.size && isFavoured(street)));
    return this.joined(streets, named)
      .map((line) => ({ ...line, rank: streets.rank[line.chain] }))
      .sort((a, b) => b.rank - a.rank || b.length - a.length);
  }

  /** Chains in view, joined end to end where they share a name, in pixels and the longest first. */
  joined(chains, list) {
    const { x, y, end, feature, names } = chains, meeting = new Map(), left = new Set();
    const key = (chain, point) => `${x[point]} ${y[point]} ${names[feature[chain]]}`;
    for (const chain of list) {
      if (!names[feature[chain]] || !chains.touches(chain, this.sheet.view)) continue;
      left.add(chain);
      for (const point of [chains.start(chain), end[chain] - 1]) {
        meeting.set(key(chain, point), [...(meeting.get(key(chain, point)) ?? []), chain]);
      }
    }
    const pointsOf = (chain) => Array.from({ length: end[chain] - chains.start(chain) }, (_, at) => chains.start(chain) + at);
    const lines = [];
    for (const chain of left) {
      left.delete(chain);
      const run = pointsOf(chain);
      for (let side = 0; side < 2; side++, run.reverse()) {
        for (let next; (next = meeting.get(key(chain, run.at(-1))).find((other) => left.delete(other))) !== undefined;) {
          const more = pointsOf(next);
          run.push(...(key(next, more[0]) === key(next, run.at(-1)) ? more : more.reverse()).slice(1));
        }
      }
      const points = run.map((point) => this.sheet.pixel(x[point], y[point]));
      const length = points.reduce((sum, point, at) => sum + point.distanceTo(points[at - 1] ?? point), 0);
      lines.push({ chain, name: names[feature[chain]], points, length });
    }
    return lines.sort((a, b) => b.length - a.length);
  }
}

/** Points so many pixels apart along a line, and its end. */
function sampled(points, stride) {
  const samples = [];
  for (let at = 1, ahead = 0; at < points.length; at++) {
    const from = points[at - 1], step = points[at].subtract(from), length = from.distanceTo(points[at]);
    for (; ahead < length; ahead += stride) samples.push(from.add(step.multiplyBy(ahead / length)));
    ahead -= length;
  }
  return [...samples, points.at(-1)];
}

// The streets that a scenario closed, slowed, sped up or added, and those that the clock closes.

const SPECK_PIXELS = 24, MANY_STREETS = 300, OVER_THE_RESULT = 450;
const BARRIER_COLOURS = { closed: "#f0182c", timed: "#2b3140" };

/** Dashes would start afresh on every short street, so a barrier's checks belong to the page. */
function barrierPattern(context, colour) {
  const tile = element("canvas", { width: 8, height: 8 });
  const pen = tile.getContext("2d");
  for (const [x, y] of [[0, 0], [0, 4], [4, 0], [4, 4]]) {
    Object.assign(pen, { fillStyle: x === y ? colour : "#fff" }).fillRect(x, y, 4, 4);
  }
  return context.createPattern(tile, "repeat");
}

class Change {
  /** `state` is what its streets now are, in words. */
  constructor({ kind, state }, { lines, spots }) {
    Object.assign(this, { kind, state, barrier: BARRIER_COLOURS[kind], lines: new Chains(lines), spots: new Chains(spots) });
  }

  /** A closure lies over the result, unless that is the difference it made. The rest show on both sides of it. */
  addTo(map) {
    const { kind, state, barrier, lines, spots } = this;
    if (!lines.end.length) return;
    new Sheet(map, `${kind}-streets`, barrier && !map.showsDifference ? OVER_THE_RESULT : 225, (sheet) => this.paint(sheet));
    const say = (name) => (name ? `${name}: ${state}` : state);
    map.labels.first.push((labels) => labels.spots(spots, "700 12px", kind, { gap: 15, say }));
  }

  paint(sheet) {
    const { kind, barrier, lines } = this;
    const [outer, inner] = barrier ? [4.6, 3.2] : [7.5, 5], least = lines.end.length > MANY_STREETS ? 0.55 : 1.1;
    lines.stroke(sheet, lines.all, palette()[kind], outer, least * outer);
    lines.stroke(sheet, lines.all, barrier ? barrierPattern(sheet.context, barrier) : palette().halo, inner, least * inner);
    this.ringSpecks(sheet);
  }

  /** What is too short to be seen at this zoom gets a ring. */
  ringSpecks(sheet) {
    const { lines, spots } = this, { context, view } = sheet;
    for (const spot of spots.all) {
      const place = L.point(spots.x[spot], spots.y[spot]), reach = SPECK_PIXELS / view.scale;
      const isFar = (line) => Math.max(...["min", "max"].map((corner) => lines.box(line)[corner].distanceTo(place))) > reach;
      if (lines.nearest(place, reach, isFar)) continue;
      context.beginPath();
      circle(context, sheet.pixel(place.x, place.y), 12);
      Object.assign(context, { strokeStyle: palette()[this.kind], lineWidth: 2.5 }).stroke();
    }
  }
}

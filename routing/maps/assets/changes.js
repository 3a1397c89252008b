// The streets that a scenario closed, slowed, sped up or added.

const SPECK_PIXELS = 24, MANY_STREETS = 300, OVER_THE_RESULT = 450;

/** Dashes would start afresh on every short street, so a barrier's checks belong to the page. */
function barrierPattern(context) {
  const tile = Object.assign(document.createElement("canvas"), { width: 8, height: 8 });
  const pen = tile.getContext("2d");
  for (const [x, y] of [[0, 0], [0, 4], [4, 0], [4, 4]]) {
    Object.assign(pen, { fillStyle: x === y ? "#f0182c" : "#fff" }).fillRect(x, y, 4, 4);
  }
  return context.createPattern(tile, "repeat");
}

class Change {
  constructor(kind, { lines, spots }) {
    Object.assign(this, { kind, lines: new Chains(lines), spots: new Chains(spots) });
  }

  /** A closure lies over the result, unless that is the change it made. The rest show on both sides of it. */
  addTo(map) {
    const { kind, lines, spots } = this, isClosed = kind === "closed";
    if (!lines.end.length) return;
    new Sheet(map, `${kind}-streets`, isClosed && !map.showsChange ? OVER_THE_RESULT : 225, (sheet) => this.paint(sheet));
    const say = (name) => (name ? `${name}: ${kind}` : kind);
    map.labels.first.push((labels) => labels.spots(spots, "700 12px", kind, { gap: 15, say }));
  }

  paint(sheet) {
    const { kind, lines } = this, isClosed = kind === "closed";
    const [outer, inner] = isClosed ? [4.6, 3.2] : [7.5, 5], least = lines.end.length > MANY_STREETS ? 0.55 : 1.1;
    lines.stroke(sheet, lines.all, palette()[kind], outer, least * outer);
    lines.stroke(sheet, lines.all, isClosed ? barrierPattern(sheet.context) : palette().halo, inner, least * inner);
    this.ringSpecks(sheet);
  }

  /** What is too short to be seen at this zoom gets a ring. */
  ringSpecks(sheet) {
    const { lines, spots } = this, { context, view } = sheet;
    for (const spot of spots.all) {
      const place = L.point(spots.x[spot], spots.y[spot]), reach = SPECK_PIXELS / view.scale;
      const isFar = (line) => Math.max(...["min", "max"].map((corner) => lines.box(line)[corner].distanceTo(place))) > reach;
      if (lines.nearest(place, reach, isFar)) continue;
      const { x, y } = sheet.pixel(place.x, place.y);
      context.beginPath();
      context.arc(x, y, 12, 0, 2 * Math.PI);
      Object.assign(context, { strokeStyle: palette()[this.kind], lineWidth: 2.5 }).stroke();
    }
  }
}

// Many points, lines or rings in flat arrays: painting them, and finding the one at a place.

/** Chain c ends before point `end[c]`, and is part of `feature[c]`. */
class Chains {
  constructor(arrays) {
    Object.assign(this, arrays);
    const { end, x, y } = arrays;
    this.all = Int32Array.from(end.keys());
    this.boxes = new Int32Array(4 * end.length);
    for (let chain = 0, point = 0; chain < end.length; chain++) {
      let left = Infinity, top = Infinity, right = -Infinity, bottom = -Infinity;
      for (; point < end[chain]; point++) {
        left = Math.min(left, x[point]); right = Math.max(right, x[point]);
        top = Math.min(top, y[point]); bottom = Math.max(bottom, y[point]);
      }
      this.boxes.set([left, top, right, bottom], 4 * chain);
    }
  }

  start(chain) {
    return chain ? this.end[chain - 1] : 0;
  }

  /** Lists of chains, by the number that `groupOf` gives each. */
  grouped(count, groupOf) {
    const groups = Array.from({ length: count }, () => []);
    for (const chain of this.all) groups[groupOf(chain)]?.push(chain);
    return groups;
  }

  touches(chain, { left, top, right, bottom }) {
    const { boxes } = this, box = 4 * chain;
    return boxes[box] <= right && boxes[box + 1] <= bottom && boxes[box + 2] >= left && boxes[box + 3] >= top;
  }

  box(chain) {
    const [left, top, right, bottom] = this.boxes.subarray(4 * chain, 4 * chain + 4);
    return L.bounds([left, top], [right, bottom]);
  }

  /** Adds a chain to the path, leaving out points that are hardly a pixel apart. */
  trace({ context, view: { left, top, scale } }, chain) {
    const { x, y } = this, last = this.end[chain] - 1;
    let from = this.start(chain);
    context.moveTo((x[from] - left) * scale, (y[from] - top) * scale);
    for (let to = from + 1; to <= last; to++) {
      if (to < last && (Math.abs(x[to] - x[from]) + Math.abs(y[to] - y[from])) * scale < 2) continue;
      context.lineTo((x[to] - left) * scale, (y[to] - top) * scale);
      from = to;
    }
  }

  /** `width` is in pixels when a neighbourhood fills the map. */
  stroke(sheet, list, colour, width, least = 0.45) {
    const { context, view } = sheet;
    const zoomed = width * Math.min(2 ** ((view.detail - 14.5) / 2.6), 3);
    context.strokeStyle = colour;
    context.lineWidth = Math.max(zoomed, least);
    context.lineCap = context.lineWidth > 1.5 && !context.getLineDash().length ? "round" : "butt";
    context.beginPath();
    let drawn = 0;
    for (const chain of list) {
      if (!this.touches(chain, view)) continue;
      this.trace(sheet, chain);
      // One huge path is slower than many small ones.
      if (++drawn % 200 === 0) { context.stroke(); context.beginPath(); }
    }
    context.stroke();
  }

  /** The rings of a feature follow one another, and those inside others are holes. */
  fill(sheet, list, colour) {
    const { context, view } = sheet, { feature } = this;
    context.fillStyle = colour;
    list.forEach((ring, at) => {
      if (feature[ring] !== feature[list[at - 1]]) context.beginPath();
      if (this.touches(ring, view)) this.trace(sheet, ring);
      if (feature[ring] !== feature[list[at + 1]]) context.fill("evenodd");
    });
  }

  /** The nearest chain within `reach` and the square of its distance, or null. */
  nearest(place, reach, counts = () => true) {
    const { end, x, y } = this;
    const near = { left: place.x - reach, top: place.y - reach, right: place.x + reach, bottom: place.y + reach };
    let found = null, least = reach * reach;
    for (const chain of this.all) {
      if (!this.touches(chain, near) || !counts(chain)) continue;
      for (let point = this.start(chain); point < end[chain]; point++) {
        const next = Math.min(point + 1, end[chain] - 1), east = x[next] - x[point], south = y[next] - y[point];
        const across = place.x - x[point], down = place.y - y[point];
        const share = clamp((across * east + down * south) / (east * east + south * south || 1), 0, 1);
        const gap = (across - share * east) ** 2 + (down - share * south) ** 2;
        if (gap < least) found = { chain, gap: least = gap };
      }
    }
    return found;
  }

  /** The features whose rings go round a place. */
  around(place) {
    const { end, feature, x, y } = this, found = new Set();
    const spot = { left: place.x, top: place.y, right: place.x, bottom: place.y };
    for (const ring of this.all) {
      if (!this.touches(ring, spot)) continue;
      for (let point = this.start(ring); point < end[ring] - 1; point++) {
        if (y[point] > place.y === y[point + 1] > place.y) continue;
        const crossing = x[point] + ((place.y - y[point]) * (x[point + 1] - x[point])) / (y[point + 1] - y[point]);
        if (crossing > place.x && !found.delete(feature[ring])) found.add(feature[ring]);
      }
    }
    return [...found];
  }
}

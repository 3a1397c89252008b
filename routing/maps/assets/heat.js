// Expanded nodes per square kilometre, on a grid that is fixed to the ground and shared by all
// panels. A colour therefore means the same in every panel and at every zoom.

const HEAT_CELLS = 420; // Along the longer side.
const BLUR_RADIUS = 2, BLUR_PASSES = 3;
const FINEST_CELL_METRES = 12;

class HeatGrid {
  constructor(searches) {
    let left = Infinity, top = Infinity, right = -Infinity, bottom = -Infinity;
    for (const { x, y } of searches) {
      for (let node = 0; node < x.length; node++) {
        left = Math.min(left, x[node]); right = Math.max(right, x[node]);
        top = Math.min(top, y[node]); bottom = Math.max(bottom, y[node]);
      }
    }
    if (left > right) left = top = right = bottom = 0;
    // The glow must be about as wide as junctions are apart, or a small search is only specks.
    const most = Math.max(1, ...searches.map(({ x }) => x.length));
    const cells = Math.min(HEAT_CELLS, 70 + 3.5 * Math.sqrt(most));
    const side = Math.max(right - left, bottom - top);
    // Cells are whole bins, or the two grids would beat against each other.
    const bin = data.binSide || 1;
    this.cell = bin * Math.ceil(Math.max(side / cells, FINEST_CELL_METRES / data.grid.metres) / bin);
    left = bin * Math.floor(left / bin);
    top = bin * Math.floor(top / bin);
    const margin = BLUR_RADIUS * BLUR_PASSES + 2;
    this.left = left - margin * this.cell;
    this.top = top - margin * this.cell;
    this.width = Math.ceil((right - left) / this.cell) + 2 * margin;
    this.height = Math.ceil((bottom - top) / this.cell) + 2 * margin;
    this.bounds = L.latLngBounds(
      gridToLatLng({ x: this.left, y: this.top }),
      gridToLatLng({ x: this.left + this.width * this.cell, y: this.top + this.height * this.cell }));
    this.spare = new Float32Array(this.width * this.height);
    this.values = this.spare.slice();
    this.image = new ImageData(this.width, this.height);
    this.finals = new Map(searches.map((nodes) => [nodes, this.density(nodes, Infinity).slice()]));
    let peak = 0;
    for (const values of this.finals.values()) for (let cell = 0; cell < values.length; cell++) peak = Math.max(peak, values[cell]);
    this.peak = peak || 1;
  }

  /** The density after so many steps. The array is reused. */
  density({ x, y, step, count }, steps) {
    const { values, spare, width, height, cell } = this;
    const perSquareKm = 1 / (cell * data.grid.metres / 1000) ** 2;
    values.fill(0);
    for (let node = 0; node < x.length; node++) {
      if (!step[node] || step[node] > steps) continue;
      const column = Math.floor((x[node] - this.left) / cell), row = Math.floor((y[node] - this.top) / cell);
      values[row * width + column] += count[node] * perSquareKm;
    }
    for (let pass = 0; pass < BLUR_PASSES; pass++) {
      blur(values, spare, 1);
      blur(spare, values, width);
    }
    return values;
  }

  /** Colour follows the square root of density, so that the thin edge of a search still shows. */
  paint(canvas, nodes, steps) {
    const values = (steps === Infinity && this.finals.get(nodes)) || this.density(nodes, steps), pixels = this.image.data, { heat } = palette();
    for (let cell = 0; cell < values.length; cell++) {
      const level = Math.min(Math.sqrt(values[cell] / this.peak), 1);
      const colour = heat[(level * 255) | 0];
      pixels[4 * cell] = colour[0];
      pixels[4 * cell + 1] = colour[1];
      pixels[4 * cell + 2] = colour[2];
      pixels[4 * cell + 3] = 235 * Math.min(level * 7, 1);
    }
    canvas.width = this.width;
    canvas.height = this.height;
    canvas.getContext("2d").putImageData(this.image, 0, 0);
  }
}

/** A box blur over five cells `stride` apart. The grid's margin is empty, so rows do not bleed. */
function blur(from, to, stride) {
  for (let at = 2 * stride; at < from.length - 2 * stride; at++) {
    to[at] = 0.2 * (from[at - 2 * stride] + from[at - stride] + from[at] + from[at + stride] + from[at + 2 * stride]);
  }
}

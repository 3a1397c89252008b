// One search on one map, shown as it stood after any number of steps.

const ORDER_SHADES = 64;
const FEW_NODES = 1000; // So few are drawn one by one at any zoom.
const STREET_LEVEL = 14; // The detail from which streets lie over the heat.

/** The streets that have a step, by a counting sort. */
function inOrderOf(streetStep, lastStep) {
  const next = new Int32Array(lastStep + 2);
  for (const step of streetStep) if (step) next[step + 1]++;
  for (let step = 1; step < next.length; step++) next[step] += next[step - 1];
  const streets = new Int32Array(next.at(-1));
  for (let street = 0; street < streetStep.length; street++) if (streetStep[street]) streets[next[streetStep[street]]++] = street;
  return streets;
}

class Panel {
  constructor(map, shared) {
    Object.assign(this, { map, shared, card: map.getContainer().parentElement });
    this.load(NO_SEARCH, NO_ARRAYS);
    this.heat = elementLayer(map, element("canvas"), "heat", 220);
    this.streetSheet = new Sheet(map, "explored", 230, (sheet) => this.paintStreets(sheet, 0));
    this.frontierSheet = new Sheet(map, "frontier", 240, (sheet) => this.paintFrontier(sheet));
    map.describe = (place, reach) => this.describe(place, reach);
    map.on("zoomend", () => this.stack());
  }

  load(search, { nodes, streetStep }) {
    Object.assign(this, { search, nodes, streetStep, steps: search.steps, explored: inOrderOf(streetStep, search.steps) });
    this.heat?.setBounds(this.shared.heat.bounds);
    this.route?.remove();
    this.route = drawRoute(search.route);
    this.map.labels.lines = [search.route.line];
  }

  /** Going forward paints only the streets that are new. */
  show(steps, afresh) {
    const before = this.steps, arrived = steps >= this.search.steps;
    this.steps = Math.min(steps, this.search.steps);
    if (this.steps === before && !afresh) return;
    const isHeat = this.shared.view === "heat";
    this.heat.setOpacity(isHeat ? 1 : 0);
    if (isHeat) this.shared.heat.paint(this.heat.getElement(), this.nodes, arrived ? Infinity : this.steps);
    this.stack();
    const onward = this.steps > before && !afresh;
    if (!onward) this.streetSheet.clear();
    this.paintStreets(this.streetSheet, onward ? before : 0);
    this.frontierSheet.clear();
    this.paintFrontier(this.frontierSheet);
    if (arrived) this.route.addTo(this.map); else this.route.remove();
    if (this.search !== NO_SEARCH) showProgress(this.card, steps, this.search.steps);
  }

  /** From afar streets would only dull the heat. Near by they are what one steers by. */
  stack() {
    const isNear = detailOf(this.map) >= STREET_LEVEL, isHeat = this.shared.view === "heat";
    this.map.getPane("heat").style.zIndex = isNear ? 205 : 220;
    this.streetSheet.canvas.style.opacity = !isHeat ? 1 : isNear ? 0.6 : 0.3;
  }

  /** How many of the explored streets were reached within so many steps. */
  streetsWithin(steps) {
    let low = 0, high = this.explored.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.streetStep[this.explored[middle]] <= steps) low = middle + 1; else high = middle;
    }
    return low;
  }

  paintStreets(sheet, after) {
    const { streets, lastStep, view } = this.shared;
    if (!this.steps) return;
    if (this.search.binned && view === "order") this.paintBins(sheet, after);
    for (let shade = 0; shade < ORDER_SHADES; shade++) {
      const from = Math.max(after, (lastStep * shade) / ORDER_SHADES);
      const to = Math.min(this.steps, (lastStep * (shade + 1)) / ORDER_SHADES);
      if (from >= to) continue;
      const list = this.explored.subarray(this.streetsWithin(from), this.streetsWithin(to));
      const colour = view === "heat" ? palette().explored : `rgb(${palette().order[Math.round((255 * shade) / (ORDER_SHADES - 1))]})`;
      streets.stroke(sheet, list, colour, view === "heat" ? 1.1 : 2.1);
    }
  }

  paintBins({ context, view }, after) {
    const { x, y, step } = this.nodes, side = data.binSide * view.scale;
    for (let bin = 0; bin < x.length; bin++) {
      if (step[bin] <= after || step[bin] > this.steps) continue;
      context.fillStyle = `rgb(${palette().order[Math.floor((255 * step[bin]) / this.shared.lastStep)]})`;
      const across = (x[bin] - view.left) * view.scale, down = (y[bin] - view.top) * view.scale;
      context.fillRect(across - side / 2, down - side / 2, side + 0.5, side + 0.5);
    }
  }

  /** The frontier always, and the expanded nodes themselves once there is room for them. */
  paintFrontier({ context, view }) {
    const { x, y, step, queued } = this.nodes;
    const radius = clamp((view.detail - 9.2) * 0.55, 0.7, 4);
    const showsNodes = view.detail >= 13.5 || this.search.steps < FEW_NODES;
    const expanded = new Path2D(), frontier = new Path2D();
    this.frontierSize = 0;
    for (let node = 0; node < x.length; node++) {
      const done = step[node] && step[node] <= this.steps;
      if (done ? !showsNodes : queued[node] > this.steps) continue;
      if (!done) this.frontierSize++;
      if (x[node] < view.left || x[node] > view.right || y[node] < view.top || y[node] > view.bottom) continue;
      const across = (x[node] - view.left) * view.scale, down = (y[node] - view.top) * view.scale;
      circle(done ? expanded : frontier, { x: across, y: down }, done ? Math.max(radius * 0.6, 1.2) : radius);
    }
    context.fillStyle = palette().node;
    context.fill(expanded);
    context.strokeStyle = palette().halo;
    context.lineWidth = Math.min(radius - 0.4, 1.5);
    context.stroke(frontier);
    context.fillStyle = palette().frontier;
    context.fill(frontier);
  }

  /** The expanded node nearest to a point of the grid and within `reach` of it, or -1. */
  nodeNear(point, reach) {
    const { x, y, step } = this.nodes;
    let nearest = -1, least = reach * reach;
    for (let node = 0; node < x.length; node++) {
      const gap = (x[node] - point.x) ** 2 + (y[node] - point.y) ** 2;
      if (gap <= least && step[node] && step[node] <= this.steps) { nearest = node; least = gap; }
    }
    return nearest;
  }

  describe(place, reach) {
    const node = this.nodeNear(place, reach);
    if (node < 0 || !this.nodes.g) return null;
    const { x, y, g, h, step, count, backward } = this.nodes;
    const [costFactor, estimateFactor] = this.search.factors;
    const unit = (value) => (!this.search.countsEdges ? data.unit : value === 1 ? " edge" : " edges");
    const say = (value) => value.toLocaleString("en", { maximumSignificantDigits: 5 }) + unit(value);
    const rows = [
      ["step", step[node].toLocaleString("en")],
      [backward[node] ? "g, to the goal" : "g", say(g[node])],
      ["h", say(h[node])],
      ["f", say(costFactor * g[node] + estimateFactor * h[node])],
      ...(count[node] > 1 ? [["first of", `${count[node]} nodes`]] : []),
    ];
    return { rows, at: { x: x[node], y: y[node] } };
  }
}

// A graph as vertices and arcs, laid out afresh for each view so that its labels keep their size.

const SVG = "http://www.w3.org/2000/svg";
const NAME_FITS_INSIDE = data.names.every((name) => name.length <= 2);
const ARC_SHARES = [0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74], SMALLEST_FONT = 9;

function svgElement(parent, tag, attributes = {}, text = "") {
  const made = parent.appendChild(document.createElementNS(SVG, tag));
  made.textContent = text;
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

class GraphView {
  /** `h` has an estimate for each vertex, or is null. */
  constructor(map, h) {
    Object.assign(this, { map, h, svg: document.createElementNS(SVG, "svg") });
    this.layer = elementLayer(map, this.svg, "graph", 300);
    const [arcs, vertices, labels] = [0, 1, 2].map(() => svgElement(this.svg, "g"));
    this.arcs = data.arcs.map((arc) => ({
      ...arc, line: svgElement(arcs, "path", { class: "arc" }), label: svgElement(labels, "text", { class: "cost" }, arc.cost),
    }));
    this.vertices = data.names.map((name, at) => {
      const dot = svgElement(vertices, "g", { class: "vertex", "data-name": name }), label = svgElement(labels, "g", { class: "label" });
      svgElement(dot, "circle");
      const lines = NAME_FITS_INSIDE ? [] : name.match(/^(.{6,}?) (.{4,})$/s)?.slice(1) ?? [name];
      if (NAME_FITS_INSIDE) svgElement(dot, "text", { class: "name" }, name);
      lines.forEach((line, row) => svgElement(label, "text", { class: "name", y: `${1.1 * row}em` }, line));
      const role = ["start", "goal"].filter((_, end) => data.ends[end] === at).join(", ");
      const note = [h && `h ${h[at]}`, role].filter(Boolean).join(" · ");
      if (note) svgElement(label, "text", { class: "estimate", y: `${1.25 * lines.length}em` }, note);
      return { dot, label };
    });
    map.on("settle", () => this.layOut());
    this.layOut();
  }

  /** Labels shrink until all have room, as far as they stay legible. */
  layOut() {
    const { map, svg } = this, size = map.getSize();
    const spacing = Math.sqrt((size.x * size.y) / data.names.length);
    this.radius = NAME_FITS_INSIDE ? clamp(spacing / 8, 9, 18) : clamp(spacing / 16, 4, 9);
    this.layer.setBounds(map.getBounds());
    svg.setAttribute("viewBox", `0 0 ${size.x} ${size.y}`);
    this.points = page.places().map((place) => map.latLngToContainerPoint(place));
    this.vertices.forEach(({ dot }, at) => {
      dot.setAttribute("transform", `translate(${this.points[at].x} ${this.points[at].y})`);
      dot.firstChild.setAttribute("r", this.radius);
    });
    const curves = this.arcs.map((arc) => this.drawArc(arc));
    let fits;
    this.fontSize = Math.round(clamp(spacing / 7.5, SMALLEST_FONT, 16));
    do {
      svg.style.fontSize = `${this.fontSize}px`;
      fits = this.placeLabels(curves);
    } while (!fits && --this.fontSize >= SMALLEST_FONT);
    map.getContainer().classList.toggle("crowded", !fits);
  }

  /** Gives the point at each share of the way along it. */
  drawArc({ tail, head, twoWay, bends, line }) {
    const from = this.points[tail], to = this.points[head], step = to.subtract(from), length = from.distanceTo(to) || 1;
    const isInTheWay = (point, vertex) => vertex !== tail && vertex !== head && L.LineUtil.pointToSegmentDistance(point, from, to) < this.radius + 2;
    const bend = this.points.some(isInTheWay) ? Math.min(0.4, (4 * this.radius + 40) / length) : bends ? Math.min(0.2, 26 / length) : 0;
    const control = L.point((from.x + to.x) / 2 + step.y * bend, (from.y + to.y) / 2 - step.x * bend);
    const at = (t) => from.multiplyBy((1 - t) ** 2).add(control.multiplyBy(2 * t * (1 - t))).add(to.multiplyBy(t * t));
    const tip = at(1 - (this.radius + 2) / length), { angle } = between(control, tip);
    const wing = (turn) => `${tip.x + 8 * Math.cos(angle + turn)} ${tip.y + 8 * Math.sin(angle + turn)}`;
    const arrow = twoWay ? "" : `M${wing(2.7)}L${tip.x} ${tip.y}L${wing(-2.7)}`;
    line.setAttribute("d", `M${from.x} ${from.y}Q${control.x} ${control.y} ${to.x} ${to.y}${arrow}`);
    return at;
  }

  /** Names come first, and keep off the arcs where they can. Costs sit on them. Gives whether all fit. */
  placeLabels(curves) {
    const room = new Room(this.map), offArcs = new Room(this.map), offMiddles = new Room(this.map);
    for (const point of this.points) room.take({ ...point, width: 1.6 * this.radius, height: 1.6 * this.radius });
    for (const at of curves) {
      offArcs.takeLine([0, 0.25, 0.5, 0.75, 1].map(at), 1);
      offMiddles.take({ ...at(0.5), width: 10, height: 6 });
    }
    const place = (label, point, candidates) => {
      const { x, y, width, height } = label.getBBox();
      const box = width ? room.claim(candidates(width, height - 2), 0) : point;
      label.style.visibility = box ? "" : "hidden";
      if (box) label.setAttribute("transform", `translate(${box.x - x - width / 2} ${box.y - y - height / 2})`);
      return box || room.cell(point.x, point.y) < 0;
    };
    const widthOf = (vertex) => this.vertices[vertex].label.getBBox().width;
    const widestFirst = [...this.vertices.keys()].sort((a, b) => widthOf(b) - widthOf(a));
    const names = widestFirst.map((vertex) => place(this.vertices[vertex].label, this.points[vertex], (width, height) => {
      const own = this.boxesFor(vertex, width, height);
      return [offArcs, offMiddles].flatMap((free) => own.filter((box) => free.isFree(box))).concat(own);
    }));
    const costs = this.arcs.map(({ label }, arc) => place(label, curves[arc](0.5), (width, height) => [
      ...ARC_SHARES.map((share) => ({ ...curves[arc](share), width, height })),
      ...ARC_SHARES.flatMap((share) => boxesBeside(curves[arc](share), width, height, 0)),
    ]));
    return [...names, ...costs].every(Boolean);
  }

  /** Where a label may stand: its edge, its middle and its first line are clearly nearest to its own vertex. */
  boxesFor(vertex, width, height) {
    const own = this.points[vertex], others = this.points.filter((_, other) => other !== vertex);
    const slid = (box) => [0, -0.3, 0.3].map((share) => ({ ...box, x: box.x + share * width }));
    const toEdge = (box, { x, y }) => Math.hypot(Math.max(Math.abs(x - box.x) - width / 2, 0), Math.max(Math.abs(y - box.y) - height / 2, 0));
    const middles = (box) => [box, { x: box.x, y: box.y - (height - this.fontSize) / 2 }];
    const isFurther = (box, other) => toEdge(box, other) > 1.8 * toEdge(box, own)
      && middles(box).every((middle) => other.distanceTo(middle) > 1.2 * own.distanceTo(middle));
    return [3, 6, 10].flatMap((gap) => boxesBeside(own, width, height, this.radius + gap)).flatMap(slid)
      .filter((box) => others.every((other) => isFurther(box, other)));
  }

  vertexAt(place, reach) {
    const gaps = page.places().map((other) => latLngToGrid(other).distanceTo(place));
    const least = Math.min(...gaps);
    return least <= reach + this.radius / pixelsPerUnit(this.map) ? gaps.indexOf(least) : -1;
  }

  /** Each function gives the name of a state for diagram.css. */
  colour(stateOfVertex, stateOfArc) {
    this.vertices.forEach(({ dot }, vertex) => (dot.dataset.state = stateOfVertex(vertex)));
    for (const { tail, head, twoWay, line } of this.arcs) {
      line.dataset.state = stateOfArc(tail, head) || (twoWay && stateOfArc(head, tail)) || "";
    }
  }
}

// Searches on a small graph. At each step the diagram shows what that row of the trace says.

const STEPS_PER_SECOND = 1.2, MOST_STRETCH = 2.5;
const BEFORE_THE_START = { frontier: [], g: [], tree: [] };

class TracePanel {
  constructor(map, search) {
    Object.assign(this, { search, view: new GraphView(map, search?.h), card: map.getContainer().closest(".panel") });
    map.describe = (place, reach) => this.describe(place, reach);
  }

  show(step) {
    const { snapshots, path } = this.search, done = Math.min(step, snapshots.length);
    if (done === this.done) return;
    this.done = done;
    const snapshot = snapshots[done - 1] ?? BEFORE_THE_START, found = done === snapshots.length ? path : [];
    const f = (this.f = new Map(snapshot.frontier)), g = (this.g = new Map(snapshot.g));
    function stateOfVertex(vertex) {
      if (f.has(vertex)) return vertex === snapshot.frontier[0][0] ? "expanding" : "frontier";
      return g.has(vertex) ? "explored" : "";
    }
    function stateOfArc(tail, head) {
      if (found.includes(tail) && found[found.indexOf(tail) + 1] === head) return "path";
      return snapshot.tree.some(([from, to]) => from === tail && to === head) ? "tree" : "";
    }
    this.view.colour(stateOfVertex, stateOfArc);
    showProgress(this.card, step, snapshots.length);
    const rows = [...this.card.querySelectorAll("tbody tr")], list = this.card.querySelector(".trace");
    rows.forEach((row, at) => (row.className = at === done - 1 ? "current" : at < done ? "" : "to-come"));
    const row = rows[done - 1];
    list.scrollTop = row ? row.offsetTop + row.offsetHeight - list.clientHeight : 0;
  }

  describe(place, reach) {
    const vertex = this.view.vertexAt(place, reach);
    if (vertex < 0) return null;
    const known = [["g", this.g?.get(vertex)], ["h", this.search?.h?.[vertex]], ["f", this.f?.get(vertex)]];
    return { title: data.names[vertex], rows: known.filter(([, value]) => value), at: latLngToGrid(page.places()[vertex]) };
  }
}

/** A graph that lies nowhere on Earth is stretched to the shape of its panel. */
function stretchFor({ x: width, y: height }) {
  const [high, wide] = data.window[1];
  const wanted = data.stretches && high && wide ? (Math.max(height - 76, 50) / Math.max(width - 84, 50)) * (wide / high) : 1;
  return clamp(wanted, 1 / MOST_STRETCH, MOST_STRETCH);
}

let stretch = 1;
page.places = () => data.places.map(([lat, lon]) => [lat * stretch, lon]);
page.window = (size) => {
  stretch = stretchFor(size);
  return L.latLngBounds(page.places());
};

openPage(() => {
  page.panels = page.maps.map((map, at) => new TracePanel(map, data.searches[at]));
  if (!data.searches.length) return;
  const jumpTo = wirePlayback((step) => page.panels.forEach((panel) => panel.show(step)), STEPS_PER_SECOND, STEPS_PER_SECOND);
  for (const row of document.querySelectorAll("tbody tr")) row.addEventListener("click", () => jumpTo(row.sectionRowIndex + 1));
});

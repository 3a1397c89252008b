// Searches on one trip, side by side, with their legend and playback.

const SLOWEST_STEPS_PER_SECOND = 8;

function showLegend({ view, heat, lastStep }) {
  const isHeat = view === "heat";
  const say = (value) => value.toLocaleString("en", isHeat ? { maximumSignificantDigits: 2 } : {});
  const ticks = [0, 0.5, 1].map((share) => (isHeat ? heat.peak * share ** 2 : Math.max(Math.round(lastStep * share), 1)));
  const legend = document.querySelector(".legend");
  legend.querySelector(".caption").textContent = isHeat ? "Expanded nodes per km²" : "Step at which explored";
  legend.querySelector(".ramp").style.background = `linear-gradient(90deg, ${palette()[view].stops})`;
  legend.querySelector(".ticks").replaceChildren(...ticks.map((tick) => element("span", {}, say(tick))));
}

const NO_SEARCH = { steps: 0, route: { line: [], offStreet: [] } };
const NO_ARRAYS = { nodes: { x: [], y: [] }, streetStep: [] };

class Searches {
  constructor(streets) {
    this.shared = { streets, view: document.querySelector("input[name=view]:checked").value };
    for (const choice of document.querySelectorAll("input[name=view]")) {
      choice.addEventListener("change", () => { this.shared.view = choice.value; this.showAfresh(); });
    }
    page.panels = page.maps.map((map) => new Panel(map, this.shared));
    page.maps.at(-1).on("restyle", () => this.showAfresh());
    this.jumpTo = wirePlayback((step) => page.panels.forEach((panel) => panel.show(step)), SLOWEST_STEPS_PER_SECOND);
  }

  /** New searches are shown as they stood at their ends. For the same ones, playback goes on. */
  async load({ panels = [], binSide, unit }, areNew = true) {
    const unpacked = await Promise.all(panels.map(({ nodes, streetStep }) => unpack({ nodes, streetStep })));
    Object.assign(data, { binSide, unit });
    const lastStep = Math.max(1, ...panels.map(({ steps }) => steps));
    page.heat = new HeatGrid(unpacked.map(({ nodes }) => nodes));
    Object.assign(this.shared, { heat: page.heat, lastStep });
    document.querySelector("#step").max = lastStep;
    page.panels.forEach((panel, at) => panel.load(panels[at] ?? NO_SEARCH, unpacked[at] ?? NO_ARRAYS));
    this.showAfresh(areNew ? lastStep : page.step);
    if (areNew) this.jumpTo(lastStep); else page.tips.refresh();
  }

  showAfresh(step = page.step) {
    if (!this.shared.heat) return;
    showLegend(this.shared);
    for (const panel of page.panels) panel.show(step, true);
  }
}

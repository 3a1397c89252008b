// Searches on one trip, side by side.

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

openPage(async ({ streets }) => {
  const arrays = await Promise.all(data.panels.map(({ nodes, streetStep }) => unpack({ nodes, streetStep })));
  const shared = {
    streets,
    heat: new HeatGrid(arrays.map(({ nodes }) => nodes)),
    lastStep: Math.max(1, ...data.panels.map(({ steps }) => steps)),
    view: document.querySelector("input[name=view]:checked").value,
  };
  page.heat = shared.heat;
  page.panels = data.panels.map(
    (search, at) => new Panel(page.maps[at], search, arrays[at].nodes, arrays[at].streetStep, shared));
  function showAfresh() {
    showLegend(shared);
    for (const panel of page.panels) panel.show(panel.steps, true);
  }
  for (const choice of document.querySelectorAll("input[name=view]")) {
    choice.addEventListener("change", () => { shared.view = choice.value; showAfresh(); });
  }
  page.maps.at(-1).on("restyle", showAfresh);
  showAfresh();
  wirePlayback((step) => page.panels.forEach((panel) => panel.show(step)), SLOWEST_STEPS_PER_SECOND);
});

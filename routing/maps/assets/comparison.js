// The controls that drive all panels together.

const PLAY_SECONDS = 12; // For the longest search.
const SLOWEST_STEPS_PER_SECOND = 8;

function showLegend({ view, heat, lastStep }) {
  const isHeat = view === "heat";
  const say = (value) => value.toLocaleString("en", isHeat ? { maximumSignificantDigits: 2 } : {});
  const ticks = [0, 0.25, 0.5, 0.75, 1].map(
    (share) => (isHeat ? heat.peak * share ** 2 : Math.max(Math.round(lastStep * share), 1)));
  const legend = document.querySelector(".legend");
  legend.querySelector(".caption").textContent = isHeat ? "Expanded nodes per km²" : "Step at which it was explored";
  legend.querySelector(".ramp").style.background = `linear-gradient(90deg, ${isHeat ? HEAT_STOPS : ORDER_STOPS})`;
  legend.querySelector(".ticks").innerHTML = ticks.map((tick) => `<span>${say(tick)}</span>`).join("");
}

function wirePlayback(panels, shared) {
  const slider = document.querySelector("#step"), button = document.querySelector("#play");
  const { lastStep } = shared;
  let position = lastStep, frame = null;

  function goTo(steps, afresh = false) {
    position = Math.min(Math.max(steps, 0), lastStep);
    slider.value = page.step = Math.floor(position);
    document.querySelector("#step-number").textContent = page.step.toLocaleString("en");
    for (const panel of panels) panel.show(page.step, afresh);
  }

  function setPlaying(playing) {
    cancelAnimationFrame(frame);
    frame = null;
    button.classList.toggle("playing", playing);
    button.setAttribute("aria-label", playing ? "Pause" : "Play");
    if (!playing) return;
    panels.forEach((panel) => panel.describe(-1));
    if (position >= lastStep) goTo(0);
    let before = performance.now();
    frame = requestAnimationFrame(function advance(now) {
      // The pace grows with the step, so that a search of a few hundred nodes can be watched too.
      const pace = (2 * Math.sqrt(lastStep * (position + 1))) / PLAY_SECONDS;
      const seconds = Math.min(Math.max(now - before, 0) / 1000, 0.2);
      before = now;
      goTo(position + seconds * Math.max(pace, SLOWEST_STEPS_PER_SECOND));
      if (position < lastStep) frame = requestAnimationFrame(advance); else setPlaying(false);
    });
  }

  function jumpTo(steps) {
    setPlaying(false);
    goTo(steps);
  }

  button.addEventListener("click", () => setPlaying(frame === null));
  slider.addEventListener("input", () => jumpTo(slider.valueAsNumber));
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const stride = event.shiftKey ? Math.ceil(lastStep / 100) : 1;
    const target = { ArrowLeft: page.step - stride, ArrowRight: page.step + stride, Home: 0, End: lastStep }[event.key];
    // Arrows belong to a map or the switch, and space to a button, while that has the focus.
    if (event.key === " " && !event.target.closest("button, a")) setPlaying(frame === null);
    else if (target === undefined || (event.key.startsWith("Arrow") && event.target.closest(".map, .switch"))) return;
    else jumpTo(target);
    event.preventDefault();
  });
  // Only the keyboard is to give them the focus, or a click would disable the playback keys.
  document.addEventListener("pointerup", () => setTimeout(() => {
    if (document.activeElement.matches(".map, .switch input, .leaflet-bar a")) document.activeElement.blur();
  }));
  for (const choice of document.querySelectorAll("input[name=view]")) {
    choice.addEventListener("change", () => {
      shared.view = choice.value;
      showLegend(shared);
      goTo(position, true);
    });
  }
  goTo(lastStep, true);
}

/** Pointing at a node describes it in every panel that has expanded it. */
function wirePointing(panels) {
  for (const panel of panels) {
    panel.map.on("mousemove click", (event) => {
      if (event.originalEvent.buttons) return;
      const node = panel.nodeUnder(event.latlng);
      const point = { x: panel.nodes.x[node], y: panel.nodes.y[node] };
      for (const other of panels) other.describe(other === panel || node < 0 ? node : other.nodeNear(point, data.binSide));
    });
    panel.map.on("mouseout", () => panels.forEach((other) => other.describe(-1)));
  }
}

openPage(async (streets) => {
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
  showLegend(shared);
  wirePlayback(page.panels, shared);
  wirePointing(page.panels);
});

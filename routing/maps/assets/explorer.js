// The live page: it asks the server about its state, and shows the answer.

const NO_SPOTS = { end: [], x: [], y: [] };
const REST_MS = 200;

async function ask(question, query) {
  try {
    return await (await fetch(`explorer/${question}?${query}`)).json();
  } catch {
    return { problem: "The server does not answer. Is it still running?" };
  }
}

function tell({ problem, heading }) {
  Object.assign(document.querySelector("h1"), { textContent: problem ?? heading, title: problem ?? "", className: problem ? "problem" : "" });
}

/** Only one `work` runs at a time, and then again if it was called meanwhile: so none can overtake. */
function oneAtATime(work) {
  let isWanted = false, isBusy = false;
  return async () => {
    isWanted = true;
    if (isBusy) return;
    isBusy = true;
    try {
      while (isWanted) { isWanted = false; await work(); }
    } finally {
      isBusy = false;
    }
  };
}

openPage(async (base) => {
  const searches = new Searches(base.streets), tripViews = new TripViews();
  let closures = null;
  const closureSheets = page.maps.map((map) => new Sheet(map, "closures", OVER_THE_RESULT, (sheet) => closures?.paint(sheet)));

  // A large search is sketched while things move, and sent whole once they rest.
  let isResting = true, resting;
  const update = oneAtATime(async () => {
    const { query } = choices, { from, to } = choices.state;
    const answer = await ask(isResting || searches.shared.view !== "heat" ? "view" : "sketch", query);
    tell(answer);
    document.querySelectorAll(".card").forEach((card, at) => (card.innerHTML = answer.cards?.[at] ?? ""));
    if (answer.ends && query === choices.query) follow(answer.ends, [from, to]);
    if (answer.closed) closures = new Change({ kind: "closed" }, { lines: await unpack(answer.closed), spots: NO_SPOTS });
    await searches.load(answer, query !== document.body.dataset.shown);
    tripViews.show(answer);
    for (const sheet of closureSheets) { sheet.clear(); sheet.paint(sheet); }
    settleSoon();
    Object.assign(document.body.dataset, { shown: query, isSketch: Boolean(answer.isSketch) });
    if (answer.isSketch && query === choices.query) resting = setTimeout(() => { isResting = true; update(); }, REST_MS);
  });
  const choices = new Choices(base.streets.names, () => { clearTimeout(resting); isResting = false; update(); });
  const ends = [new End("start", "Start", (from) => choices.set({ from })), new End("goal", "Goal", (to) => choices.set({ to }))];

  /** The view moves only for an end that was named, and lies outside it. */
  function follow(places, texts) {
    ends.forEach((end, at) => end.follow(texts[at], places[at]));
    const isInView = places.every((place) => firstMap.getBounds().contains(place));
    const isNamed = texts.some((text, at) => text !== page.texts?.[at] && text !== asText(ends[at].pins[0].getLatLng()));
    if (!page.texts || (isNamed && !isInView)) {
      const window = L.latLngBounds(places).pad(0.7);
      page.window = () => window;
      fitViews();
    }
    page.texts = texts;
  }

  async function toggleClosed(at) {
    const answer = await ask("street", new URLSearchParams({ at }));
    if (answer.street) choices.toggleClosed(answer.street); else tell(answer);
    return answer.street;
  }

  for (const map of page.maps) {
    map.doubleClickZoom.disable();
    map.on("click", ({ latlng }) => {
      if (base.streets.nearest(latLngToGrid(latlng), POINTING_PIXELS / pixelsPerUnit(map))) toggleClosed(asText(latlng));
    });
  }
  document.querySelector("#close").addEventListener("change", async ({ target }) => {
    if (target.value && await toggleClosed(target.value)) target.value = "";
  });
  await update();
});

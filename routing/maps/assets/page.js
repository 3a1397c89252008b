// Puts together what every page has.

const page = { maps: [], isMoved: false, window: () => data.window };

function addMap(container) {
  const map = container === firstMap.getContainer() ? firstMap : L.map(container, firstMap.options);
  map.setView(firstMap.getCenter(), firstMap.getZoom(), { animate: false }).setMaxZoom(19);
  map.changes = [];
  map.on("layeradd", ({ layer }) => layer.on("tileerror", () => { map.lacksTiles = true; map.fire("tilesfail"); }));
  addControls(map);
  page.maps.push(map);
}

function wireTools() {
  document.querySelector("#save-picture").addEventListener("click", savePicture);
  document.querySelector("#switch-theme").addEventListener(
    "click", () => setTheme(frame.dataset.theme === "dark" ? "light" : "dark"));
}

/** Sets up the maps at once, so that users' layers find them, and then the page's own drawing. */
async function openPage(drawResult) {
  const finishStill = holdForStill();
  document.querySelectorAll(".map").forEach(addMap);
  resizeViews();
  linkViews();
  const base = new BaseMap(await unpack(data.base));
  for (const map of page.maps) {
    base.addTo(map);
    map.labels = new Labels(map, base);
  }
  page.tips = new Tips(base);
  await drawResult(base);
  for (const [at, map] of page.maps.entries()) {
    // One list serves all maps, or each has its own.
    for (const change of data.changes[at % data.changes.length]) map.changes.push(new Change(change, await unpack(change.packed)));
    map.changes.forEach((change) => change.addTo(map));
    map.labels.addToMap();
  }
  wireTools();
  wirePrinting();
  await finishStill();
  document.body.dataset.ready = "true";
}

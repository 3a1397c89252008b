// What the maps show: one view for all, which fits the data until the user moves it.

const FIT_ICON = '<svg viewBox="0 0 24 24"><path d="M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5"/><circle cx="12" cy="12" r="2"/></svg>';

function addControls(map) {
  map.attributionControl.setPrefix(false);
  if (data.fromOsm) {
    map.attributionControl.addAttribution(
      '© <a href="https://www.openstreetmap.org/copyright">OpenStreetMap</a> contributors, ODbL');
  }
  const fit = element("a", { href: "#", role: "button", title: "Back to the whole result", innerHTML: FIT_ICON });
  fit.addEventListener("click", (event) => { event.preventDefault(); fitViews(); });
  const control = L.control({ position: "topright" });
  control.onAdd = () => element("div", { className: "leaflet-bar fit" }, fit);
  L.DomEvent.disableClickPropagation(control.addTo(map).getContainer());
  L.control.zoom({ position: "topright" }).addTo(map);
  L.control.scale({ imperial: false, maxWidth: 70 }).addTo(map);
}

/** Without `bounds`, all that the page is about. */
function fitViews(bounds) {
  const size = firstMap.getSize(), margin = bounds ? 0 : Math.min(Math.min(size.x, size.y) * 0.06, 30) + 14;
  const padding = { paddingTopLeft: [margin, margin], paddingBottomRight: [bounds ? 0 : Math.max(margin, 46), margin] };
  firstMap.fitBounds(bounds ?? page.window(size), { ...padding, maxZoom: bounds ? 19 : 17, animate: false });
  followView(firstMap);
  page.isMoved = Boolean(bounds);
}

function followView(leader, centre = leader.getCenter(), zoom = leader.getZoom(), animate = false) {
  if (page.isFollowing) return;
  page.isFollowing = true;
  for (const map of page.maps) {
    const isThere = map.getZoom() === zoom && map.project(map.getCenter()).distanceTo(map.project(centre)) < 1;
    if (map !== leader && !isThere) map.setView(centre, zoom, { animate });
  }
  page.isFollowing = false;
}

/** Labels wait until the maps are at rest. */
function settleSoon() {
  clearTimeout(page.settling);
  page.settling = setTimeout(settle, 120);
}

function settle() {
  clearTimeout(page.settling);
  page.settling = null;
  page.maps.forEach((map) => map.fire("settle"));
}

/** Follows a change of layout. */
function resizeViews() {
  const { isMoved } = page;
  frame.classList.toggle("short", innerHeight <= 780 && frame.dataset.medium === "screen");
  page.maps.forEach((map) => map.invalidateSize());
  if (!isMoved) fitViews();
  // Where the page scrolls, one finger and the wheel belong to it. Two fingers still move a map.
  const scrolls = document.documentElement.scrollHeight > innerHeight + 1;
  for (const map of page.maps) {
    map.dragging[scrolls && matchMedia("(pointer: coarse)").matches ? "disable" : "enable"]();
    map.scrollWheelZoom[scrolls ? "disable" : "enable"]();
  }
}

function linkViews() {
  for (const map of page.maps) {
    map.on("zoomanim", (event) => followView(map, event.center, event.zoom, true));
    map.on("move moveend", () => followView(map));
    map.on("movestart", () => (page.isMoved = true));
    map.on("moveend", settleSoon);
  }
  page.resizing = new ResizeObserver(resizeViews);
  for (const watched of [firstMap.getContainer(), document.documentElement]) page.resizing.observe(watched);
}

// One route. Pointing at a step marks it on the map, and choosing it goes there.

openPage(() => {
  L.polyline(data.before, { color: "#fdab54", weight: 11, opacity: 0.7, interactive: false }).addTo(firstMap);
  drawRoute(data.route).addTo(firstMap);
  data.stops.slice(1, -1).forEach((stop, at) => drawPin(firstMap, stop, "via", `Stop ${at + 1}`));
  drawPin(firstMap, data.stops[0], "start", "Start");
  drawPin(firstMap, data.stops.at(-1), "goal", "Goal");
  const ring = L.circleMarker([0, 0], { radius: 9, color: "#fff", weight: 3, fill: false, interactive: false });
  document.querySelectorAll(".steps button").forEach((button, step) => {
    const mark = () => ring.setLatLng(data.steps[step]).addTo(firstMap);
    button.addEventListener("mouseenter", mark);
    button.addEventListener("focus", mark);
    button.addEventListener("click", () => firstMap.setView(data.steps[step], Math.max(firstMap.getZoom(), 16.5)));
  });
});

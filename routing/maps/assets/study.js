// The trips of a study, as straight lines.

openPage(() => {
  firstMap.scrollWheelZoom.disable(); // The wheel scrolls the report.
  for (const trip of data.trips) {
    L.polyline(trip, { color: "#fdab54", weight: 1, opacity: 0.3, interactive: false }).addTo(firstMap);
  }
});

// The trips of a study, as straight lines.

openPage(() => {
  for (const trip of data.trips) {
    L.polyline(trip, { className: "trip", weight: 1, opacity: 0.3, interactive: false }).addTo(firstMap);
  }
});

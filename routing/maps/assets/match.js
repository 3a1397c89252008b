// Traces: each fix, tied to its place on the matched line.

const TIES_FROM_DETAIL = 14;

function paintFixes(sheet, { fixes, places, metres }) {
  const { context, view } = sheet, colours = palette();
  const shown = fixes.all.filter((fix) => fixes.touches(fix, view));
  const radius = clamp(view.detail - 11.5, 0.8, shown.length > 2000 ? 1.8 : 3.6);
  const stroke = (colour, width, list, draw) => {
    Object.assign(context, { strokeStyle: colour, lineWidth: width, lineCap: "round" });
    context.beginPath();
    for (const fix of list) draw(sheet.pixel(fixes.x[fix], fixes.y[fix]), fix);
    context.stroke();
  };
  const line = (from, to) => { context.moveTo(from.x, from.y); context.lineTo(to.x, to.y); };
  const placed = shown.filter((fix) => metres[fix] >= 0);
  if (view.detail > TIES_FROM_DETAIL) stroke(colours.fix, 1, placed, (at, fix) => line(at, sheet.pixel(places.x[fix], places.y[fix])));
  stroke(colours.fix, 2 * radius, placed, (at) => line(at, at.add([0.01, 0])));
  stroke(colours.closed, 2, shown.filter((fix) => metres[fix] < 0), (at) => {
    for (const slant of [1, -1]) line(at.subtract([radius + 1, slant * (radius + 1)]), at.add([radius + 1, slant * (radius + 1)]));
  });
}

openPage(async () => {
  const { metres, names, ...shapes } = await unpack(data.packed);
  const [lines, whole, fixes, places] = ["lines", "whole", "fixes", "places"].map((name) => new Chains(shapes[name]));
  new Sheet(firstMap, "traces", 410, (sheet) => {
    paintFixes(sheet, { fixes, places, metres });
    sheet.context.setLineDash([3, 5]);
    whole.stroke(sheet, whole.all, palette().mark, 1.5, 1.5);
    sheet.context.setLineDash([]);
    lines.stroke(sheet, lines.all, palette().mark, 2.5, data.stops.length ? 2 : 0.8);
  });
  drawPins(firstMap, data.stops.flatMap(tripPins));
  firstMap.describe = (place, reach) => {
    const fix = fixes.nearest(place, reach)?.chain;
    if (fix === undefined) return null;
    const rows = [["From its street", metres[fix] < 0 ? "on none" : `${metres[fix]} m`]];
    return { title: names[fix], rows, at: L.point(fixes.x[fix], fixes.y[fix]) };
  };
});

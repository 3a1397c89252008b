// The saved page of a comparison.

openPage(async ({ streets }) => {
  await new Searches(streets).load(data);
  data.panels.forEach(({ route: { line } }, at) => drawPins(page.maps[at], tripPins([line[0], line.at(-1)])));
});

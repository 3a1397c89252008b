// A page is laid out for one medium at a time: "screen", "picture" or "paper".

function setTheme(theme) {
  if (theme === frame.dataset.theme) return;
  frame.dataset.theme = theme;
  page.maps.forEach((map) => map.fire("restyle"));
  settle();
}

/** Done at once, since a browser prints as soon as its handlers return. Gives a way to undo it. */
function setMedium(medium) {
  const { theme, medium: earlier } = frame.dataset, { isMoved } = page;
  const [bounds, centre, zoom] = [firstMap.getBounds(), firstMap.getCenter(), firstMap.getZoom()];
  function layOut(dataset, moveView) {
    Object.assign(frame.dataset, dataset);
    page.tips.point(null);
    resizeViews();
    if (isMoved) moveView();
    page.maps.forEach((map) => map.fire("restyle"));
    settle();
  }
  layOut({ medium, theme: (medium === "paper" && frame.dataset.paperTheme) || theme }, () => fitViews(bounds));
  return () => layOut({ medium: earlier, theme }, () => firstMap.setView(centre, zoom, { animate: false }));
}

function wirePrinting() {
  let undo = null;
  function setPrinting(isPrinting) {
    if (isPrinting && frame.dataset.medium !== "paper") undo = setMedium("paper");
    if (!isPrinting) { undo?.(); undo = null; }
  }
  addEventListener("beforeprint", () => setPrinting(true));
  addEventListener("afterprint", () => setPrinting(false));
  matchMedia("print").addEventListener("change", (query) => setPrinting(query.matches));
}

/**
 * browser.py names a medium in the address, and takes its picture once the page has loaded.
 * An open document in a frame holds that off. Gives the function that lets it go on.
 */
function holdForStill() {
  const [medium, width, height] = location.hash.slice(1).split("-");
  if (!["picture", "paper"].includes(medium)) return () => {};
  // The browser gives its window the right size only as it takes the picture.
  if (width) Object.assign(frame.style, { width: `${width}px`, minHeight: `${height}px` });
  const holder = document.body.appendChild(element("iframe", { hidden: true }));
  holder.contentDocument.open();
  return async () => {
    page.resizing.disconnect();
    setMedium(medium);
    const loading = [];
    for (const map of page.maps) map.eachLayer((layer) => layer.isLoading?.() && loading.push(layer));
    await Promise.all(loading.map((layer) => new Promise((resolve) => layer.once("load", resolve))));
    settle();
    document.body.dataset.height = Math.ceil(frame.getBoundingClientRect().height);
    holder.contentDocument.close();
  };
}

// Saves the page as a PNG, by drawing a copy of it inside an SVG image.

const PICTURE_SHARPNESS = 2;

/** An SVG image loads nothing from outside itself. */
async function asDataUrl(url) {
  const reader = new FileReader(), reply = await fetch(url);
  reader.readAsDataURL(await reply.blob());
  await new Promise((resolve) => (reader.onload = resolve));
  return reader.result;
}

function copyOfFrame() {
  const copy = frame.cloneNode(true), canvases = frame.querySelectorAll("canvas");
  copy.querySelectorAll("canvas").forEach((canvas, at) => {
    const image = element("img", { src: canvases[at].toDataURL(), className: canvas.className });
    image.style.cssText = canvas.style.cssText;
    canvas.replaceWith(image);
  });
  for (const tile of copy.querySelectorAll(".leaflet-tile")) tile.classList.add("leaflet-tile-loaded");
  copy.prepend(...[...document.querySelectorAll("style")].map((style) => style.cloneNode(true)));
  return copy;
}

async function savePicture() {
  const undo = setMedium("picture"), { offsetWidth: width, offsetHeight: height } = frame, copy = copyOfFrame();
  undo();
  copy.style.minHeight = `${height}px`;
  const outside = [...copy.querySelectorAll("img:not([src^='data:'])")];
  try {
    await Promise.all(outside.map(async (image) => (image.src = await asDataUrl(image.src))));
  } catch {
    return alert("The server of the tiles does not let a page copy them. Print the page instead.");
  }
  const markup = new XMLSerializer().serializeToString(copy).replace(/[^\P{Cc}\t\n\r]/gu, ""); // XML has no others.
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"><foreignObject width="100%" height="100%">${markup}</foreignObject></svg>`;
  const image = element("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = element("canvas", { width: width * PICTURE_SHARPNESS, height: height * PICTURE_SHARPNESS });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  const href = URL.createObjectURL(await new Promise((resolve) => canvas.toBlob(resolve)));
  element("a", { href, download: `${document.title.replace(/[^\p{L}\p{N}]+/gu, " ").trim().slice(0, 60)}.png` }).click();
}

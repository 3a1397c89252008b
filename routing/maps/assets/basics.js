// Small helpers that any script may use.

const clamp = (value, least, most) => Math.max(Math.min(value, most), least);

const capitalised = (text) => text.replace(/./, (first) => first.toUpperCase());

/** Text is only ever set as text, since names are the user's. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Adds to a canvas's path, or to a Path2D. */
function circle(path, { x, y }, radius) {
  path.moveTo(x + radius, y);
  path.arc(x, y, radius, 0, 2 * Math.PI);
}

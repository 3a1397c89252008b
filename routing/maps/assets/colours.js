// Colour ramps that grow steadily lighter, so that they read the same without colour vision.

/** 256 [red, green, blue] steps through evenly spaced stops. */
function ramp(stops) {
  const channels = stops.map((hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)));
  return Array.from({ length: 256 }, (_, level) => {
    const along = (level / 255) * (stops.length - 1);
    const below = Math.min(Math.floor(along), stops.length - 2);
    return channels[below].map((low, c) => Math.round(low + (channels[below + 1][c] - low) * (along - below)));
  });
}

const HEAT_STOPS = ["#2c1260", "#6d1d81", "#b5367a", "#ee6355", "#fdab54", "#fdf3a8"];
const ORDER_STOPS = ["#fff6b0", "#fdbd55", "#f4764f", "#d24a84", "#9a45c0", "#6552d8"];
const HEAT = ramp(HEAT_STOPS);
const ORDER = ramp(ORDER_STOPS);

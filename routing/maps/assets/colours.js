// The colours that are painted on canvases, in both themes. The rest are in page.css.

const frame = document.querySelector(".frame");

/** 256 [red, green, blue] steps through evenly spaced stops, which it keeps as `stops`. */
function ramp(...stops) {
  const channels = stops.map((hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)));
  const steps = Array.from({ length: 256 }, (_, level) => {
    const along = (level / 255) * (stops.length - 1);
    const below = Math.min(Math.floor(along), stops.length - 2);
    return channels[below].map((low, c) => Math.round(low + (channels[below + 1][c] - low) * (along - below)));
  });
  return Object.assign(steps, { stops });
}

// Ramps change steadily in lightness, so that they read the same without colour vision.
const PALETTES = {
  dark: {
    water: "#12304b", park: "#11261f", railway: "#56607a",
    streets: ["#3f6a94", "#2f3a4f", "#434f69", "#5c6a87", "#7d8aa6"],
    halo: "#0a0f19", text: "#eef2fa", streetName: "#d3dbec", waterName: "#86b9e6", parkName: "#86c7a0",
    explored: "#fff", node: "#ffe9d6", frontier: "#7dffc8", mark: "#22e4ff", fix: "#ffb454",
    closed: "#ff6675", timed: "#9aa7c0", slower: "#e6ecf7", faster: "#a3d94f", new: "#2fd0a0",
    heat: ramp("#2c1260", "#6d1d81", "#b5367a", "#ee6355", "#fdab54", "#fdf3a8"),
    order: ramp("#fff6b0", "#fdbd55", "#f4764f", "#d24a84", "#9a45c0", "#6552d8"),
  },
  light: {
    water: "#bcd9ee", park: "#d8ebcf", railway: "#9a9ca6",
    streets: ["#6fa3cc", "#d5d3ce", "#bfbfc2", "#a3a6b0", "#868b9b"],
    halo: "#ffffff", text: "#161b28", streetName: "#2b3140", waterName: "#235f92", parkName: "#2c6a3c",
    explored: "#2a1140", node: "#2a1140", frontier: "#00a06b", mark: "#0b63d6", fix: "#c96a00",
    closed: "#c40d24", timed: "#535d73", slower: "#333b4d", faster: "#5c9a12", new: "#00916a",
    heat: ramp("#fdeeb3", "#fbc466", "#f58a4a", "#dc4d5f", "#a22a82", "#4f1a7f"),
    order: ramp("#32166b", "#7a2391", "#bc2f74", "#e65a45", "#f5953d", "#edc04e"),
  },
};

const palette = () => PALETTES[frame.dataset.theme];

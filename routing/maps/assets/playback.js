// The controls that step through all searches together.

const PLAY_SECONDS = 12; // For the longest search.

/** `show` is called with each step. `slowest` is in steps a second. */
function wirePlayback(show, slowest, fastest = Infinity) {
  const slider = document.querySelector("#step"), button = document.querySelector("#play");
  let lastStep = Number(slider.max), position = lastStep, request = null;

  function goTo(steps) {
    lastStep = Number(slider.max);
    position = clamp(steps, 0, lastStep);
    slider.value = page.step = Math.floor(position);
    document.querySelector("#step-number").textContent = page.step.toLocaleString("en");
    show(page.step);
    page.tips.refresh();
  }

  function setPlaying(playing) {
    cancelAnimationFrame(request);
    request = null;
    button.classList.toggle("playing", playing);
    button.setAttribute("aria-label", playing ? "Pause" : "Play");
    if (!playing) return;
    if (position >= lastStep) goTo(0);
    let before = performance.now();
    request = requestAnimationFrame(function advance(now) {
      // The pace grows with the step, so that a search of a few hundred nodes can be watched too.
      const pace = (2 * Math.sqrt(lastStep * (position + 1))) / PLAY_SECONDS;
      const seconds = clamp((now - before) / 1000, 0, 0.2);
      before = now;
      goTo(position + seconds * clamp(pace, slowest, fastest));
      if (position < lastStep) request = requestAnimationFrame(advance); else setPlaying(false);
    });
  }

  function jumpTo(steps) {
    setPlaying(false);
    goTo(steps);
  }

  button.addEventListener("click", () => setPlaying(request === null));
  slider.addEventListener("input", () => jumpTo(slider.valueAsNumber));
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("form, .pin")) return;
    const stride = event.shiftKey ? Math.ceil(lastStep / 100) : 1;
    const target = { ArrowLeft: page.step - stride, ArrowRight: page.step + stride, Home: 0, End: lastStep }[event.key];
    // Arrows belong to a map or the switch, and space to a button, while that has the focus.
    if (event.key === " " && !event.target.closest("button, a")) setPlaying(request === null);
    else if (target === undefined || (event.key.startsWith("Arrow") && event.target.closest(".map, .switch"))) return;
    else jumpTo(target);
    event.preventDefault();
  });
  // Only the keyboard is to give them the focus, or a click would disable the playback keys.
  document.addEventListener("pointerup", () => setTimeout(() => {
    if (document.activeElement.matches(".map, .switch input, .leaflet-bar a, .tools button")) document.activeElement.blur();
  }));
  goTo(lastStep);
  return jumpTo;
}

/** The card of a search that has come so far, of its own `steps` and of the longest search's. */
function showProgress(card, step, steps) {
  const done = Math.min(step, steps);
  card.classList.toggle("searching", step < steps);
  card.querySelector(".count").textContent = done.toLocaleString("en");
  card.querySelector(".bar").style.setProperty("--share", done / document.querySelector("#step").max);
}

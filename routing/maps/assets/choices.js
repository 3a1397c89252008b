// The explorer's controls. Together they are its state, which the address holds.

// What the estimate counts for at each notch of the slider.
const BLENDS = [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2, 2.5, 3, 5, 10, Infinity];
const NAMED_BLENDS = { ucs: 0, astar: 1, greedy: Infinity };

class Choices {
  constructor(streetNames, changed) {
    const given = new URLSearchParams(location.search);
    this.state = { ...data.defaults, ...Object.fromEntries([...given].filter(([name]) => name in data.defaults)), close: given.getAll("close") };
    this.changed = changed;
    this.form = document.querySelector("#choices");
    this.form.querySelector("datalist").append(...streetNames.filter(Boolean).map((value) => element("option", { value })));
    this.form.addEventListener("submit", (event) => event.preventDefault());
    this.form.addEventListener("change", ({ target }) => {
      if (target.name) this.set({ [target.name === "shown" ? "view" : target.name]: target.value });
    });
    this.form.querySelector("#reopen").addEventListener("click", () => this.set({ close: [] }));
    this.slider = this.form.querySelector("#blend input");
    this.slider.addEventListener("input", () => {
      const blend = BLENDS[this.slider.value], named = Object.keys(NAMED_BLENDS).find((name) => NAMED_BLENDS[name] === blend);
      this.set(named ? { right: named } : { right: "weighted-astar", inflation: String(blend) });
    });
    this.show();
  }

  get query() {
    const pairs = Object.entries(this.state).flatMap(([name, value]) => [value].flat().map((each) => [name, each]));
    return String(new URLSearchParams(pairs.filter(([name, value]) => value !== data.defaults[name]))).replaceAll("%2C", ",");
  }

  set(changes) {
    Object.assign(this.state, changes);
    this.show();
    this.changed();
  }

  toggleClosed(street) {
    const { close } = this.state;
    this.set({ close: close.includes(street) ? close.filter((each) => each !== street) : [...close, street] });
  }

  show() {
    const { state, form } = this;
    for (const name of ["from", "to", "weight", "minutes", "left", "right"]) form.elements[name].value = state[name];
    form.elements.shown.value = document.querySelector("main").dataset.view = state.view;
    const blend = state.right === "weighted-astar" ? Number(state.inflation) : NAMED_BLENDS[state.right];
    if (blend !== undefined) this.slider.value = BLENDS.findIndex((notch) => notch >= blend);
    form.querySelector("#reopen").disabled = !state.close.length;
    form.querySelector("#save-page").href = `explorer/page?${this.query}`;
    // Browsers refuse more than a few changes of address a second.
    clearTimeout(this.addressing);
    this.addressing = setTimeout(() => history.replaceState(null, "", `?${this.query}`), 300);
  }
}

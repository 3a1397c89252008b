// The start and the goal, which move by pointer, finger or arrow keys.

const KEY_PIXELS = 12;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const asText = (place) => `${place.lat.toFixed(6)},${place.wrap().lng.toFixed(6)}`;

class End {
  constructor(kind, label, moved) {
    this.pins = page.maps.map((map) => {
      const icon = pinIcon(kind, label, 14);
      const pin = L.marker(map.getCenter(), { icon, draggable: true, title: `${label}: drag it, or use the arrow keys` }).addTo(map);
      const moveTo = (place) => { this.pins.forEach((each) => each !== this.held && each.setLatLng(place)); moved(asText(place)); };
      pin.on("dragstart", () => (this.held = pin)).on("dragend", () => (this.held = null));
      pin.on("drag", ({ latlng }) => moveTo(latlng));
      pin.getElement().addEventListener("keydown", (event) => {
        if (!ARROWS[event.key]) return;
        L.DomEvent.stop(event);
        const step = L.point(ARROWS[event.key]).multiplyBy(KEY_PIXELS * (event.shiftKey ? 5 : 1));
        moveTo(map.unproject(map.project(pin.getLatLng()).add(step)));
      });
      return pin;
    });
  }

  /** A pin that was put somewhere stays there, or the keys could never get it off a street. */
  follow(text, onStreet) {
    if (text !== asText(this.pins[0].getLatLng())) this.pins.forEach((pin) => pin.setLatLng(onStreet));
  }
}

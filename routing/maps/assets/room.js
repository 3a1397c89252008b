// Which parts of a map are still free to write on. All is in pixels from its top left corner.

const ROOM_CELL = 3, ROOM_EDGE = 3;

class Room {
  /** The map's own controls are taken from the start. */
  constructor(map) {
    this.size = map.getSize();
    this.origin = map.getContainer().getBoundingClientRect();
    this.columns = Math.ceil(this.size.x / ROOM_CELL) + 1;
    this.taken = new Uint8Array(this.columns * (Math.ceil(this.size.y / ROOM_CELL) + 1));
    for (const control of map.getContainer().querySelectorAll(".leaflet-control")) this.take(this.boxOf(control), 2);
  }

  /** A box has its centre, its size, and the angle that it is turned by. */
  boxOf(element) {
    const { left, top, width, height } = element.getBoundingClientRect();
    return { x: left + width / 2 - this.origin.left, y: top + height / 2 - this.origin.top, width, height };
  }

  /** Whether `visit` holds for points all over a box, which leave out no cell. */
  all({ x, y, width, height, angle = 0 }, margin, visit) {
    const cos = Math.cos(angle), sin = Math.sin(angle);
    const [long, high] = [width + 2 * margin, height + 2 * margin];
    const columns = Math.ceil(long / 2) || 1, rows = Math.ceil(high / 2) || 1;
    for (let column = 0; column <= columns; column++) {
      for (let row = 0; row <= rows; row++) {
        const along = long * (column / columns - 0.5), up = high * (row / rows - 0.5);
        if (!visit(x + along * cos - up * sin, y + along * sin + up * cos)) return false;
      }
    }
    return true;
  }

  /** -1 at the map's edge and beyond. */
  cell(x, y) {
    if (!(x > ROOM_EDGE && y > ROOM_EDGE && x < this.size.x - ROOM_EDGE && y < this.size.y - ROOM_EDGE)) return -1;
    return Math.floor(y / ROOM_CELL) * this.columns + Math.floor(x / ROOM_CELL);
  }

  isFree(box) {
    return this.all(box, 0, (x, y) => this.taken[this.cell(x, y)] === 0);
  }

  take(box, margin = 0) {
    this.all(box, margin, (x, y) => (this.taken[this.cell(x, y)] = 1));
  }

  takeLine(points, width) {
    const shown = L.bounds([0, 0], this.size);
    for (let at = 1; at < points.length; at++) {
      const [from, to] = L.LineUtil.clipSegment(points[at - 1], points[at], shown) || [];
      if (from) this.take({ ...between(from, to), width: from.distanceTo(to), height: width });
    }
  }

  /** The first free box of some, which is then taken. */
  claim(boxes, margin = 2) {
    const box = boxes.find((each) => this.isFree(each));
    if (box) this.take(box, margin);
    return box;
  }
}

function between(from, to) {
  return { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2, angle: Math.atan2(to.y - from.y, to.x - from.x) };
}

/** Boxes all round a point and `gap` away from it, the most legible first. */
function boxesBeside({ x, y }, width, height, gap) {
  const sides = [[0, -1], [0, 1], [1, 0], [-1, 0], [1, -1], [-1, -1], [1, 1], [-1, 1]];
  return sides.map(([across, down]) => {
    const away = across && down ? gap * 0.75 : gap;
    return { x: x + across * (width / 2 + away), y: y + down * (height / 2 + away), width, height };
  });
}

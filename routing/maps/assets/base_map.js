// Water, parks, railways and streets.

const STREET_WIDTHS = [1, 0.8, 1.1, 1.6, 2.2]; // By rank, of which the first is ferries.

class BaseMap {
  constructor({ streets, ground, spots }) {
    const asChains = (kinds) => Object.fromEntries(Object.entries(kinds).map(([kind, arrays]) => [kind, new Chains(arrays)]));
    this.streets = new Chains(streets);
    this.ground = asChains(ground);
    this.spots = asChains(spots);
    this.byRank = this.streets.grouped(STREET_WIDTHS.length, (street) => streets.rank[street]);
    this.painters = [paintedOnce((sheet) => this.paintGround(sheet)), paintedOnce((sheet) => this.paintStreets(sheet))];
  }

  /** Tiles replace it, unless they fail to come. */
  addTo(map) {
    const [ground, streets] = this.painters;
    const add = () => {
      if (map.hasBase) return;
      map.hasBase = true;
      if (Object.values(this.ground).some(({ end }) => end.length)) new Sheet(map, "ground", 190, ground);
      new Sheet(map, "streets", 210, streets);
    };
    if (!data.hasTiles || map.lacksTiles) add();
    map.on("tilesfail", () => { add(); settleSoon(); });
  }

  paintGround(sheet) {
    const { park, water, stream, river, railway } = this.ground, colours = palette();
    park.fill(sheet, park.all, colours.park);
    if (sheet.view.detail > 12.5) stream.stroke(sheet, stream.all, colours.water, 1.5, 1);
    river.stroke(sheet, river.all, colours.water, 5, 2);
    water.fill(sheet, water.all, colours.water);
    sheet.context.setLineDash(sheet.view.detail > 13 ? [7, 3] : []);
    railway.stroke(sheet, railway.all, colours.railway, 0.6, 0.5);
  }

  paintStreets(sheet) {
    STREET_WIDTHS.forEach((width, rank) => {
      sheet.context.setLineDash(rank === 0 ? [5, 5] : []);
      this.streets.stroke(sheet, this.byRank[rank], palette().streets[rank], width, 0.3 + width / 4);
    });
  }

  /** The name of the street at a place and the square of its distance, or null. */
  streetAt(place, reach) {
    const { streets } = this, nameOf = (street) => streets.names[streets.feature[street]];
    const nearest = streets.nearest(place, reach), named = streets.nearest(place, reach, nameOf);
    // A pavement runs close beside the street that it belongs to, and a driveway does not.
    const found = named && Math.sqrt(named.gap) < Math.sqrt(nearest.gap) + reach / 2 ? named : nearest;
    return found && { name: nameOf(found.chain), gap: found.gap };
  }
}

"""Which streets are within a five-minute walk of a pharmacy?"""

import argparse
import sys
from pathlib import Path

import routing

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("city", nargs="?", default="helsinki", help="an OSM file, a sample or a place")
city = parser.parse_args().city

get = routing.load if city in ("la-serena", "helsinki") or Path(city).suffix else routing.download
net = get(city, mode="walk")
pharmacies = routing.places(city, tags={"amenity": "pharmacy"})
if pharmacies.empty:
    sys.exit(f"{city} has no pharmacies on the map.")

near = routing.isochrones(net, pharmacies, minutes=5, direction="to", shape="streets")
km = near.to_crs(net.nodes.estimate_utm_crs()).length.sum() / 1000
share = km / net.info()["street_km"]
print(f"{km:,.1f} km of streets and paths ({share:.0%}) are within five minutes of a pharmacy.")

routing.draw(near).save("pharmacy-walk.html")
print("Wrote pharmacy-walk.html")

"""Which streets are within a five-minute walk of a pharmacy?

python scripts/pharmacy_walk.py [OSM file, sample or place]
"""

import sys
from pathlib import Path

import routing

city = sys.argv[1] if len(sys.argv) > 1 else "helsinki"
get = routing.load if city == "helsinki" or Path(city).suffix else routing.download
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

"""Fire cover from three made-up stations: where to put a fourth, and which closures hurt most."""

import argparse

import pandas as pd

import routing

MINUTES = 6

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("city", nargs="?", default="la-serena", help="an OSM file or a sample")
net = routing.load(parser.parse_args().city, mode="truck")

homes = net.nodes.sample(3000, replace=True, random_state=0).reset_index(drop=True)
stations, plots = (net.nodes.sample(count, random_state=count) for count in (3, 80))


def covered(network):
    return (
        routing.nearest(network, homes, stations, direction="from")["time"] <= 60 * MINUTES
    ).sum()


new = routing.site(net, homes, plots, existing=stations, minutes=MINUTES, direction="from")
print(f"{new.attrs['before']:,.0f} of {len(homes):,} homes are within {MINUTES} minutes.")
print(f"A station at junction {new.index[0]} adds {new.attrs['gain']:,.0f}.")

# Only the streets that most call-outs use are worth trying.
near = routing.nearest(net, homes, stations, direction="from").dropna(subset="facility")
calls = routing.flows(net, stations.loc[near["facility"]].geometry.array, near.geometry.array)
busiest = calls.groupby("name")["flow"].max().nlargest(10).index
losses = {name: covered(net) - covered(routing.scenario(net, close=name)) for name in busiest}
for name, lost in pd.Series(losses).nlargest(3).items():
    print(f"Closing {name} leaves {lost:,} more homes without cover.")

all_four = pd.concat([stations, new])
routing.draw(routing.catchments(net, all_four, minutes=MINUTES)).save("fire-cover.html")
print("Wrote fire-cover.html")

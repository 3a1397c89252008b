"""A large extract, made of copies of a city side by side."""

import re
from functools import cache
from pathlib import Path

import osmium
import pandas as pd

import routing

_TILE = "\0"  # Stands for a copy's number, in front of each id.
_ID_DIGITS = 10


@cache
def tiled(source: Path, copies: int, folder: Path) -> Path:
    """Each lies a degree west of the last, and is joined to it by a few main roads.

    The city must lie within one degree of western longitude. The file is sorted.
    """
    text, path = folder / "one.opl", folder / f"tiles-{copies}.osm.pbf"
    file = osmium.io.File(str(text), "opl,add_metadata=false")
    with osmium.SimpleWriter(file, overwrite=True) as out:
        osmium.apply(source, out)
    lines = re.sub(
        r"(?m)((?:^|[NM,])[nwr])(\d+)(?=[ ,@\n])",
        lambda found: f"{found[1]}{_TILE}{found[2]:0>{_ID_DIGITS}}",
        text.read_text("utf-8"),
    ).splitlines(keepends=True)
    (degree,) = {int(whole) for whole in re.findall(r" x-(\d+)\.", "".join(lines))}

    with osmium.SimpleWriter(path, overwrite=True) as out:

        def write(opl: str) -> None:
            osmium.apply(osmium.io.FileBuffer(opl.encode(), "opl"), out)

        for kind in "nwr":
            one = "".join(line for line in lines if line[0] == kind)
            for tile in range(copies):
                moved = one.replace(f" x-{degree}.", f" x-{degree + tile}.")
                write(moved.replace(_TILE, str(tile or "")))
            if kind == "w":
                write(_main_roads(routing.load(source), copies))
    return path


def _main_roads(net: routing.Network, copies: int) -> str:
    main = net.nodes.loc[net.edges.query("highway == 'secondary' and not oneway")["u"].unique()]
    belts = main.groupby(pd.qcut(main["lat"], 6), observed=True)["lon"]
    east, west = (main["osmid"][ends].tolist() for ends in (belts.idxmax(), belts.idxmin()))
    step = 10**_ID_DIGITS
    return "".join(
        f"w{copies * step + 10 * tile + number} Thighway=primary "
        f"Nn{one + tile * step},n{other + (tile - 1) * step}\n"
        for tile in range(1, copies)
        for number, (one, other) in enumerate(zip(east, west, strict=True))
    )

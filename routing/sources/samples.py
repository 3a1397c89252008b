"""The sample cities that come with the toolkit."""

from pathlib import Path

SAMPLES = {"la-serena": "La Serena", "helsinki": "Helsinki"}


def sample_path(name: str) -> Path | None:
    name = name.lower()
    if name not in SAMPLES:
        return None
    package = Path(__file__).parents[1]
    # A wheel carries the samples inside the package; a checkout has them beside it.
    folder = package / "data" if (package / "data").is_dir() else package.parent / "data"
    return folder / f"{name}.osm.pbf"

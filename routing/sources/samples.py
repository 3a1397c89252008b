"""The sample cities that come with the toolkit."""

from os import PathLike
from pathlib import Path

from routing.support.errors import BadFile
from routing.support.files import existing_file
from routing.tables.file_names import looks_like_path

SAMPLES = {"la-serena": "La Serena", "helsinki": "Helsinki"}


def sample_path(name: str) -> Path | None:
    name = name.lower()
    if name not in SAMPLES:
        return None
    package = Path(__file__).parents[1]
    # A wheel carries the samples inside the package; a checkout has them beside it.
    folder = package / "data" if (package / "data").is_dir() else package.parent / "data"
    return folder / f"{name}.osm.pbf"


def is_local(source: str | PathLike[str]) -> bool:
    """Whether something is to be loaded, as against downloaded."""
    if not isinstance(source, str):
        return True
    return looks_like_path(source) or Path(source).is_file() or sample_path(source) is not None


def file_or_sample(source: str | PathLike[str]) -> Path:
    if not isinstance(source, str) or Path(source).is_file() or looks_like_path(source):
        return existing_file(source)
    if sample := sample_path(source):
        return sample
    hint = f"the samples are {' and '.join(SAMPLES)}, and routing.download fetches a place"
    raise BadFile(f"no such file: {source}; {hint}")

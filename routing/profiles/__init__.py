"""What tags mean to a traveller: access, speed and delay."""

from pathlib import Path

MODES = tuple(sorted(path.stem for path in Path(__file__).parent.glob("*.toml")))
